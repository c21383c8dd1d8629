/* FreezeSeat, which takes a seat out of play (G9). Its player keeps their token. */
#include "common/match/commands/freezing.h"

#include "common/match/claims.h"
#include "common/match/clock.h"
#include "common/match/commands/handlers.h"
#include "common/match/corrections.h"
#include "common/match/events.h"
#include "common/match/result.h"
#include "common/match/seats.h"

static status_t admit_freeze(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    return corrections_admit_reason(command->entry->freeze_seat->reason, problem);
}

static status_t check_freeze(const match_t *match, command_t *command, problem_t *problem) {
    if (match->phase == &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_FREEZE_NOT_STARTED);
    if (match_is_version_1(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_FREEZE_OLD_RULES);
    unsigned *seat = COMMAND_KEEP(command, unsigned);
    TRY(seats_find(match, "player", command->entry->freeze_seat->player, seat, problem));
    const seat_t *held = &match->seats[*seat];
    for (unsigned other = 0; other < match->seat_count && !held->is_frozen; other++)
        if (other != *seat && !match->seats[other].is_frozen) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  held->is_frozen ? KEY_FREEZE_TWICE : KEY_FREEZE_LAST_SEAT, .field = "player",
                  .player = held->name);
}

static void apply_freeze(match_t *match, const command_t *command, effects_t *effects) {
    unsigned seat = *(const unsigned *)command->checked;
    seat_t *held = &match->seats[seat];
    /* G8. A rival whom a host who plays has frozen is last in the standings, but not rated so. */
    if (effects->is_by_playing_host)
        match->is_spoiled_by_host = true;
    else
        result_forfeit(match, seat, EXIT_FROZEN);
    held->is_frozen = true;
    held->submitted = held->ready = held->wants_time = false;
    clock_stop_seat(match, seat);
    claims_note_change(match, command);
    EVENT(match, effects, EVERYBODY, "frozen", seat, KEY_EVENT_FROZEN,
          .text = command->entry->freeze_seat->reason);
    if (match->game->frozen) match->game->frozen(match, seat, effects);
}

void freezing_undo(match_t *match, unsigned seat, effects_t *effects) {
    seat_t *held = &match->seats[seat];
    if (!held->is_frozen) return;
    held->is_frozen = false;
    if (held->forfeit == EXIT_FROZEN) held->forfeit = EXIT_REPLACED;
    EVENT(match, effects, EVERYBODY, "unfrozen", seat, KEY_EVENT_UNFROZEN);
    if (match->game->frozen) match->game->frozen(match, seat, effects);
}

const handler_t freezing_handlers[] = {
    {COMMAND(FREEZE_SEAT), COMMAND_CONTROL, check_freeze, apply_freeze, admit_freeze},
    {0},
};
