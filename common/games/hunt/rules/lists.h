/* Move cards and cardinal cards, from and to repeated fields. */
#pragma once

#include "common/games/hunt/rules/game.h"

/* Refuses a value that no card has. */
MUST_CHECK status_t move_cards_parse(const uint32_t *values, size_t count, move_cards_t *cards,
                                     problem_t *problem);

/* The value of which `wanted` has more than `cards`, or -1. */
int move_cards_lack(const move_cards_t *cards, const move_cards_t *wanted);

/* The first few values, for a sentence. Returns whether there are more. */
enum { MOVES_SHOWN_MAX = 9 };
bool move_cards_excerpt(const move_cards_t *cards, uint32_t values[MOVES_SHOWN_MAX], size_t *count);

/* The values from `value` up as a constant list, since a phrase does not copy its `moves`. */
uint32_t *move_cards_from(unsigned value);

MUST_CHECK status_t cardinals_parse(char *const *texts, size_t count,
                                    uint8_t cardinals[CARDINAL_COUNT], problem_t *problem);

void cardinals_flip(uint8_t cardinals[CARDINAL_COUNT]);
unsigned cardinals_size(const uint8_t cardinals[CARDINAL_COUNT]);

/* With `flipped`, the other side of each card, in the same order. */
char **cardinal_names(const uint8_t cardinals[CARDINAL_COUNT], bool flipped, arena_t *arena,
                      size_t *count);
