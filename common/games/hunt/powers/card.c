/* The card powers. */
#include "common/games/hunt/powers/definition.h"

#include "common/games/hunt/powers/shuffle.h"

/* P1: each power needs cards of its own, held at the deadline. */
static status_t check_unnamed(const plan_t *plan, order_part_t part, const hand_t *cards,
                              problem_t *problem) {
    card_t card = hand_lacks(&plan->unnamed, cards);
    if (card == CARD_NONE) return STATUS_OK;
    phrase_key_t key = KEY_HUNT_EXTRA_CARD_NOT_HELD;
    if (plan->player->hand.count[card]) {
        key = KEY_HUNT_EXTRA_CARD_NAMED_TOO_OFTEN;
    } else if (card_is_square(card) && plan->player->hand.count[card_squared(card)]) {
        key = KEY_HUNT_EXTRA_CARD_HELD_WITH_MARK;
    }
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, key, .field = order_part_name(part),
                  .card = card_name(card));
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
                   const char *power) {
    hand_t *hand = &update->next.players[seat].hand;
    hand->count[from]--;
    hand->count[to]++;
    LOG_SECRET(&update->logger, seat, "change", KEY_HUNT_CARD_CHANGED, .card = card_name(from),
               .other_card = card_name(to), .power = power);
}

/* card-1: a card that is no square becomes a marked square. */
static status_t judge_square(plan_t *plan, problem_t *problem) {
    card_t card = plan->order->square;
    if (card_is_square(card))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_CARD_1_ALREADY_SQUARE,
                      .field = "square", .card = card_name(card));
    return plan_change(plan, ORDER_SQUARE, card, card_squared(card), problem);
}

static void list_square(const plan_t *plan, choices_t *choices) {
    hand_t others = plan->player->hand;
    for (int card = 0; card < CARD_KINDS; card++) {
        if (card_is_square(card)) others.count[card] = 0;
    }
    choices_add_cards(choices, ORDER_SQUARE, &others);
}

static void make_square(hunt_update_t *update, const plan_t *plan) {
    change(update, plan->seat, plan->order->square, card_squared(plan->order->square), "card-1");
}

static const power_def_t card_1 = {
    .id = "card-1",
    .number = 0,
    WORDS(CARD_1),
    .warning = KEY_HUNT_POWER_CARD_1_WARNING,
    .active = true,
    .extras = {{ORDER_SQUARE, judge_square}},
    .list_choices = list_square,
    .step = STEP_CARD_POWERS,
    .act = make_square,
    .worth_tenths = 20,
    .measured_tenths = 7,
};

/* card-2: a card becomes any other, three times in a match. */
static status_t judge_transform(plan_t *plan, problem_t *problem) {
    const hunt_order_t *order = plan->order;
    if (!(order->parts & ORDER_TRANSFORM_FROM) || !(order->parts & ORDER_TRANSFORM_TO))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POWER_CARD_2_NEEDS_BOTH,
                      .power = "card-2",
                      .field = order->parts & ORDER_TRANSFORM_TO ? "transformFrom" : "transformTo");
    if (card_is_marked(order->transform_to) ||
        order->transform_to == card_face(order->transform_from))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_POWER_CARD_2_SAME_CARD,
                      .field = "transformTo", .card = card_name(card_face(order->transform_from)));
    return plan_change(plan, ORDER_TRANSFORM_FROM, order->transform_from, order->transform_to,
                       problem);
}

static void list_transform(const plan_t *plan, choices_t *choices) {
    if (hand_size(&plan->player->hand) == 0) return;
    choices_add_cards(choices, ORDER_TRANSFORM_FROM, &plan->player->hand);
    choices_add_faces(choices, ORDER_TRANSFORM_TO, false);
}

static void transform(hunt_update_t *update, const plan_t *plan) {
    change(update, plan->seat, plan->order->transform_from, plan->order->transform_to, "card-2");
}

static const power_def_t card_2 = {
    .id = "card-2",
    .number = 1,
    WORDS(CARD_2),
    .warning = KEY_HUNT_POWER_CARD_2_WARNING,
    .active = true,
    .uses_max = 3,
    .extras = {{ORDER_TRANSFORM_FROM | ORDER_TRANSFORM_TO, judge_transform}},
    .list_choices = list_transform,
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
    if (!shuffle_is_possible(&rest, named))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_CARD_3_IMPOSSIBLE,
                      .field = "shuffle");
    hand_remove(&plan->unnamed, named);
    plan->hand = rest;
    return STATUS_OK;
}

static void list_shuffle(const plan_t *plan, choices_t *choices) {
    const hand_t *hand = &plan->player->hand;
    if (hand_size(hand) == 0) return;
    Hap__V1__Choice *choice = choices_add(choices, ORDER_SHUFFLE, false);
    choice->options = hand_names(hand, choices->arena, &choice->n_options);
}

static void shuffle(hunt_update_t *update, const plan_t *plan) {
    hand_t *hand = &update->next.players[plan->seat].hand;
    const hand_t *named = &plan->order->shuffle;
    hand_remove(hand, named);
    hand_t drawn = shuffle_draw(hand, named, &update->random);
    hand_add(hand, &drawn);
    LOG_CARDS(&update->logger, plan->seat, "discard", KEY_HUNT_POWER_CARD_3_DISCARD, named,
              .power = "card-3");
    LOG_CARDS(&update->logger, plan->seat, "card", KEY_HUNT_POWER_CARD_3_GETS, &drawn,
              .power = "card-3");
}

static phrase_key_t shuffle_chance(const plan_t *plan) {
    (void)plan;
    return KEY_HUNT_POWER_CARD_3_NOTE;
}

static const power_def_t card_3 = {
    .id = "card-3",
    .number = 2,
    WORDS(CARD_3),
    .warning = KEY_HUNT_POWER_CARD_3_WARNING,
    .active = true,
    .extras = {{ORDER_SHUFFLE, judge_shuffle}},
    .list_choices = list_shuffle,
    .step = STEP_CARD_POWERS,
    .act = shuffle,
    .chance = shuffle_chance,
    .worth_tenths = 5,
};

/* card-4: a random card for each 3 that a move discards. */
static void reward_threes(hunt_update_t *update, const plan_t *plan) {
    for (unsigned threes = plan_discards(plan).count[3]; threes > 0; threes--) {
        update_give_card(update, plan->seat, random_below(&update->random, FACE_COUNT), "card-4");
    }
}

static phrase_key_t threes_chance(const plan_t *plan) {
    return plan_discards(plan).count[3] ? KEY_HUNT_POWER_CARD_4_NOTE : KEY_NONE;
}

static const power_def_t card_4 = {
    .id = "card-4",
    .number = 3,
    WORDS(CARD_4),
    .step = STEP_CARD_POWERS,
    .act = reward_threes,
    .chance = threes_chance,
    .worth_tenths = 20,
};

/* card-5: one random card of each hap stays. */
static const power_def_t card_5 = {
    .id = "card-5",
    .number = 4,
    WORDS(CARD_5),
    .trait = TRAIT_KEEPS_CARD,
    .worth_tenths = 30,
    .measured_tenths = 18,
};

const power_def_t *const card_powers[] = {&card_1, &card_2, &card_3, &card_4, &card_5, NULL};
