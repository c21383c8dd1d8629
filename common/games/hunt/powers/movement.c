/* The movement powers. */
#include "common/games/hunt/powers/definition.h"

#include "common/base/refusal.h"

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
    .title = KEY_HUNT_POWER_MOVEMENT_1_TITLE,
    .text = KEY_HUNT_POWER_MOVEMENT_1_TEXT,
    .warning = KEY_HUNT_POWER_MOVEMENT_1_WARNING,
    .on_moves_changed = drop_ones,
};

/* movement-2: free moves with six Hap Cards. */
static void allow_free_moves(const plan_t *plan, traits_t *traits) {
    enum { CARDS_NEEDED = 6 };
    if (hand_size(&plan->player->hand) >= CARDS_NEEDED) traits->free_moves = "movement-2";
}

static const power_def_t movement_2 = {
    .id = "movement-2",
    .number = 6,
    .title = KEY_HUNT_POWER_MOVEMENT_2_TITLE,
    .text = KEY_HUNT_POWER_MOVEMENT_2_TEXT,
    .warning = KEY_HUNT_POWER_MOVEMENT_2_WARNING,
    .set_traits = allow_free_moves,
    .worth_tenths = 10,
};

/* movement-3: a move card of choice after a hap. */
static status_t judge_take_move(plan_t *plan, problem_t *problem) {
    if (!plan->player->hap_faces) {
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_MOVEMENT_3_NEEDS_HAP,
                      .field = "takeMove");
    }
    if (plan->order->take_move > AWARD_MOVE_MAX) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_AWARD_OUT_OF_RANGE,
                      .field = "takeMove");
    }
    return STATUS_OK;
}

static void list_take_move(const plan_t *plan, choices_t *choices) {
    if (plan->player->hap_faces) choices_add_moves(choices, ORDER_TAKE_MOVE);
}

static void take_move(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    update_give_move(update, plan->seat, plan->order->take_move, "movement-3");
}

static const power_def_t movement_3 = {
    .id = "movement-3",
    .number = 7,
    .title = KEY_HUNT_POWER_MOVEMENT_3_TITLE,
    .text = KEY_HUNT_POWER_MOVEMENT_3_TEXT,
    .warning = KEY_HUNT_POWER_MOVEMENT_3_WARNING,
    .active = true,
    .extras = {{ORDER_TAKE_MOVE, judge_take_move}},
    .list_choices = list_take_move,
    .step = STEP_AWARDS,
    .act = take_move,
    .worth_tenths = 10,
};

/* movement-4: a corner card allows its diagonal. */
static void allow_diagonals(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->diagonals = true;
}

static const power_def_t movement_4 = {
    .id = "movement-4",
    .number = 8,
    .title = KEY_HUNT_POWER_MOVEMENT_4_TITLE,
    .text = KEY_HUNT_POWER_MOVEMENT_4_TEXT,
    .warning = KEY_HUNT_POWER_MOVEMENT_4_WARNING,
    .set_traits = allow_diagonals,
    .worth_tenths = 10,
};

/* movement-5: several move cards add up. */
static void allow_sums(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->sums = true;
}

static const power_def_t movement_5 = {
    .id = "movement-5",
    .number = 9,
    .title = KEY_HUNT_POWER_MOVEMENT_5_TITLE,
    .text = KEY_HUNT_POWER_MOVEMENT_5_TEXT,
    .set_traits = allow_sums,
    .worth_tenths = 5,
};

const power_def_t *const movement_powers[] = {&movement_1, &movement_2, &movement_3,
                                              &movement_4, &movement_5, NULL};
