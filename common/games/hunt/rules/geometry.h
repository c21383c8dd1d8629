/* Squares, directions and cardinal cards. Names are static, and typed to fit protobuf fields. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/status.h"

/* row * 6 + column, from A1 = 0. */
typedef uint8_t square_t;

enum { BOARD_SIDE = 6, SQUARE_COUNT = 36, SQUARE_NONE = 0xff };

typedef enum {
    DIRECTION_N,
    DIRECTION_E,
    DIRECTION_S,
    DIRECTION_W,
    DIRECTION_NE,
    DIRECTION_SW,
    DIRECTION_NW,
    DIRECTION_SE,
    DIRECTION_COUNT
} direction_t;

/* By the side showing. */
typedef enum {
    CARDINAL_NE,
    CARDINAL_SW,
    CARDINAL_NW,
    CARDINAL_SE,
    CARDINAL_NS,
    CARDINAL_EW,
    CARDINAL_COUNT
} cardinal_t;

char *square_name(square_t square);
MUST_CHECK status_t square_parse(const char *text, square_t *square, problem_t *problem);

/* Where a move ends; SQUARE_NONE if it leaves the board and does not wrap. */
square_t square_after(square_t from, direction_t direction, unsigned distance, bool wraps);

char *direction_name(direction_t direction);
MUST_CHECK status_t direction_parse(const char *text, direction_t *direction, problem_t *problem);

char *cardinal_name(cardinal_t cardinal);
MUST_CHECK status_t cardinal_parse(const char *text, cardinal_t *cardinal, problem_t *problem);

static inline cardinal_t cardinal_flipped(cardinal_t cardinal) {
    return (cardinal_t)(cardinal ^ 1);
}

/* One bit for each direction that the side shows, with its diagonal if asked. */
unsigned cardinal_directions(cardinal_t cardinal, bool diagonals);
