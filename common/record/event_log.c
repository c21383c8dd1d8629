#include "common/record/event_log.h"

#include "common/base/message.h"
#include "common/base/wire.h"
#include "common/match/access.h"
#include "common/match/events.h"

/* Field numbers in match.proto and view.proto. */
enum { RESPONSE_EVENTS = 1, EVENT_SEQ = 1 };

enum { EVENTS_BETWEEN_MARKS = 64 };

/* A mark's numbers go by slot, and these follow them. */
enum { HOST_INDEX = MATCH_SEATS_MAX, SPECTATORS_INDEX, INDEX_COUNT };

typedef struct {
    int64_t at_ms;
    audience_t audience; /* By slot. */
    size_t end;          /* Of its encoding in `bodies`, which has no `seq`. */
} logged_event_t;

typedef struct {
    size_t event;
    uint32_t seqs[INDEX_COUNT]; /* Just before that event. */
} mark_t;

void event_log_fini(event_log_t *log) {
    buffer_fini(&log->bodies);
    buffer_fini(&log->events);
    buffer_fini(&log->marks);
}

size_t event_log_size(const event_log_t *log) {
    return log->bodies.capacity + log->events.capacity + log->marks.capacity;
}

static size_t event_count(const event_log_t *log) {
    return log->events.size / sizeof(logged_event_t);
}

static const logged_event_t *event_at(const event_log_t *log, size_t index) {
    return (const logged_event_t *)log->events.data + index;
}

static size_t mark_count(const event_log_t *log) {
    return log->marks.size / sizeof(mark_t);
}

static const mark_t *mark_at(const event_log_t *log, size_t index) {
    return (const mark_t *)log->marks.data + index;
}

/* The match has counted the entry's events already, so they are taken off again. */
static void add_mark(event_log_t *log, const match_t *match, const effects_t *effects) {
    mark_t mark = {event_count(log), .seqs[HOST_INDEX] = match->host_seq,
                   .seqs[SPECTATORS_INDEX] = match->spectator_seq};
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        mark.seqs[match->seats[seat].slot] = match->seats[seat].seq;
    for (const match_event_t *event = effects->events + effects->n_events;
         event-- > effects->events;) {
        uint32_t slots = event->seq_count - 2;
        for (uint32_t i = 0; i < event->seq_count; i++) {
            uint32_t index = i < slots ? i : HOST_INDEX + i - slots;
            if (event->seqs[i]) mark.seqs[index] = event->seqs[i] - 1;
        }
    }
    buffer_append(&log->marks, &mark, sizeof mark);
}

static audience_t audience_of(const match_event_t *event) {
    uint32_t slots = event->seq_count - 2;
    audience_t audience =
        (event->seqs[slots] ? THE_HOST : 0) | (event->seqs[slots + 1] ? SPECTATORS : 0);
    for (uint32_t slot = 0; slot < slots; slot++)
        if (event->seqs[slot]) audience |= seat_bit(slot);
    return audience;
}

void event_log_add(event_log_t *log, const match_t *match, const effects_t *effects) {
    if (effects->n_events == 0) return;
    buffer_use_pool(&log->bodies);
    buffer_use_pool(&log->events);
    buffer_use_pool(&log->marks);
    size_t marks = mark_count(log);
    if (marks == 0 || event_count(log) - mark_at(log, marks - 1)->event >= EVENTS_BETWEEN_MARKS)
        add_mark(log, match, effects);
    for (size_t i = 0; i < effects->n_events; i++) {
        const match_event_t *event = &effects->events[i];
        message_pack(&event->event->base, &log->bodies);
        logged_event_t logged = {match->now_ms, audience_of(event), log->bodies.size};
        buffer_append(&log->events, &logged, sizeof logged);
    }
}

/* The last mark that is not past the viewer's event; NULL if the log begins after it. */
static const mark_t *find_mark(const event_log_t *log, unsigned viewer_index, uint32_t seq) {
    size_t low = 0, high = mark_count(log);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mark_at(log, middle)->seqs[viewer_index] <= seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? mark_at(log, low - 1) : NULL;
}

bool event_reader_open(event_reader_t *reader, const event_log_t *log, const match_t *present,
                       const viewer_t *viewer, uint32_t after) {
    unsigned seat = access_viewer_seat(present, viewer);
    bool is_host = access_is_host(viewer);
    unsigned viewer_index = seat != NOBODY ? viewer->slot : is_host ? HOST_INDEX : SPECTATORS_INDEX;
    if (seat == NOBODY && viewer->role == HAP__V1__ROLE__ROLE_SEAT) return false;
    const mark_t *mark = find_mark(log, viewer_index, after);
    if (!mark) return false;
    *reader = (event_reader_t){
        .log = log,
        .viewer = seat != NOBODY ? seat_bit(viewer->slot)
                  : is_host      ? THE_HOST
                                 : SPECTATORS,
        .inherited_seq = seat == NOBODY ? 0 : present->seats[seat].inherited_seq,
        .next = mark->event,
        .seq = mark->seqs[viewer_index],
    };
    while (reader->seq < after)
        if (!event_reader_skip(reader)) return false;
    return true;
}

bool event_reader_skip(event_reader_t *reader) {
    while (reader->next < event_count(reader->log)) {
        const logged_event_t *event = event_at(reader->log, reader->next++);
        if (!(event->audience & reader->viewer)) continue;
        reader->seq++;
        reader->at_ms = event->at_ms;
        return true;
    }
    return false;
}

static void append_numbered(uint32_t seq, bytes_t body, buffer_t *out) {
    uint8_t number[WIRE_HEAD_SIZE_MAX];
    size_t number_size = wire_put_number(number, EVENT_SEQ, seq);
    uint8_t *end = buffer_reserve(out, 2 * (size_t)WIRE_HEAD_SIZE_MAX + body.size);
    out->size += wire_put_length(end, RESPONSE_EVENTS, number_size + body.size);
    buffer_append(out, number, number_size);
    buffer_append(out, body.data, body.size);
}

bool event_reader_append(event_reader_t *reader, buffer_t *out) {
    if (!event_reader_skip(reader)) return false;
    const logged_event_t *event = event_at(reader->log, reader->next - 1);
    size_t start = reader->next > 1 ? event[-1].end : 0;
    bytes_t body = {reader->log->bodies.data + start, event->end - start};
    if (reader->seq > reader->inherited_seq) {
        append_numbered(reader->seq, body, out);
        return true;
    }
    arena_t arena = {0};
    Hap__V1__Event *inherited = MESSAGE_UNPACK(&arena, hap__v1__event, body);
    event_withhold_if_personal(inherited, &arena);
    append_numbered(reader->seq, message_encode(&arena, &inherited->base), out);
    arena_fini(&arena);
    return true;
}
