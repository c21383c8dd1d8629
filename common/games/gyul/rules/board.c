#include "common/games/gyul/rules/board.h"

#include <assert.h>
#include <string.h>

#include "common/base/refusal.h"

#define BACKGROUNDS(start) start "-black", start "-grey", start "-white"
#define COLOURS(shape)                                                                             \
    BACKGROUNDS(shape "-red"), BACKGROUNDS(shape "-blue"), BACKGROUNDS(shape "-green")

static char *const names[FACE_COUNT] = {COLOURS("star"), COLOURS("moon"), COLOURS("sun")};

void gyul_board_init(gyul_board_t *board, const card_t symbols[GYUL_SYMBOLS]) {
    gyul_board_t made = {0};
    uint8_t place_of[FACE_COUNT] = {0};
    for (int place = 0; place < GYUL_SYMBOLS; place++) {
        assert(symbols[place] < FACE_COUNT);
        made.symbols[place] = symbols[place];
        place_of[symbols[place]] = place;
    }
    for (int first = 0; first < GYUL_SYMBOLS; first++) {
        for (int second = first + 1; second < GYUL_SYMBOLS - 1; second++) {
            int third = place_of[face_third(symbols[first], symbols[second])];
            if (third <= second) continue;
            assert(made.hap_count < GYUL_HAPS_MAX);
            made.haps[made.hap_count++] = 1U << first | 1U << second | 1U << third;
        }
    }
    *board = made;
}

void gyul_board_draw(gyul_board_t *board, const seed_t *seed, uint32_t round, uint32_t attempt) {
    random_t random;
    random_init(&random, seed, round, PURPOSE_GYUL_BOARD, attempt & UINT16_MAX);
    card_t symbols[GYUL_SYMBOLS];
    face_set_t unused = ALL_FACES;
    for (int place = 0; place < GYUL_SYMBOLS; place++) {
        symbols[place] = random_bit(&random, unused);
        unused &= ~(1U << symbols[place]);
    }
    gyul_board_init(board, symbols);
}

status_t gyul_board_parse(gyul_board_t *board, char *const *texts, size_t count,
                          problem_t *problem) {
    static const char *const shapes[] = {"star", "moon", "sun"};
    if (count != GYUL_SYMBOLS)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_BOARD_SYMBOL_COUNT,
                      .max = GYUL_SYMBOLS, .count = count);
    card_t symbols[GYUL_SYMBOLS];
    for (size_t place = 0; place < GYUL_SYMBOLS; place++) {
        card_t symbol = face_from_words(notation_word(texts[place]).text, shapes);
        if (symbol == CARD_NONE)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_BOARD_UNKNOWN_SYMBOL,
                          .text = excerpt(texts[place], 40).text);
        if (memchr(symbols, symbol, place))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_BOARD_SYMBOL_TWICE,
                          .value = names[symbol], .max = GYUL_SYMBOLS);
        symbols[place] = symbol;
    }
    gyul_board_init(board, symbols);
    return STATUS_OK;
}

char *gyul_symbol_name(card_t symbol) {
    assert(symbol < FACE_COUNT);
    return names[symbol];
}

char **gyul_board_names(const gyul_board_t *board, arena_t *arena, size_t *count) {
    char **list = ARENA_ARRAY(arena, char *, GYUL_SYMBOLS);
    for (int place = 0; place < GYUL_SYMBOLS; place++) list[place] = names[board->symbols[place]];
    *count = GYUL_SYMBOLS;
    return list;
}

word_t gyul_triple_text(gyul_triple_t triple) {
    word_t word = {0};
    for (int place = 0, size = 0; place < GYUL_SYMBOLS; place++) {
        if (triple >> place & 1) word.text[size++] = (char)('1' + place);
    }
    return word;
}

char **gyul_hap_names(const gyul_board_t *board, uint16_t except, arena_t *arena, size_t *count) {
    char **list = ARENA_ARRAY(arena, char *, GYUL_HAPS_MAX);
    *count = 0;
    for (int hap = 0; hap < board->hap_count; hap++) {
        if (except >> hap & 1) continue;
        list[(*count)++] = arena_string(arena, gyul_triple_text(board->haps[hap]).text);
    }
    return list;
}

void gyul_board_text(const gyul_board_t *board, buffer_t *out) {
    for (int place = 0; place < GYUL_SYMBOLS; place++) {
        const char *name = names[board->symbols[place]];
        buffer_printf(out, place % 3 == 2 ? "%d %s\n" : "%d %-18s", place + 1, name);
    }
}
