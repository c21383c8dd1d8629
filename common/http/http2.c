/* An HTTP/2 connection: what passes between the socket and nghttp2, and the limits on it. */
#include "common/http/http2.h"

#include <stdlib.h>

#include "common/base/memory.h"

enum {
    CONTINUATIONS_MAX = 8,
    INPUT_WINDOW_SIZE = 1 << 20,
    FIELD_OVERHEAD = 32, /* What HTTP/2 adds for each header when it measures them. */
};

/* Frames that carry no request are overhead: pings, settings, resets, window updates and so on. No
 * token's rate pays for them, so the connection has an allowance. gRPC clients measure the link
 * with a ping and window updates after almost every answer, so answers add to it. */
enum { OVERHEAD_PER_SECOND = 200, OVERHEAD_BURST = 10000, OVERHEAD_PER_ANSWER_FRAME = 4 };

/* One byte can stand for a header of 4 KiB, all of which nghttp2 checks. So headers beyond the
 * limit on their size count as a frame of overhead for each this many bytes. */
enum { OVERHEAD_HEADER_BYTES = 64 };

static http2_session_t *session_of(const http_connection_t *connection) {
    return connection->exchange.owner;
}

static http2_stream_t *find_stream(nghttp2_session *nghttp2, int32_t id) {
    return nghttp2_session_get_stream_user_data(nghttp2, id);
}

static void allow(http2_session_t *session, int64_t frame_count) {
    session->allowance += frame_count;
    if (session->allowance > OVERHEAD_BURST) session->allowance = OVERHEAD_BURST;
}

static int charge(http2_session_t *session, size_t frame_count) {
    int64_t seconds =
        (loop_now_ms(session->connection->server->loop) - session->allowance_ms) / 1000;
    session->allowance_ms += seconds * 1000;
    allow(session, seconds * OVERHEAD_PER_SECOND);
    session->allowance -= (int64_t)frame_count;
    return session->allowance < 0 ? NGHTTP2_ERR_CALLBACK_FAILURE : 0;
}

static int on_frame_begin(nghttp2_session *nghttp2, const nghttp2_frame_hd *head, void *session) {
    (void)nghttp2;
    bool is_request =
        head->type == NGHTTP2_HEADERS ||
        (head->type == NGHTTP2_DATA && (head->length || head->flags & NGHTTP2_FLAG_END_STREAM));
    return is_request ? 0 : charge(session, 1);
}

/* A faulty frame makes nghttp2 reset its stream, which costs as much as the client's own reset. */
static int on_faulty_frame(nghttp2_session *nghttp2, const nghttp2_frame *frame, int error,
                           void *session) {
    (void)nghttp2, (void)frame, (void)error;
    return charge(session, 1);
}

static int on_head_begin(nghttp2_session *nghttp2, const nghttp2_frame *frame, void *context) {
    (void)nghttp2;
    http2_session_t *session = context;
    session->head_size = 0;
    if (frame->headers.cat == NGHTTP2_HCAT_REQUEST) {
        http2_request_begin(http2_stream_new(session, frame->hd.stream_id));
    }
    return 0;
}

/* The name and the value each end in NUL. */
static int on_header(nghttp2_session *nghttp2, const nghttp2_frame *frame, const uint8_t *name,
                     size_t name_size, const uint8_t *value, size_t value_size, uint8_t flags,
                     void *context) {
    (void)flags;
    http2_session_t *session = context;
    http2_stream_t *stream = find_stream(nghttp2, frame->hd.stream_id);
    if (stream) http2_request_add_header(stream, (const char *)name, (const char *)value);
    size_t size = name_size + value_size;
    session->head_size += size;
    return session->head_size > HTTP_HEAD_SIZE_MAX ? charge(session, size / OVERHEAD_HEADER_BYTES)
                                                   : 0;
}

static int on_data(nghttp2_session *nghttp2, uint8_t flags, int32_t id, const uint8_t *data,
                   size_t size, void *session) {
    (void)flags, (void)session;
    http2_stream_t *stream = find_stream(nghttp2, id);
    if (stream) http2_request_add_body(stream, (bytes_t){data, size});
    return 0;
}

static bool is_message_frame(const nghttp2_frame *frame) {
    return frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
}

static int on_frame(nghttp2_session *nghttp2, const nghttp2_frame *frame, void *context) {
    http2_session_t *session = context;
    session->connection->is_trusted = true;
    http2_stream_t *stream = find_stream(nghttp2, frame->hd.stream_id);
    if (!stream || !is_message_frame(frame)) return 0;
    if (frame->hd.type == NGHTTP2_HEADERS) http2_request_end_head(stream);
    if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) http2_request_end(stream);
    return 0;
}

static int on_frame_sent(nghttp2_session *nghttp2, const nghttp2_frame *frame, void *session) {
    if (!is_message_frame(frame)) return 0;
    allow(session, OVERHEAD_PER_ANSWER_FRAME);
    /* If the response has ended before the request, the rest of the request is not wanted. */
    int32_t id = frame->hd.stream_id;
    if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM &&
        nghttp2_session_get_stream_remote_close(nghttp2, id) == 0) {
        nghttp2_submit_rst_stream(nghttp2, NGHTTP2_FLAG_NONE, id, NGHTTP2_NO_ERROR);
    }
    return 0;
}

static int on_stream_closed(nghttp2_session *nghttp2, int32_t id, uint32_t code, void *session) {
    (void)code, (void)session;
    http2_stream_t *stream = find_stream(nghttp2, id);
    if (stream) http2_stream_close(stream);
    return 0;
}

static void on_closed(void *owner) {
    http2_session_t *session = owner;
    list_splice(&session->settled, &session->changed);
    LIST_EACH(link, &session->settled) http2_stream_close(CONTAINER_OF(link, http2_stream_t, link));
    nghttp2_session_del(session->nghttp2);
    free(session);
}

/* As everywhere else, running out of memory ends the process. */
static void start_nghttp2(http2_session_t *session) {
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *option = NULL;
    if (nghttp2_session_callbacks_new(&callbacks) || nghttp2_option_new(&option)) abort();
    nghttp2_session_callbacks_set_on_begin_frame_callback(callbacks, on_frame_begin);
    nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(callbacks, on_faulty_frame);
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_head_begin);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_stream_closed);
    nghttp2_option_set_no_closed_streams(option, true);
    nghttp2_option_set_max_continuations(option, CONTINUATIONS_MAX);
    /* The allowance replaces these two limits. nghttp2's own would not let a client cancel all of
     * its streams at once. */
    nghttp2_option_set_stream_reset_rate_limit(option, UINT32_MAX, UINT32_MAX);
    nghttp2_option_set_max_outbound_ack(option, OVERHEAD_BURST);
    if (nghttp2_session_server_new2(&session->nghttp2, callbacks, session, option)) abort();
    nghttp2_option_del(option);
    nghttp2_session_callbacks_del(callbacks);
}

bool http2_may_be_preface(bytes_t input) {
    size_t size = input.size < HTTP2_PREFACE_SIZE ? input.size : HTTP2_PREFACE_SIZE;
    return memcmp(input.data, NGHTTP2_CLIENT_MAGIC, size) == 0;
}

void http2_begin(http_connection_t *connection) {
    static const http_events_t events = {.closed = on_closed};
    static const nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, HTTP2_STREAMS_MAX},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE,
         HTTP_HEAD_SIZE_MAX + HTTP_HEADERS_MAX * FIELD_OVERHEAD},
        {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, true},
    };
    http2_session_t *session = memory_new(sizeof *session);
    session->connection = connection;
    session->allowance = OVERHEAD_BURST;
    session->allowance_ms = loop_now_ms(connection->server->loop);
    list_init(&session->settled);
    list_init(&session->changed);
    start_nghttp2(session);
    nghttp2_submit_settings(session->nghttp2, NGHTTP2_FLAG_NONE, settings, COUNT_OF(settings));
    nghttp2_session_set_local_window_size(session->nghttp2, NGHTTP2_FLAG_NONE, 0,
                                          INPUT_WINDOW_SIZE);
    http_hold(&connection->exchange, &events, session);
    connection->state = STATE_HTTP2;
}

static void finish(http_connection_t *connection) {
    exchange_notify_closed(&connection->exchange);
    connection_finish(connection);
}

void http2_read(http_connection_t *connection, bytes_t input) {
    http2_session_t *session = session_of(connection);
    nghttp2_session *nghttp2 = session->nghttp2;
    flush_request(connection->server->loop, &connection->flush);
    if (nghttp2_session_mem_recv(nghttp2, input.data, input.size) >= 0) {
        /* Partial requests count towards the limit on memory before any more input is read. */
        LIST_EACH(link, &session->changed) {
            http2_stream_t *stream = CONTAINER_OF(link, http2_stream_t, link);
            if (stream->request) http2_stream_settle(stream);
        }
        return;
    }
    /* nghttp2 answers a breach of the protocol by itself, so this client is over a limit. */
    connection->server->stats.dropped++;
    nghttp2_session_terminate_session(nghttp2, NGHTTP2_ENHANCE_YOUR_CALM);
    http2_write(connection);
    finish(connection);
}

/* Frames other than data are taken even while the socket is full. They then wait in the
 * connection's output, where they count towards the limits on memory. */
void http2_write(http_connection_t *connection) {
    http2_session_t *session = session_of(connection);
    session->is_out_of_room = false;
    const uint8_t *frame = NULL;
    ssize_t size;
    while ((size = nghttp2_session_mem_send(session->nghttp2, &frame)) > 0) {
        buffer_append(&connection->output, frame, (size_t)size);
    }
    if (size < 0) connection_drop(connection);
}

void http2_after_write(http_connection_t *connection) {
    http2_session_t *session = session_of(connection);
    if (session->is_out_of_room && !connection->write) {
        flush_request(connection->server->loop, &connection->flush);
        return;
    }
    LIST_EACH(link, &session->changed) {
        http2_stream_settle(CONTAINER_OF(link, http2_stream_t, link));
    }
    if (!nghttp2_session_want_read(session->nghttp2) &&
        !nghttp2_session_want_write(session->nghttp2)) {
        finish(connection);
    }
}

bool http2_is_idle(const http_connection_t *connection) {
    const uint32_t *counts = session_of(connection)->stream_counts;
    return counts[STREAM_ANSWERING] + counts[STREAM_ENDING] == 0;
}

void http2_go_away(http_connection_t *connection) {
    http2_session_t *session = session_of(connection);
    if (session->is_going_away) return;
    session->is_going_away = true;
    /* A client acknowledges data, and a closed socket would answer that with a reset. */
    connection->must_linger = !http2_is_idle(connection);
    nghttp2_submit_goaway(session->nghttp2, NGHTTP2_FLAG_NONE,
                          nghttp2_session_get_last_proc_stream_id(session->nghttp2),
                          NGHTTP2_NO_ERROR, NULL, 0);
    flush_request(connection->server->loop, &connection->flush);
}
