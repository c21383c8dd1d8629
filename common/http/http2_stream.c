/* One HTTP/2 stream: its response, and its place under the server's limits. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/http/http2.h"

enum {
    FIELDS_MAX = 32,
    NUMBER_SIZE = 24,
    /* About what nghttp2 and we keep for a stream, apart from its buffers. */
    STREAM_SIZE = 640,
    /* The streams' data is framed for the socket this much at a time. */
    WRITE_SIZE_GOAL = 128 * 1024,
};

/* Headers or trailers as nghttp2 takes them. It copies them, and puts the names in lower case. */
typedef struct {
    nghttp2_nv items[FIELDS_MAX];
    size_t count;
} fields_t;

static void add_field(fields_t *fields, bytes_t name, bytes_t value) {
    assert(fields->count < FIELDS_MAX);
    fields->items[fields->count++] =
        (nghttp2_nv){(uint8_t *)name.data, (uint8_t *)value.data, name.size, value.size};
}

static void add_lines(fields_t *fields, const char *lines) {
    while (lines && *lines) {
        size_t name_size = strcspn(lines, ":");
        const char *value = lines + name_size + 1;
        value += strspn(value, " ");
        size_t value_size = strcspn(value, "\r");
        add_field(fields, (bytes_t){(const uint8_t *)lines, name_size},
                  (bytes_t){(const uint8_t *)value, value_size});
        lines = value + value_size + strlen("\r\n");
    }
}

static http_server_t *server_of(const http2_stream_t *stream) {
    return stream->session->connection->server;
}

static void request_flush(const http2_stream_t *stream) {
    flush_request(server_of(stream)->loop, &stream->session->connection->flush);
}

http2_stream_t *http2_stream_new(http2_session_t *session, int32_t id) {
    http2_stream_t *stream = memory_new(sizeof *stream);
    stream->exchange.is_http2_stream = true;
    stream->exchange.queue = QUEUE_COUNT;
    stream->session = session;
    stream->id = id;
    list_init(&stream->exchange.link);
    list_init(&stream->link);
    list_append(&session->changed, &stream->link);
    session->stream_counts[STREAM_READING_HEAD]++;
    nghttp2_session_set_stream_user_data(session->nghttp2, id, stream);
    /* Streams take turns, whatever the client asks, so a large answer does not delay the rest. */
    nghttp2_extpri in_turn = {.urgency = NGHTTP2_EXTPRI_DEFAULT_URGENCY, .inc = true};
    nghttp2_session_change_extpri_stream_priority(session->nghttp2, id, &in_turn, true);
    return stream;
}

void http2_stream_close(http2_stream_t *stream) {
    exchange_notify_closed(&stream->exchange);
    nghttp2_session_set_stream_user_data(stream->session->nghttp2, stream->id, NULL);
    stream->session->stream_counts[stream->state]--;
    server_count_held(server_of(stream), &stream->exchange, 0);
    list_remove(&stream->exchange.link);
    list_remove(&stream->link);
    http2_request_destroy(stream);
    buffer_fini(&stream->output);
    free(stream->trailers);
    free(stream);
}

/* gRPC clients report this code as RESOURCE_EXHAUSTED. */
void http2_stream_drop(http2_stream_t *stream) {
    nghttp2_submit_rst_stream(stream->session->nghttp2, NGHTTP2_FLAG_NONE, stream->id,
                              NGHTTP2_ENHANCE_YOUR_CALM);
    request_flush(stream);
    http2_stream_close(stream);
}

void http2_stream_note_change(http2_stream_t *stream) {
    list_append(&stream->session->changed, &stream->link);
}

void http2_stream_set_state(http2_stream_t *stream, stream_state_t state) {
    stream->session->stream_counts[stream->state]--;
    stream->session->stream_counts[state]++;
    stream->state = (uint8_t)state;
    http2_stream_note_change(stream);
}

void http2_stream_settle(http2_stream_t *stream) {
    http_server_t *server = server_of(stream);
    http_exchange_t *exchange = &stream->exchange;
    list_append(&stream->session->settled, &stream->link);
    size_t unsent = stream->unsent.size;
    if (stream->state == STREAM_ANSWERING && unsent > OUTPUT_SIZE_MAX) {
        server->stats.dropped++;
        http2_stream_drop(stream);
        return;
    }
    bool is_slow = unsent || stream->state != STREAM_ANSWERING;
    size_t held = STREAM_SIZE + http2_request_size(stream) + stream->output.capacity +
                  (stream->trailers ? strlen(stream->trailers) : 0);
    server_count_held(server, exchange, is_slow ? held : 0);
    queue_t queue = is_slow ? QUEUE_SLOW : QUEUE_QUIET;
    if (queue != exchange->queue || stream->took_output) server_enqueue(server, exchange, queue);
    stream->took_output = false;
    exchange_set_backed_up(exchange, unsent > 0);
}

/* Whether the client is reading, and this stream's output only waits behind that of others. */
static bool awaits_its_turn(const http2_stream_t *stream) {
    const http2_session_t *session = stream->session;
    return stream->state >= STREAM_ANSWERING &&
           session->data_sent_ms > stream->exchange.queued_ms &&
           nghttp2_session_get_stream_remote_window_size(session->nghttp2, stream->id) > 0;
}

void http2_stream_expire(http2_stream_t *stream) {
    http_server_t *server = server_of(stream);
    bool is_spared = awaits_its_turn(stream);
    server_enqueue(server, &stream->exchange, QUEUE_SLOW);
    if (is_spared) return;
    server->stats.dropped++;
    server_report(server);
    if (stream->state == STREAM_READING_HEAD) {
        /* No other frame can come until these headers have ended. */
        connection_drop(stream->session->connection);
    } else if (stream->state == STREAM_READING_BODY) {
        http2_request_destroy(stream);
        exchange_refuse_slow(&stream->exchange);
    } else {
        http2_stream_drop(stream);
    }
}

static void end_data(http2_stream_t *stream, uint32_t *flags) {
    *flags |= NGHTTP2_DATA_FLAG_EOF;
    if (!stream->trailers) return;
    *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    fields_t fields;
    fields.count = 0;
    add_lines(&fields, stream->trailers);
    nghttp2_submit_trailer(stream->session->nghttp2, stream->id, fields.items, fields.count);
}

/* nghttp2 asks for a frame's worth of output, as far as the client's windows allow. */
static ssize_t give_data(nghttp2_session *nghttp2, int32_t id, uint8_t *frame, size_t room,
                         uint32_t *flags, nghttp2_data_source *source, void *context) {
    (void)source;
    http2_session_t *session = context;
    http2_stream_t *stream = nghttp2_session_get_stream_user_data(nghttp2, id);
    if (!stream || (!stream->unsent.size && stream->state != STREAM_ENDING)) {
        return NGHTTP2_ERR_DEFERRED;
    }
    const http_connection_t *connection = session->connection;
    if (connection->write || connection->output.size >= WRITE_SIZE_GOAL) {
        session->is_out_of_room = true;
        return NGHTTP2_ERR_PAUSE;
    }
    bytes_t *unsent = &stream->unsent;
    size_t size = unsent->size < room ? unsent->size : room;
    if (size) memcpy(frame, unsent->data, size);
    if (size < unsent->size) {
        *unsent = (bytes_t){unsent->data + size, unsent->size - size};
    } else {
        *unsent = (bytes_t){0};
        buffer_fini(&stream->output);
        if (stream->state == STREAM_ENDING) end_data(stream, flags);
    }
    stream->took_output = true;
    session->data_sent_ms = loop_now_ms(connection->server->loop);
    http2_stream_note_change(stream);
    return (ssize_t)size;
}

/* `length` is left out if it is 0. */
static void send_head(http2_stream_t *stream, const http_response_t *head, size_t length,
                      bool has_data) {
    char status_text[NUMBER_SIZE];
    char length_text[NUMBER_SIZE];
    fields_t fields;
    fields.count = 0;
    snprintf(status_text, sizeof status_text, "%u", head->status);
    add_field(&fields, text_bytes(":status"), text_bytes(status_text));
    if (head->content_type) {
        add_field(&fields, text_bytes("content-type"), text_bytes(head->content_type));
    }
    if (length) {
        snprintf(length_text, sizeof length_text, "%zu", length);
        add_field(&fields, text_bytes("content-length"), text_bytes(length_text));
    }
    add_lines(&fields, head->headers);
    nghttp2_submit_response(stream->session->nghttp2, stream->id, fields.items, fields.count,
                            has_data ? &(nghttp2_data_provider){.read_callback = give_data} : NULL);
    request_flush(stream);
}

void http2_respond(http2_stream_t *stream, const http_response_t *response) {
    bool has_data = response->body.size && !stream->exchange.is_head;
    send_head(stream, response, response->body.size, has_data);
    if (has_data && response->is_body_lasting) {
        stream->unsent = response->body;
    } else if (has_data) {
        http2_stream_write(stream, response->body);
    }
    http2_stream_end(stream, NULL);
}

void http2_stream_begin(http2_stream_t *stream, const http_response_t *head) {
    stream->has_begun = true;
    send_head(stream, head, 0, true);
}

static void resume(http2_stream_t *stream) {
    nghttp2_session_resume_data(stream->session->nghttp2, stream->id);
    http2_stream_note_change(stream);
    request_flush(stream);
}

void http2_stream_write(http2_stream_t *stream, bytes_t piece) {
    buffer_t *output = &stream->output;
    size_t sent_size = output->size - stream->unsent.size;
    if (sent_size > output->size / 2) {
        buffer_consume(output, sent_size);
        sent_size = 0;
    }
    buffer_append(output, piece.data, piece.size);
    stream->unsent = (bytes_t){output->data + sent_size, output->size - sent_size};
    resume(stream);
}

void http2_stream_end(http2_stream_t *stream, const char *trailers) {
    stream->exchange.events = NULL;
    if (trailers) stream->trailers = string_dup(trailers);
    http2_stream_set_state(stream, STREAM_ENDING);
    resume(stream);
}
