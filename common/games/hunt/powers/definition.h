/* A power is one block: its words and its hooks, any of which may be NULL. Only dispatch.c calls
 * hooks, in the powers' order, and only those of enabled powers unless a hook says otherwise.
 * When a power needs more, add a hook here, and never a test for its id. */
#pragma once

#include "common/games/hunt/rules/choices.h"
#include "common/games/hunt/rules/effects.h"

enum { EXTRAS_PER_POWER = 2, AWARD_MOVE_MAX = 3 };

/* Something that an order may ask of the power. */
typedef struct {
    uint32_t parts;
    /* Whether it stands; if so, this notes its effect in the plan's two hands. NULL if it always
     * does. The dispatcher has checked that the power is held, enabled and not used up. */
    status_t (*judge)(plan_t *plan, problem_t *problem);
} extra_t;

typedef struct {
    const char *id; /* The category and the next free number in it, such as "bonus-6". */
    /* The next free number among all powers. It keys the power's random stream and orders the
     * powers within a step, so it never changes. */
    power_t number;
    /* The rules version that added it, or 0 if it has always existed. A new power needs a version
     * that no release knows, as it changes the draws of the draft. */
    uint8_t since_version;
    int8_t worth_tenths; /* The greedy bot's estimate of what it scores in 20 rounds. */

    phrase_key_t title;
    phrase_key_t text;
    phrase_key_t warning; /* KEY_NONE if it has no drawback to point out. */
    bool active;
    uint8_t uses_max; /* 0 for no limit. */
    bool names_card;  /* Its holder names the game's `chosen_card`. */

    /* Changes the rules for its holder. */
    void (*set_traits)(const plan_t *plan, traits_t *traits);

    extra_t extras[EXTRAS_PER_POWER];
    /* Adds the extras open just now to a view. */
    void (*list_choices)(const plan_t *plan, choices_t *choices);
    void (*warn)(const plan_t *plan, phrases_t *warnings);

    /* Acts at `step` of the update; if it has extras, only when one of them stands. */
    uint8_t step;
    void (*act)(hunt_update_t *update, const plan_t *plan, random_t *random);
    /* A forecast's note on what the power leaves to chance in this plan, or KEY_NONE. */
    phrase_key_t (*chance)(const plan_t *plan);

    /* Its points at step 12. The dispatcher fills in `power`. */
    points_t (*points)(const plan_t *plan);

    void (*on_moves_changed)(hunt_t *game, unsigned seat, const logger_t *logger);

    /* Whether changing hands now spoils it for good. Asked of a disabled power too. */
    bool (*trade_spoils)(const hunt_t *game);

    tenths_t (*end_points)(const hunt_t *game, unsigned seat);
    uint8_t extra_tol; /* For a winner, unless it is spoiled. */
} power_def_t;

/* Each category's powers, followed by NULL. */
extern const power_def_t *const card_powers[];
extern const power_def_t *const movement_powers[];
extern const power_def_t *const bonus_powers[];
extern const power_def_t *const restriction_powers[];
extern const power_def_t *const interaction_powers[];

const power_def_t *power_def(power_t power);
