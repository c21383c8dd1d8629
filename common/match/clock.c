#include "common/match/clock.h"

#include "common/base/message.h"
#include "common/match/clock_rules.h"
#include "common/match/limits.h"

uint32_t clock_phase_seconds(const match_t *match, const phase_t *phase) {
    if (phase->seconds) return phase->seconds(match);
    return *(const uint32_t *)((const char *)&match->settings.lengths + phase->length);
}

/* A deadline of 0 would mean that there is none. */
static int64_t within_range(int64_t time_ms) {
    return time_ms < 1 ? 1 : time_ms > TIME_MAX_MS ? TIME_MAX_MS : time_ms;
}

static int64_t reminder_lead_ms(const match_t *match) {
    bool is_scheduled = clock_rules_have_schedule(match) && match->phase != &PHASE_OPEN;
    int64_t seconds = (is_scheduled ? DAY_SECONDS : clock_phase_seconds(match, match->phase)) / 4;
    return (seconds < REMINDER_LEAD_MAX_SECONDS ? seconds : REMINDER_LEAD_MAX_SECONDS) * SECOND_MS;
}

void clock_set_deadline(match_t *match, int64_t deadline_ms) {
    match->deadline_ms = within_range(deadline_ms);
    if (deadline_ms - clock_now_ms(match) > 2 * reminder_lead_ms(match)) match->reminded = false;
}

void clock_start_seat(match_t *match, unsigned seat, int64_t duration_ms) {
    match->seats[seat].deadline_ms = within_range(clock_now_ms(match) + duration_ms);
    match->seats[seat].wake_ms = WAKE_UNKNOWN;
}

void clock_stop_seat(match_t *match, unsigned seat) {
    match->seats[seat].deadline_ms = 0;
}

void clock_give_back(match_t *match, int64_t from_ms, int64_t lost_ms) {
    match->deadline_ms = within_range(match->deadline_ms + lost_ms);
    for (seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        if (seat->deadline_ms > from_ms)
            seat->deadline_ms = within_range(seat->deadline_ms + lost_ms);
}

void clock_step(match_t *match, int64_t by_ms) {
    clock_give_back(match, 0, by_ms);
    match->opened_ms = within_range(match->opened_ms + by_ms);
    match->running_ms = within_range(match->running_ms + by_ms);
    if (match->paused_ms) match->paused_ms = within_range(match->paused_ms + by_ms);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        match->seats[seat].wake_ms = WAKE_UNKNOWN;
}

int64_t clock_deadline_ms(const match_t *match, unsigned seat) {
    if (match->paused_ms) return 0;
    int64_t own_ms = seat == NOBODY ? 0 : match->seats[seat].deadline_ms;
    return own_ms && own_ms < match->deadline_ms ? own_ms : match->deadline_ms;
}

bool clock_call_predates(const command_t *command, int64_t time_ms) {
    enum { WAIT_ERROR_MS = 50 }; /* How far out the estimate of a call's wait may be. */
    const match_call_t *call = command->call;
    if (!call) return false;
    const uint32_t *step = message_number((ProtobufCMessage *)call->request, "step");
    if (step && *step) return false;
    return call->waited_ms > command->entry->at_ms - time_ms + WAIT_ERROR_MS;
}

unsigned clock_next_seat(const match_t *match) {
    unsigned next = match_turn(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (clock_deadline_ms(match, seat) < clock_deadline_ms(match, next)) next = seat;
    return next;
}

int64_t clock_reminder_ms(const match_t *match) {
    if (match->reminded || !clock_deadline_ms(match, NOBODY) || match->phase->skips_reminder)
        return 0;
    if (match->phase->has_turns && !match->settings.correspondence) return 0;
    int64_t lead_ms = reminder_lead_ms(match);
    return lead_ms ? within_range(match->deadline_ms - lead_ms) : 0;
}

bool clock_keeps_start(const match_t *match, int64_t resumed_ms) {
    if (!match_awaits_start(match)) return false;
    bool is_full = true;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        is_full &= match->seats[seat].name[0] != '\0';
    return is_full || resumed_ms < match->deadline_ms;
}

int64_t clock_lost_ms(const match_t *match, int64_t from_ms, int64_t to_ms) {
    if (clock_keeps_start(match, to_ms)) return 0;
    if (from_ms < match->running_ms) from_ms = match->running_ms;
    return from_ms < clock_deadline_ms(match, NOBODY) && from_ms < to_ms ? to_ms - from_ms : 0;
}
