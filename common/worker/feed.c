#include "common/worker/feed.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/wire.h"
#include "common/match/events.h"
#include "common/worker/recall.h"

/* Field numbers in match.proto. */
enum { RESPONSE_CURSOR = 4, RESPONSE_START_OVER = 5 };

/* A cursor's text is its number and its time in hex, with a dash between them. */
enum { SEQ_DIGITS_MAX = 8, TIME_DIGITS_MAX = 14 };
static const char HEX_DIGITS[] = "0123456789abcdef";

struct feed_memo {
    /* All of it holds for one match, at one version, in one iteration of the loop. */
    char id[MATCH_ID_SIZE];
    uint64_t tag;
    int64_t loop_ms;

    shared_view_t view;

    /* The message that took the feed `before` to `after`. It may be empty. */
    buffer_t message;
    feed_t before;
    feed_t after;
};

feed_memo_t *feed_memo_new(void) {
    return memory_new(sizeof(feed_memo_t));
}

void feed_memo_destroy(feed_memo_t **memo) {
    shared_view_fini(&(*memo)->view);
    feed_fini(&(*memo)->before);
    feed_fini(&(*memo)->after);
    buffer_fini(&(*memo)->message);
    free(*memo);
    *memo = NULL;
}

static feed_memo_t *memo_for(const cached_t *cached) {
    feed_memo_t *memo = cached->worker->feed_memo;
    int64_t loop_ms = loop_now_ms(cached->worker->service->loop);
    if (memo->tag != cached->version.tag || memo->loop_ms != loop_ms ||
        strcmp(memo->id, cached->id) != 0) {
        memcpy(memo->id, cached->id, MATCH_ID_SIZE);
        memo->tag = cached->version.tag;
        memo->loop_ms = loop_ms;
        memo->message.size = 0;
        shared_view_reset(&memo->view);
    }
    return memo;
}

/* --- Cursors -------------------------------------------------------------------------------- */

static bool parse_cursor(const char *text, cursor_t *cursor) {
    size_t seq_digits = strspn(text, HEX_DIGITS);
    if (seq_digits == 0 || seq_digits > SEQ_DIGITS_MAX || text[seq_digits] != '-') return false;
    const char *time = text + seq_digits + 1;
    size_t time_digits = strspn(time, HEX_DIGITS);
    if (time_digits == 0 || time_digits > TIME_DIGITS_MAX || time[time_digits]) return false;
    *cursor = (cursor_t){(uint32_t)strtoul(text, NULL, 16), strtoll(time, NULL, 16)};
    return true;
}

static char *put_hex(char *out, uint64_t number) {
    if (number >= 16) out = put_hex(out, number / 16);
    *out = HEX_DIGITS[number % 16];
    return out + 1;
}

static void append_cursor(cursor_t cursor, buffer_t *out) {
    char text[SEQ_DIGITS_MAX + sizeof "-" + 2 * sizeof cursor.at_ms];
    char *dash = put_hex(text, cursor.seq);
    *dash = '-';
    char *end = put_hex(dash + 1, (uint64_t)cursor.at_ms);
    wire_append_bytes(out, RESPONSE_CURSOR, (bytes_t){(const uint8_t *)text, (size_t)(end - text)});
}

status_t feed_init(feed_t *feed, const viewer_t *viewer, const Hap__V1__WatchRequest *request,
                   problem_t *problem) {
    *feed = (feed_t){
        .viewer = *viewer,
        .seq = request->after,
        .owes_view = true,
        .view = {.gets_settings_once = request->settings_once, .gets_patches = request->patches}};
    if (!request->cursor[0] || parse_cursor(request->cursor, &feed->cursor)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WATCH_BAD_CURSOR, .field = "cursor");
}

void feed_fini(feed_t *feed) {
    sent_view_forget(&feed->view);
}

static void note_check(feed_t *feed, bool is_held) {
    feed->is_checked = true;
    if (is_held) return;
    feed->seq = 0;
    feed->cursor = (cursor_t){0};
    feed->starts_over = feed->owes_view = true;
    sent_view_forget(&feed->view);
}

void feed_check(feed_t *feed, const match_t *match) {
    uint32_t last = event_last_seq(match, &feed->viewer);
    feed->is_checked = feed->cursor.seq == 0;
    if (!feed->is_checked && feed->cursor.seq >= last)
        note_check(feed, feed->cursor.seq == last &&
                             feed->cursor.at_ms == event_last_ms(match, &feed->viewer));
}

static void check_in_history(feed_t *feed, const match_t *match, const history_t *history) {
    event_reader_t reader;
    note_check(feed, event_reader_open(&reader, history_events(history), match, &feed->viewer,
                                       feed->cursor.seq - 1) &&
                         event_reader_skip(&reader) && reader.at_ms == feed->cursor.at_ms);
}

/* --- Messages ------------------------------------------------------------------------------- */

bool feed_is_behind(const feed_t *feed, const match_t *match) {
    return feed->owes_view || !feed->is_checked || feed->seq < event_last_seq(match, &feed->viewer);
}

static void feed_copy(feed_t *to, const feed_t *from) {
    sent_view_copy(&to->view, &from->view);
    *to = *from;
}

static void append_view(feed_t *feed, const cached_t *cached, feed_memo_t *memo) {
    sent_view_append(&feed->view, &memo->view, cached, &feed->viewer, &memo->message);
    feed->seq = event_last_seq(cached->match, &feed->viewer);
    feed->cursor = (cursor_t){feed->seq, event_last_ms(cached->match, &feed->viewer)};
    feed->owes_view = false;
}

/* `events` is NULL if the feed lacks none. */
static void make_message(feed_t *feed, const cached_t *cached, event_reader_t *events,
                         feed_memo_t *memo) {
    buffer_t *out = &memo->message;
    out->size = 0;
    feed_copy(&memo->before, feed);
    bool has_more = events != NULL;
    while (has_more && out->size < FEED_PAGE_SIZE) has_more = event_reader_append(events, out);
    if (has_more && events->seq < event_last_seq(cached->match, &feed->viewer)) {
        feed->seq = events->seq;
        feed->cursor = (cursor_t){events->seq, events->at_ms};
    } else {
        append_view(feed, cached, memo);
    }
    append_cursor(feed->cursor, out);
    if (feed->starts_over) wire_append_number(out, RESPONSE_START_OVER, 1);
    feed->starts_over = false;
    feed_copy(&memo->after, feed);
}

/* Onlookers with the same token who have got equally far are sent the same message. */
static bool is_alike(const feed_t *a, const feed_t *b) {
    return a->viewer.role != HAP__V1__ROLE__ROLE_SEAT && a->viewer.role == b->viewer.role &&
           a->viewer.slot == b->viewer.slot && a->viewer.generation == b->viewer.generation &&
           a->seq == b->seq && a->starts_over == b->starts_over &&
           sent_views_are_alike(&a->view, &b->view);
}

status_t feed_next(feed_t *feed, cached_t *cached, rpc_turn_t *turn, bytes_t *message,
                   problem_t *problem) {
    const match_t *match = cached->match;
    const history_t *history = NULL;
    *message = (bytes_t){0};
    if (!feed->is_checked) {
        TRY(recall_history(cached, HISTORY_EVENTS, turn, &history, problem));
        if (!history) return STATUS_OK;
        check_in_history(feed, match, history);
    }
    feed_memo_t *memo = memo_for(cached);
    if (memo->message.size == 0 || !is_alike(feed, &memo->before)) {
        event_reader_t events;
        bool lacks_events = feed->seq < event_last_seq(match, &feed->viewer);
        if (lacks_events &&
            !event_reader_open(&events, &cached->news, match, &feed->viewer, feed->seq)) {
            TRY(recall_history(cached, HISTORY_EVENTS, turn, &history, problem));
            if (!history) return STATUS_OK;
            lacks_events = event_reader_open(&events, history_events(history), match, &feed->viewer,
                                             feed->seq);
        }
        make_message(feed, cached, lacks_events ? &events : NULL, memo);
    }
    feed_copy(feed, &memo->after);
    *message = buffer_bytes(&memo->message);
    return STATUS_OK;
}
