/* ReopenPhase (G7): taking a match back to just before its last close. */
#include "common/auth/user.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/commands/handlers.h"
#include "common/match/corrections.h"
#include "common/match/events.h"
#include "common/match/limits.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/undo.h"

/* The seats that the close gave to bots, and that those bots still have. */
static audience_t absent_seats(const undo_point_t *point) {
    return point->absent & ~point->handed_over;
}

static audience_t returned_seats(const entry_t *entry) {
    return entry->decided ? entry->decided->returned_seats : 0;
}

static status_t check_reopen(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ReopenPhaseRequest *request = command->entry->reopen_phase;
    if (!match->game->save_phase) {
        phrase_key_t own = match->game->refuses_reopening;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, own ? own : KEY_CALL_NOT_IN_GAME,
                      .value = match->game->name);
    }
    if (undo_is_missing(match)) return REFUSE(problem, STATUS_UNAVAILABLE, KEY_REOPEN_NOT_LOADED);
    const undo_point_t *point = undo_last(match);
    if (!point && undo_phases_counted(match) > match->first_phase_of_play && match->has_started)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REOPEN_TOO_FAR, .max = UNDO_DEPTH);
    if (!point) return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REOPEN_NONE_CLOSED);

    if (strcmp(notation_word(request->phase).text, point->phase->name) != 0 ||
        (point->phase->is_numbered && request->round != point->round))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REOPEN_ONLY_LAST,
                      .phase = PHASE_LABEL(point->phase, point->round), .value = point->phase->name,
                      .round = point->round);
    if (returned_seats(command->entry) & ~absent_seats(point))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    return STATUS_OK;
}

/* Under version 1 an erased user cannot be told from a player who never was a user. */
static bool can_return(const match_t *match, const seat_t *before) {
    if (match_is_version_1(match)) return false;
    if (before->claimant && user_is_erased(before->claimant)) return false;
    return !before->user_id ||
           (!user_is_erased(before->user_id) && access_user_seat(match, before->user_id) == NOBODY);
}

/* Who gets a seat back depends on who the users are, so it goes into the entry. */
static status_t admit_reopen(const match_t *match, command_t *command, problem_t *problem) {
    entry_t *entry = command->entry;
    TRY(check_reopen(match, command, problem));
    TRY(corrections_admit_reason(entry->reopen_phase->reason, problem));
    if (match->undo->reopenings >= REOPENINGS_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_REOPEN_TOO_MANY,
                      .max = REOPENINGS_MAX);

    const undo_point_t *point = undo_last(match);
    entry->reopen_phase->phase = (char *)point->phase->name;
    entry->reopen_phase->round = point->round;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(absent_seats(point) & seat_bit(seat)) || !can_return(match, &point->seats[seat]))
            continue;
        if (!entry->decided) entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
        entry->decided->returned_seats |= seat_bit(seat);
    }
    return STATUS_OK;
}

static void announce(match_t *match, effects_t *effects, const undo_point_t *point,
                     const char *reason) {
    phrase_key_t key = *reason ? KEY_EVENT_REOPENED : KEY_EVENT_REOPENED_NO_REASON;
    Hap__V1__Event *event = EVENT(match, effects, EVERYBODY, "reopened", NOBODY, key,
                                  .phase = PHASE_LABEL(point->phase, point->round), .text = reason);
    if (!event) return;
    event->phase = (char *)point->phase->name;
    event->round = point->round;
}

/* Bots count as ready, and so may a player with nothing to submit. Each person has to say so anew,
 * and a table without people waits for the deadline or the host. */
static void hold_open(match_t *match) {
    for (seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        seat->wants_time = !seat->is_bot && !seat->is_frozen;
    if (!phase_is_complete(match)) return;
    for (seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        seat->wants_time = true;
}

static void apply_reopen(match_t *match, const command_t *command, effects_t *effects) {
    undo_point_t *point = undo_last(match);
    corrections_mark(match, effects);
    announce(match, effects, point, command->entry->reopen_phase->reason);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (point->adjusted & seat_bit(seat))
            EVENT(match, effects, EVERYBODY, "undone", seat, KEY_EVENT_ADJUSTMENT_UNDONE);
        if (!(returned_seats(command->entry) & seat_bit(seat))) continue;
        seats_give_back(match, seat, point->seats);
        point->absent &= ~seat_bit(seat);
        EVENT(match, effects, EVERYBODY, "returned", seat, KEY_EVENT_RETURNED);
    }
    match->game->restore_phase(match, point->game, effects);
    match->reported_phase = point->reported_phase;
    match->reported_round = point->reported_round;

    phase_open(match, effects, point->phase, point->round);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        seat_t *held = &match->seats[seat];
        held->submitted = point->seats[seat].submitted;
        held->bot_steps = point->seats[seat].bot_steps;
        if (!((point->absent | point->handed_over) & seat_bit(seat)))
            held->missed = point->seats[seat].missed;
        /* A freeze, like a change of players, is not undone, so the game must hear of it again. */
        if (held->is_frozen) held->submitted = false;
        if (held->is_frozen != point->seats[seat].is_frozen && match->game->frozen)
            match->game->frozen(match, seat, effects);
    }
    hold_open(match);
    undo_finish(match);

    Hap__V1__ReopenPhaseResponse *reply = effects->reply;
    if (reply) reply->deadline = timestamp_new(effects->arena, clock_deadline_ms(match, NOBODY));
}

const handler_t reopening_handlers[] = {
    {COMMAND(REOPEN_PHASE), COMMAND_CONTROL, check_reopen, apply_reopen, admit_reopen},
    {0},
};
