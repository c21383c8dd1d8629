#include "common/match/bans.h"

#include <time.h>

#include "common/auth/user.h"

static status_t refuse_until(status_t status, phrase_key_t key, const char *field, int64_t until_ms,
                             problem_t *problem) {
    time_t until = until_ms / SECOND_MS;
    struct tm parts;
    char text[sizeof "2001-02-03T04:05:06Z"];
    if (!gmtime_r(&until, &parts) || !strftime(text, sizeof text, "%FT%TZ", &parts)) text[0] = '\0';
    return REFUSE(problem, status, key, .field = field, .value = text);
}

status_t bans_check_user(const screening_t *screening, const char *user_id, bool is_by_key,
                         problem_t *problem) {
    const screened_user_t *user =
        user_id ? screening_find(screening, player_key(user_id).text) : NULL;
    if (!user || !user->ban_until_ms) return STATUS_OK;
    if (is_by_key)
        return refuse_until(STATUS_FAILED_PRECONDITION, KEY_BAN_OF_USER, "userId",
                            user->ban_until_ms, problem);
    return refuse_until(STATUS_PERMISSION_DENIED, KEY_BAN_IN_FORCE, NULL, user->ban_until_ms,
                        problem);
}

static const banned_token_t *find_token(const match_t *match, uint32_t slot, uint32_t generation) {
    for (size_t i = 0; i < match->banned_token_count; i++) {
        const banned_token_t *token = &match->banned_tokens[i];
        if (token->slot == slot && token->generation == generation) return token;
    }
    return NULL;
}

status_t bans_check_token(const match_t *match, uint32_t slot, uint32_t generation,
                          problem_t *problem) {
    const banned_token_t *token = find_token(match, slot, generation);
    if (!token) return STATUS_OK;
    return refuse_until(STATUS_UNAUTHENTICATED, KEY_TOKEN_REVOKED_BANNED, NULL, token->until_ms,
                        problem);
}

const banned_token_t *bans_last_token(const match_t *match, const seat_t *seat) {
    return find_token(match, seat->slot, seat->generation - 1);
}
