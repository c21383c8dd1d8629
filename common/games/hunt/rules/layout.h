/* Where the special spaces and the cards lie (B1, B4). */
#pragma once

#include "common/games/hunt/rules/game.h"

/* Empties the board and puts the spaces on it: all nine, or with none listed, the default. The
 * problem starts with the path, such as "spaces[2].at". */
MUST_CHECK status_t layout_set_spaces(hunt_t *game, Hap__V1__Space *const *spaces, size_t count,
                                      problem_t *problem);

bool layout_has_default_spaces(const hunt_t *game);

/* Reads a card on a square that holds neither a card nor a special space. */
MUST_CHECK status_t layout_parse_card(const hunt_t *game, const Hap__V1__BoardCard *message,
                                      square_t *square, card_t *card, problem_t *problem);

face_set_t layout_cards_on_board(const hunt_t *game);

/* Puts every missing card on an empty square at random, but not where it was taken from, unless
 * there is no other. Returns how many. */
unsigned layout_fill(hunt_t *game);

/* For repeated fields. `squares` holds a card or CARD_NONE for each square. */
Hap__V1__BoardCard **layout_card_messages(const card_t squares[SQUARE_COUNT], arena_t *arena,
                                          size_t *count);
Hap__V1__Space **layout_space_messages(const hunt_t *game, arena_t *arena, size_t *count);
