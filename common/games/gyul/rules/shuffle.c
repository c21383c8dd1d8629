#include "common/games/gyul/rules/shuffle.h"

enum { TRAITS = 3, VALUES = 3 };

/* What one step in each trait adds to a face's number. */
static const card_t weights[TRAITS] = {9, 3, 1};

static unsigned value_of(card_t face, int trait) {
    return face / weights[trait] % VALUES;
}

void gyul_board_shuffle(gyul_board_t *board, random_t *random) {
    card_t symbols[GYUL_SYMBOLS] = {0};
    for (int trait = 0; trait < TRAITS; trait++) {
        uint8_t values[VALUES] = {0, 1, 2};
        random_shuffle(random, values, VALUES);
        for (int place = 0; place < GYUL_SYMBOLS; place++)
            symbols[place] += values[value_of(board->symbols[place], trait)] * weights[trait];
    }
    random_shuffle(random, symbols, GYUL_SYMBOLS);
    gyul_board_init(board, symbols);
}

/* A face is a point with three coordinates modulo 3, and a hap is three points on a line. An
 * invertible affine map takes lines to lines, so it keeps a board's number of haps. */

/* `face` plus `times` times `step`. */
static card_t face_add(card_t face, card_t step, unsigned times) {
    card_t sum = 0;
    for (int trait = 0; trait < TRAITS; trait++)
        sum += (value_of(face, trait) + times * value_of(step, trait)) % VALUES * weights[trait];
    return sum;
}

static face_set_t faces_moved(face_set_t faces, card_t step, unsigned times) {
    face_set_t moved = 0;
    for (; faces; faces &= faces - 1) moved |= 1U << face_add(__builtin_ctz(faces), step, times);
    return moved;
}

static face_set_t faces_of(const card_t symbols[GYUL_SYMBOLS]) {
    face_set_t faces = 0;
    for (int place = 0; place < GYUL_SYMBOLS; place++) faces |= 1U << symbols[place];
    return faces;
}

void gyul_board_replace(gyul_board_t *board, random_t *random) {
    card_t symbols[GYUL_SYMBOLS] = {0};
    face_set_t spanned = 1;
    for (int trait = 0; trait < TRAITS; trait++) {
        card_t axis = random_bit(random, ALL_FACES & ~spanned);
        spanned |= faces_moved(spanned, axis, 1) | faces_moved(spanned, axis, 2);
        for (int place = 0; place < GYUL_SYMBOLS; place++)
            symbols[place] = face_add(symbols[place], axis, value_of(board->symbols[place], trait));
    }
    /* The shifts of nine faces cover all 27, so some shift does not give the old symbols. */
    face_set_t shifts = 0;
    for (int shift = 0; shift < FACE_COUNT; shift++)
        if (faces_moved(faces_of(symbols), shift, 1) != faces_of(board->symbols))
            shifts |= 1U << shift;
    card_t shift = random_bit(random, shifts);
    for (int place = 0; place < GYUL_SYMBOLS; place++)
        symbols[place] = face_add(symbols[place], shift, 1);
    random_shuffle(random, symbols, GYUL_SYMBOLS);
    gyul_board_init(board, symbols);
}
