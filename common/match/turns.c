#include "common/match/turns.h"

#include <assert.h>

#include "common/match/bots.h"
#include "common/match/clock.h"
#include "common/match/events.h"

static void start_clock(match_t *match, int64_t deadline_ms) {
    clock_set_deadline(match, deadline_ms);
    match->running_ms = match->now_ms;
    bots_wake(match, match->turn);
}

void turns_begin(match_t *match, effects_t *effects, unsigned seat) {
    assert(match->phase->has_turns && seat < match->seat_count);
    match->extra_steps += match->turn != NOBODY;
    match->turn = seat;
    int64_t duration_ms = (int64_t)clock_phase_seconds(match, match->phase) * SECOND_MS;
    start_clock(match, clock_now_ms(match) + duration_ms);
    effects->began_turn = effects->moved_turn = true;
    /* At the live pace both players are watching, and turns come too fast to be announced. */
    if (match->settings.correspondence) effects->notified |= seat_bit(seat);
    DEADLINE_EVENT(match, effects, EVERYBODY, "turn", seat, KEY_EVENT_TURN);
}

void turns_continue(match_t *match, effects_t *effects, int64_t duration_ms) {
    start_clock(match, clock_now_ms(match) + duration_ms);
    match->reminded = true; /* Its player has just moved. */
    effects->moved_turn = true;
}

void turns_restart(match_t *match, effects_t *effects, int64_t duration_ms) {
    int64_t deadline_ms = clock_now_ms(match) + duration_ms;
    start_clock(match, deadline_ms > match->deadline_ms ? deadline_ms : match->deadline_ms);
    DEADLINE_EVENT(match, effects, EVERYBODY, "turn", match->turn, KEY_EVENT_TURN_AFRESH);
}

void turns_finish(match_t *match) {
    match->turn = NOBODY;
}

const char *turns_player(const match_t *match) {
    return match_turn(match) == NOBODY ? NULL : match->seats[match_turn(match)].name;
}

int64_t turns_started_ms(const match_t *match) {
    return match->paused_ms ? 0 : match->running_ms;
}
