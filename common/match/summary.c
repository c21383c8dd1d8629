#include "common/match/summary.h"

#include "common/auth/user.h"
#include "common/match/access.h"

bool summary_is_rated(const match_t *match) {
    for (const seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        if (seat->name[0] && !seat->user_id) return false;
    return match->settings.rated && !match->changed_hands && match->seat_count > 1;
}

bool summary_has_result(const match_t *match) {
    if (match->phase != &PHASE_FINISHED || !summary_is_rated(match)) return false;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const char *user_id = match->seats[seat].user_id;
        if (!user_is_person(user_id) || access_user_seat(match, user_id) != seat) return false;
    }
    return true;
}

Hap__V1__Standing **summary_standings(const match_t *match, arena_t *arena, size_t *count) {
    *count = 0;
    return match->phase == &PHASE_FINISHED ? match->game->standings(match, arena, count) : NULL;
}

const Hap__V1__Standing *summary_standing_of(const match_t *match, unsigned seat, arena_t *arena) {
    size_t count;
    Hap__V1__Standing **standings = summary_standings(match, arena, &count);
    for (size_t i = 0; i < count; i++)
        if (strcmp(standings[i]->name, match->seats[seat].name) == 0) return standings[i];
    return NULL;
}
