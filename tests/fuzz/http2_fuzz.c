/* The real server, on loopback, with a client that sends HTTP/2's preface and then the input. The
 * first byte says in what pieces. Requests go through gRPC's codec, gzip and reflection. */
#include <netinet/tcp.h>
#include <nghttp2/nghttp2.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/http/gzip.h"
#include "services/gateway/grpc/codec.h"
#include "services/gateway/grpc/reflection.h"
#include "services/gateway/grpc/response.h"
#include "tests/fuzz/fuzz.h"

enum { BODY_SIZE_MAX = 300, BUFFERED_SIZE_MAX = 100 * 1000, PIECE_SIZE_STEP = 16 };

static loop_t loop;
static http_server_t *server;
static arena_t *scratch;
static size_t held_count;

static bool is_duplex(const http_request_t *request) {
    return strcmp(request->path, "/duplex") == 0;
}

static void on_closed(void *exchange) {
    (void)exchange;
    assert(held_count > 0);
    held_count--;
}

static void on_body(void *exchange, bytes_t piece, bool is_last) {
    assert(!is_last || piece.size == 0);
    grpc_send(exchange, false, piece);
    if (!is_last) return;
    grpc_end(exchange, false, STATUS_OK, NULL);
    held_count--;
}

static status_t reflect(const http_request_t *request, buffer_t *answer, problem_t *problem) {
    bool is_json = false;
    call_request_t read;
    TRY(grpc_read_codec(request, &is_json, problem));
    TRY(grpc_read_request(request, false, &read, problem));
    assert(read.timeout_ms >= 0 && read.message.size + ENVELOPE_HEAD_SIZE == request->body.size);
    if (read.is_gzip) {
        size_t paid_for = gzip_inflated_size(read.message, BODY_SIZE_MAX);
        TRY(gzip_inflate(scratch, &read.message, BODY_SIZE_MAX, problem));
        assert(read.message.size == paid_for);
    }
    return reflection_answer(read.message, &(uint64_t){0}, answer, problem);
}

static void handle(http_exchange_t *exchange, const http_request_t *request, void *context) {
    static const http_events_t events = {.closed = on_closed, .body = on_body};
    (void)context;
    const char *origin = http_request_header(request, "origin");
    assert(request->is_http2 && request->method[0] && request->body.size <= BODY_SIZE_MAX);
    assert(!strpbrk(request->path, "\r\n?") && (!origin || !strpbrk(origin, "\r\n")));
    if (is_duplex(request) || strcmp(request->path, "/held") == 0) {
        held_count++;
        http_hold(exchange, &events, exchange);
    } else if (grpc_is_request(request)) {
        problem_t problem;
        buffer_t answer = {0};
        status_t status = reflect(request, &answer, &problem);
        if (fuzz_passed(status, &problem)) grpc_send(exchange, false, buffer_bytes(&answer));
        grpc_end(exchange, false, status, &problem);
        buffer_fini(&answer);
    } else {
        http_respond(exchange, &(http_response_t){200, "text/plain", NULL, request->body});
    }
}

static void start_server(void) {
    signal(SIGPIPE, SIG_IGN);
    loop_init(&loop);
    http_options_t options = {.host = "127.0.0.1",
                              .handle = handle,
                              .is_duplex = is_duplex,
                              .body_size_max = BODY_SIZE_MAX,
                              .buffered_size_max = BUFFERED_SIZE_MAX};
    status_t status = http_server_new(&loop, &options, &server, NULL);
    assert(status == STATUS_OK);
}

/* The socket is reset when it is closed, so that a long run does not use up the ports. */
static int connect_client(void) {
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", http_server_port(server), &address);
    int client = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, SOL_SOCKET, SO_LINGER, &(struct linger){true, 0}, sizeof(struct linger));
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){true}, sizeof(int));
    int error = connect(client, (struct sockaddr *)&address, sizeof address);
    assert(!error);
    while (http_server_stats(server)->connections == 0) uv_run(&loop.uv, UV_RUN_ONCE);
    return client;
}

void fuzz_http2(arena_t *arena, bytes_t input) {
    if (input.size == 0) return;
    if (!server) start_server();
    scratch = arena;
    const http_stats_t *stats = http_server_stats(server);
    int client = connect_client();
    send(client, NGHTTP2_CLIENT_MAGIC, NGHTTP2_CLIENT_MAGIC_LEN, 0);
    size_t step = (size_t)input.data[0] * PIECE_SIZE_STEP + 7;
    for (size_t at = 1; at < input.size; at += step) {
        send(client, input.data + at, step < input.size - at ? step : input.size - at, 0);
        uv_run(&loop.uv, UV_RUN_NOWAIT);
        loop_flush(&loop);
        assert(stats->buffered_size <= BUFFERED_SIZE_MAX);
    }
    close(client);
    while (stats->connections) uv_run(&loop.uv, UV_RUN_NOWAIT);
    uv_run(&loop.uv, UV_RUN_NOWAIT);
    assert(stats->buffered_size == 0 && held_count == 0);
}

static void add_frame(buffer_t *out, uint8_t type, uint8_t flags, uint8_t id, bytes_t payload) {
    uint8_t head[] = {0, payload.size >> 8, payload.size & 0xff, type, flags, 0, 0, 0, id};
    buffer_append(out, head, sizeof head);
    buffer_append(out, payload.data, payload.size);
}

/* The headers are in HPACK's plain form, which mutations can change without breaking it. */
static void add_request(buffer_t *out, uint8_t id, const char *path, const char *type,
                        uint8_t flags, bytes_t message) {
    const char *const texts[] = {":method",       "POST", ":scheme",       "http",
                                 ":authority",    "h",    ":path",         path,
                                 "content-type",  type,   "grpc-timeout",  "5S",
                                 "grpc-encoding", "gzip", "authorization", "Bearer a"};
    buffer_t bytes = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (i % 2 == 0) buffer_append(&bytes, "", 1);
        buffer_printf(&bytes, "%c%s", (int)strlen(texts[i]), texts[i]);
    }
    add_frame(out, NGHTTP2_HEADERS, 0, id, (bytes_t){bytes.data, 10});
    add_frame(out, NGHTTP2_CONTINUATION, NGHTTP2_FLAG_END_HEADERS, id,
              (bytes_t){bytes.data + 10, bytes.size - 10});
    bytes.size = 0;
    envelope_begin(&bytes, flags);
    buffer_append(&bytes, message.data, message.size);
    add_frame(out, NGHTTP2_DATA, 0, id, envelope_end(&bytes));
    add_frame(out, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, id, (bytes_t){0});
    buffer_fini(&bytes);
}

#define LITERAL(text) ((bytes_t){(const uint8_t *)(text), sizeof(text) - 1})

void seed_http2(arena_t *arena) {
    (void)arena;
    static const char grpc[] = "application/grpc";
    const struct {
        const char *path, *type;
        uint8_t flags;
        bytes_t message;
    } requests[] = {
        {"/a?b", "application/json", 0, LITERAL("{}")},
        {"/duplex", grpc, 0, LITERAL("a")},
        {"/held", grpc, 0, LITERAL("")},
        {"/", grpc, 0, LITERAL("\x1a\x11hap/v1/user.proto")},
        {"/", grpc, 0, LITERAL("\x22\x19hap.v1.MatchService.Watch")},
        {"/", grpc, 0, LITERAL("\x2a\x21\x0a\x1dgoogle.protobuf.MethodOptions\x10\x01")},
        {"/", grpc, 0, LITERAL("\x32\x1dgoogle.protobuf.MethodOptions")},
        /* The request for the list of services, as gzip. */
        {"/", grpc, ENVELOPE_COMPRESSED,
         LITERAL("\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xb3\x62\x00\x00\x86\xcc\x70\x64\x02\x00"
                 "\x00\x00")},
    };
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        buffer_t seed = {0};
        buffer_append(&seed, &(uint8_t){(uint8_t)i}, 1);
        /* Streams get a window of four bytes, and the first is then given more. */
        add_frame(&seed, NGHTTP2_SETTINGS, 0, 0, LITERAL("\0\x04\0\0\0\x04"));
        for (uint8_t id = 1; id <= 5; id += 2) {
            add_request(&seed, id, requests[i].path, requests[i].type, requests[i].flags,
                        requests[i].message);
        }
        add_frame(&seed, NGHTTP2_WINDOW_UPDATE, 0, 1, LITERAL("\0\x01\0\0"));
        add_frame(&seed, NGHTTP2_PING, 0, 0, LITERAL("12345678"));
        add_frame(&seed, NGHTTP2_RST_STREAM, 0, 3, LITERAL("\0\0\0\x08"));
        add_frame(&seed, NGHTTP2_GOAWAY, 0, 0, LITERAL("\0\0\0\0\0\0\0\0"));
        fuzz_add_seed(buffer_bytes(&seed));
        buffer_fini(&seed);
    }
}
