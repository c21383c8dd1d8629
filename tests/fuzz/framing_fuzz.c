/* HTTP with Connect on top, and the WebSocket with its envelope. The first byte of an input says in
 * what pieces the rest arrives. */
#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/http/websocket.h"
#include "common/json/validate.h"
#include "services/gateway/connect_codec.h"
#include "services/gateway/frames.h"
#include "tests/fuzz/fuzz.h"

enum { BODY_SIZE_MAX = 300 };

static bytes_t piece_at(bytes_t input, size_t at) {
    size_t step = (size_t)input.data[0] + 1;
    return (bytes_t){input.data + at, step < input.size - at ? step : input.size - at};
}

static void check_request(const http_request_t *request) {
    assert(request->body.size <= BODY_SIZE_MAX && !strpbrk(request->path, "\r\n ?"));
    const char *origin = http_request_header(request, "origin");
    assert(!origin || !strpbrk(origin, "\r\n"));
    http_request_lists(request, "accept-encoding", "gzip");
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        problem_t problem;
        bool is_json = false;
        call_request_t read;
        fuzz_passed(connect_read_codec(request, is_stream, &is_json, &problem), &problem);
        if (!fuzz_passed(connect_read_request(request, is_stream, &read, &problem), &problem))
            continue;
        assert(read.timeout_ms >= 0);
        assert(read.message.size + (is_stream ? ENVELOPE_HEAD_SIZE : 0) == request->body.size);
    }
}

void fuzz_http(arena_t *arena, bytes_t input) {
    (void)arena;
    http_reader_t *reader = http_reader_new(BODY_SIZE_MAX);
    for (size_t at = 1, used = 0; at < input.size; at += used) {
        bytes_t piece = piece_at(input, at);
        http_read_t result = http_reader_feed(reader, piece, &used);
        if (result == HTTP_READ_MORE || result == HTTP_READ_CONTINUE) {
            assert(used == piece.size);
            continue;
        }
        if (result != HTTP_READ_DONE) break;
        check_request(http_reader_request(reader));
        if (!http_reader_request(reader)->keep_alive) break;
        http_reader_destroy(&reader);
        reader = http_reader_new(BODY_SIZE_MAX);
    }
    http_reader_destroy(&reader);
}

void seed_http(arena_t *arena) {
    (void)arena;
    static const char stream[] =
        "\x07POST /hap.v1.MatchService/Watch HTTP/1.1\r\nContent-Type: application/connect+json\r\n"
        "Authorization: Bearer a\r\nConnect-Timeout-Ms: 50\r\nConnect-Content-Encoding: "
        "identity\r\n"
        "Transfer-Encoding: chunked\r\nExpect: "
        "100-continue\r\n\r\n7\r\n\0\0\0\0\x02{}\r\n0\r\n\r\n";
    fuzz_add_seed((bytes_t){(const uint8_t *)stream, sizeof stream - 1});
    fuzz_add_seed(text_bytes(
        "\xffPOST http://h/a?b HTTP/1.1\r\nContent-Type: application/json; charset=utf-8\r\n"
        "Connect-Protocol-Version: 1\r\nContent-Length: 2\r\n\r\n{}GET /ws HTTP/1.1\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nOrigin: null\r\n"
        "Accept-Encoding: br, gzip;q=0.5\r\n\r\n"));
}

/* The error is the reply at `index`. Its detail's "debug" is no field of socket.proto. */
static Hap__V1__ServerFrame *read_json_answer(arena_t *arena, bytes_t text, size_t index) {
    json_t *tree = NULL;
    status_t status = json_parse(text, &tree, NULL);
    assert(status == STATUS_OK);
    json_t *error =
        json_object_get(json_array_get(json_object_get(tree, "replies"), index), "error");
    json_t *detail = json_array_get(json_object_get(error, "details"), 0);
    assert(json_object_get(json_object_get(detail, "debug"), "key"));
    json_object_del(detail, "debug");
    Hap__V1__ServerFrame *answer = NULL;
    status = json_read_tree(arena, &hap__v1__server_frame__descriptor, tree, &answer, NULL);
    assert(status == STATUS_OK);
    json_decref(tree);
    return answer;
}

/* Answers every call, and checks that the replies make one well-formed frame. */
static void check_frame(arena_t *arena, bytes_t payload, bool is_json) {
    client_frame_t frame;
    problem_t problem;
    buffer_t out = {0};
    status_t status = frame_read(arena, payload, is_json, &frame, &problem);
    size_t count = fuzz_passed(status, &problem) ? frame.message->n_calls : 0;
    assert(!is_json || status != STATUS_OK || json_array_size(frame.bodies) == count);
    frame_add_nothing(&out, is_json);
    for (size_t i = 0; i < count; i++) {
        frame_add_reply(&out, is_json, frame.message->calls[i]->id, NULL, i % 2);
    }
    frame_add_error(&out, is_json, 0, status,
                    status == STATUS_OK ? PROBLEM(KEY_CALL_CANCELED) : &problem);
    Hap__V1__ServerFrame *answer = NULL;
    if (is_json) {
        answer = read_json_answer(arena, buffer_bytes(&out), count);
    } else {
        answer = MESSAGE_UNPACK(arena, hap__v1__server_frame, buffer_bytes(&out));
    }
    assert(answer && answer->n_replies == count + 1);
    ProtobufCBinaryData refusal = answer->replies[count]->error->details[0]->value;
    status =
        wire_validate(&hap__v1__refusal__descriptor, (bytes_t){refusal.data, refusal.len}, NULL);
    assert(status == STATUS_OK);
    buffer_fini(&out);
    frame_fini(&frame);
}

void fuzz_socket(arena_t *arena, bytes_t input) {
    websocket_reader_t reader = {.message_size_max = BODY_SIZE_MAX, .masked = true};
    websocket_code_t fault = WEBSOCKET_NO_FAULT;
    buffer_t waiting = {0};
    for (size_t at = 1; at < input.size && !fault; at += piece_at(input, at).size) {
        buffer_append(&waiting, input.data + at, piece_at(input, at).size);
        websocket_message_t message;
        while (!(fault = websocket_read(&reader, waiting.data, waiting.size, &message)) &&
               message.consumed) {
            assert(message.payload.size <= BODY_SIZE_MAX);
            if (message.kind == WEBSOCKET_TEXT || message.kind == WEBSOCKET_BINARY) {
                check_frame(arena, message.payload, message.kind == WEBSOCKET_TEXT);
            }
            buffer_consume(&waiting, message.consumed);
        }
        assert(fault || waiting.size < BODY_SIZE_MAX + WEBSOCKET_HEADER_MAX);
    }
    buffer_fini(&waiting);
    websocket_reader_fini(&reader);
}

void seed_socket(arena_t *arena) {
    (void)arena;
    static const uint8_t clear_mask[4];
    const struct {
        websocket_kind_t kind;
        const char *payload;
    } frames[] = {
        {WEBSOCKET_TEXT, "{\"token\":\"t\",\"cancel\":[1],\"calls\":[{\"id\":2,\"method\":\"m\","
                         "\"body\":{\"a\":1},\"timeoutMs\":5},{\"id\":3}]}"},
        {WEBSOCKET_BINARY, "\x0a\x01t\x12\x09\x08\x02\x12\x01m\x1a\x02\x08\x01\x1a\x01\x01"},
        {WEBSOCKET_PING, "p"},
        {WEBSOCKET_CLOSE, "\x03\xe8"},
    };
    buffer_t seed = {0};
    buffer_append_text(&seed, "\x20");
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        websocket_write(&seed, frames[i].kind, text_bytes(frames[i].payload), clear_mask);
        fuzz_add_seed(buffer_bytes(&seed));
    }
    buffer_fini(&seed);
}
