#include "common/games/hunt/rules/layout.h"

#include <string.h>

#include "common/games/hunt/rules/lists.h"

/* A position that lists no spaces means these, so they never change. */
/* clang-format off */
static const uint8_t default_spaces[SQUARE_COUNT] = {
    1, 0, 0, 5, 0, 0,
    0, 0, 0, 0, 3, 0,
    0, 0, 8, 0, 0, 6,
    7, 0, 0, 9, 0, 0,
    0, 4, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 2,
};
/* clang-format on */

static status_t set_space(hunt_t *game, const Hap__V1__Space *space, problem_t *problem) {
    square_t square = 0;
    TRY_FIELD(square_parse(space->at, &square, problem), "at");
    if (space->number < 1 || space->number > SPACE_COUNT ||
        memchr(game->space_at, (int)space->number, SQUARE_COUNT))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_SPACE_NUMBER,
                      .field = "number", .space = space->number, .max = SPACE_COUNT);
    if (game->space_at[square])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_SQUARE_HAS_SPACE,
                      .field = "at", .square = square_name(square),
                      .space = game->space_at[square]);
    game->space_at[square] = space->number;
    return STATUS_OK;
}

status_t layout_set_spaces(hunt_t *game, Hap__V1__Space *const *spaces, size_t count,
                           problem_t *problem) {
    memset(game->board, CARD_NONE, sizeof game->board);
    memset(game->taken_from, SQUARE_NONE, sizeof game->taken_from);
    memcpy(game->space_at, default_spaces, sizeof game->space_at);
    if (count == 0) return STATUS_OK;
    if (count != SPACE_COUNT)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_SPACE_COUNT,
                      .field = "spaces", .count = count, .max = SPACE_COUNT);
    memset(game->space_at, 0, sizeof game->space_at);
    for (size_t i = 0; i < count; i++)
        TRY_WITHIN(set_space(game, spaces[i], problem), "spaces[%zu]", i);
    return STATUS_OK;
}

bool layout_has_default_spaces(const hunt_t *game) {
    return memcmp(game->space_at, default_spaces, sizeof default_spaces) == 0;
}

status_t layout_parse_card(const hunt_t *game, const Hap__V1__BoardCard *message, square_t *square,
                           card_t *card, problem_t *problem) {
    TRY_FIELD(square_parse(message->at, square, problem), "at");
    TRY_FIELD(face_parse(message->card, card, problem), "card");
    if (game->space_at[*square])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_CARD_ON_SPACE,
                      .field = "at", .square = square_name(*square),
                      .space = game->space_at[*square]);
    if (game->board[*square] != CARD_NONE)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_LAYOUT_SQUARE_HAS_CARD,
                      .field = "at", .square = square_name(*square),
                      .card = card_name(game->board[*square]));
    return STATUS_OK;
}

face_set_t layout_cards_on_board(const hunt_t *game) {
    face_set_t cards = 0;
    for (int square = 0; square < SQUARE_COUNT; square++) {
        if (game->board[square] != CARD_NONE) cards |= 1U << game->board[square];
    }
    return cards;
}

static bool any_returns_home(const hunt_t *game, const card_t *cards, const square_t *squares,
                             unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        if (game->taken_from[cards[i]] == squares[i]) return true;
    }
    return false;
}

unsigned layout_fill(hunt_t *game) {
    square_t empty[FACE_COUNT];
    unsigned empty_count = 0;
    for (int square = 0; square < SQUARE_COUNT; square++) {
        if (!game->space_at[square] && game->board[square] == CARD_NONE) {
            empty[empty_count++] = square;
        }
    }
    /* More cards than squares can be missing only if a given position repeats a card. */
    card_t missing[FACE_COUNT];
    unsigned missing_count = 0;
    for (face_set_t rest = ALL_FACES & ~layout_cards_on_board(game); rest; rest &= rest - 1) {
        missing[missing_count++] = __builtin_ctz(rest);
    }
    random_t random;
    random_init(&random, &game->seed, game->phase == HUNT_ROUND ? game->round : 0, PURPOSE_BOARD,
                RANDOM_PUBLIC);
    do {
        random_shuffle(&random, missing, missing_count);
    } while (empty_count > 1 && any_returns_home(game, missing, empty, empty_count));
    for (unsigned i = 0; i < empty_count; i++) game->board[empty[i]] = missing[i];
    memset(game->taken_from, SQUARE_NONE, sizeof game->taken_from);
    return empty_count;
}

Hap__V1__BoardCard **layout_card_messages(const card_t squares[SQUARE_COUNT], arena_t *arena,
                                          size_t *count) {
    *count = 0;
    for (int square = 0; square < SQUARE_COUNT; square++) *count += squares[square] != CARD_NONE;
    if (!*count) return NULL;
    Hap__V1__BoardCard *messages = ARENA_ARRAY(arena, Hap__V1__BoardCard, *count);
    Hap__V1__BoardCard **list = ARENA_ARRAY(arena, Hap__V1__BoardCard *, *count);
    for (size_t square = 0, filled = 0; filled < *count; square++) {
        if (squares[square] == CARD_NONE) continue;
        hap__v1__board_card__init(messages);
        messages->at = square_name(square);
        messages->card = card_name(squares[square]);
        list[filled++] = messages++;
    }
    return list;
}

Hap__V1__Space **layout_space_messages(const hunt_t *game, arena_t *arena, size_t *count) {
    Hap__V1__Space *messages = ARENA_ARRAY(arena, Hap__V1__Space, SPACE_COUNT);
    Hap__V1__Space **list = ARENA_ARRAY(arena, Hap__V1__Space *, SPACE_COUNT);
    for (unsigned i = 0; i < SPACE_COUNT; i++) {
        list[i] = &messages[i];
        hap__v1__space__init(list[i]);
        list[i]->number = i + 1;
        list[i]->at = square_name(hunt_space_square(game, i + 1));
    }
    *count = SPACE_COUNT;
    return list;
}
