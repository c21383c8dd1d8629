#include "common/games/hunt/rules/judge.h"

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
    arena_t arena = {0};
    phrases_t moves = {.arena = &arena};
    for (unsigned i = 0; i < legal.count && i < LISTED_MAX; i++) {
        const move_t *move = &legal.moves[i];
        PHRASES_ADD(&moves,
                    move_cards_size(&move->cards) ? KEY_HUNT_ORDER_MOVE : KEY_HUNT_ORDER_FREE_MOVE,
                    .direction = direction_name(move->direction), .count = move->distance);
    }
    status = REFUSE(problem, status,
                    legal.count > LISTED_MAX ? KEY_HUNT_ORDER_ILLEGAL_MANY : KEY_HUNT_ORDER_ILLEGAL,
                    .field = arena_string(&arena, problem->field),
                    .cause = problem_phrase(problem, &arena), .n_parts = moves.count,
                    .parts = moves.phrases);
    arena_fini(&arena);
    return status;
}

static status_t check_move(const plan_t *plan, problem_t *problem) {
    unsigned parts = plan->order->parts & ORDER_MOVE_PARTS;
    if (parts == ORDER_STAY) return STATUS_OK;
    if (parts & ORDER_STAY)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_MOVE_AND_STAY,
                      .field = "stay");
    if (plan->order->moves.count[0] || plan->order->distance > FREE_DISTANCE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_OUT_OF_RANGE,
                      .field = plan->order->moves.count[0] ? "moves" : "distance",
                      .count = MOVE_CARD_MAX, .max = FREE_DISTANCE_MAX);
    hunt_control_t control = moves_control_by_powers(plan);
    move_t move;
    if (control == CONTROL_FULL && moves_check_order(plan, &move, NULL) == STATUS_OK) {
        return STATUS_OK;
    }
    if (moves_control(plan) == CONTROL_NONE) {
        if (!parts) return STATUS_OK;
        return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                      control == CONTROL_NONE ? KEY_HUNT_ORDER_TOO_MANY_POWERS
                                              : KEY_HUNT_ORDER_NO_LEGAL_MOVE);
    }
    if (control == CONTROL_RANDOM) return STATUS_OK;
    if (control == CONTROL_DISTANCE) return moves_check_pick(plan, problem);
    return add_legal_moves(plan, moves_check_order(plan, &move, problem), problem);
}

static status_t check_phase(const hunt_t *game, problem_t *problem) {
    if (game->phase == HUNT_ROUND) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_ORDER_WRONG_PHASE,
                  .value = hunt_phase_name(game->phase));
}

static status_t check_extras(plan_t *plan, problem_t *problem) {
    faults_t faults;
    plan_judge_extras(plan, problem ? &faults : NULL);
    if (problem && faults.count) *problem = faults.why[0];
    return plan->first_fault;
}

status_t hunt_order_check(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                          problem_t *problem) {
    TRY(check_phase(game, problem));
    if (!order->parts) return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_ORDER_EMPTY);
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

unsigned hunt_void_extras(const hunt_t *game, unsigned seat, const hunt_order_t *order) {
    if (!order || !(order->parts & ~ORDER_MOVE_PARTS)) return 0;
    plan_t plan;
    plan_init(&plan, game, seat, order);
    if (check_extras(&plan, NULL) == STATUS_OK) return 0;
    return order->parts & ~ORDER_MOVE_PARTS & ~plan.valid;
}
