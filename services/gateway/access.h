/* Who a caller is, and whether they may make a call now. */
#pragma once

#include "common/auth/credentials.h"
#include "common/runtime/settings.h"
#include "services/gateway/methods.h"
#include "services/gateway/provider.h"
#include "services/gateway/rate.h"

/* A valid token's claims, small enough for every idle socket to hold. Zeroed, it is nobody. */
typedef struct {
    uint64_t key; /* The same for every token of one seat, host or user. */
    int64_t expires_ms;
    char *user; /* A user's id, a NUL and their name; otherwise NULL. */
    union {
        uint32_t signer;     /* For a user: as in claims_t. */
        uint32_t generation; /* For anybody else. */
    };
    uint8_t role;
    uint8_t seat;
    char match_id[MATCH_ID_SIZE];
} identity_t;

typedef struct {
    const settings_t *settings;
    keys_t keys;
    arena_t arena;
    credentials_t credentials;
    provider_t *provider;
    uint8_t hash_key[16];
    uint64_t request_count;
    hash_map_t stream_counts; /* By an identity's key, or an address's hash. */
    int64_t key_used_until_ns;
    rate_table_t tokens;
    rate_table_t addresses;
} access_t;

enum { REQUEST_ID_SIZE = 25 };

/* For the rate limits: how many calls a replay counts as, and how many bytes count as one more. */
enum { REPLAY_WEIGHT = 10, WEIGHT_BYTES = 4096 };

/* `access` must be zeroed, and stay where it is. */
MUST_CHECK status_t access_init(access_t *access, loop_t *loop, const settings_t *settings,
                                problem_t *problem);
void access_fini(access_t *access);

/* On success, release the identity with identity_fini(). */
MUST_CHECK status_t access_identify(const access_t *access, const char *token, identity_t *identity,
                                    problem_t *problem);
void identity_fini(identity_t *identity);

/* A hash that callers cannot foresee. */
uint64_t access_hash(const access_t *access, bytes_t bytes);

/* A request id that nobody can guess, for a command that came without one. */
void access_make_request_id(access_t *access, char id[REQUEST_ID_SIZE]);

/* Checks the token's expiry, its key, its rate and its role. A call that takes no token is counted
 * against `address`, a hash of where it came from. `now_ms` is the loop's time. */
MUST_CHECK status_t access_admit(access_t *access, const method_t *method,
                                 const identity_t *identity, uint64_t address, size_t body_size,
                                 int64_t now_ms, problem_t *problem);

/* Checks a request's match id, and that the token is good for that match, and copies it. */
MUST_CHECK status_t access_check_match(const identity_t *identity, bytes_t asked,
                                       char match_id[MATCH_ID_SIZE], problem_t *problem);

/* The limits for callers that have no token. `key` comes from access_hash(). The first two return
 * false, and count nothing, if the limit is reached. */
bool access_allows(access_t *access, uint64_t key, int64_t per_second, int64_t weight,
                   int64_t now_ms);
bool access_count_stream(access_t *access, uint64_t key, int64_t max);
void access_uncount_stream(access_t *access, uint64_t key);

/* A stream that was counted as open must be counted as closed, once. */
MUST_CHECK status_t access_open_stream(access_t *access, const identity_t *identity,
                                       problem_t *problem);
void access_close_stream(access_t *access, const identity_t *identity);
