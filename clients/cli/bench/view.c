#include "clients/cli/bench/view.h"

#include <string.h>

#include "common/base/memory.h"

typedef enum { STANDINGS, PICKS, SQUARES, SYMBOLS, TIEBREAK, MOVES, CHOICES } list_t;

/* A text that is too long gives an empty word. */
static word_t word_of(bytes_t text) {
    word_t word = {0};
    if (text.size && text.size < sizeof word.text) memcpy(word.text, text.data, text.size);
    return word;
}

/* A list is replaced as a whole, so a message's first item of it drops the old ones. */
static void begin_list(view_reader_t *reader, list_t list, size_t *count) {
    if (!(reader->lists_begun & 1U << list)) *count = 0;
    reader->lists_begun |= 1U << list;
}

#define TAKE(name, statement)                                                                      \
    static void name(void *context, scan_value_t value) {                                          \
        view_reader_t *reader = context;                                                           \
        (void)value;                                                                               \
        statement;                                                                                 \
    }
#define KEEP(list, items, item)                                                                    \
    bench_view_t *view = reader->view;                                                             \
    begin_list(reader, list, &view->n_##items);                                                    \
    if (view->n_##items < COUNT_OF(view->items)) view->items[view->n_##items++] = (item)

TAKE(take_phase, reader->view->phase = word_of(value.text))
TAKE(take_round, reader->view->round = (uint32_t)value.number)
TAKE(take_picks_owed, reader->view->picks_owed = (uint32_t)value.number)
TAKE(take_pick, KEEP(PICKS, picks, word_of(value.text)))
TAKE(take_square, KEEP(SQUARES, squares, word_of(value.text)))
TAKE(take_symbol, KEEP(SYMBOLS, symbols, word_of(value.text)))
TAKE(take_tiebreak, KEEP(TIEBREAK, tiebreak, word_of(value.text)))
TAKE(take_direction, reader->move.direction = word_of(value.text))
TAKE(take_distance, reader->move.distance = (uint32_t)value.number)
TAKE(take_spent,
     reader->move.moves[reader->move.n_moves++ % BENCH_SPENT_MAX] = (uint32_t)value.number)
TAKE(take_field, reader->choice.field = word_of(value.text))
TAKE(take_option,
     if (!*reader->choice.first_option.text) reader->choice.first_option = word_of(value.text))
TAKE(take_choice, KEEP(CHOICES, choices, reader->choice); reader->choice = (bench_choice_t){0})
TAKE(take_patch, reader->has_patch = true)

static void take_move(void *context, scan_value_t value) {
    view_reader_t *reader = context;
    (void)value;
    KEEP(MOVES, moves, reader->move);
    if (view->moves[view->n_moves - 1].n_moves > BENCH_SPENT_MAX) view->n_moves--;
    reader->move = (bench_move_t){0};
}

static void take_standing(void *context, scan_value_t value) {
    view_reader_t *reader = context;
    bench_view_t *view = reader->view;
    begin_list(reader, STANDINGS, &view->n_standings);
    if (view->n_standings++ == 0) view->standings_hash = 0;
    for (size_t i = 0; i < value.text.size; i++) {
        view->standings_hash = view->standings_hash * 131 + value.text.data[i];
    }
}

static void take_cleared(void *context, scan_value_t value) {
    bench_view_t *view = ((view_reader_t *)context)->view;
    word_t name = word_of(value.text);
    bool is_you = strcmp(name.text, "you") == 0;
    if (strcmp(name.text, "round") == 0) view->round = 0;
    if (strcmp(name.text, "board") == 0) view->n_squares = 0;
    if (strcmp(name.text, "symbols") == 0) view->n_symbols = 0;
    if (strcmp(name.text, "tiebreak") == 0) view->n_tiebreak = 0;
    if (strcmp(name.text, "standings") == 0) view->n_standings = 0;
    if (is_you || strcmp(name.text, "you.legalMoves") == 0) view->n_moves = 0;
    if (is_you || strcmp(name.text, "you.choices") == 0) view->n_choices = 0;
    if (is_you || strcmp(name.text, "you.picksOwed") == 0) view->picks_owed = 0;
    if (is_you || strcmp(name.text, "you.legalPicks") == 0) view->n_picks = 0;
}

static const scan_field_t nothing[] = {{0}};
static const scan_field_t of_move[] = {{"direction", 1, take_direction},
                                       {"moves", 2, take_spent, .is_numbers = true},
                                       {"distance", 3, take_distance},
                                       {0}};
static const scan_field_t of_choice[] = {
    {"field", 1, take_field}, {"options", 3, take_option}, {0}};
static const scan_field_t of_player[] = {{"legalMoves", 15, take_move, of_move},
                                         {"choices", 19, take_choice, of_choice},
                                         {"picksOwed", 25, take_picks_owed},
                                         {"legalPicks", 26, take_pick},
                                         {0}};
static const scan_field_t of_board_card[] = {{"at", 1, take_square}, {0}};

/* The board is needed only to choose a start. The phase comes earlier in the message. */
static const scan_field_t *choose_board(void *context) {
    const view_reader_t *reader = context;
    return strcmp(reader->view->phase.text, "round") == 0 ? NULL : of_board_card;
}

static const scan_field_t of_view[] = {{"board", 11, .choose = choose_board},
                                       {"phase", 3, take_phase},
                                       {"round", 4, take_round},
                                       {"symbols", 15, take_symbol},
                                       {"tiebreak", 16, take_tiebreak},
                                       {"standings", 17, take_standing, nothing},
                                       {"you", 20, .inner = of_player},
                                       {0}};

/* A whole view is read as a patch to an empty one. */
static const scan_field_t *begin_whole_view(void *context) {
    const view_reader_t *reader = context;
    memset(reader->view, 0, offsetof(bench_view_t, picks));
    return of_view;
}

static const scan_field_t of_patch[] = {
    {"changed", 1, .inner = of_view}, {"cleared", 3, take_cleared}, {0}};

const scan_field_t view_reader_fields[] = {
    {"view", 2, .choose = begin_whole_view}, {"patch", 6, take_patch, of_patch}, {0}};
