#include "clients/cli/bench/sight.h"

#include <string.h>

#include "common/base/memory.h"

typedef struct {
    sight_t sight; /* First, so that the context is also a sight. */
    sight_kind_t kind;
    sight_fn *seen;
    void *context;
} reader_t;

#define TAKE(name, statement)                                                                      \
    static void name(void *context, skim_value_t value) {                                          \
        sight_t *sight = context;                                                                  \
        (void)value;                                                                               \
        statement;                                                                                 \
    }
#define KEEP(list, item)                                                                           \
    if (sight->n_##list < COUNT_OF(sight->list)) sight->list[sight->n_##list++] = (item)

TAKE(take_id, sight->id = (uint32_t)value.number)
TAKE(take_more, sight->more = value.number)
TAKE(take_code, sight->error_code = value.text)
TAKE(take_message, sight->error_message = value.text)
TAKE(take_match_id, sight->match_id = value.text)
TAKE(take_token, KEEP(tokens, value.text))
TAKE(take_phase, sight->phase = value.text)
TAKE(take_round, sight->round = (uint32_t)value.number)
TAKE(take_picks_owed, sight->picks_owed = (uint32_t)value.number)
TAKE(take_pick, KEEP(picks, value.text))
TAKE(take_square, KEEP(squares, value.text))
TAKE(take_symbol, KEEP(symbols, value.text))
TAKE(take_tiebreak, KEEP(tiebreak, value.text))
TAKE(take_direction, sight->move.direction = value.text)
TAKE(take_distance, sight->move.distance = (uint32_t)value.number)
TAKE(take_spent,
     sight->move.moves[sight->move.n_moves++ % SIGHT_SPENT_MAX] = (uint32_t)value.number)
TAKE(take_field, sight->choice.field = value.text)
TAKE(take_option, if (!sight->choice.first_option.size) sight->choice.first_option = value.text)
TAKE(take_choice, KEEP(choices, sight->choice); sight->choice = (sight_choice_t){0})

static void take_move(void *context, skim_value_t value) {
    sight_t *sight = context;
    (void)value;
    if (sight->move.n_moves <= SIGHT_SPENT_MAX) {
        KEEP(moves, sight->move);
    }
    sight->move = (sight_move_t){0};
}

static void take_standing(void *context, skim_value_t value) {
    sight_t *sight = context;
    sight->n_standings++;
    for (size_t i = 0; i < value.text.size; i++) {
        sight->standings_hash = sight->standings_hash * 131 + value.text.data[i];
    }
}

static const skim_field_t nothing[] = {{0}};
static const skim_field_t of_move[] = {{"direction", 1, take_direction},
                                       {"moves", 2, take_spent, .is_numbers = true},
                                       {"distance", 3, take_distance},
                                       {0}};
static const skim_field_t of_choice[] = {
    {"field", 1, take_field}, {"options", 3, take_option}, {0}};
static const skim_field_t of_player[] = {{"legalMoves", 15, take_move, of_move},
                                         {"choices", 19, take_choice, of_choice},
                                         {"picksOwed", 25, take_picks_owed},
                                         {"legalPicks", 26, take_pick},
                                         {0}};
static const skim_field_t of_board_card[] = {{"at", 1, take_square}, {0}};

/* The board matters only for choosing a start. The phase, whose number is lower, has been read. */
static const skim_field_t *choose_board(void *context) {
    const sight_t *sight = context;
    return sight->round == 0 ? of_board_card : NULL;
}

static const skim_field_t of_view[] = {{"board", 11, .choose = choose_board},
                                       {"phase", 3, take_phase},
                                       {"round", 4, take_round},
                                       {"symbols", 15, take_symbol},
                                       {"tiebreak", 16, take_tiebreak},
                                       {"standings", 17, take_standing, nothing},
                                       {"you", 20, .inner = of_player},
                                       {0}};
static const skim_field_t of_watch[] = {{"view", 2, .inner = of_view}, {0}};
static const skim_field_t of_seat[] = {{"token", 2, take_token}, {0}};
static const skim_field_t of_created[] = {
    {"matchId", 1, take_match_id}, {"seats", 3, .inner = of_seat}, {0}};

static const skim_field_t *choose_body(void *context) {
    const reader_t *reader = context;
    if (reader->kind == SIGHT_OF_CREATOR) return of_created;
    return reader->sight.id == WATCH_CALL ? of_watch : NULL;
}

static void clear(sight_t *sight) {
    memset(sight, 0, offsetof(sight_t, tokens));
}

static void take_reply(void *context, skim_value_t value) {
    reader_t *reader = context;
    (void)value;
    reader->seen(reader->context, &reader->sight);
    clear(&reader->sight);
}

static const skim_field_t of_error[] = {{"code", 1, take_code}, {"message", 2, take_message}, {0}};
static const skim_field_t of_reply[] = {{"id", 1, take_id},
                                        {"body", 2, .choose = choose_body},
                                        {"error", 3, .inner = of_error},
                                        {"more", 4, take_more},
                                        {0}};
static const skim_field_t of_frame[] = {{"replies", 1, take_reply, of_reply}, {0}};

bool sight_read_frame(bytes_t frame, bool is_json, sight_kind_t kind, sight_fn *seen,
                      void *context) {
    reader_t reader;
    reader.kind = kind;
    reader.seen = seen;
    reader.context = context;
    clear(&reader.sight);
    return (is_json ? skim_json : skim_wire)(frame, of_frame, &reader);
}
