/* Orders and trade items as people type them. */
#pragma once

#include "clients/cli/base/text.h"
#include "common/games/hunt/rules/hunt.h"
#include "hap/v1/view.pb-c.h"

typedef struct {
    Hap__V1__Order *order;
    bool wait;
    size_t n_cleared;
    char **cleared; /* The fields named as `no-FIELD`, or `move`. */
    char *caution;  /* How a move that has two meanings was read, or NULL. */
} typed_order_t;

/* Reads a move (`3` from the player's list, `N 2`, `N2`, `N 1+2`, `N free 4`, `C4` or `stay`),
 * extras (`attack=bob`, `keepMoves`, `no-attack`) and `wait`, in any order. The rules judge them.
 * A number alone is refused unless the player `has_list` of numbered moves. */
MUST_CHECK status_t order_parse(arena_t *arena, const Hap__V1__Player *you, words_t words,
                                bool has_list, typed_order_t *typed, problem_t *problem);

/* The same for the viewer. Any caution goes to standard error, unless `problem` is NULL. */
MUST_CHECK status_t order_read(arena_t *arena, const Hap__V1__View *view, words_t words,
                               typed_order_t *typed, problem_t *problem);

/* Whether the word can begin an order. */
bool order_begins_with(const char *word);

/* Whether any of an order's direction, move cards, distance and `stay` is set. */
bool order_has_move(const Hap__V1__Order *order);

/* Copies from `stored` each extra that `typed` neither sets nor clears. */
void order_keep_extras(arena_t *arena, typed_order_t *typed, const Hap__V1__Order *stored);

/* Returns the order in the form that order_read() takes. */
char *order_text(arena_t *arena, const Hap__V1__Order *order);

/* Reads trade items. A word that is no move card, cardinal card, power or `tome` is a Hap Card. */
Hap__V1__Items *items_read(arena_t *arena, words_t words);

/* Reads a power's id, its title, or its number in the draft's list. */
bool power_read(const char *word, power_t *power);
