/* What a host does to one player: an adjustment (G7), and the game's part of a freeze (G9). */
#include <math.h>

#include "common/base/message.h"
#include "common/games/hunt/commands.h"
#include "common/games/hunt/offers.h"
#include "common/games/hunt/rules/adjustment.h"
#include "common/games/hunt/spoiling.h"
#include "common/match/corrections.h"
#include "common/match/events.h"
#include "common/match/seats.h"
#include "common/match/undo.h"

enum {
    POINTS_MAX = 100,     /* A replay checks it too, so that no score can overflow. */
    ADDED_CARDS_MAX = 10, /* With the limit on a host's controls, this bounds every hand. */
};

/* A round's scenario cannot hold a host's change, so it starts from the game after the last one. */
static void restart_scenario(hunt_state_t *state) {
    if (!state->history) return;
    state->history->opening = state->game;
    state->history->trades_in_opening = state->history->accepted.size / sizeof(offer_t);
}

/* AdjustPlayer */

static status_t read_points(double points, tenths_t *tenths, problem_t *problem) {
    double scaled = points * POINT_TENTHS;
    if (!(fabs(points) <= POINTS_MAX) || fabs(scaled - round(scaled)) > 1e-6)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ADJUST_BAD_POINTS,
                      .field = "points", .max = POINTS_MAX);
    *tenths = (tenths_t)round(scaled);
    return STATUS_OK;
}

static status_t check_adjust(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__AdjustPlayerRequest *request = command->entry->adjust_player;
    if (match->phase == &PHASE_OPEN)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_NOT_STARTED);
    unsigned seat = NOBODY;
    TRY(seats_find(match, "player", request->player, &seat, problem));
    hunt_adjustment_t *adjustment = COMMAND_KEEP(command, hunt_adjustment_t);
    *adjustment = (hunt_adjustment_t){.seat = seat, .at = SQUARE_NONE};
    TRY(read_points(request->points, &adjustment->tenths, problem));
    if (!notation_is_blank(request->at))
        TRY_FIELD(square_parse(request->at, &adjustment->at, problem), "at");
    TRY_FIELD(hunt_items_parse(request->add, &adjustment->add, problem), "add");
    TRY_FIELD(hunt_items_parse(request->remove, &adjustment->remove, problem), "remove");
    return hunt_adjustment_check(&hunt_state(match)->game, adjustment, problem);
}

static params_t *name_removed(const match_t *match, const hunt_adjustment_t *adjustment,
                              arena_t *arena, params_t *params) {
    params->player = match->seats[adjustment->seat].name;
    params->parts = hunt_items_parts(&adjustment->remove, arena, &params->n_parts);
    return params;
}

/* A refusal leaves no trace, so by refusals a host could search a hand unnoticed. Only a host who
 * sees the hand anyway is refused. Anybody else's attempt is stored, and the player is told. */
static status_t admit_adjust(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__AdjustPlayerRequest *request = command->entry->adjust_player;
    TRY(corrections_admit_reason(request->reason, problem));
    size_t added = request->add ? request->add->n_cards + request->add->n_moves : 0;
    if (added > ADDED_CARDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ADJUST_TOO_MANY_ITEMS,
                      .field = "add", .max = ADDED_CARDS_MAX, .count = added);
    TRY(check_adjust(match, command, problem));
    bool sees_hand = match_sender_sees_all(match, command->entry);
    if (!sees_hand || hunt_adjustment_fits(&hunt_state(match)->game, command->checked))
        return STATUS_OK;
    problem_refuse(
        problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ADJUST_NOT_HELD,
        name_removed(match, command->checked, command->arena, PARAMS(.field = "remove")));
    return STATUS_FAILED_PRECONDITION;
}

static void log_attempt(const match_t *match, const hunt_adjustment_t *adjustment, rules_log_t *log,
                        Hap__V1__AdjustPlayerResponse *reply) {
    logger_t logger = {log, &hunt_state(match)->game};
    params_t *removed = name_removed(match, adjustment, log->arena, PARAMS());
    LOG_PUBLIC(&logger, adjustment->seat, "adjusted", KEY_HUNT_ADJUST_NOT_MADE);
    logger_add(&logger, true, adjustment->seat, "items", KEY_HUNT_ADJUST_REVEALED, removed);
    if (!reply) return;
    phrases_t warnings = {.arena = log->arena};
    PHRASES_ADD(&warnings, KEY_HUNT_ADJUST_NOT_HELD_WARNING, .player = removed->player,
                .parts = removed->parts, .n_parts = removed->n_parts);
    SET_WARNINGS(reply, warnings);
    reply->unchanged = true;
}

/* Puts the public or the secret lines into `params`, as the sentences of one event. */
static params_t *quote_lines(const rules_log_t *log, bool are_secret, params_t *params) {
    for (size_t i = 0; i < log->n_lines; i++) {
        if (!log->lines[i]->secret == are_secret) continue;
        phrase_t *sentence = MESSAGE_NEW(log->arena, hap__v1__phrase);
        sentence->key = log->lines[i]->key;
        sentence->params = log->lines[i]->params;
        ARENA_PUSH(log->arena, params, parts, sentence);
    }
    return params;
}

static void apply_adjust(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    const hunt_adjustment_t *adjustment = command->checked;
    const char *reason = command->entry->adjust_player->reason;
    unsigned seat = adjustment->seat;
    hunt_t before = state->game;
    rules_log_t log = {.arena = effects->arena};
    if (hunt_adjustment_fits(&before, adjustment))
        hunt_adjustment_apply(&state->game, adjustment, &log);
    else
        log_attempt(match, adjustment, &log, effects->reply);
    corrections_mark(match, effects);
    undo_note_adjustment(match, seat);

    event_add(match, effects, EVERYBODY, "adjusted", seat, KEY_HUNT_ADJUST_EVENT,
              quote_lines(&log, false, PARAMS(.text = reason)));
    params_t *details = quote_lines(&log, true, PARAMS());
    if (details->n_parts)
        event_add(match, effects, seat_bit(seat) | match_overseers(match), "adjustment", seat,
                  KEY_HUNT_ADJUST_DETAILS, details);
    spoiling_tell_all(match, effects, &before);

    effects->is_adjustment = true;
    restart_scenario(state);
    if (!state->history) return;
    rules_log_add(&log, state->game.round, "reason", KEY_HUNT_ADJUST_REASON,
                  PARAMS(.text = reason));
    state->history->latest_adjustment = state->history->adjustments.size;
    update_lines_encode(&log, &state->game, &state->history->adjustments);
}

const handler_t hunt_adjust_handlers[] = {
    {COMMAND(ADJUST_PLAYER), COMMAND_CONTROL, check_adjust, apply_adjust, admit_adjust},
    {0},
};

/* FreezeSeat */

void hunt_frozen(match_t *match, unsigned seat, effects_t *effects) {
    hunt_state_t *state = match->state;
    hunt_t before = state->game;
    state->game.players[seat].frozen = match->seats[seat].is_frozen;
    restart_scenario(state);
    if (!match->seats[seat].is_frozen) return;

    if (match->phase == &HUNT_PHASE_DRAFT) state->submitted.picks[seat] = 0;
    if (match->phase == &HUNT_PHASE_PLACEMENT) state->submitted.starts[seat] = (hunt_start_t){0};
    if (match->phase == &HUNT_PHASE_ROUND) state->submitted.orders[seat] = (hunt_order_t){0};
    offers_lapse_with(match, effects, seat);
    spoiling_tell_all(match, effects, &before);
}
