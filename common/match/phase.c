#include "common/match/phase.h"

#include "common/match/claims.h"
#include "common/match/clock.h"
#include "common/match/clock_rules.h"
#include "common/match/events.h"

char *phase_text(const phase_t *phase, uint32_t round, arena_t *arena) {
    return phrase_text(arena, phase->label, PARAMS(.round = round));
}

status_t phase_expect(const match_t *match, const phase_t *phase, uint32_t round,
                      problem_t *problem) {
    bool is_in_phase = match->phase == phase;
    if (is_in_phase && match->round == round) return STATUS_OK;
    phrase_t *present = PHASE_LABEL(match->phase, match->round);
    if (is_in_phase && round == 0)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_PHASE_ROUND_MISSING,
                      .field = "round", .phase = present, .round = match->round);
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_PHASE_MISMATCH, .phase = present,
                  .other_phase = PHASE_LABEL(phase, round), .value = match->phase->name,
                  .round = match->round);
}

status_t phase_expect_named(const match_t *match, const char *name, uint32_t round,
                            problem_t *problem) {
    if (notation_is_blank(name))
        return round == 0 ? STATUS_OK : phase_expect(match, match->phase, round, problem);
    const phase_t *phase = game_find_phase((const game_t *const[]){match->game, NULL}, name);
    if (!phase) phase = game_find_phase(match->games, name);
    if (phase) return phase_expect(match, phase, phase->is_numbered ? round : 0, problem);
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PHASE_UNKNOWN, .field = "phase",
                  .text = excerpt(name, 40).text);
}

static void enter(match_t *match, effects_t *effects, const phase_t *phase, uint32_t round) {
    effects->is_urgent = true;
    match->phase = phase;
    match->round = round;
    match->phases_opened++;
    match->turn = NOBODY;
    match->has_started |= match_is_in_play(match);
    match->opened_ms = match->running_ms = match->now_ms;
    match->reminded = false;
    match->had_entered |= match->host_actions > 0;
    match->host_actions = match->host_talk.in_phase = 0;
    for (seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++) {
        seat->submitted = seat->ready = seat->wants_time = false;
        seat->actions = seat->bot_steps = seat->talk.in_phase = 0;
        seat->deadline_ms = 0;
        seat->wake_ms = WAKE_UNKNOWN;
    }
}

void phase_open(match_t *match, effects_t *effects, const phase_t *phase, uint32_t round) {
    bool waits = claims_are_awaited(match, phase);
    enter(match, effects, phase, round);
    match->is_waiting_for_claims = waits;
    if (match->paused_ms) match->paused_ms = match->now_ms;
    int64_t seconds = clock_phase_seconds(match, phase);
    int64_t wait_seconds = clock_phase_seconds(match, &PHASE_OPEN);
    if (waits && (wait_seconds > seconds || match_is_version_1(match))) seconds = wait_seconds;
    bool awaits_start = match_awaits_start(match);
    int64_t set_ms =
        awaits_start ? match->settings.starts_ms : clock_rules_deadline_ms(match, effects);
    clock_set_deadline(match, set_ms ? set_ms : match->now_ms + seconds * SECOND_MS);
    if (awaits_start)
        DEADLINE_EVENT(match, effects, EVERYBODY, "phase", NOBODY, KEY_EVENT_AWAITS_START);
    else if (phase == &PHASE_OPEN)
        DEADLINE_EVENT(match, effects, EVERYBODY, "phase", NOBODY, KEY_EVENT_SEATS_OPEN);
    else
        DEADLINE_EVENT(match, effects, EVERYBODY, "phase", NOBODY, KEY_EVENT_PHASE_BEGINS,
                       .phase = PHASE_LABEL(phase, round));
}

void phase_end_match(match_t *match, effects_t *effects, const phase_t *phase, phrase_key_t key,
                     params_t *params) {
    enter(match, effects, phase, match->round);
    match->deadline_ms = match->paused_ms = 0;
    event_add(match, effects, EVERYBODY, "phase", NOBODY, key, params);
}

const match_t *phase_reported_at(const match_t *match, unsigned index, arena_t *arena) {
    if (index == match->reported_earlier) return match;
    match_t *copy = arena_copy(arena, match, sizeof *match);
    copy->reported_round -= match->reported_earlier - index;
    copy->reported_earlier = index;
    return copy;
}

bool phase_seat_is_ready(const match_t *match, unsigned seat) {
    if (!match_is_in_play(match) || match->seats[seat].wants_time) return false;
    if (match->seats[seat].is_frozen) return true;
    readiness_t readiness = match->game->readiness(match, seat);
    if (readiness != READY_WHEN_SAID) return readiness == READY_ALREADY;
    return match->seats[seat].ready || match->seats[seat].is_bot;
}

bool phase_is_complete(const match_t *match) {
    if (!clock_rules_close_early(match)) return false;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!phase_seat_is_ready(match, seat)) return false;
    return true;
}

bool phase_ready_after(const match_t *match, const command_t *command, bool wait) {
    return !wait && (!match->settings.correspondence || command->entry->entered ||
                     match->seats[command->seat].ready);
}

void phase_set_progress(match_t *match, effects_t *effects, unsigned seat, progress_t progress) {
    bool was_submitted = match->seats[seat].submitted;
    bool was_ready = phase_seat_is_ready(match, seat);
    match->seats[seat].submitted = progress.submitted;
    match->seats[seat].ready = progress.ready;
    /* A bot wants time only to hold a reopened phase open, and its move does not end that. */
    if (progress.ready && !match->seats[seat].is_bot) match->seats[seat].wants_time = false;
    bool is_ready = phase_seat_is_ready(match, seat);

    bool is_same = progress.submitted == was_submitted && is_ready == was_ready;
    if (match->phase->hides_progress || is_same)
        EVENT(match, effects, seat_bit(seat), progress.kind, seat, progress.key);
    else if (progress.submitted && !was_submitted)
        EVENT(match, effects, EVERYBODY, "submitted", seat, KEY_EVENT_SUBMITTED);
    else if (was_submitted && !progress.submitted)
        EVENT(match, effects, EVERYBODY, "withdrawn", seat, KEY_EVENT_WITHDRAWN);
    else if (is_ready)
        EVENT(match, effects, EVERYBODY, "ready", seat, KEY_EVENT_READY);
    else
        EVENT(match, effects, EVERYBODY, "waiting", seat, KEY_EVENT_NOT_READY);

    if (match->settings.host_sees_all && match->phase->hides_progress && is_ready != was_ready)
        EVENT(match, effects, THE_HOST, is_ready ? "ready" : "waiting", seat,
              is_ready ? KEY_EVENT_READY : KEY_EVENT_NOT_READY);
}
