#include "common/games/hunt/rules/lists.h"

#include <string.h>

status_t move_cards_parse(const uint32_t *values, size_t count, move_cards_t *cards,
                          problem_t *problem) {
    if (count > HAND_INPUT_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_TOO_MANY_MOVES,
                      .count = count, .max = HAND_INPUT_MAX);
    *cards = (move_cards_t){0};
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 1 || values[i] > MOVE_CARD_MAX)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_MOVE_CARD,
                          .n_moves = 1, .moves = &(uint32_t){values[i]}, .max = MOVE_CARD_MAX);
        cards->count[values[i]]++;
    }
    return STATUS_OK;
}

int move_cards_lack(const move_cards_t *cards, const move_cards_t *wanted) {
    for (int value = 0; value <= MOVE_CARD_MAX; value++) {
        if (wanted->count[value] > cards->count[value]) return value;
    }
    return -1;
}

bool move_cards_excerpt(const move_cards_t *cards, uint32_t values[MOVES_SHOWN_MAX],
                        size_t *count) {
    *count = 0;
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        for (unsigned copy = 0; copy < cards->count[value]; copy++) {
            if (*count == MOVES_SHOWN_MAX) return true;
            values[(*count)++] = value;
        }
    }
    return false;
}

uint32_t *move_cards_from(unsigned value) {
    static const uint32_t values[MOVE_CARD_MAX + 1] = {0, 1, 2, 3, 4};
    return (uint32_t *)&values[value];
}

status_t cardinals_parse(char *const *texts, size_t count, uint8_t cardinals[CARDINAL_COUNT],
                         problem_t *problem) {
    /* A count is a byte, and must not overflow if one player gets everybody's cards. */
    enum { LISTED_MAX = UINT8_MAX / HUNT_PLAYERS_MAX };
    if (count > LISTED_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_NOTATION_TOO_MANY_CARDINALS,
                      .count = count, .max = LISTED_MAX);
    memset(cardinals, 0, CARDINAL_COUNT);
    for (size_t i = 0; i < count; i++) {
        cardinal_t cardinal = CARDINAL_NE;
        TRY(cardinal_parse(texts[i], &cardinal, problem));
        cardinals[cardinal]++;
    }
    return STATUS_OK;
}

unsigned cardinals_size(const uint8_t cardinals[CARDINAL_COUNT]) {
    unsigned size = 0;
    for (int cardinal = 0; cardinal < CARDINAL_COUNT; cardinal++) size += cardinals[cardinal];
    return size;
}

void cardinals_flip(uint8_t cardinals[CARDINAL_COUNT]) {
    uint8_t flipped[CARDINAL_COUNT];
    for (int side = 0; side < CARDINAL_COUNT; side++)
        flipped[cardinal_flipped(side)] = cardinals[side];
    memcpy(cardinals, flipped, sizeof flipped);
}

char **cardinal_names(const uint8_t cardinals[CARDINAL_COUNT], bool flipped, arena_t *arena,
                      size_t *count) {
    *count = cardinals_size(cardinals);
    if (!*count) return NULL;
    char **list = ARENA_ARRAY(arena, char *, *count);
    for (size_t side = 0, filled = 0; filled < *count; side++) {
        char *name = cardinal_name(flipped ? cardinal_flipped(side) : side);
        for (unsigned copy = 0; copy < cardinals[side]; copy++) list[filled++] = name;
    }
    return list;
}
