#include "common/match/claims.h"

#include "common/match/clock.h"
#include "common/match/clock_rules.h"

static bool is_any_unclaimed(const match_t *match) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].unclaimed && !match->seats[seat].is_frozen) return true;
    return false;
}

bool claims_are_awaited(const match_t *match, const phase_t *phase) {
    if (match->has_started || phase == &PHASE_OPEN || !is_any_unclaimed(match)) return false;
    if (phase->ignores_claims) return false;
    /* G6 fixes this deadline too. A schedule's first day is how a host leaves time for links. */
    if (clock_rules_have_schedule(match)) return false;
    /* Those who came at the appointed hour are not kept waiting for those who did not. */
    if (match->settings.starts_ms && match->now_ms >= match->settings.starts_ms) return false;
    return !match_is_version_1(match) || (!match->phase && match->settings.waits_for_claims);
}

bool claims_are_late(const match_t *match) {
    return match->has_started && match->phases_opened > match->first_phase_of_play;
}

bool claims_leave_no_time(const match_t *match) {
    if (!match->phase->holds) return false;
    int64_t left_ms = match->deadline_ms - clock_now_ms(match);
    int64_t round_ms = (int64_t)clock_phase_seconds(match, match->phase->holds) * SECOND_MS;
    int64_t whole_ms = (int64_t)clock_phase_seconds(match, match->phase) * SECOND_MS;
    /* A short phase never had that much time, so a claim in its first half is always in time. */
    return left_ms < round_ms * match->phase->round_count(match) && left_ms < whole_ms / 2;
}

/* Version 1 only ever shortened the wait of a live match, and only on a claim. */
static void stop_waiting_in_version_1(match_t *match, const command_t *command, int64_t usual_ms) {
    if (command->entry->command_case != COMMAND(CLAIM_SEAT) || match->phases_opened != 1 ||
        match->phase == &PHASE_OPEN || match->host_controls > 0 ||
        !match->settings.waits_for_claims || match->settings.correspondence)
        return;
    if (match->now_ms + usual_ms < match->deadline_ms)
        match->deadline_ms = match->now_ms + usual_ms;
}

void claims_note_change(match_t *match, const command_t *command) {
    if (!match_is_in_play(match) || is_any_unclaimed(match)) return;
    int64_t length_ms = (int64_t)clock_phase_seconds(match, match->phase) * SECOND_MS;
    if (match_is_version_1(match)) {
        stop_waiting_in_version_1(match, command, length_ms);
    } else if (match->is_waiting_for_claims) {
        match->is_waiting_for_claims = false;
        for (unsigned seat = 0; seat < match->seat_count; seat++)
            length_ms += (int64_t)match->seats[seat].extensions_used *
                         match->settings.extension_seconds * SECOND_MS;
        clock_set_deadline(match, clock_now_ms(match) + length_ms);
    }
}
