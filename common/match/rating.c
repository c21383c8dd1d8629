#include "common/match/rating.h"

#include "common/auth/user.h"
#include "common/base/memory.h"
#include "common/match/claims.h"
#include "common/match/people.h"
#include "common/match/result.h"

static const struct {
    char *name;
    phrase_key_t sentence;
} reasons[] = {
    [RATED] = {""},
    [UNRATED_HOST_SEES_ALL] = {"host-sees-all", KEY_UNRATED_HOST_SEES_ALL},
    [UNRATED_ASKED] = {"asked", KEY_UNRATED_ASKED},
    [UNRATED_SEED] = {"seed", KEY_UNRATED_SEED},
    [UNRATED_BOARDS] = {"boards", KEY_UNRATED_BOARDS},
    [UNRATED_ONE_PLAYER] = {"one-player", KEY_UNRATED_ONE_PLAYER},
    [UNRATED_BOT] = {"bot", KEY_UNRATED_BOT},
    [UNRATED_NO_USER] = {"no-user", KEY_UNRATED_NO_USER},
    [UNRATED_LATE_CLAIM] = {"late-claim", KEY_UNRATED_LATE_CLAIM},
    [UNRATED_SUBSTITUTE] = {"substitute", KEY_UNRATED_SUBSTITUTE},
    [UNRATED_HOST_CONTROL] = {"host-control", KEY_UNRATED_HOST_CONTROL},
    [UNRATED_ENTERED] = {"entered", KEY_UNRATED_ENTERED},
    [UNRATED_NOBODY_ACTED] = {"nobody-acted", KEY_UNRATED_NOBODY_ACTED},
    [UNRATED_CORRECTED] = {"corrected", KEY_UNRATED_CORRECTED},
    [UNRATED_ABORTED] = {"aborted", KEY_UNRATED_ABORTED},
    [UNRATED_CHANGED_HANDS] = {"changed-hands", KEY_UNRATED_CHANGED_HANDS},
};

char *rating_reason_name(unrated_t reason) {
    return reasons[reason].name;
}

char *rating_reason_text(const char *name, arena_t *arena) {
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].sentence && strcmp(reasons[i].name, name) == 0)
            return phrase_text(arena, reasons[i].sentence, NULL);
    return NULL;
}

void rating_cancel(match_t *match, unrated_t reason) {
    if (match->unrated_for_good == RATED) match->unrated_for_good = reason;
}

/* Whether the seat is free, or was begun by a user who began in no earlier seat. */
static unrated_t decide_seat(const match_t *match, unsigned seat) {
    const seat_t *held = &match->seats[seat];
    if (!held->name[0]) return RATED;
    if (held->is_bot && !people_starter(match, seat)) return UNRATED_BOT;
    const char *user_id = people_starting_user(match, seat);
    bool is_user = user_id && (user_is_person(user_id) || user_is_erased(user_id));
    return is_user && people_starting_seat(match, user_id) == seat ? RATED : UNRATED_NO_USER;
}

/* Where it is a secret who has submitted, this shows only once the phase is over (K). */
static bool is_known_to_have_entered(const match_t *match) {
    return match->had_entered || (match->host_actions > 0 && !match->phase->hides_progress);
}

unrated_t rating_decide(const match_t *match) {
    if (match->unrated_for_good) return match->unrated_for_good;
    if (match->seat_count < 2) return UNRATED_ONE_PLAYER;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        unrated_t reason = decide_seat(match, seat);
        if (reason) return reason;
    }
    if (match->had_free_control) return UNRATED_HOST_CONTROL;
    if (is_known_to_have_entered(match)) return UNRATED_ENTERED;
    if (match->phase == &PHASE_ABORTED && !match->is_spoiled_by_host) return UNRATED_ABORTED;
    if (match_is_over(match) && !match->has_acted && !match_is_version_1(match))
        return UNRATED_NOBODY_ACTED;
    return RATED;
}

bool rating_awaits_claims(const match_t *match) {
    if (match->unrated != UNRATED_NO_USER || match->had_free_control) return false;
    if (claims_are_late(match) || is_known_to_have_entered(match)) return false;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!match->seats[seat].unclaimed && decide_seat(match, seat) != RATED) return false;
    return true;
}

rated_player_t *rating_players(const match_t *match, arena_t *arena) {
    rated_player_t *players = ARENA_ARRAY(arena, rated_player_t, match->seat_count);
    uint32_t stayed = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const Hap__V1__Standing *standing = result_standing_of(match, seat, arena);
        if (!standing) return NULL;
        const former_t *starter = people_starter(match, seat);
        players[seat] = (rated_player_t){
            .user_id = people_starting_user(match, seat),
            .name = starter ? starter->name : match->seats[seat].name,
            .rank = standing->rank,
            .score = standing->score,
            .has_forfeited = result_starter_has_forfeited(match, seat),
        };
        stayed += !players[seat].has_forfeited;
    }
    /* What the standings say after the host has thrown a rival out is not that rival's doing. */
    for (unsigned seat = 0; match->is_spoiled_by_host && seat < match->seat_count; seat++)
        players[seat].rank = !players[seat].has_forfeited ? 1
                             : stayed                     ? stayed + 1
                                                          : match->seat_count;
    return players;
}
