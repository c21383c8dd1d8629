/* One player's round as it stands at the deadline (V5). Entry checks, views, forecasts and the
 * update all start from a plan, so they cannot disagree. */
#pragma once

#include "common/base/refusal.h"
#include "common/games/hunt/rules/order.h"

/* How a player's passive powers change the rules. Where a line or a refusal gives the cause, the
 * trait is the id of the power that sets it, or NULL. */
typedef struct {
    uint8_t powers_in_control; /* The most powers that do not overpower. */
    bool diagonals;
    bool wraps;
    bool sums;
    uint8_t barred_move; /* A move card that may not be spent, or 0. */
    const char *barred_move_by;
    tenths_t hap_tenths;
    const char *hap_tenths_by;
    const char *free_moves;
    const char *avoids_spaces;
    const char *gives_no_gifts;
    const char *collects_nothing;
    const char *keeps_card;
} traits_t;

/* A gain or a loss, and how it is explained. Both sentences get the amount without its sign. */
typedef struct {
    tenths_t tenths;
    phrase_key_t line; /* In the log. */
    phrase_key_t note; /* In a forecast. */
    const char *power; /* The power or the special space that causes it, if one does. */
    unsigned space;
} points_t;

typedef struct {
    uint8_t direction;
    square_t to;
    move_cards_t cards; /* None for a free move. */
    uint32_t distance;
} move_t;

typedef struct {
    const hunt_t *game; /* As at the deadline. */
    const hunt_player_t *player;
    const hunt_order_t *order;
    unsigned seat;
    power_set_t enabled;
    traits_t traits;
    square_t origin;

    /* Filled in as the extras are judged. */
    uint32_t valid; /* The parts of the extras that stand. */
    hand_t unnamed; /* Cards held at the deadline that no extra has named yet (P1). */
    hand_t hand;    /* The hand as those extras leave it, without cards left to chance. */

    /* Filled in when the move is settled. */
    bool moves;
    bool chose_direction;
    move_t move;
} plan_t;

/* Borrows `game` and `order`, which may be NULL for no order. */
void plan_init(plan_t *plan, const hunt_t *game, unsigned seat, const hunt_order_t *order);

/* Whether the settled move ends on another square (V6). */
static inline bool plan_lands(const plan_t *plan) {
    return plan->moves && plan->move.to != plan->origin;
}

/* The special space that the settled move lands on, or 0. */
static inline unsigned plan_space(const plan_t *plan) {
    return plan_lands(plan) ? plan->game->space_at[plan->move.to] : 0;
}

/* The move cards that the settled move discards. */
move_cards_t plan_discards(const plan_t *plan);

/* Hears of each void extra. */
typedef void void_extra_fn(void *context, const plan_t *plan, status_t status,
                           const problem_t *why);

/* Judges the extras one by one. `on_void` may be NULL. */
void plan_judge_extras(plan_t *plan, void_extra_fn *on_void, void *context);
