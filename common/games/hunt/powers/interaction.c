/* The interaction powers. */
#include "common/games/hunt/powers/definition.h"

/* interaction-1: landing among opponents takes two of their cards. */
static void steal_one(hunt_update_t *update, unsigned victims, unsigned index, hand_t stolen[]) {
    for (; victims; victims &= victims - 1) {
        unsigned seat = __builtin_ctz(victims);
        hand_t *hand = &update->next.players[seat].hand;
        for (int card = 0; card < CARD_KINDS; card++) {
            if (index < hand->count[card]) {
                hand->count[card]--;
                stolen[seat].count[card]++;
                return;
            }
            index -= hand->count[card];
        }
    }
}

static void steal(hunt_update_t *update, const plan_t *plan) {
    enum { CARDS_STOLEN = 2 };
    if (!plan_lands(plan)) return;
    hunt_t *game = &update->next;
    unsigned victims = 0;
    unsigned pooled = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const hunt_player_t *player = &game->players[seat];
        if (seat == plan->seat || player->frozen || player->at != plan->move.to) continue;
        victims |= 1U << seat;
        pooled += hand_size(&player->hand);
    }
    if (!victims) return;
    hand_t stolen[HUNT_PLAYERS_MAX] = {0};
    for (int i = 0; i < CARDS_STOLEN && pooled > 0; i++, pooled--) {
        steal_one(update, victims, random_below(&update->random, pooled), stolen);
    }
    hand_t loot = {0};
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (hand_size(&stolen[seat]) == 0) continue;
        LOG_CARDS(&update->logger, seat, "stolen", KEY_HUNT_POWER_INTERACTION_1_ROBBED,
                  &stolen[seat], .power = "interaction-1");
        hand_add(&loot, &stolen[seat]);
    }
    hand_add(&game->players[plan->seat].hand, &loot);
    LOG_CARDS(&update->logger, plan->seat, "steal", KEY_HUNT_POWER_INTERACTION_1_STEALS, &loot,
              .power = "interaction-1");
}

static phrase_key_t steal_chance(const plan_t *plan) {
    return plan_lands(plan) ? KEY_HUNT_POWER_INTERACTION_1_NOTE : KEY_NONE;
}

static const power_def_t interaction_1 = {
    .id = "interaction-1",
    .number = 20,
    WORDS(INTERACTION_1),
    .warning = KEY_HUNT_POWER_INTERACTION_1_WARNING,
    .step = STEP_LATE_POWERS,
    .act = steal,
    .chance = steal_chance,
    .worth_tenths = 5,
    .measured_tenths = 24,
};

/* interaction-2: for 0.5, another power is off for three rounds if active, or one if passive. */
static const power_def_t interaction_2;

static power_set_t targets(const hunt_t *game) {
    return hunt_powers(game) & ~hunt_pool(game) & ~power_bit(interaction_2.number);
}

static status_t judge_disable(plan_t *plan, problem_t *problem) {
    if (plan->game->round == plan->game->last_round)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_INTERACTION_2_LAST_ROUND,
                      .field = "disable");
    if (!(targets(plan->game) & power_bit(plan->order->disable)))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_POWER_INTERACTION_2_BAD_TARGET,
                      .field = "disable", .power = interaction_2.id);
    return STATUS_OK;
}

static void list_disable(const plan_t *plan, choices_t *choices) {
    power_set_t powers = targets(plan->game);
    if (!powers || plan->game->round == plan->game->last_round) return;
    Hap__V1__Choice *choice = choices_add(choices, ORDER_DISABLE, false);
    choice->options = power_names(powers, choices->arena, &choice->n_options);
}

static void disable(hunt_update_t *update, const plan_t *plan) {
    power_t power = plan->order->disable;
    const power_def_t *target = power_def(power);
    unsigned through = update->next.round + (target->active ? 3 : 1);
    if (through > update->next.last_round) through = update->next.last_round;
    if (through > update->next.off_through[power]) update->next.off_through[power] = through;
    LOG_SECRET(&update->logger, plan->seat, "disable", KEY_HUNT_POWER_INTERACTION_2_DISABLES,
               .power = target->id, .round = through,
               .cause = PHRASE(KEY_HUNT_ITEM_POWER, .power = interaction_2.id));
    LOG_SECRET(&update->logger, hunt_holder(plan->game, power), "disabled",
               KEY_HUNT_POWER_INTERACTION_2_DISABLED, .power = target->id,
               .round = update->next.off_through[power],
               .cause = PHRASE(KEY_HUNT_ITEM_POWER, .power = interaction_2.id));
}

static points_t charge_disable(const plan_t *plan) {
    return (points_t){plan->valid & ORDER_DISABLE ? -POINT_TENTHS / 2 : 0,
                      KEY_HUNT_POWER_INTERACTION_2_COST, KEY_HUNT_POWER_INTERACTION_2_COST_NOTE};
}

static const power_def_t interaction_2 = {
    .id = "interaction-2",
    .number = 21,
    WORDS(INTERACTION_2),
    .warning = KEY_HUNT_POWER_INTERACTION_2_WARNING,
    .active = true,
    .extras = {{ORDER_DISABLE, judge_disable}},
    .list_choices = list_disable,
    .step = STEP_LATE_POWERS,
    .act = disable,
    .points = charge_disable,
};

/* interaction-3: a point at the end for each other player in the same row or column. */
static tenths_t pay_players_in_line(const hunt_t *game, unsigned seat) {
    square_t own = game->players[seat].at;
    tenths_t tenths = 0;
    for (unsigned other = 0; other < game->player_count; other++) {
        square_t at = game->players[other].at;
        bool in_line = at / BOARD_SIDE == own / BOARD_SIDE || at % BOARD_SIDE == own % BOARD_SIDE;
        if (other != seat && in_line && !game->players[other].frozen) tenths += POINT_TENTHS;
    }
    return tenths;
}

static const power_def_t interaction_3 = {
    .id = "interaction-3",
    .number = 22,
    WORDS(INTERACTION_3),
    .warning = KEY_HUNT_POWER_INTERACTION_3_WARNING,
    .end_points = pay_players_in_line,
    .worth_tenths = 15,
};

/* interaction-4 and interaction-5: each twin gains by the other's haps, even if that one is off. */
static const power_def_t interaction_4;
static const power_def_t interaction_5;

static unsigned haps_of_twin(const hunt_update_t *update, const plan_t *plan,
                             const power_def_t *twin) {
    unsigned seat = hunt_holder(plan->game, twin->number);
    return seat == HUNT_SEAT_NONE ? 0 : update->haps_made[seat];
}

static void give_twin_moves(hunt_update_t *update, const plan_t *plan) {
    for (unsigned haps = haps_of_twin(update, plan, &interaction_5); haps > 0; haps--) {
        update_give_move(update, plan->seat, 1 + random_below(&update->random, MOVE_CARD_MAX),
                         "interaction-4");
    }
}

static const power_def_t interaction_4 = {
    .id = "interaction-4",
    .number = 23,
    WORDS(INTERACTION_4),
    .warning = KEY_HUNT_POWER_INTERACTION_4_WARNING,
    .step = STEP_LATE_POWERS,
    .act = give_twin_moves,
};

static void give_twin_cards(hunt_update_t *update, const plan_t *plan) {
    for (unsigned haps = haps_of_twin(update, plan, &interaction_4); haps > 0; haps--) {
        face_set_t lacking = ALL_FACES & ~hand_faces(&update->next.players[plan->seat].hand);
        if (!lacking) return;
        update_give_card(update, plan->seat, random_bit(&update->random, lacking), "interaction-5");
    }
}

static const power_def_t interaction_5 = {
    .id = "interaction-5",
    .number = 24,
    WORDS(INTERACTION_5),
    .warning = KEY_HUNT_POWER_INTERACTION_5_WARNING,
    .step = STEP_LATE_POWERS,
    .act = give_twin_cards,
};

const power_def_t *const interaction_powers[] = {&interaction_1, &interaction_2, &interaction_3,
                                                 &interaction_4, &interaction_5, NULL};
