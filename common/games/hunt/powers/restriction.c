/* The restriction powers. */
#include "common/games/hunt/powers/definition.h"

/* restriction-1: no gifts, and a point on every fourth round held. */
static void forbid_gifts(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->gives_no_gifts = true;
}

static void count_round(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    update->next.players[plan->seat].rounds_held++;
}

static tenths_t pay_fourth_round(const plan_t *plan, const char **reason) {
    *reason = "for four rounds of holding restriction-1";
    return (plan->player->rounds_held + 1) % 4 == 0 ? POINT_TENTHS : 0;
}

static const power_def_t restriction_1 = {
    .id = "restriction-1",
    .number = 15,
    .title = "Miser",
    .text = "Score 1 point for every four rounds that you hold this. You may trade and receive "
            "gifts, but not give them.",
    .warning = "You cannot give this power away either, except in a trade.",
    .set_traits = forbid_gifts,
    .step = STEP_LATE_POWERS,
    .act = count_round,
    .points = pay_fourth_round,
    .worth_tenths = 50,
};

/* restriction-2: no 1 may be spent, and haps score 1.2. */
static void bar_ones(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->barred_move = 1;
    traits->hap_tenths = 12;
}

static void warn_of_jam(const plan_t *plan, advice_t *advice) {
    const move_cards_t *moves = &plan->player->moves;
    if (!moves->count[1] || plan->game->refill_dead_hand) return;
    advice_warn(advice, moves->count[1] == move_cards_size(moves)
                            ? "Your hand is jammed: restriction-2 forbids spending a 1, and a hand "
                              "that holds one is not refilled. Trade or give it away."
                            : "Your hand will jam: restriction-2 forbids spending a 1, and a hand "
                              "that holds one is not refilled. Trade or give it away in time.");
}

static const power_def_t restriction_2 = {
    .id = "restriction-2",
    .number = 16,
    .title = "Perfectionist",
    .text = "Your haps score 1.2 each. You may not spend a move card 1.",
    .warning = "A 1 left in your hand blocks the refill. Trade or give away each 1, or you cannot "
               "move and lose 0.5 a round.",
    .set_traits = bar_ones,
    .warn = warn_of_jam,
    .worth_tenths = -80,
};

/* restriction-3: no landing on special spaces, and move cards may be kept. */
static void avoid_spaces(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->avoids_spaces = true;
}

static void offer_keeping(const plan_t *plan, advice_t *advice) {
    (void)plan;
    advice_offer(advice, ORDER_KEEP_MOVES, "restriction-3", false);
}

static const power_def_t restriction_3 = {
    .id = "restriction-3",
    .number = 17,
    .title = "Purist",
    .text = "Your order may keep the move cards that it uses. You may not land on a special space.",
    .warning = "It bars space 9 too, which a tome's challenge needs.",
    .set_traits = avoid_spaces,
    .extras = {{ORDER_KEEP_MOVES}},
    .offer = offer_keeping,
};

/* restriction-4: east costs 2 and west pays 0.5, where the player chose the direction. */
static tenths_t pay_direction(const plan_t *plan, const char **reason) {
    if (!plan->chose_direction) return 0;
    if (plan->move.direction == DIRECTION_E) {
        *reason = "for moving east with restriction-4";
        return -2 * POINT_TENTHS;
    }
    *reason = "for moving west with restriction-4";
    return plan->move.direction == DIRECTION_W ? POINT_TENTHS / 2 : 0;
}

static const power_def_t restriction_4 = {
    .id = "restriction-4",
    .number = 18,
    .title = "Westward",
    .text = "Gain 0.5 each time that you choose to move due west, and lose 2 for due east.",
    .warning = "The board ends in the west: sooner or later you need a way back.",
    .points = pay_direction,
    .worth_tenths = 15,
};

/* restriction-5: nothing is collected every sixth round, and special spaces pay 0.4. */
static void skip_sixth_rounds(const plan_t *plan, traits_t *traits) {
    traits->collects_nothing = plan->game->phase == HUNT_ROUND && plan->game->round % 6 == 0;
}

static void warn_of_sixth_round(const plan_t *plan, advice_t *advice) {
    if (plan->traits.collects_nothing) {
        advice_warn(advice, "You collect no Hap Card in this round, because of restriction-5.");
    }
}

static tenths_t pay_landing(const plan_t *plan, const char **reason) {
    *reason = "for landing on a special space with restriction-5";
    return plan_space(plan) ? 4 : 0;
}

static const power_def_t restriction_5 = {
    .id = "restriction-5",
    .number = 19,
    .title = "Tourist",
    .text = "Gain 0.4 for each landing on a special space. In rounds 6, 12 and 18 you collect no "
            "card.",
    .warning = "In those rounds even a tome does not win you the card.",
    .set_traits = skip_sixth_rounds,
    .warn = warn_of_sixth_round,
    .points = pay_landing,
    .worth_tenths = 10,
};

const power_def_t *const restriction_powers[] = {&restriction_1, &restriction_2, &restriction_3,
                                                 &restriction_4, &restriction_5, NULL};
