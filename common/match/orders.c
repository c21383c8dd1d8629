#include "common/match/orders.h"

#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/match/events.h"
#include "common/match/phase.h"

const hunt_order_t *orders_standing(const match_t *match, unsigned seat) {
    if (match->phase != PHASE_ROUND) return NULL;
    const hunt_order_t *order = &match->hunt->submitted.orders[seat];
    return order->parts ? order : NULL;
}

status_t apply_take_tome(step_t *step) {
    TRY(phase_expect(step->match, PHASE_PREGAME, 0, step->problem));
    TRY(hunt_tome_check(&step->match->hunt->game, step->seat, step->problem));
    if (step->is_trial) return STATUS_OK;
    step->match->hunt->game.players[step->seat].tome = true;
    event_tell(step, EVERYBODY, "tome", step->seat, "took a Challenge Tome.");
    return STATUS_OK;
}

status_t apply_pick_powers(step_t *step) {
    const Hap__V1__PickPowersRequest *request = step->entry->pick_powers;
    hunt_table_t *table = step->match->hunt;
    TRY(phase_expect(step->match, PHASE_DRAFT, request->round, step->problem));
    power_set_t picks = 0;
    TRY(hunt_picks_parse(&table->game, step->seat, request->picks, request->n_picks, &picks,
                         step->problem));
    if (step->is_trial) return STATUS_OK;
    table->submitted.picks[step->seat] = picks;
    phase_set_progress(step, true, phase_ready_after(step, request->wait), "picks", "has picked.");

    Hap__V1__PickPowersResponse *reply = step->reply;
    if (reply) SET_WARNINGS(reply, hunt_pick_warnings(picks, step->arena));
    return STATUS_OK;
}

status_t apply_choose_start(step_t *step) {
    const Hap__V1__ChooseStartRequest *request = step->entry->choose_start;
    hunt_table_t *table = step->match->hunt;
    TRY(phase_expect(step->match, PHASE_PLACEMENT, 0, step->problem));
    hunt_start_t start = {0};
    TRY(hunt_start_parse(&table->game, step->seat, request->at, request->chosen_card, &start,
                         step->problem));
    if (step->is_trial) return STATUS_OK;
    /* The square and the card may come in two calls. */
    hunt_start_t *stored = &table->submitted.starts[step->seat];
    if (start.has_square) stored->square = start.square;
    if (start.has_card) stored->card = start.card;
    stored->has_square |= start.has_square;
    stored->has_card |= start.has_card;
    phase_set_progress(step, stored->has_square,
                       stored->has_square && phase_ready_after(step, request->wait), "start",
                       "has changed their start.");
    return STATUS_OK;
}

static status_t read_order(const match_t *match, unsigned seat, const Hap__V1__Order *message,
                           hunt_order_t *order, problem_t *problem) {
    if (message && !notation_is_blank(message->player) &&
        !player_name_matches(match->seats[seat].name, message->player))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "player: an order is always your own; leave this out");
    if (message && (message->n_picks > 0 || message->start[0]))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "picks and start belong in scenarios; use PickPowers or ChooseStart");
    return hunt_order_parse_for(&match->hunt->game, seat, message, order, problem);
}

status_t apply_submit_order(step_t *step) {
    const Hap__V1__SubmitOrderRequest *request = step->entry->submit_order;
    hunt_table_t *table = step->match->hunt;
    TRY(phase_expect(step->match, PHASE_ROUND, request->round, step->problem));
    hunt_order_t order;
    TRY(read_order(step->match, step->seat, request->order, &order, step->problem));
    TRY(hunt_order_check(&table->game, step->seat, &order, step->problem));
    if (step->is_trial) return STATUS_OK;
    table->submitted.orders[step->seat] = order;
    phase_set_progress(step, true, phase_ready_after(step, request->wait), "order",
                       "has changed their order.");
    Hap__V1__SubmitOrderResponse *reply = step->reply;
    if (reply) SET_WARNINGS(reply, hunt_warnings(&table->game, step->seat, &order, step->arena));
    return STATUS_OK;
}

/* The parts to remove. Those that make sense only together go together. */
static status_t read_cleared(const Hap__V1__AmendOrderRequest *request, unsigned *parts,
                             problem_t *problem) {
    for (size_t i = 0; i < request->n_clear; i++) {
        bool is_move = strcmp(notation_word(request->clear[i]).text, "move") == 0;
        unsigned part = is_move ? ORDER_MOVE_PARTS : order_part_named(request->clear[i]);
        if (!part)
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "clear[%zu]: \"%.40s\" is no part of an order; use move, or a field "
                               "such as attack or takeMove",
                               i, request->clear[i]);
        *parts |= part;
    }
    *parts = order_parts_with_dependants(*parts);
    return STATUS_OK;
}

status_t apply_amend_order(step_t *step) {
    const Hap__V1__AmendOrderRequest *request = step->entry->amend_order;
    hunt_table_t *table = step->match->hunt;
    TRY(phase_expect(step->match, PHASE_ROUND, request->round, step->problem));
    const hunt_t *game = &table->game;
    hunt_order_t set;
    unsigned cleared = 0;
    TRY(read_order(step->match, step->seat, request->set, &set, step->problem));
    TRY(read_cleared(request, &cleared, step->problem));
    if (!set.parts && !cleared)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "nothing would change; give fields in set, or their names in clear");

    hunt_order_t order = table->submitted.orders[step->seat];
    order.parts &= ~cleared;
    hunt_order_merge(&order, &set);
    /* Read back, so that nothing is left of the parts that went. */
    TRY(hunt_order_parse(game, hunt_order_message(game, &order, step->arena), &order,
                         step->problem));
    bool has_move = (order.parts & ORDER_MOVE_PARTS) != 0;
    if (has_move)
        TRY(hunt_order_check(game, step->seat, &order, step->problem));
    else
        TRY(hunt_extras_check(game, step->seat, &order, step->problem));

    table->submitted.orders[step->seat] = order;
    /* Extras alone wait for a move, and are no submission. */
    const seat_t *seat = &step->match->seats[step->seat];
    bool submitted = has_move || (seat->submitted && !(cleared & ORDER_MOVE_PARTS) && order.parts);
    phase_set_progress(step, submitted, seat->ready && (submitted || !seat->submitted), "order",
                       "has changed their order.");
    Hap__V1__AmendOrderResponse *reply = step->reply;
    if (!reply) return STATUS_OK;
    reply->order = hunt_order_message(game, &order, step->arena);
    SET_WARNINGS(reply, hunt_warnings(game, step->seat, orders_standing(step->match, step->seat),
                                      step->arena));
    return STATUS_OK;
}

status_t apply_withdraw_order(step_t *step) {
    TRY(phase_expect(step->match, PHASE_ROUND, step->entry->withdraw_order->round, step->problem));
    if (!orders_standing(step->match, step->seat))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "you have no order in this round to withdraw");
    step->match->hunt->submitted.orders[step->seat] = (hunt_order_t){0};
    phase_set_progress(step, false, false, "order", "has withdrawn their order.");
    return STATUS_OK;
}

status_t orders_preview(const match_t *match, unsigned seat,
                        const Hap__V1__PreviewOrderRequest *request, arena_t *arena,
                        Hap__V1__PreviewOrderResponse *reply, problem_t *problem) {
    if (match->game != GAME_HUNT)
        return problem_set(problem, STATUS_FAILED_PRECONDITION, "only hap-hunt has orders");
    TRY(phase_expect(match, PHASE_ROUND, request->round, problem));
    const hunt_t *game = &match->hunt->game;
    hunt_order_t order;
    TRY(read_order(match, seat, request->order, &order, problem));
    if (order.parts) TRY(hunt_order_check(game, seat, &order, problem));
    reply->forecast = hunt_forecast(game, seat, &order, arena);
    if (reply->forecast->n_to == 1) reply->to = reply->forecast->to[0];
    reply->n_outcomes = reply->forecast->n_notes;
    reply->outcomes = reply->forecast->notes;
    SET_WARNINGS(reply, hunt_warnings(game, seat, order.parts ? &order : NULL, arena));
    return STATUS_OK;
}
