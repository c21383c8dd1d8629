#include "common/match/hunt_table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/score_call.h"
#include "common/match/phase.h"
#include "common/match/seats.h"

void hunt_table_destroy(hunt_table_t **table) {
    if (!*table) return;
    free((*table)->offers);
    update_lines_fini(&(*table)->lines);
    free(*table);
    *table = NULL;
}

size_t hunt_table_size(const hunt_table_t *table) {
    return sizeof *table + table->offer_count * sizeof *table->offers + table->lines.size;
}

hunt_setup_t hunt_table_layout(const Hap__V1__CreateMatchRequest *request, uint32_t rules_version) {
    return (hunt_setup_t){.rules_version = rules_version,
                          .n_spaces = request->n_spaces,
                          .spaces = request->spaces,
                          .n_cards = request->n_board,
                          .cards = request->board,
                          .house_rules = request->house_rules};
}

void hunt_table_keep_layout(match_t *match, const Hap__V1__CreateMatchRequest *request) {
    Hap__V1__CreateMatchRequest layout = HAP__V1__CREATE_MATCH_REQUEST__INIT;
    layout.n_spaces = request->n_spaces;
    layout.spaces = request->spaces;
    layout.n_board = request->n_board;
    layout.board = request->board;
    layout.house_rules = request->house_rules;
    message_pack(&layout.base, &match->layout);
}

void hunt_table_start(step_t *step) {
    match_t *match = step->match;
    Hap__V1__CreateMatchRequest *layout =
        MESSAGE_UNPACK(step->arena, hap__v1__create_match_request, buffer_bytes(&match->layout));
    buffer_fini(&match->layout);
    hunt_setup_t setup = hunt_table_layout(layout, match->settings.rules_version);
    setup.seed = match->seed;
    setup.player_count = match->seat_count;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        setup.names[seat] = match->seats[seat].name;
        setup.tomes[seat] = match->seats[seat].tome;
    }
    match->hunt = memory_new(sizeof *match->hunt);
    status_t status = hunt_start(&match->hunt->game, &setup, NULL);
    assert(status == STATUS_OK); /* The layout and each name were checked as they came. */
    phase_open(step, PHASE_PREGAME, 0);
}

void hunt_table_clear(hunt_table_t *table) {
    memset(&table->submitted, 0, sizeof table->submitted);
    free(table->offers);
    table->offers = NULL;
    table->offer_count = 0;
}

static status_t run_update(step_t *step, rules_log_t *log) {
    hunt_table_t *table = step->match->hunt;
    if (!step->effects->scores)
        return hunt_update(&table->game, table->submitted.orders, NULL, log, step->problem);
    const Hap__V1__Decisions *decided = score_call_decisions(step->effects->scores, step->arena);
    hunt_update_t update;
    hunt_haps_t haps;
    hunt_update_begin(&update, &table->game, table->submitted.orders, log);
    if (!decided || !hunt_haps_parse(decided->haps, decided->n_haps, &haps) ||
        !hunt_haps_fit(&update.hands, &haps))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "the scores do not fit this round's hands; score them again");
    hunt_update_finish(&update, &haps);
    table->game = update.next;
    return STATUS_OK;
}

status_t hunt_table_play(step_t *step) {
    hunt_table_t *table = step->match->hunt;
    rules_log_t log = {.arena = step->arena};
    switch (step->match->phase) {
    case PHASE_PREGAME:
        hunt_close_pregame(&table->game);
        break;
    case PHASE_DRAFT:
        table->draft_round = table->game.round;
        hunt_close_draft(&table->game, table->submitted.picks, &table->draft, &log);
        break;
    case PHASE_PLACEMENT:
        table->draft_round = 0;
        hunt_close_placement(&table->game, table->submitted.starts, &log);
        break;
    default:
        TRY(run_update(step, &log));
    }
    update_lines_store(&table->lines, &log, &table->game);
    return STATUS_OK;
}

void hunt_table_advance(step_t *step) {
    static const phase_t phases[] = {
        [HUNT_DRAFT] = PHASE_DRAFT, [HUNT_PLACEMENT] = PHASE_PLACEMENT, [HUNT_ROUND] = PHASE_ROUND};
    match_t *match = step->match;
    const hunt_t *game = &match->hunt->game;
    if (game->phase == HUNT_FINISHED) {
        phase_end_match(step, PHASE_FINISHED, "The match is finished.");
        return;
    }
    /* Only what everybody can see counts as missing a round, since everybody sees what follows. */
    for (unsigned seat = 0; match->phase == PHASE_ROUND && seat < match->seat_count; seat++)
        seats_count_round(step, seat, !match->seats[seat].submitted && !match->seats[seat].ready);
    phase_open(step, phases[game->phase], game->round);
}
