#include "common/games/hunt/phases.h"

#include "common/games/hunt/offers.h"
#include "common/games/hunt/rules/ending.h"
#include "common/games/hunt/score_call.h"
#include "common/games/hunt/state.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/seats.h"

/* The close of a round, as its check leaves it. */
typedef struct {
    hunt_update_t update;
    rules_log_t log;
} closing_t;

/* Opens the phase that the game has come to. */
static void open_next(match_t *match, effects_t *effects) {
    static const phase_t *const phases[] = {[HUNT_PREGAME] = &HUNT_PHASE_PREGAME,
                                            [HUNT_DRAFT] = &HUNT_PHASE_DRAFT,
                                            [HUNT_PLACEMENT] = &HUNT_PHASE_PLACEMENT,
                                            [HUNT_ROUND] = &HUNT_PHASE_ROUND};
    hunt_state_t *state = match->state;
    if (state->history) state->history->opening = state->game;
    phase_open(match, effects, phases[state->game.phase], state->game.round);
}

void hunt_renamed(match_t *match, unsigned seat) {
    hunt_state_t *state = match->state;
    if (state->has_started)
        memcpy(state->game.players[seat].name, match->seats[seat].name, sizeof(name_t));
}

void hunt_start_play(match_t *match, effects_t *effects) {
    hunt_state_t *state = match->state;
    state->has_started = true;
    state->game.player_count = match->seat_count;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        state->game.players[seat].tome = state->game.players[match->seats[seat].slot].tome;
        hunt_renamed(match, seat);
    }
    open_next(match, effects);
}

readiness_t hunt_readiness(const match_t *match, unsigned seat) {
    bool has_all_powers =
        match->phase == &HUNT_PHASE_DRAFT && hunt_picks_owed(&hunt_state(match)->game, seat) == 0;
    return has_all_powers ? READY_ALREADY : READY_WHEN_SAID;
}

static void mark_forfeits(hunt_t *game, audience_t forfeits) {
    for (unsigned seat = 0; seat < game->player_count; seat++)
        game->players[seat].forfeited = (forfeits & seat_bit(seat)) != 0;
}

void hunt_won_by_forfeit(match_t *match, unsigned winner) {
    hunt_state_t *state = match->state;
    mark_forfeits(&state->game, ~seat_bit(winner));
    ending_concede(&state->game);
}

static bool is_last_round(const hunt_t *game) {
    return game->phase == HUNT_ROUND && game->round == game->last_round;
}

/* The game that a round's close starts from. Only the last round's needs to know who forfeited. */
static const hunt_t *game_to_update(const match_t *match, const command_t *command) {
    const hunt_t *game = &hunt_state(match)->game;
    if (!is_last_round(game)) return game;
    hunt_t *marked = arena_copy(command->arena, game, sizeof *game);
    mark_forfeits(marked, result_forfeits(match, command->entry));
    return marked;
}

static bool read_haps(const entry_t *entry, hunt_haps_t *haps) {
    return entry->decided && hunt_haps_parse(entry->decided->haps, entry->decided->n_haps, haps);
}

static status_t finish_update(const command_t *command, problem_t *problem) {
    hunt_update_t *update = &((closing_t *)command->checked)->update;
    hunt_haps_t haps;
    if (!read_haps(command->entry, &haps) || !hunt_haps_fit(&update->hands, &haps))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_HAPS_DO_NOT_FIT);
    hunt_update_finish(update, &haps);
    return STATUS_OK;
}

status_t hunt_check_close(const match_t *match, command_t *command, problem_t *problem) {
    if (match->phase != &HUNT_PHASE_ROUND) return STATUS_OK;
    const hunt_state_t *state = hunt_state(match);
    closing_t *closing = COMMAND_KEEP(command, closing_t);
    closing->log.arena = command->arena;
    hunt_update_begin(&closing->update, game_to_update(match, command), state->submitted.orders,
                      &closing->log);
    if (command->entry->decided) return finish_update(command, problem);
    command->subcall = (subcall_t){
        .to = SERVICE_SCORING,
        .service = &hap__internal__v1__scoring_service__descriptor,
        .method = "ScoreRound",
        .request = &score_call_request(&closing->update.hands, command->arena)->base,
    };
    return STATUS_OK;
}

status_t hunt_resume_check(command_t *command, const ProtobufCMessage *response,
                           problem_t *problem) {
    command->entry->decided =
        score_call_decisions((const score_response_t *)response, command->arena);
    return finish_update(command, problem);
}

status_t hunt_audit_close(const match_t *match, const command_t *command, problem_t *problem) {
    const closing_t *closing = command->checked;
    hunt_haps_t haps;
    if (match->phase != &HUNT_PHASE_ROUND || !read_haps(command->entry, &haps)) return STATUS_OK;
    unsigned seat = hunt_haps_short_seat(&closing->update.hands, &haps);
    if (seat == HUNT_SEAT_NONE) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_HAPS_TOO_FEW,
                  .player = match->seats[seat].name);
}

/* Notes what the close is about to wipe out. */
static void keep_history(const match_t *match, const command_t *command, hunt_history_t *history) {
    history->opened = history->opening;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        memcpy(history->opened.players[seat].name, match->seats[seat].name, sizeof(name_t));
    if (is_last_round(&history->opened))
        mark_forfeits(&history->opened, result_forfeits(match, NULL));
    history->submitted = hunt_state(match)->submitted;
    if (match->phase->has_report) {
        history->adjustments_from = history->adjustments_to;
        history->adjustments_to = history->latest_adjustment = history->adjustments.size;
    }
    if (match->phase->is_in_lobby) return;
    history->first_trade += history->trade_count;
    history->trade_count = history->accepted.size / sizeof(offer_t) - history->first_trade;
    if (match->phase == &HUNT_PHASE_ROUND && read_haps(command->entry, &history->haps))
        history->hands = ((const closing_t *)command->checked)->update.hands;
}

static void play_phase(match_t *match, const command_t *command) {
    hunt_state_t *state = match->state;
    rules_log_t log = {.arena = command->arena};
    if (match->phase == &HUNT_PHASE_PREGAME) {
        hunt_close_pregame(&state->game);
    } else if (match->phase == &HUNT_PHASE_DRAFT) {
        state->draft_round = state->game.round;
        hunt_close_draft(&state->game, state->submitted.picks, &state->draft, &log);
    } else if (match->phase == &HUNT_PHASE_PLACEMENT) {
        state->draft_round = 0;
        hunt_close_placement(&state->game, state->submitted.starts, &log);
    } else {
        const closing_t *closing = command->checked;
        state->game = closing->update.next;
        log = closing->log;
    }
    update_lines_store(&state->lines, &log, &state->game);
}

void hunt_close(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    if (state->history) keep_history(match, command, state->history);
    offers_lapse(match, effects);
    play_phase(match, command);
    memset(&state->submitted, 0, sizeof state->submitted);

    if (state->game.phase == HUNT_FINISHED) {
        phase_end_match(match, effects, &PHASE_FINISHED, KEY_EVENT_FINISHED, PARAMS());
        return;
    }
    /* Only what everybody can see counts as missing a round, since everybody sees what follows. */
    audience_t missed = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (!match->seats[seat].submitted && !match->seats[seat].ready) missed |= seat_bit(seat);
    if (match->phase == &HUNT_PHASE_ROUND) seats_count_round(match, effects, missed);
    open_next(match, effects);
}
