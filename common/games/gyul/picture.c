#include "common/games/gyul/picture.h"

#include "common/games/gyul/state.h"
#include "common/games/picture.h"

enum { SIDE = 3, SIZE = 2 * PICTURE_CELL, BORDER = 8 };

/* A star, a moon and a sun with its rays. */
static const picture_shape_t gyul_shapes[] = {
    {.outline = "M24 7.1 28.9 18.8 41.6 19.9 32 28.2 34.9 40.6 24 34 13.1 40.6 16 28.2 6.4 19.9 "
                "19.1 18.8Z"},
    {.outline = "M27 7.5A16.8 16.8 0 1 0 40.5 32A14.3 14.3 0 0 1 27 7.5Z"},
    {.outline = "M24 13.5a10.5 10.5 0 1 0 0 21a10.5 10.5 0 1 0 0-21Z",
     .trim = "M24 4.5 27.2 11 20.8 11ZM37.8 10.2 35.5 17.1 30.9 12.5ZM43.5 24 37 27.2 37 "
             "20.8ZM37.8 37.8 30.9 35.5 35.5 30.9ZM24 43.5 20.8 37 27.2 37ZM10.2 37.8 12.5 "
             "30.9 17.1 35.5ZM4.5 24 11 20.8 11 27.2ZM10.2 10.2 17.1 12.5 12.5 17.1Z"},
};

static const char *subject(const gyul_state_t *state, uint32_t round, arena_t *arena) {
    if (round == 0) return "the test round";
    if (gyul_is_scored(state, round))
        return arena_printf(arena, "round %u of %u", round, state->settings.rounds);
    return arena_printf(arena, "round %u, a tiebreaker", round);
}

void gyul_picture_board(const gyul_board_t *board, const char *title, const char *subtitle,
                        arena_t *arena, buffer_t *out) {
    int felt = SIDE * SIZE + 2 * BORDER;
    picture_begin_board(out, PICTURE_TOP + felt + PICTURE_MARGIN - BORDER, title, subtitle, arena);
    picture_box(out, PICTURE_MARGIN - BORDER, PICTURE_TOP, felt, felt, PICTURE_FELT);
    for (int i = 0; i < GYUL_SYMBOLS; i++) {
        card_t symbol = board->symbols[i];
        int x = PICTURE_MARGIN + i % SIDE * SIZE;
        int y = PICTURE_TOP + BORDER + i / SIDE * SIZE;
        picture_card(out, x, y, SIZE, gyul_shapes, symbol, gyul_symbol_name(symbol));
        picture_text(out, x + 16, y + 40, 32,
                     arena_printf(arena, PICTURE_BOLD " fill=\"%s\"", picture_ink(symbol)),
                     arena_printf(arena, "%d", i + 1));
    }
    buffer_append_text(out, PICTURE_END);
}

status_t gyul_picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *round = gyul_public_round(match);
    if (!round)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                      state->clocks ? KEY_GYUL_CALL_NO_BOARD_IN_WINDOW
                                    : KEY_GYUL_CALL_NO_BOARD_YET);
    gyul_picture_board(&round->board, match->settings.title ? match->settings.title : "Gyul! Hap!",
                       subject(state, round->number, arena), arena, out);
    return STATUS_OK;
}
