/* The card powers. */
#include "common/games/hunt/powers/definition.h"

#include "common/games/hunt/powers/shuffle.h"

/* P1: each power needs cards of its own, held at the deadline. */
static status_t check_unnamed(const plan_t *plan, order_part_t part, const hand_t *cards,
                              problem_t *problem) {
    card_t card = hand_lacks(&plan->unnamed, cards);
    if (card == CARD_NONE) return STATUS_OK;
    const char *cause = "is not in the hand";
    if (plan->player->hand.count[card]) {
        cause = "is named more often than it is held, counting every card power";
    } else if (card_is_square(card) && plan->player->hand.count[card_squared(card)]) {
        cause = "is in the hand only with a mark, which is written with a *";
    }
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "%s: %s %s; name a card that is held",
                       order_part_name(part), card_name(card), cause);
}

static status_t plan_change(plan_t *plan, order_part_t part, card_t from, card_t to,
                            problem_t *problem) {
    hand_t named = {0};
    named.count[from] = 1;
    TRY(check_unnamed(plan, part, &named, problem));
    plan->unnamed.count[from]--;
    plan->hand.count[from]--;
    plan->hand.count[to]++;
    return STATUS_OK;
}

static void change(hunt_update_t *update, unsigned seat, card_t from, card_t to,
                   const char *source) {
    hand_t *hand = &update->next.players[seat].hand;
    hand->count[from]--;
    hand->count[to]++;
    Hap__V1__LogLine *line = tell(&update->logger, seat, "change", "turns %s into %s with %s.",
                                  card_name(from), card_name(to), source);
    line_add_card(&update->logger, line, from);
    line_add_card(&update->logger, line, to);
}

/* card-1: a card that is no square becomes a marked square. */
static status_t judge_square(plan_t *plan, problem_t *problem) {
    card_t card = plan->order->square;
    if (card_is_square(card)) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "square: %s is a square already; name a triangle or a circle",
                           card_name(card));
    }
    return plan_change(plan, ORDER_SQUARE, card, card_squared(card), problem);
}

static void offer_square(const plan_t *plan, advice_t *advice) {
    hand_t others = plan->player->hand;
    for (int card = 0; card < CARD_KINDS; card++) {
        if (card_is_square(card)) others.count[card] = 0;
    }
    advice_offer_cards(advice, ORDER_SQUARE, "card-1", &others);
}

static void make_square(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    change(update, plan->seat, plan->order->square, card_squared(plan->order->square), "card-1");
}

static const power_def_t card_1 = {
    .id = "card-1",
    .number = 0,
    .title = "Squarer",
    .text = "Once a round, turn one of your triangles or circles into a square. It is marked with "
            "a * from then on.",
    .warning = "A hap may hold only one marked card.",
    .active = true,
    .extras = {{ORDER_SQUARE, judge_square}},
    .offer = offer_square,
    .step = STEP_CARD_POWERS,
    .act = make_square,
    .worth_tenths = 20,
};

/* card-2: a card becomes any other, three times in a match. */
static status_t judge_transform(plan_t *plan, problem_t *problem) {
    const hunt_order_t *order = plan->order;
    if (!(order->parts & ORDER_TRANSFORM_FROM) || !(order->parts & ORDER_TRANSFORM_TO)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "card-2 needs both transformFrom and transformTo");
    }
    if (card_is_marked(order->transform_to) ||
        order->transform_to == card_face(order->transform_from)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "transformTo: name a card other than %s, without a mark",
                           card_name(card_face(order->transform_from)));
    }
    return plan_change(plan, ORDER_TRANSFORM_FROM, order->transform_from, order->transform_to,
                       problem);
}

static void offer_transform(const plan_t *plan, advice_t *advice) {
    if (hand_size(&plan->player->hand) == 0) return;
    advice_offer_cards(advice, ORDER_TRANSFORM_FROM, "card-2", &plan->player->hand);
    advice_offer_faces(advice, ORDER_TRANSFORM_TO, "card-2", false);
}

static void transform(hunt_update_t *update, const plan_t *plan, random_t *random) {
    (void)random;
    change(update, plan->seat, plan->order->transform_from, plan->order->transform_to, "card-2");
}

static const power_def_t card_2 = {
    .id = "card-2",
    .number = 1,
    .title = "Transformer",
    .text = "Once a round, turn one of your Hap Cards into any other that you choose. It works "
            "three times in the match.",
    .warning = "The uses belong to the power: one that comes in a trade may have none left.",
    .active = true,
    .uses_max = 3,
    .extras = {{ORDER_TRANSFORM_FROM | ORDER_TRANSFORM_TO, judge_transform}},
    .offer = offer_transform,
    .step = STEP_CARD_POWERS,
    .act = transform,
    .worth_tenths = 15,
};

/* card-3: the named cards become random others that are in no hap. */
static status_t judge_shuffle(plan_t *plan, problem_t *problem) {
    const hand_t *named = &plan->order->shuffle;
    TRY(check_unnamed(plan, ORDER_SHUFFLE, named, problem));
    hand_t rest = plan->hand;
    hand_remove(&rest, named);
    if (!shuffle_is_possible(&rest, named)) {
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "shuffle: whatever those cards became, one would be in a hap; name "
                           "other cards");
    }
    hand_remove(&plan->unnamed, named);
    plan->hand = rest;
    return STATUS_OK;
}

static void offer_shuffle(const plan_t *plan, advice_t *advice) {
    advice_offer_cards(advice, ORDER_SHUFFLE, "card-3", &plan->player->hand);
}

static void shuffle(hunt_update_t *update, const plan_t *plan, random_t *random) {
    hand_t *hand = &update->next.players[plan->seat].hand;
    const hand_t *named = &plan->order->shuffle;
    hand_remove(hand, named);
    hand_t drawn = shuffle_draw(hand, named, random);
    hand_add(hand, &drawn);
    tell_cards(&update->logger, plan->seat, "discard", "gives up", named, " with card-3.");
    tell_cards(&update->logger, plan->seat, "card", "gets", &drawn, " from card-3.");
}

static const char *shuffle_chance(const plan_t *plan) {
    (void)plan;
    return "card-3 replaces the named cards with random ones that are in no hap.";
}

static const power_def_t card_3 = {
    .id = "card-3",
    .number = 2,
    .title = "Shuffler",
    .text = "Once a round, swap any of your Hap Cards for different, random ones.",
    .warning = "The new cards never make a hap at once, though a card collected later may.",
    .active = true,
    .extras = {{ORDER_SHUFFLE, judge_shuffle}},
    .offer = offer_shuffle,
    .step = STEP_CARD_POWERS,
    .act = shuffle,
    .chance = shuffle_chance,
    .worth_tenths = 5,
};

/* card-4: a random card for each 3 that a move discards. */
static void reward_threes(hunt_update_t *update, const plan_t *plan, random_t *random) {
    for (unsigned threes = plan_discards(plan).count[3]; threes > 0; threes--) {
        update_give_card(update, plan->seat, random_below(random, FACE_COUNT), "card-4");
    }
}

static const char *threes_chance(const plan_t *plan) {
    return plan_discards(plan).count[3] ? "card-4 gives a random Hap Card for each 3 spent." : NULL;
}

static const power_def_t card_4 = {
    .id = "card-4",
    .number = 3,
    .title = "Long stride",
    .text = "Get a random Hap Card for each move card 3 that you spend.",
    .step = STEP_CARD_POWERS,
    .act = reward_threes,
    .chance = threes_chance,
    .worth_tenths = 20,
};

/* card-5: one random card of each hap stays. */
static void keep_card(const plan_t *plan, traits_t *traits) {
    (void)plan;
    traits->keeps_card = true;
}

static const power_def_t card_5 = {
    .id = "card-5",
    .number = 4,
    .title = "Keeper",
    .text = "Keep one random card of each hap that you score. It can score again from the next "
            "update.",
    .set_traits = keep_card,
    .worth_tenths = 30,
};

const power_def_t *const card_powers[] = {&card_1, &card_2, &card_3, &card_4, &card_5, NULL};
