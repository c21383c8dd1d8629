#include "clients/cli/bench/reply.h"

#include <string.h>

#include "common/base/memory.h"

typedef struct {
    reply_t reply; /* It comes first, so that a reader_t * can be read as a reply_t *. */
    reply_kind_t kind;
    reply_fn *on_reply;
    void *context;
} reader_t;

#define TAKE(name, statement)                                                                      \
    static void name(void *context, scan_value_t value) {                                          \
        reply_t *reply = context;                                                                  \
        (void)value;                                                                               \
        statement;                                                                                 \
    }
#define KEEP(list, item)                                                                           \
    if (reply->n_##list < COUNT_OF(reply->list)) reply->list[reply->n_##list++] = (item)

TAKE(take_id, reply->id = (uint32_t)value.number)
TAKE(take_more, reply->more = value.number)
TAKE(take_code, reply->error_code = value.text)
TAKE(take_message, reply->error_message = value.text)
TAKE(take_match_id, reply->match_id = value.text)
TAKE(take_token, KEEP(tokens, value.text))
TAKE(take_phase, reply->phase = value.text)
TAKE(take_round, reply->round = (uint32_t)value.number)
TAKE(take_picks_owed, reply->picks_owed = (uint32_t)value.number)
TAKE(take_pick, KEEP(picks, value.text))
TAKE(take_square, KEEP(squares, value.text))
TAKE(take_symbol, KEEP(symbols, value.text))
TAKE(take_tiebreak, KEEP(tiebreak, value.text))
TAKE(take_direction, reply->move.direction = value.text)
TAKE(take_distance, reply->move.distance = (uint32_t)value.number)
TAKE(take_spent,
     reply->move.moves[reply->move.n_moves++ % REPLY_SPENT_MAX] = (uint32_t)value.number)
TAKE(take_field, reply->choice.field = value.text)
TAKE(take_option, if (!reply->choice.first_option.size) reply->choice.first_option = value.text)
TAKE(take_choice, KEEP(choices, reply->choice); reply->choice = (reply_choice_t){0})

static void take_move(void *context, scan_value_t value) {
    reply_t *reply = context;
    (void)value;
    if (reply->move.n_moves <= REPLY_SPENT_MAX) {
        KEEP(moves, reply->move);
    }
    reply->move = (reply_move_t){0};
}

static void take_standing(void *context, scan_value_t value) {
    reply_t *reply = context;
    reply->n_standings++;
    for (size_t i = 0; i < value.text.size; i++) {
        reply->standings_hash = reply->standings_hash * 131 + value.text.data[i];
    }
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

/* The board is needed only to choose a start, in round 0. The round comes earlier in the view. */
static const scan_field_t *choose_board(void *context) {
    const reply_t *reply = context;
    return reply->round == 0 ? of_board_card : NULL;
}

static const scan_field_t of_view[] = {{"board", 11, .choose = choose_board},
                                       {"phase", 3, take_phase},
                                       {"round", 4, take_round},
                                       {"symbols", 15, take_symbol},
                                       {"tiebreak", 16, take_tiebreak},
                                       {"standings", 17, take_standing, nothing},
                                       {"you", 20, .inner = of_player},
                                       {0}};
static const scan_field_t of_watch[] = {{"view", 2, .inner = of_view}, {0}};
static const scan_field_t of_seat[] = {{"token", 2, take_token}, {0}};
static const scan_field_t of_created[] = {
    {"matchId", 1, take_match_id}, {"seats", 3, .inner = of_seat}, {0}};

static const scan_field_t *choose_body(void *context) {
    const reader_t *reader = context;
    if (reader->kind == REPLY_TO_CREATOR) return of_created;
    return reader->reply.id == WATCH_CALL ? of_watch : NULL;
}

word_t reply_word(bytes_t text) {
    word_t word = {0};
    if (text.size && text.size < sizeof word.text) memcpy(word.text, text.data, text.size);
    return word;
}

static void clear(reply_t *reply) {
    memset(reply, 0, offsetof(reply_t, tokens));
}

static void take_reply(void *context, scan_value_t value) {
    reader_t *reader = context;
    (void)value;
    reader->on_reply(reader->context, &reader->reply);
    clear(&reader->reply);
}

static const scan_field_t of_error[] = {{"code", 1, take_code}, {"message", 2, take_message}, {0}};
static const scan_field_t of_reply[] = {{"id", 1, take_id},
                                        {"body", 2, .choose = choose_body},
                                        {"error", 3, .inner = of_error},
                                        {"more", 4, take_more},
                                        {0}};
static const scan_field_t of_frame[] = {{"replies", 1, take_reply, of_reply}, {0}};

bool reply_read_frame(bytes_t frame, bool is_json, reply_kind_t kind, reply_fn *on_reply,
                      void *context) {
    reader_t reader;
    reader.kind = kind;
    reader.on_reply = on_reply;
    reader.context = context;
    clear(&reader.reply);
    return (is_json ? scan_json : scan_protobuf)(frame, of_frame, &reader);
}
