#include "clients/cli/bench/reply.h"

#include <string.h>

#include "common/base/memory.h"

typedef struct {
    view_reader_t watch; /* It comes first, so that a reader_t * can be read as one of these. */
    reply_t reply;
    reply_fn *on_reply;
    void *context;
} reader_t;

#define TAKE(name, statement)                                                                      \
    static void name(void *context, scan_value_t value) {                                          \
        reply_t *reply = &((reader_t *)context)->reply;                                            \
        statement;                                                                                 \
    }

TAKE(take_id, reply->id = (uint32_t)value.number)
TAKE(take_more, reply->more = value.number)
TAKE(take_code, reply->error_code = value.text)
TAKE(take_message, reply->error_message = value.text)
TAKE(take_match_id, reply->match_id = value.text)
TAKE(take_token,
     if (reply->n_tokens < COUNT_OF(reply->tokens)) reply->tokens[reply->n_tokens++] = value.text)

static const scan_field_t of_seat[] = {{"token", 2, take_token}, {0}};
static const scan_field_t of_created[] = {
    {"matchId", 1, take_match_id}, {"seats", 3, .inner = of_seat}, {0}};

static const scan_field_t *choose_body(void *context) {
    const reader_t *reader = context;
    if (!reader->watch.view) return of_created;
    return reader->reply.id == WATCH_CALL ? view_reader_fields : NULL;
}

static void take_reply(void *context, scan_value_t value) {
    reader_t *reader = context;
    (void)value;
    reader->reply.has_patch = reader->watch.has_patch;
    reader->on_reply(reader->context, &reader->reply);
    reader->reply = (reply_t){0};
    reader->watch = (view_reader_t){reader->watch.view};
}

static const scan_field_t of_error[] = {{"code", 1, take_code}, {"message", 2, take_message}, {0}};
static const scan_field_t of_reply[] = {{"id", 1, take_id},
                                        {"body", 2, .choose = choose_body},
                                        {"error", 3, .inner = of_error},
                                        {"more", 4, take_more},
                                        {0}};
static const scan_field_t of_frame[] = {{"replies", 1, take_reply, of_reply}, {0}};

bool reply_read_frame(bytes_t frame, bool is_json, bench_view_t *view, reply_fn *on_reply,
                      void *context) {
    reader_t reader = {.watch.view = view, .on_reply = on_reply, .context = context};
    return (is_json ? scan_json : scan_protobuf)(frame, of_frame, &reader);
}

bool reply_has_error(const reply_t *reply, const char *code) {
    return reply->error_code.size == strlen(code) &&
           memcmp(reply->error_code.data, code, strlen(code)) == 0;
}
