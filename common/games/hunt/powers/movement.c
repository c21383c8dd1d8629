/* The movement powers. */
#include "common/games/hunt/powers/definition.h"

/* movement-1: the hand never holds a 1. */
static void drop_ones(hunt_t *game, unsigned seat, const logger_t *logger) {
    uint16_t *ones = &game->players[seat].moves.count[1];
    if (*ones)
        LOG_SECRET(logger, seat, "move-card", KEY_HUNT_POWER_MOVEMENT_1_LOSES_ONES,
                   .power = "movement-1");
    *ones = 0;
}

static const power_def_t movement_1 = {
    .id = "movement-1",
    .number = 5,
    WORDS(MOVEMENT_1),
    .warning = KEY_HUNT_POWER_MOVEMENT_1_WARNING,
    .on_moves_changed = drop_ones,
};

/* movement-2: free moves with six Hap Cards. */
static bool holds_six_cards(const plan_t *plan) {
    return hand_size(&plan->player->hand) >= 6;
}

static const power_def_t movement_2 = {
    .id = "movement-2",
    .number = 6,
    WORDS(MOVEMENT_2),
    .warning = KEY_HUNT_POWER_MOVEMENT_2_WARNING,
    .trait = TRAIT_FREE_MOVES,
    .has_trait = holds_six_cards,
    .worth_tenths = 10,
};

/* movement-3: a move card of choice after a hap. */
static status_t judge_take_move(plan_t *plan, problem_t *problem) {
    if (!plan->player->hap_faces)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_MOVEMENT_3_NEEDS_HAP,
                      .field = "takeMove");
    if (plan->order->take_move > AWARD_MOVE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_AWARD_OUT_OF_RANGE,
                      .field = "takeMove");
    return STATUS_OK;
}

static void list_take_move(const plan_t *plan, choices_t *choices) {
    if (plan->player->hap_faces) choices_add_moves(choices, ORDER_TAKE_MOVE);
}

static void take_move(hunt_update_t *update, const plan_t *plan) {
    update_give_move(update, plan->seat, plan->order->take_move, "movement-3");
}

static const power_def_t movement_3 = {
    .id = "movement-3",
    .number = 7,
    WORDS(MOVEMENT_3),
    .warning = KEY_HUNT_POWER_MOVEMENT_3_WARNING,
    .active = true,
    .extras = {{ORDER_TAKE_MOVE, judge_take_move}},
    .list_choices = list_take_move,
    .step = STEP_AWARDS,
    .act = take_move,
    .worth_tenths = 10,
};

/* movement-4: a corner card allows its diagonal. */
static const power_def_t movement_4 = {
    .id = "movement-4",
    .number = 8,
    WORDS(MOVEMENT_4),
    .warning = KEY_HUNT_POWER_MOVEMENT_4_WARNING,
    .trait = TRAIT_DIAGONALS,
    .worth_tenths = 10,
};

/* movement-5: several move cards add up. */
static const power_def_t movement_5 = {
    .id = "movement-5",
    .number = 9,
    WORDS(MOVEMENT_5),
    .trait = TRAIT_SUMS,
    .worth_tenths = 5,
};

const power_def_t *const movement_powers[] = {&movement_1, &movement_2, &movement_3,
                                              &movement_4, &movement_5, NULL};
