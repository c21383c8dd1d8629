/* Reading a user's JWT: one that the platform signed with a shared secret (HS256), or one from its
 * identity provider (RS256 or ES256). */
#pragma once

#include "common/auth/jwks.h"
#include "common/auth/token.h"
#include "common/base/text_list.h"

enum { JWT_SECRET_LENGTH_MIN = 32 /* RFC 7518, 3.2. */, JWT_LIFETIME_MAX_SECONDS = 24 * 3600 };

/* Which JWTs are taken. With all of it zeroed, none is. Everything is lent. */
typedef struct {
    text_list_t secrets;
    const char *issuer;    /* NULL if there is no provider. */
    jwks_t *provider_keys; /* NULL until they have been fetched. */
    text_list_t audiences;
    text_list_t name_claims;
} jwt_rules_t;

/* UNAUTHENTICATED unless the token is valid now. The problem is KEY_JWT_UNKNOWN_KEY if newer keys
 * of the provider's might help. The name is left empty if a provider's token has none. */
MUST_CHECK status_t jwt_read(const jwt_rules_t *rules, const char *text, int64_t now_ms,
                             claims_t *claims, problem_t *problem);
