/* A plan is one player's order together with their position at the deadline (V5). Order checks,
 * views, forecasts and the update all start from a plan, so they cannot disagree. */
#pragma once

#include "common/games/hunt/rules/order.h"

/* The ways in which a passive power can change the rules for its holder. */
typedef enum {
    TRAIT_NONE,
    TRAIT_DIAGONALS,
    TRAIT_WRAPS,
    TRAIT_SUMS,
    TRAIT_FREE_MOVES,
    TRAIT_CONTROLS_FOUR, /* Up to four powers do not overpower. */
    TRAIT_SPENDS_NO_ONES,
    TRAIT_AVOIDS_SPACES,
    TRAIT_GIVES_NO_GIFTS,
    TRAIT_COLLECTS_NOTHING,
    TRAIT_KEEPS_CARD, /* One card of each hap stays in the hand. */
    TRAIT_COUNT
} power_trait_t;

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
    const char *traits[TRAIT_COUNT]; /* The id of the power that gives each, or NULL. */
    points_t hap; /* What a hap scores, and the power that changed that, if any. */
    square_t origin;

    /* Filled in as the extras are judged. */
    uint32_t valid;       /* The parts of the order whose extras are valid. */
    status_t first_fault; /* Why the first void extra is void, or STATUS_OK. */
    hand_t unnamed;       /* Cards held at the deadline that no extra has named yet (P1). */
    hand_t hand;          /* The hand after those extras, without the cards yet to be drawn. */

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

/* The reasons why extras are void. Only the first `count` are set. */
typedef struct {
    size_t count;
    problem_t why[ORDER_PARTS_MAX];
} faults_t;

/* Judges the extras one by one. `faults` may be NULL, and need not be zeroed. */
void plan_judge_extras(plan_t *plan, faults_t *faults);

/* Records the judgement of an extra. If it is void, the reason must be in the next of `faults`. */
void plan_record_extra(plan_t *plan, unsigned parts, status_t status, faults_t *faults);
