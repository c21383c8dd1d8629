#include "common/games/gyul/picture.h"

#include "common/games/gyul/state.h"
#include "common/games/picture.h"

static const char *const gyul_shapes[] = {
    "M50 17 59 39 83 41 64 57 70 80 50 67 30 80 36 57 17 41 41 39Z",
    "M68 23A32 32 0 1 0 76 70 27 27 0 0 1 68 23Z",
    ("M50 15 55 28 66 20 66 34 80 34 72 45 85 50 72 55 80 66 66 66 66 80 55 72 50 85 45 72 "
     "34 80 34 66 20 66 28 55 15 50 28 45 20 34 34 34 34 20 45 28Z"),
};

static void append_gyul_board(const gyul_board_t *board, const char *caption, buffer_t *out) {
    enum { SIDE = 3, SIZE = 2 * PICTURE_CELL, FIRST_Y = PICTURE_TOP - 20 };
    picture_begin(out, FIRST_Y + SIDE * SIZE + PICTURE_MARGIN, caption);
    for (int i = 0; i < GYUL_SYMBOLS; i++) {
        int x = PICTURE_MARGIN + i % SIDE * SIZE;
        int y = FIRST_Y + i / SIDE * SIZE;
        picture_card(out, x, y, SIZE, gyul_shapes, board->symbols[i],
                     gyul_symbol_name(board->symbols[i]));
        picture_badge(out, x + 30, y + 30, '1' + i);
    }
}

status_t gyul_picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *round = match->phase == &GYUL_PHASE_ROUND ? &state->present : &state->last;
    if (!round->players)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_NO_BOARD_YET);
    append_gyul_board(&round->board,
                      picture_caption(match, "Gyul! Hap!", &GYUL_PHASE_ROUND, round->number, arena),
                      out);
    buffer_append_text(out, PICTURE_END);
    return STATUS_OK;
}
