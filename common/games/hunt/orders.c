/* What a player submits: a tome taken, picks, a start square and orders. */
#include "common/games/hunt/commands.h"
#include "common/games/hunt/offers.h"
#include "common/games/hunt/submission.h"
#include "common/match/access.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/seats.h"

/* TakeTome */

static status_t check_tome(const match_t *match, command_t *command, problem_t *problem) {
    TRY(phase_expect(match, &HUNT_PHASE_PREGAME, 0, problem));
    return hunt_tome_check(&hunt_state(match)->game, command->seat, problem);
}

static void apply_tome(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    state->game.players[command->seat].tome = true;
    EVENT(match, effects, EVERYBODY, "tome", command->seat, KEY_HUNT_EVENT_TOME_TAKEN);
}

/* PickPowers */

static status_t check_picks(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__PickPowersRequest *request = command->entry->pick_powers;
    TRY(phase_expect(match, &HUNT_PHASE_DRAFT, request->round, problem));
    return hunt_picks_parse(&hunt_state(match)->game, command->seat, request->picks,
                            request->n_picks, COMMAND_KEEP(command, power_set_t), problem);
}

static void apply_picks(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    power_set_t picks = state->submitted.picks[command->seat] = *(power_set_t *)command->checked;
    bool ready = phase_ready_after(match, command, command->entry->pick_powers->wait);
    submission_changed(match, effects, command->seat,
                       (progress_t){true, ready, "picks", KEY_HUNT_EVENT_PICKED});
    Hap__V1__PickPowersResponse *reply = effects->reply;
    if (reply) SET_WARNINGS(reply, hunt_pick_warnings(picks, effects->arena));
}

/* ChooseStart */

static status_t check_start(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ChooseStartRequest *request = command->entry->choose_start;
    TRY(phase_expect(match, &HUNT_PHASE_PLACEMENT, 0, problem));
    return hunt_start_parse(&hunt_state(match)->game, command->seat, request->at,
                            request->chosen_card, COMMAND_KEEP(command, hunt_start_t), problem);
}

/* The square and the card may come in two calls. */
static void apply_start(match_t *match, const command_t *command, effects_t *effects) {
    const hunt_start_t *start = command->checked;
    hunt_start_t *stored = &((hunt_state_t *)match->state)->submitted.starts[command->seat];
    if (start->has_square) stored->square = start->square;
    if (start->has_card) stored->card = start->card;
    stored->has_square |= start->has_square;
    stored->has_card |= start->has_card;
    bool ready =
        stored->has_square && phase_ready_after(match, command, command->entry->choose_start->wait);
    submission_changed(match, effects, command->seat,
                       (progress_t){stored->has_square, ready, "start", KEY_HUNT_EVENT_START});
}

/* SubmitOrder */

static status_t read_order(const match_t *match, unsigned seat, const Hap__V1__Order *message,
                           hunt_order_t *order, problem_t *problem) {
    if (message && !notation_is_blank(message->player) &&
        !player_name_matches(match->seats[seat].name, message->player))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_ORDER_IS_OWN,
                      .field = "player");
    if (message && (message->n_picks > 0 || message->start[0]))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_SCENARIO_FIELDS);
    return hunt_order_parse_for(&hunt_state(match)->game, seat, message, order, problem);
}

/* A trade may have made one of the standing order's extras void. Clients send it again with each
 * new move, which it must not block, so this takes it out and says whether it did. */
static bool drop_void_extras(const match_t *match, unsigned seat, hunt_order_t *order) {
    const hunt_order_t *standing = hunt_standing_order(match, seat);
    unsigned dropped = hunt_void_extras(&hunt_state(match)->game, seat, standing);
    if (dropped) dropped &= ~order_parts_with_dependants(hunt_order_changes(standing, order));
    if (!dropped || dropped == order->parts) return false;
    order->parts &= ~dropped;
    return true;
}

static status_t admit_order(const match_t *match, command_t *command, problem_t *problem) {
    (void)problem; /* The check refuses whatever is wrong. */
    Hap__V1__SubmitOrderRequest *request = command->entry->submit_order;
    hunt_order_t order;
    if (hunt_standing_order(match, command->seat) &&
        read_order(match, command->seat, request->order, &order, NULL) == STATUS_OK &&
        drop_void_extras(match, command->seat, &order))
        request->order = hunt_order_message(&hunt_state(match)->game, &order, command->arena);
    return STATUS_OK;
}

static status_t check_order(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__SubmitOrderRequest *request = command->entry->submit_order;
    hunt_order_t *order = COMMAND_KEEP(command, hunt_order_t);
    TRY(phase_expect(match, &HUNT_PHASE_ROUND, request->round, problem));
    TRY_UNDER(read_order(match, command->seat, request->order, order, problem), "order");
    TRY_UNDER(hunt_order_check(&hunt_state(match)->game, command->seat, order, problem), "order");
    return STATUS_OK;
}

static void apply_order(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    const hunt_order_t *order = command->checked;
    state->submitted.orders[command->seat] = *order;
    bool ready = phase_ready_after(match, command, command->entry->submit_order->wait);
    submission_changed(match, effects, command->seat,
                       (progress_t){true, ready, "order", KEY_HUNT_EVENT_ORDER_CHANGED});
    Hap__V1__SubmitOrderResponse *reply = effects->reply;
    if (reply)
        SET_WARNINGS(reply, offers_order_warnings(match, command->seat, order, effects->arena));
}

/* AmendOrder */

typedef struct {
    hunt_order_t order;
    unsigned cleared; /* The parts that were removed. */
} amendment_t;

static status_t read_cleared(const Hap__V1__AmendOrderRequest *request, arena_t *arena,
                             unsigned *parts, problem_t *problem) {
    for (size_t i = 0; i < request->n_clear; i++) {
        bool is_move = strcmp(notation_word(request->clear[i]).text, "move") == 0;
        unsigned part = is_move ? ORDER_MOVE_PARTS : order_part_named(request->clear[i]);
        if (!part)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_NO_SUCH_PART,
                          .field = arena_printf(arena, "clear[%zu]", i),
                          .text = excerpt(request->clear[i], 40).text);
        *parts |= part;
    }
    *parts = order_parts_with_dependants(*parts);
    return STATUS_OK;
}

/* Clears the standing order's void extras too, as they would block any change. */
static status_t admit_amend(const match_t *match, command_t *command, problem_t *problem) {
    (void)problem;
    Hap__V1__AmendOrderRequest *request = command->entry->amend_order;
    unsigned parts = hunt_void_extras(&hunt_state(match)->game, command->seat,
                                      hunt_standing_order(match, command->seat));
    if (!parts || (!request->set && request->n_clear == 0)) return STATUS_OK;
    char **clear = ARENA_ARRAY(command->arena, char *, request->n_clear + ORDER_PARTS_MAX);
    for (size_t i = 0; i < request->n_clear; i++) clear[i] = request->clear[i];
    for (request->clear = clear; parts; parts &= parts - 1)
        clear[request->n_clear++] = order_part_name(parts);
    return STATUS_OK;
}

static status_t check_amend(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__AmendOrderRequest *request = command->entry->amend_order;
    const hunt_t *game = &hunt_state(match)->game;
    amendment_t *amendment = COMMAND_KEEP(command, amendment_t);
    hunt_order_t set;
    TRY(phase_expect(match, &HUNT_PHASE_ROUND, request->round, problem));
    TRY_UNDER(read_order(match, command->seat, request->set, &set, problem), "set");
    TRY(read_cleared(request, command->arena, &amendment->cleared, problem));
    if (!set.parts && !amendment->cleared)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_CALL_NOTHING_TO_AMEND);

    hunt_order_t *order = &amendment->order;
    *order = hunt_state(match)->submitted.orders[command->seat];
    order->parts &= ~amendment->cleared;
    hunt_order_merge(order, &set);
    if (order->parts & ORDER_MOVE_PARTS)
        TRY_UNDER(hunt_order_check(game, command->seat, order, problem), "set");
    else
        TRY_UNDER(hunt_extras_check(game, command->seat, order, problem), "set");
    return STATUS_OK;
}

static void apply_amend(match_t *match, const command_t *command, effects_t *effects) {
    hunt_state_t *state = match->state;
    const amendment_t *amendment = command->checked;
    const hunt_order_t *order = &amendment->order;
    state->submitted.orders[command->seat] = *order;

    /* Extras alone wait for a move, and are no submission. */
    const seat_t *seat = &match->seats[command->seat];
    bool submitted = (order->parts & ORDER_MOVE_PARTS) ||
                     (seat->submitted && !(amendment->cleared & ORDER_MOVE_PARTS) && order->parts);
    bool ready = seat->ready && (submitted || !seat->submitted);
    submission_changed(match, effects, command->seat,
                       (progress_t){submitted, ready, "order", KEY_HUNT_EVENT_ORDER_CHANGED});

    Hap__V1__AmendOrderResponse *reply = effects->reply;
    if (!reply) return;
    reply->order = hunt_order_message(&state->game, order, effects->arena);
    SET_WARNINGS(reply,
                 offers_order_warnings(match, command->seat,
                                       hunt_standing_order(match, command->seat), effects->arena));
}

/* WithdrawOrder */

static status_t check_withdraw(const match_t *match, command_t *command, problem_t *problem) {
    TRY(phase_expect(match, &HUNT_PHASE_ROUND, command->entry->withdraw_order->round, problem));
    if (hunt_standing_order(match, command->seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_CALL_NO_ORDER);
}

static void apply_withdraw(match_t *match, const command_t *command, effects_t *effects) {
    ((hunt_state_t *)match->state)->submitted.orders[command->seat] = (hunt_order_t){0};
    submission_changed(match, effects, command->seat,
                       (progress_t){false, false, "order", KEY_EVENT_WITHDRAWN});
}

const handler_t hunt_order_handlers[] = {
    {COMMAND(SUBMIT_ORDER), COMMAND_SUBMISSION, check_order, apply_order, admit_order},
    {COMMAND(AMEND_ORDER), COMMAND_SUBMISSION, check_amend, apply_amend, admit_amend},
    {COMMAND(WITHDRAW_ORDER), COMMAND_SUBMISSION, check_withdraw, apply_withdraw},
    {COMMAND(CHOOSE_START), COMMAND_SUBMISSION, check_start, apply_start},
    {COMMAND(PICK_POWERS), COMMAND_SUBMISSION, check_picks, apply_picks},
    {COMMAND(TAKE_TOME), COMMAND_MOVE, check_tome, apply_tome},
    {0},
};

/* PreviewOrder */

status_t hunt_preview_order(const read_t *read, problem_t *problem) {
    const Hap__V1__PreviewOrderRequest *request = read->request;
    const hunt_t *game = &hunt_state(read->match)->game;
    unsigned seat = access_viewer_seat(read->match, &read->viewer);
    hunt_order_t order;
    TRY(seats_check_in_play(read->match, seat, problem));
    TRY(phase_expect(read->match, &HUNT_PHASE_ROUND, request->round, problem));
    TRY_UNDER(read_order(read->match, seat, request->order, &order, problem), "order");
    drop_void_extras(read->match, seat, &order);
    if (order.parts) TRY_UNDER(hunt_order_check(game, seat, &order, problem), "order");

    Hap__V1__PreviewOrderResponse *reply = read->reply;
    reply->forecast = hunt_forecast(game, seat, &order, read->arena);
    if (reply->forecast->n_to == 1) reply->to = reply->forecast->to[0];
    reply->n_outcomes = reply->forecast->n_notes;
    reply->outcomes = reply->forecast->notes;
    SET_WARNINGS(
        reply, offers_order_warnings(read->match, seat, order.parts ? &order : NULL, read->arena));
    return STATUS_OK;
}
