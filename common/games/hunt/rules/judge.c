#include "common/games/hunt/rules/judge.h"

#include "common/base/buffer.h"
#include "common/games/hunt/rules/moves.h"

hunt_control_t hunt_control(const hunt_t *game, unsigned seat) {
    plan_t plan;
    plan_init(&plan, game, seat, NULL);
    return game->phase == HUNT_ROUND ? moves_control(&plan) : moves_control_by_powers(&plan);
}

/* Ends the problem's sentence with the moves that would be accepted. */
static status_t add_legal_moves(const plan_t *plan, status_t status, problem_t *problem) {
    enum { LISTED_MAX = 12 };
    if (!problem) return status;
    moves_t legal;
    moves_list(plan, &legal);
    buffer_t text = {0};
    for (unsigned i = 0; i < legal.count && i < LISTED_MAX; i++) {
        const move_t *move = &legal.moves[i];
        buffer_printf(&text, "%s %s", direction_name(move->direction),
                      move_cards_size(&move->cards) ? "" : "distance ");
        buffer_printf(&text, "%u, ", move->distance);
    }
    problem_set(problem, status, "%s; order %s%s%sstay", problem->text, buffer_text(&text),
                legal.count > LISTED_MAX ? "another legal move, " : "", legal.count ? "or " : "");
    buffer_fini(&text);
    return status;
}

static status_t check_move(const plan_t *plan, problem_t *problem) {
    unsigned parts = plan->order->parts & ORDER_MOVE_PARTS;
    if (parts == ORDER_STAY) return STATUS_OK;
    if (parts & ORDER_STAY) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "order a move or stay, not both");
    }
    if (plan->order->moves.count[0] || plan->order->distance > FREE_DISTANCE_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "move cards run from 1 to %d, and a free distance from 1 to %d",
                           MOVE_CARD_MAX, FREE_DISTANCE_MAX);
    }
    hunt_control_t control = moves_control_by_powers(plan);
    move_t move;
    if (control == CONTROL_FULL && moves_check_order(plan, &move, NULL) == STATUS_OK) {
        return STATUS_OK;
    }
    if (moves_control(plan) == CONTROL_NONE) {
        if (!parts) return STATUS_OK;
        return problem_set(problem, STATUS_FAILED_PRECONDITION, "%s; order stay, or extras alone",
                           control == CONTROL_NONE ? "a player with five or more powers cannot move"
                                                   : "no legal move exists");
    }
    if (control == CONTROL_RANDOM) return STATUS_OK;
    if (control == CONTROL_DISTANCE) return moves_check_pick(plan, problem);
    return add_legal_moves(plan, moves_check_order(plan, &move, problem), problem);
}

typedef struct {
    status_t status;
    problem_t *problem;
} first_fault_t;

static void keep_first_fault(void *context, const plan_t *plan, status_t status,
                             const problem_t *why) {
    (void)plan;
    first_fault_t *fault = context;
    if (fault->status != STATUS_OK) return;
    fault->status = problem_set(fault->problem, status, "%s", why->text);
}

static status_t check_phase(const hunt_t *game, problem_t *problem) {
    if (game->phase == HUNT_ROUND) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "orders are given in the phase round, and this is %s",
                       hunt_phase_name(game->phase));
}

static status_t check_extras(plan_t *plan, problem_t *problem) {
    first_fault_t fault = {STATUS_OK, problem};
    plan_judge_extras(plan, keep_first_fault, &fault);
    return fault.status;
}

status_t hunt_order_check(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                          problem_t *problem) {
    TRY(check_phase(game, problem));
    if (!order->parts) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "the order is empty; give a direction and moves, or stay");
    }
    plan_t plan;
    plan_init(&plan, game, seat, order);
    TRY(check_move(&plan, problem));
    return check_extras(&plan, problem);
}

status_t hunt_extras_check(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                           problem_t *problem) {
    TRY(check_phase(game, problem));
    plan_t plan;
    plan_init(&plan, game, seat, order);
    return check_extras(&plan, problem);
}
