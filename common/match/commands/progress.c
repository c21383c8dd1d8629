/* Moving a match on: starting it, saying ready, closing a phase, and aborting. */
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/text.h"
#include "common/match/undo.h"

/* StartMatch */

static status_t check_can_start(const match_t *match, fill_t fill, problem_t *problem) {
    if (seats_can_start(match, fill)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_START_TOO_FEW,
                  .value = match->game->name, .min = match->game->seats_min);
}

static status_t check_start(const match_t *match, command_t *command, problem_t *problem) {
    fill_t *fill = COMMAND_KEEP(command, fill_t);
    TRY(seats_read_fill(command->entry->start_match->fill_with, fill, problem));
    if (match->phase != &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_START_TWICE);
    return check_can_start(match, *fill, problem);
}

static void start_early(match_t *match, effects_t *effects, fill_t fill) {
    EVENT(match, effects, EVERYBODY, "closed", NOBODY, KEY_EVENT_HOST_STARTED);
    seats_start(match, effects, fill);
}

static void apply_start(match_t *match, const command_t *command, effects_t *effects) {
    start_early(match, effects, *(const fill_t *)command->checked);
}

/* SetReady */

static status_t check_ready(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SetReadyRequest *request = command->entry->set_ready;
    TRY(phase_expect_named(match, request->phase, request->round, problem));
    if (!match->phase->refuses_ready) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, match->phase->refuses_ready);
}

static void apply_ready(match_t *match, const command_t *command, effects_t *effects) {
    const seat_t *seat = &match->seats[command->seat];
    bool ready = !command->entry->set_ready->wait;
    if (seat->ready == ready) return;
    phase_set_progress(match, effects, command->seat,
                       (progress_t){seat->submitted, ready, ready ? "ready" : "waiting",
                                    ready ? KEY_EVENT_READY : KEY_EVENT_NOT_READY});
}

/* The close of a phase by the server, when its time is up or everybody is ready. */

static status_t check_game_close(const match_t *match, command_t *command, problem_t *problem) {
    check_fn *check = match->game->check_close;
    return check ? check(match, command, problem) : STATUS_OK;
}

static void close_game_phase(match_t *match, const command_t *command, effects_t *effects) {
    undo_save(match);
    effects->closed = match->phase;
    effects->closed_round = match->round;
    if (match->phase->has_report) {
        match->reported_phase = phase_in_record(match->phase);
        match->reported_earlier = phase_round_count(match) - 1;
        match->reported_round = match->round + match->reported_earlier;
    }
    match->game->close(match, command, effects);
}

static status_t check_closed(const match_t *match, command_t *command, problem_t *problem) {
    if (match->paused_ms) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_PAUSED);
    if (!phase_is_complete(match)) {
        if (command->entry->at_ms < match->deadline_ms || match_turn(match) != NOBODY)
            return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_EARLY_CLOSE,
                          .phase = PHASE_LABEL(match->phase, match->round));
        command->not_before_ms = match->deadline_ms;
    }
    return match->phase == &PHASE_OPEN ? STATUS_OK : check_game_close(match, command, problem);
}

static void apply_closed(match_t *match, const command_t *command, effects_t *effects) {
    fill_t fill = match->settings.fill;
    bool is_empty = seats_free(match) == match->seat_count;
    bool has_enough = !is_empty && seats_people(match, NOBODY) >= match->settings.min_players;
    if (match->phase != &PHASE_OPEN)
        close_game_phase(match, command, effects);
    else if (seats_free(match) == 0 ||
             (fill != FILL_NEVER && has_enough && seats_can_start(match, fill)))
        seats_start(match, effects, fill);
    else
        phase_end_match(match, effects, &PHASE_ABORTED, KEY_EVENT_EXPIRED, PARAMS());
}

/* ClosePhase */

static status_t check_close_phase(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ClosePhaseRequest *request = command->entry->close_phase;
    if (notation_is_blank(request->phase))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CLOSE_NAME_THE_PHASE, .field = "phase",
                      .value = match->phase->name, .round = match->round);
    TRY(phase_expect_named(match, request->phase, request->round, problem));
    return match->phase == &PHASE_OPEN ? check_can_start(match, match->settings.fill, problem)
                                       : check_game_close(match, command, problem);
}

static void apply_close_phase(match_t *match, const command_t *command, effects_t *effects) {
    if (match->phase == &PHASE_OPEN) {
        start_early(match, effects, match->settings.fill);
    } else {
        EVENT(match, effects, EVERYBODY, "closed", NOBODY, KEY_EVENT_HOST_CLOSED,
              .phase = PHASE_LABEL(match->phase, match->round));
        close_game_phase(match, command, effects);
    }
    Hap__V1__ClosePhaseResponse *reply = effects->reply;
    if (reply) {
        reply->phase = (char *)match->phase->name;
        reply->round = match->round;
    }
}

/* AbortMatch */

static status_t admit_abort(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    return text_check_line("reason", command->entry->abort_match->reason, REASON_CHARACTERS_MAX,
                           problem);
}

static void apply_abort(match_t *match, const command_t *command, effects_t *effects) {
    const char *reason = command->entry->abort_match->reason;
    match->is_spoiled_by_host = effects->is_by_playing_host;
    if (notation_is_blank(reason))
        phase_end_match(match, effects, &PHASE_ABORTED, KEY_EVENT_ABORTED, PARAMS());
    else
        phase_end_match(match, effects, &PHASE_ABORTED, KEY_EVENT_ABORTED_WITH_REASON,
                        PARAMS(.text = reason));
}

const handler_t progress_handlers[] = {
    {COMMAND(CLOSED), 0, check_closed, apply_closed},
    {COMMAND(SET_READY), COMMAND_SUBMISSION, check_ready, apply_ready},
    {COMMAND(CLOSE_PHASE), COMMAND_CONTROL, check_close_phase, apply_close_phase},
    {COMMAND(START_MATCH), 0, check_start, apply_start},
    {COMMAND(ABORT_MATCH), COMMAND_CONTROL, NULL, apply_abort, admit_abort},
    {0},
};
