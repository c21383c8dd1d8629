#include "services/gateway/grpc/response.h"

#include "services/gateway/grpc/codec.h"

enum { OK = 200 };

static const char usual_headers[] = "grpc-accept-encoding: gzip\r\n";

void grpc_send(http_exchange_t *exchange, bool is_json, bytes_t envelope) {
    if (!http_stream_has_begun(exchange)) {
        http_stream_begin(exchange,
                          &(http_response_t){OK, grpc_content_type(is_json), usual_headers});
    }
    http_stream_write(exchange, envelope);
}

void grpc_end(http_exchange_t *exchange, bool is_json, status_t status, const problem_t *problem) {
    bool has_begun = http_stream_has_begun(exchange);
    buffer_t lines = {0};
    if (!has_begun) buffer_append_text(&lines, usual_headers);
    if (status == STATUS_OK) {
        buffer_append_text(&lines, "grpc-status: 0\r\n");
    } else {
        grpc_write_failure(status, problem, &lines);
    }
    if (has_begun) {
        http_stream_end(exchange, buffer_text(&lines));
    } else {
        http_respond(exchange,
                     &(http_response_t){OK, grpc_content_type(is_json), buffer_text(&lines)});
    }
    buffer_fini(&lines);
}
