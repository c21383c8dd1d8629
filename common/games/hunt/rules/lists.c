#include "common/games/hunt/rules/lists.h"

#include <string.h>

status_t move_cards_parse(const uint32_t *values, size_t count, move_cards_t *cards,
                          problem_t *problem) {
    if (count > HAND_INPUT_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%zu move cards are too many; list at most %d", count, HAND_INPUT_MAX);
    }
    *cards = (move_cards_t){0};
    for (size_t i = 0; i < count; i++) {
        if (values[i] < 1 || values[i] > MOVE_CARD_MAX) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "%u is not a move card; they run from 1 to %d", values[i],
                               MOVE_CARD_MAX);
        }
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

word_t move_cards_text(const move_cards_t *cards) {
    word_t word = {0};
    char *end = word.text;
    for (int value = 1; value <= MOVE_CARD_MAX; value++) {
        for (unsigned copy = 0; copy < cards->count[value]; copy++) {
            if (end > word.text) end = stpcpy(end, ", ");
            if (end + sizeof "4, ..." > word.text + WORD_SIZE) {
                stpcpy(end, "...");
                return word;
            }
            *end++ = (char)('0' + value);
        }
    }
    return end == word.text ? (word_t){"none"} : word;
}

status_t cardinals_parse(char *const *texts, size_t count, uint8_t cardinals[CARDINAL_COUNT],
                         problem_t *problem) {
    enum { LISTED_MAX = UINT8_MAX / HUNT_PLAYERS_MAX }; /* So that one player may hold all. */
    if (count > LISTED_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%zu cardinal cards are too many; list at most %d", count, LISTED_MAX);
    }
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
