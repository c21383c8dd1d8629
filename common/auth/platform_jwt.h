/* The JWTs that a platform signs for its users: HS256, with `sub`, `name` and a near `exp`. */
#pragma once

#include "common/auth/token.h"

/* UNAUTHENTICATED unless `text` is such a token, valid now. The problem never quotes it. */
MUST_CHECK status_t platform_jwt_read(const char *secret, const char *text, int64_t now_ms,
                                      claims_t *claims, problem_t *problem);
