/* A power's definition holds its words and its hooks, any of which may be NULL. Only dispatch.c
 * calls hooks, in the order of the powers' numbers, and only those of enabled powers unless a hook
 * says otherwise. When a power needs more, add a hook here, and never a test for its id. */
#pragma once

#include "common/games/hunt/rules/choices.h"
#include "common/games/hunt/rules/effects.h"

enum { EXTRAS_PER_POWER = 2, AWARD_MOVE_MAX = 3 };

/* An extra is an optional part of an order, which uses a power. */
typedef struct {
    uint32_t parts;
    /* Checks the extra and, if it is valid, records its effect in the plan's `unnamed` and `hand`.
     * The dispatcher has checked that the power is held, enabled and not used up; if that is all,
     * this is NULL. */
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
    /* The expert bot's, where the greedy bot's is out by a point or more; otherwise 0. It is fitted
     * by least squares to the scores of 3,000 matches between bots. */
    int8_t measured_tenths;

    phrase_key_t title;
    phrase_key_t text;
    phrase_key_t warning; /* KEY_NONE if it has no drawback to point out. */
    bool active;
    uint8_t uses_max; /* 0 for no limit. */
    bool names_card;  /* Its holder names the game's `chosen_card`. */

    /* How it changes the rules for its holder. Without `has_trait`, the trait always applies. */
    power_trait_t trait;
    bool (*has_trait)(const plan_t *plan);
    tenths_t hap_tenths; /* What its holder's haps score, or 0 for the usual. */

    extra_t extras[EXTRAS_PER_POWER];
    /* Lists the extras that may be ordered now, for a view. */
    void (*list_choices)(const plan_t *plan, choices_t *choices);
    void (*warn)(const plan_t *plan, phrases_t *warnings);

    /* Acts at `step` of the update. A power with extras acts only if one of them is valid. Its
     * draws come from `update->random`. */
    uint8_t step;
    void (*act)(hunt_update_t *update, const plan_t *plan);
    /* A forecast's note on what the power leaves to chance in this plan, or KEY_NONE. */
    phrase_key_t (*chance)(const plan_t *plan);

    /* Its points at step 12. The dispatcher fills in `power`. */
    points_t (*points)(const plan_t *plan);

    void (*on_moves_changed)(hunt_t *game, unsigned seat, const logger_t *logger);

    /* Whether changing hands now spoils it for good. Asked of a disabled power too. */
    bool (*trade_spoils)(const hunt_t *game);

    /* What it pays at the end: a fixed amount, or what the hook says. */
    tenths_t end_tenths;
    tenths_t (*end_points)(const hunt_t *game, unsigned seat);
    uint8_t extra_tol; /* Further ToLs for a winner, unless it is spoiled. */
} power_def_t;

/* WORDS(CARD_1) sets the keys hunt.power.card-1.title and hunt.power.card-1.text. */
#define WORDS(id) .title = KEY_HUNT_POWER_##id##_TITLE, .text = KEY_HUNT_POWER_##id##_TEXT

/* Each category's powers, followed by NULL. */
extern const power_def_t *const card_powers[];
extern const power_def_t *const movement_powers[];
extern const power_def_t *const bonus_powers[];
extern const power_def_t *const restriction_powers[];
extern const power_def_t *const interaction_powers[];

const power_def_t *power_def(power_t power);
