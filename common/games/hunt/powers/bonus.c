/* The bonus powers. */
#include "common/games/hunt/powers/definition.h"

/* bonus-1: 3 points at the end. */
static tenths_t three_points(const hunt_t *game, unsigned seat) {
    (void)game;
    (void)seat;
    return 3 * POINT_TENTHS;
}

static const power_def_t bonus_1 = {
    .id = "bonus-1",
    .number = 10,
    .title = "Nest egg",
    .text = "Score 3 points at the end.",
    .warning = "It pays nothing if you fail a tome's challenge, or if it is disabled in the last "
               "round.",
    .end_points = three_points,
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
    .title = "Double life",
    .text = "If you win, alone or not, get a second Token of Life.",
    .warning = "It scores no points, and trading it in the last six rounds spoils it for good.",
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
    return problem_set(problem, STATUS_FAILED_PRECONDITION,
                       "%s needs a hap with the chosen card in the last update; leave it out",
                       order_part_name(part));
}

static status_t judge_bonus_move(plan_t *plan, problem_t *problem) {
    TRY(check_earned(plan, ORDER_BONUS_MOVE, problem));
    if (plan->order->bonus_move > AWARD_MOVE_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "bonusMove must be 1, 2 or 3");
    }
    return STATUS_OK;
}

static status_t judge_bonus_card(plan_t *plan, problem_t *problem) {
    TRY(check_earned(plan, ORDER_BONUS_CARD, problem));
    if (plan->valid & ORDER_BONUS_MOVE) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "bonus-3 gives one award; name bonusMove or bonusCard, not both");
    }
    if (card_is_marked(plan->order->bonus_card)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "bonusCard: name a card without a mark");
    }
    plan->hand.count[plan->order->bonus_card]++;
    return STATUS_OK;
}

static void offer_award(const plan_t *plan, advice_t *advice) {
    if (!earned_award(plan)) return;
    advice_offer_move(advice, ORDER_BONUS_MOVE, "bonus-3");
    advice_offer_faces(advice, ORDER_BONUS_CARD, "bonus-3", true);
}

static void give_award(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    if (plan->valid & ORDER_BONUS_MOVE) {
        update_give_move(update, plan->seat, plan->order->bonus_move, "bonus-3");
    } else {
        update_give_card(update, plan->seat, plan->order->bonus_card, "bonus-3");
    }
}

static const power_def_t bonus_3 = {
    .id = "bonus-3",
    .number = 12,
    .title = "Lucky card",
    .text = "Name a Hap Card in secret as you pick your start. In the round after you score a hap "
            "with it, you may take any Hap Card, or a move card from 1 to 3.",
    .warning = "The award lapses unless that round's order asks for it.",
    .active = true,
    .names_card = true,
    .extras = {{ORDER_BONUS_MOVE, judge_bonus_move}, {ORDER_BONUS_CARD, judge_bonus_card}},
    .offer = offer_award,
    .step = STEP_AWARDS,
    .act = give_award,
    .worth_tenths = 5,
};

/* bonus-4: four powers do not overpower. */
static void control_four(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->powers_in_control = 4;
}

static const power_def_t bonus_4 = {
    .id = "bonus-4",
    .number = 13,
    .title = "Steady hand",
    .text = "Hold up to four powers, this one included, and keep control of your moves.",
    .warning = "It does nothing until you get a third power, and five still stop you.",
    .set_traits = control_four,
};

/* bonus-5: moves wrap round both axes. */
static void allow_wrapping(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->wraps = true;
}

static const power_def_t bonus_5 = {
    .id = "bonus-5",
    .number = 14,
    .title = "Wraparound",
    .text = "A move off one edge of the board comes back in at the opposite edge.",
    .warning = "A full lap spends its cards but is no landing.",
    .set_traits = allow_wrapping,
    .worth_tenths = 15,
};

const power_def_t *const bonus_powers[] = {&bonus_1, &bonus_2, &bonus_3, &bonus_4, &bonus_5, NULL};
