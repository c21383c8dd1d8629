/* The movement powers. */
#include "common/games/hunt/powers/definition.h"

/* movement-1: the hand never holds a 1. */
static void drop_ones(hunt_t *game, unsigned seat, const logger_t *logger) {
    uint16_t *ones = &game->players[seat].moves.count[1];
    if (*ones) tell(logger, seat, "move-card", "loses every move card 1 to movement-1.");
    *ones = 0;
}

static const power_def_t movement_1 = {
    .id = "movement-1",
    .number = 5,
    .title = "No short steps",
    .text = "Every move card 1 that you get vanishes at once, so a refill gives you 2 and 3.",
    .warning = "A 1 that you get in a trade or as an award vanishes too.",
    .on_moves_changed = drop_ones,
};

/* movement-2: free moves with six Hap Cards. */
static void allow_free_moves(const plan_t *plan, traits_t *traits) {
    enum { CARDS_NEEDED = 6 };
    traits->free_moves = hand_size(&plan->player->hand) >= CARDS_NEEDED;
}

static const power_def_t movement_2 = {
    .id = "movement-2",
    .number = 6,
    .title = "Free roamer",
    .text = "While you hold six or more Hap Cards, you may move 1 to 5 squares north, east, south "
            "or west, with no move card and no cardinal card.",
    .warning = "Haps leave your hand by themselves, so six cards are hard to keep.",
    .set_traits = allow_free_moves,
    .worth_tenths = 10,
};

/* movement-3: a move card of choice after a hap. */
static status_t judge_take_move(plan_t *plan, problem_t *problem) {
    if (!plan->player->hap_faces) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "takeMove needs a hap in the last update; leave it out");
    }
    if (plan->order->take_move > AWARD_MOVE_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "takeMove must be 1, 2 or 3");
    }
    return STATUS_OK;
}

static void offer_take_move(const plan_t *plan, advice_t *advice) {
    if (plan->player->hap_faces) advice_offer_move(advice, ORDER_TAKE_MOVE, "movement-3");
}

static void take_move(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    update_give_move(update, plan->seat, plan->order->take_move, "movement-3");
}

static const power_def_t movement_3 = {
    .id = "movement-3",
    .number = 7,
    .title = "Second wind",
    .text =
        "In the round after you score a hap, you may take one move card of your choice, 1 to 3.",
    .warning = "The card comes too late for that round's move, and holds off your refill.",
    .active = true,
    .extras = {{ORDER_TAKE_MOVE, judge_take_move}},
    .offer = offer_take_move,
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
    .title = "Diagonal",
    .text = "A cardinal card that shows NE, NW, SE or SW also lets you move along that diagonal.",
    .warning = "It does nothing with the NS or EW card, and two cards do not combine.",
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
    .title = "Sprinter",
    .text = "You may spend several move cards at once, and go their sum in one direction.",
    .set_traits = allow_sums,
    .worth_tenths = 5,
};

const power_def_t *const movement_powers[] = {&movement_1, &movement_2, &movement_3,
                                              &movement_4, &movement_5, NULL};
