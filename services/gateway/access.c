#include "services/gateway/access.h"

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/runtime/log.h"

enum { BURST_SECONDS = 5, MINUTE = 60 };

static status_t add_keys(credentials_t *credentials, const char *setting, Hap__V1__Role role,
                         text_list_t keys, problem_t *problem) {
    status_t status = credentials_add_keys(credentials, role, keys, problem);
    return status == STATUS_OK ? status : problem_prefix(problem, status, "%s", setting);
}

static void add_secret(text_list_t *secrets, const char *start, size_t length, arena_t *arena) {
    while (length > 0 && isspace((unsigned char)start[length - 1])) length--;
    secrets->items = arena_grow(arena, secrets->items, secrets->count, sizeof *secrets->items);
    secrets->items[secrets->count++] = arena_text(arena, start, length);
}

/* A secret may itself hold commas. So a comma divides only where it leaves enough for a secret on
 * both sides, and the whole text counts as a secret too. */
static text_list_t list_jwt_secrets(const char *text, arena_t *arena) {
    text_list_t secrets = {0};
    const char *start = text;
    for (const char *comma = text; (comma = strpbrk(comma, ",\n")); comma++) {
        const char *next = comma + strspn(comma, ", \t\r\n");
        if (comma - start < JWT_SECRET_LENGTH_MIN || strlen(next) < JWT_SECRET_LENGTH_MIN) continue;
        add_secret(&secrets, start, (size_t)(comma - start), arena);
        start = next;
    }
    if (*start) add_secret(&secrets, start, strlen(start), arena);
    if (start != text) add_secret(&secrets, text, strlen(text), arena);
    return secrets;
}

status_t access_init(access_t *access, loop_t *loop, const settings_t *settings,
                     problem_t *problem) {
    access->settings = settings;
    keys_derive(&access->keys, settings->secret);
    randombytes_buf(access->hash_key, sizeof access->hash_key);
    credentials_t *credentials = &access->credentials;
    credentials->keys = &access->keys;
    credentials->jwt =
        (jwt_rules_t){.secrets = list_jwt_secrets(settings->jwt_secret, &access->arena),
                      .audiences = settings->jwt_audiences,
                      .name_claims = settings->jwt_name_claims};
    TRY(add_keys(credentials, "HAP_API_KEY", HAP__V1__ROLE__ROLE_PLATFORM, settings->api_keys,
                 problem));
    TRY(add_keys(credentials, "HAP_MODERATOR_KEY", HAP__V1__ROLE__ROLE_MODERATOR,
                 settings->moderator_keys, problem));
    TRY(provider_new(loop, settings, &credentials->jwt, &access->provider, problem));
    if (settings->guests && (access->provider || settings->fixed_names)) {
        log_warn("HAP_GUESTS is on beside %s, so anybody can play without an account and under any "
                 "name, and a banned user can come back as a guest",
                 access->provider ? "an identity provider" : "HAP_FIXED_NAMES");
    }
    return STATUS_OK;
}

void access_fini(access_t *access) {
    provider_destroy(&access->provider);
    hash_map_fini(&access->stream_counts);
    arena_fini(&access->arena);
}

uint64_t access_hash(const access_t *access, bytes_t bytes) {
    uint64_t hash = 0;
    crypto_shorthash((uint8_t *)&hash, bytes.data, bytes.size, access->hash_key);
    return hash;
}

void access_make_request_id(access_t *access, char id[REQUEST_ID_SIZE]) {
    uint8_t hash[crypto_shorthash_siphashx24_BYTES];
    access->request_count++;
    crypto_shorthash_siphashx24(hash, (const uint8_t *)&access->request_count,
                                sizeof access->request_count, access->hash_key);
    sodium_bin2hex(id, REQUEST_ID_SIZE, hash, REQUEST_ID_SIZE / 2);
}

/* Tokens expire by the second. */
static int64_t wall_clock_ms(void) {
    return (int64_t)time(NULL) * 1000;
}

status_t access_identify(const access_t *access, const char *token, identity_t *identity,
                         problem_t *problem) {
    claims_t claims;
    status_t status =
        credentials_check(&access->credentials, token, wall_clock_ms(), &claims, problem);
    if (status != STATUS_OK) return provider_explain(access->provider, status, problem);
    if (!access->settings->guests && strncmp(claims.user_id, "g:", 2) == 0) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_GUEST_NO_LONGER_ADMITTED);
    }
    *identity = (identity_t){.expires_ms = claims.expires_ms,
                             .generation = claims.generation,
                             .role = (uint8_t)claims.role,
                             .seat = (uint8_t)claims.seat};
    if (claims.role == HAP__V1__ROLE__ROLE_USER) {
        identity->signer = claims.signer;
        identity->user = memory_new(strlen(claims.user_id) + strlen(claims.name) + 2);
        stpcpy(stpcpy(identity->user, claims.user_id) + 1, claims.name);
        identity->key = access_hash(access, text_bytes(claims.user_id));
    } else {
        /* Such a token is the same text each time that it is handed out, so it can be the key. */
        memcpy(identity->match_id, claims.match_id, MATCH_ID_SIZE);
        identity->key = access_hash(access, text_bytes(token));
    }
    return STATUS_OK;
}

void identity_fini(identity_t *identity) {
    free(identity->user);
    *identity = (identity_t){0};
}

/* Such as "a seat's token". */
static phrase_t *token_phrase(unsigned role, arena_t *arena) {
    return sender_phrases(sender_of(role), arena, &(size_t){0})[0];
}

static status_t refuse_role(const method_t *method, unsigned role, problem_t *problem) {
    arena_t arena = {0};
    params_t *params = PARAMS(.value = method->rpc.descriptor->name,
                              .cause = role ? token_phrase(role, &arena) : NULL);
    params->parts = sender_phrases(method->spec->roles, &arena, &params->n_parts);
    problem_init(problem, role ? KEY_TOKEN_WRONG_KIND : KEY_TOKEN_MISSING, params);
    arena_fini(&arena);
    return role ? STATUS_PERMISSION_DENIED : STATUS_UNAUTHENTICATED;
}

bool access_allows(access_t *access, uint64_t key, int64_t per_second, int64_t weight,
                   int64_t now_ms) {
    rate_t rate = rate_weighed(rate_of(per_second, 1, BURST_SECONDS), weight);
    return rate_table_allows(&access->tokens, rate, key, now_ms);
}

static status_t check_rate(access_t *access, const identity_t *identity, uint64_t key,
                           int64_t weight, int64_t now_ms, problem_t *problem) {
    bool is_key = identity->role == HAP__V1__ROLE__ROLE_PLATFORM;
    int64_t limit =
        is_key ? access->settings->key_calls_per_second : access->settings->token_calls_per_second;
    rate_t rate = rate_weighed(rate_of(limit, 1, BURST_SECONDS), weight);
    if (is_key ? rate_allows(rate, &access->key_used_until_ns, now_ms)
               : rate_table_allows(&access->tokens, rate, key, now_ms)) {
        return STATUS_OK;
    }
    arena_t arena = {0};
    REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_RATE_CALLS,
           .cause = token_phrase(identity->role, &arena), .max = limit, .count = REPLAY_WEIGHT);
    arena_fini(&arena);
    return STATUS_RESOURCE_EXHAUSTED;
}

status_t access_admit(access_t *access, const method_t *method, const identity_t *identity,
                      uint64_t address, size_t body_size, int64_t now_ms, problem_t *problem) {
    if (!method_takes_token(method)) {
        int64_t limit = access->settings->guests_per_minute;
        if (rate_table_allows(&access->addresses, rate_of(limit, MINUTE, MINUTE), address,
                              now_ms)) {
            return STATUS_OK;
        }
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_RATE_SIGN_INS, .max = limit);
    }
    if (identity->expires_ms && identity->expires_ms <= wall_clock_ms()) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_TOKEN_EXPIRED_MEANWHILE);
    }
    if (identity->user && identity->signer &&
        !jwks_has_fingerprint(access->credentials.jwt.provider_keys, identity->signer)) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_JWT_KEY_WITHDRAWN);
    }
    if (!method_allows(method, identity->role)) return refuse_role(method, identity->role, problem);
    /* A whole audience shares one token and arrives at once, so its streams have a rate of their
     * own, in which each counts as one call. */
    bool joins_audience =
        method->spec->is_stream && identity->role == HAP__V1__ROLE__ROLE_SPECTATOR;
    bool is_replay = method->spec->cost == HAP__V1__COST__COST_REPLAY && !joins_audience;
    int64_t weight = (is_replay ? REPLAY_WEIGHT : 1) + (int64_t)(body_size / WEIGHT_BYTES);
    uint64_t key = joins_audience ? ~identity->key : identity->key;
    return check_rate(access, identity, key, weight, now_ms, problem);
}

status_t access_check_match(const identity_t *identity, bytes_t asked, char match_id[MATCH_ID_SIZE],
                            problem_t *problem) {
    if (asked.size == 0) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_MATCH_ID_MISSING, .field = "matchId");
    }
    memset(match_id, 0, MATCH_ID_SIZE);
    if (asked.size == MATCH_ID_LENGTH) memcpy(match_id, asked.data, MATCH_ID_LENGTH);
    if (identity->match_id[0] && strcmp(match_id, identity->match_id) != 0) {
        *match_id = '\0';
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_TOKEN_OTHER_MATCH,
                      .value = identity->match_id);
    }
    if (match_id_is_valid(match_id)) return STATUS_OK;
    *match_id = '\0';
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_MATCH_ID_MALFORMED, .field = "matchId",
                  .count = MATCH_ID_LENGTH);
}

/* Spectators share one token, as a platform's servers do, so their streams are limited only for
 * each match. */
static bool has_stream_limit(const identity_t *identity) {
    return identity->role == HAP__V1__ROLE__ROLE_SEAT || identity->role == HAP__V1__ROLE__ROLE_HOST;
}

bool access_count_stream(access_t *access, uint64_t key, int64_t max) {
    bytes_t key_bytes = {(const uint8_t *)&key, sizeof key};
    int64_t *count = hash_map_get(&access->stream_counts, key_bytes);
    if (!count) {
        count = memory_new(sizeof *count);
        hash_map_put(&access->stream_counts, key_bytes, count);
    }
    if (*count >= max) return false;
    ++*count;
    return true;
}

void access_uncount_stream(access_t *access, uint64_t key) {
    bytes_t key_bytes = {(const uint8_t *)&key, sizeof key};
    int64_t *count = hash_map_get(&access->stream_counts, key_bytes);
    if (--*count == 0) free(hash_map_remove(&access->stream_counts, key_bytes));
}

status_t access_open_stream(access_t *access, const identity_t *identity, problem_t *problem) {
    int64_t max = access->settings->token_streams_max;
    if (!has_stream_limit(identity) || access_count_stream(access, identity->key, max)) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_RATE_STREAMS, .count = max);
}

void access_close_stream(access_t *access, const identity_t *identity) {
    if (has_stream_limit(identity)) access_uncount_stream(access, identity->key);
}
