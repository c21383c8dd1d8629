#include "common/games/hunt/rules/geometry.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

#include "common/base/notation.h"
#include "common/base/refusal.h"

#define ROW(row) "A" row, "B" row, "C" row, "D" row, "E" row, "F" row

static char *const square_names[SQUARE_COUNT] = {ROW("1"), ROW("2"), ROW("3"),
                                                 ROW("4"), ROW("5"), ROW("6")};

static const struct {
    char *name;
    const char *compass_word;
    const char *screen_word;
    int8_t east;
    int8_t south;
} directions[DIRECTION_COUNT] = {
    [DIRECTION_N] = {"N", "north", "up", 0, -1},
    [DIRECTION_E] = {"E", "east", "right", 1, 0},
    [DIRECTION_S] = {"S", "south", "down", 0, 1},
    [DIRECTION_W] = {"W", "west", "left", -1, 0},
    [DIRECTION_NE] = {"NE", "northeast", "upright", 1, -1},
    [DIRECTION_SW] = {"SW", "southwest", "downleft", -1, 1},
    [DIRECTION_NW] = {"NW", "northwest", "upleft", -1, -1},
    [DIRECTION_SE] = {"SE", "southeast", "downright", 1, 1},
};

static const struct {
    char *name;
    const char *word;
    uint8_t straight;
    uint8_t diagonal;
} cardinals[CARDINAL_COUNT] = {
    [CARDINAL_NE] = {"NE", "northeast", 1 << DIRECTION_N | 1 << DIRECTION_E, 1 << DIRECTION_NE},
    [CARDINAL_SW] = {"SW", "southwest", 1 << DIRECTION_S | 1 << DIRECTION_W, 1 << DIRECTION_SW},
    [CARDINAL_NW] = {"NW", "northwest", 1 << DIRECTION_N | 1 << DIRECTION_W, 1 << DIRECTION_NW},
    [CARDINAL_SE] = {"SE", "southeast", 1 << DIRECTION_S | 1 << DIRECTION_E, 1 << DIRECTION_SE},
    [CARDINAL_NS] = {"NS", "northsouth", 1 << DIRECTION_N | 1 << DIRECTION_S, 0},
    [CARDINAL_EW] = {"EW", "eastwest", 1 << DIRECTION_E | 1 << DIRECTION_W, 0},
};

char *square_name(square_t square) {
    assert(square < SQUARE_COUNT);
    return square_names[square];
}

status_t square_parse(const char *text, square_t *square, problem_t *problem) {
    word_t word = notation_word(text);
    unsigned column = word.text[0] - 'a';
    unsigned row = word.text[1] - '1';
    if (column >= BOARD_SIDE || row >= BOARD_SIDE || word.text[2])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_SQUARE,
                      .text = excerpt(text, 40).text);
    *square = row * BOARD_SIDE + column;
    return STATUS_OK;
}

square_t square_after(square_t from, direction_t direction, unsigned distance, bool wraps) {
    int steps = (int)(wraps ? distance % BOARD_SIDE : distance);
    int column = from % BOARD_SIDE + directions[direction].east * steps;
    int row = from / BOARD_SIDE + directions[direction].south * steps;
    if (wraps) {
        column = (column + BOARD_SIDE) % BOARD_SIDE;
        row = (row + BOARD_SIDE) % BOARD_SIDE;
    }
    if (column < 0 || column >= BOARD_SIDE || row < 0 || row >= BOARD_SIDE) return SQUARE_NONE;
    return row * BOARD_SIDE + column;
}

/* "North-East" and "north east" both give "northeast". */
static word_t joined_word(const char *text) {
    word_t word = notation_word(text);
    char *end = word.text;
    for (const char *letter = word.text; *letter; letter++) {
        if (end == word.text || !letter[1] || !strchr("- _", *letter)) *end++ = *letter;
    }
    *end = '\0';
    return word;
}

char *direction_name(direction_t direction) {
    return directions[direction].name;
}

status_t direction_parse(const char *text, direction_t *direction, problem_t *problem) {
    word_t word = joined_word(text);
    for (int i = 0; i < DIRECTION_COUNT; i++) {
        if (strcasecmp(word.text, directions[i].name) == 0 ||
            strcmp(word.text, directions[i].compass_word) == 0 ||
            strcmp(word.text, directions[i].screen_word) == 0) {
            *direction = (direction_t)i;
            return STATUS_OK;
        }
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_DIRECTION,
                  .text = excerpt(text, 40).text);
}

char *cardinal_name(cardinal_t cardinal) {
    return cardinals[cardinal].name;
}

status_t cardinal_parse(const char *text, cardinal_t *cardinal, problem_t *problem) {
    word_t word = joined_word(text);
    for (int i = 0; i < CARDINAL_COUNT; i++) {
        if (strcasecmp(word.text, cardinals[i].name) == 0 ||
            strcmp(word.text, cardinals[i].word) == 0) {
            *cardinal = (cardinal_t)i;
            return STATUS_OK;
        }
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_CARDINAL,
                  .text = excerpt(text, 40).text);
}

unsigned cardinal_directions(cardinal_t cardinal, bool diagonals) {
    return cardinals[cardinal].straight | (diagonals ? cardinals[cardinal].diagonal : 0);
}
