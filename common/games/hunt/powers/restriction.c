/* The restriction powers. */
#include "common/games/hunt/powers/definition.h"

/* restriction-1: no gifts, and a point on every fourth round held. */
static void count_round(hunt_update_t *update, const plan_t *plan) {
    update->next.players[plan->seat].rounds_held++;
}

static points_t pay_fourth_round(const plan_t *plan) {
    return (points_t){(plan->player->rounds_held + 1) % 4 == 0 ? POINT_TENTHS : 0,
                      KEY_HUNT_POWER_RESTRICTION_1_POINTS,
                      KEY_HUNT_POWER_RESTRICTION_1_POINTS_NOTE};
}

static const power_def_t restriction_1 = {
    .id = "restriction-1",
    .number = 15,
    WORDS(RESTRICTION_1),
    .warning = KEY_HUNT_POWER_RESTRICTION_1_WARNING,
    .trait = TRAIT_GIVES_NO_GIFTS,
    .step = STEP_LATE_POWERS,
    .act = count_round,
    .points = pay_fourth_round,
    .worth_tenths = 50,
};

/* restriction-2: no 1 may be spent, and haps score 1.2. */
static void warn_of_jam(const plan_t *plan, phrases_t *warnings) {
    const move_cards_t *moves = &plan->player->moves;
    if (!moves->count[1] || plan->game->refill_dead_hand) return;
    bool is_jammed = moves->count[1] == move_cards_size(moves);
    PHRASES_ADD(warnings,
                is_jammed ? KEY_HUNT_POWER_RESTRICTION_2_JAMMED
                          : KEY_HUNT_POWER_RESTRICTION_2_WILL_JAM,
                .power = "restriction-2");
}

static const power_def_t restriction_2 = {
    .id = "restriction-2",
    .number = 16,
    WORDS(RESTRICTION_2),
    .warning = KEY_HUNT_POWER_RESTRICTION_2_WARNING,
    .trait = TRAIT_SPENDS_NO_ONES,
    .hap_tenths = 12,
    .warn = warn_of_jam,
    .worth_tenths = -80,
};

/* restriction-3: no landing on special spaces, and move cards may be kept. */
static void list_keeping(const plan_t *plan, choices_t *choices) {
    (void)plan;
    choices_add(choices, ORDER_KEEP_MOVES, false);
}

static const power_def_t restriction_3 = {
    .id = "restriction-3",
    .number = 17,
    WORDS(RESTRICTION_3),
    .warning = KEY_HUNT_POWER_RESTRICTION_3_WARNING,
    .trait = TRAIT_AVOIDS_SPACES,
    .extras = {{ORDER_KEEP_MOVES}},
    .list_choices = list_keeping,
};

/* restriction-4: east costs 2 and west pays 0.5, where the player chose the direction. */
static points_t pay_direction(const plan_t *plan) {
    if (plan->chose_direction && plan->move.direction == DIRECTION_E)
        return (points_t){-2 * POINT_TENTHS, KEY_HUNT_POWER_RESTRICTION_4_EAST,
                          KEY_HUNT_POWER_RESTRICTION_4_EAST_NOTE};
    if (plan->chose_direction && plan->move.direction == DIRECTION_W)
        return (points_t){POINT_TENTHS / 2, KEY_HUNT_POWER_RESTRICTION_4_WEST,
                          KEY_HUNT_POWER_RESTRICTION_4_WEST_NOTE};
    return (points_t){0};
}

static const power_def_t restriction_4 = {
    .id = "restriction-4",
    .number = 18,
    WORDS(RESTRICTION_4),
    .warning = KEY_HUNT_POWER_RESTRICTION_4_WARNING,
    .points = pay_direction,
    .worth_tenths = 15,
    .measured_tenths = 6,
};

/* restriction-5: nothing is collected every sixth round, and special spaces pay 0.4. */
static bool is_sixth_round(const plan_t *plan) {
    return plan->game->phase == HUNT_ROUND && plan->game->round % 6 == 0;
}

static void warn_of_sixth_round(const plan_t *plan, phrases_t *warnings) {
    if (is_sixth_round(plan))
        PHRASES_ADD(warnings, KEY_HUNT_POWER_RESTRICTION_5_COLLECTS_NOTHING,
                    .power = "restriction-5");
}

static points_t pay_landing(const plan_t *plan) {
    return (points_t){plan_space(plan) ? 4 : 0, KEY_HUNT_POWER_RESTRICTION_5_POINTS,
                      KEY_HUNT_POWER_RESTRICTION_5_POINTS_NOTE, .space = plan_space(plan)};
}

static const power_def_t restriction_5 = {
    .id = "restriction-5",
    .number = 19,
    WORDS(RESTRICTION_5),
    .warning = KEY_HUNT_POWER_RESTRICTION_5_WARNING,
    .trait = TRAIT_COLLECTS_NOTHING,
    .has_trait = is_sixth_round,
    .warn = warn_of_sixth_round,
    .points = pay_landing,
    .worth_tenths = 10,
    .measured_tenths = 34,
};

const power_def_t *const restriction_powers[] = {&restriction_1, &restriction_2, &restriction_3,
                                                 &restriction_4, &restriction_5, NULL};
