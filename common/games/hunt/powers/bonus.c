/* The bonus powers. */
#include "common/games/hunt/powers/definition.h"

/* bonus-1: 3 points at the end. */
static const power_def_t bonus_1 = {
    .id = "bonus-1",
    .number = 10,
    WORDS(BONUS_1),
    .warning = KEY_HUNT_POWER_BONUS_1_WARNING,
    .end_tenths = 30,
    .worth_tenths = 30,
};

/* bonus-2: a second ToL, unless it changed hands in the last six rounds. */
static bool is_late(const hunt_t *game) {
    enum { LATE_ROUNDS = 6 };
    return game->phase == HUNT_ROUND && game->round + LATE_ROUNDS > game->last_round;
}

static const power_def_t bonus_2 = {
    .id = "bonus-2",
    .number = 11,
    WORDS(BONUS_2),
    .warning = KEY_HUNT_POWER_BONUS_2_WARNING,
    .trade_spoils = is_late,
    .extra_tol = 1,
};

/* bonus-3: a move card or a Hap Card after a hap with the chosen card. */
static bool earned_award(const plan_t *plan) {
    card_t chosen = plan->game->chosen_card;
    return chosen != CARD_NONE && (plan->player->hap_faces >> chosen & 1);
}

static status_t check_earned(const plan_t *plan, order_part_t part, problem_t *problem) {
    if (earned_award(plan)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_BONUS_3_NEEDS_HAP,
                  .field = order_part_name(part));
}

static status_t judge_bonus_move(plan_t *plan, problem_t *problem) {
    TRY(check_earned(plan, ORDER_BONUS_MOVE, problem));
    if (plan->order->bonus_move > AWARD_MOVE_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_AWARD_OUT_OF_RANGE,
                      .field = "bonusMove");
    return STATUS_OK;
}

static status_t judge_bonus_card(plan_t *plan, problem_t *problem) {
    TRY(check_earned(plan, ORDER_BONUS_CARD, problem));
    if (plan->valid & ORDER_BONUS_MOVE)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POWER_BONUS_3_ONE_AWARD,
                      .field = "bonusCard", .power = "bonus-3");
    if (card_is_marked(plan->order->bonus_card))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_EXTRA_MARKED_CARD,
                      .field = "bonusCard");
    plan->hand.count[plan->order->bonus_card]++;
    return STATUS_OK;
}

static void list_award(const plan_t *plan, choices_t *choices) {
    if (!earned_award(plan)) return;
    choices_add_moves(choices, ORDER_BONUS_MOVE);
    choices_add_faces(choices, ORDER_BONUS_CARD, true);
}

static void give_award(hunt_update_t *update, const plan_t *plan) {
    if (plan->valid & ORDER_BONUS_MOVE) {
        update_give_move(update, plan->seat, plan->order->bonus_move, "bonus-3");
    } else {
        update_give_card(update, plan->seat, plan->order->bonus_card, "bonus-3");
    }
}

static const power_def_t bonus_3 = {
    .id = "bonus-3",
    .number = 12,
    WORDS(BONUS_3),
    .warning = KEY_HUNT_POWER_BONUS_3_WARNING,
    .active = true,
    .names_card = true,
    .extras = {{ORDER_BONUS_MOVE, judge_bonus_move}, {ORDER_BONUS_CARD, judge_bonus_card}},
    .list_choices = list_award,
    .step = STEP_AWARDS,
    .act = give_award,
    .worth_tenths = 5,
};

/* bonus-4: four powers do not overpower. */
static const power_def_t bonus_4 = {
    .id = "bonus-4",
    .number = 13,
    WORDS(BONUS_4),
    .warning = KEY_HUNT_POWER_BONUS_4_WARNING,
    .trait = TRAIT_CONTROLS_FOUR,
};

/* bonus-5: moves wrap round both axes. */
static const power_def_t bonus_5 = {
    .id = "bonus-5",
    .number = 14,
    WORDS(BONUS_5),
    .warning = KEY_HUNT_POWER_BONUS_5_WARNING,
    .trait = TRAIT_WRAPS,
    .worth_tenths = 15,
};

const power_def_t *const bonus_powers[] = {&bonus_1, &bonus_2, &bonus_3, &bonus_4, &bonus_5, NULL};
