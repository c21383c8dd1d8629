#include "services/gateway/grpc/codec.h"

#include <stdlib.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/base/wire.h"
#include "common/http/connect_error.h"

enum { TIMEOUT_DIGITS_MAX = 8 };

/* Field numbers of google.rpc.Status and google.protobuf.Any. */
enum { RPC_STATUS_CODE = 1, RPC_STATUS_MESSAGE = 2, RPC_STATUS_DETAILS = 3 };
enum { ANY_TYPE_URL = 1, ANY_VALUE = 2 };

const char *grpc_content_type(bool is_json) {
    return is_json ? "application/grpc+json" : "application/grpc";
}

bool grpc_is_request(const http_request_t *request) {
    const char *given = http_request_header(request, "content-type");
    const char *type = grpc_content_type(false);
    return given && strcspn(given, "+; \t") == strlen(type) &&
           strncasecmp(given, type, strlen(type)) == 0 && strcmp(request->method, "POST") == 0;
}

status_t grpc_read_codec(const http_request_t *request, bool *is_json, problem_t *problem) {
    const char *given = http_request_header(request, "content-type");
    *is_json = codec_is_type(given, grpc_content_type(true));
    if (*is_json || codec_is_type(given, grpc_content_type(false)) ||
        codec_is_type(given, "application/grpc+proto")) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNIMPLEMENTED, KEY_GRPC_CONTENT_TYPE,
                  .text = excerpt(given, 60).text);
}

static status_t read_timeout(const char *text, int64_t *timeout_ms, problem_t *problem) {
    static const struct {
        char letter;
        int64_t times, over;
    } units[] = {{'H', 3600000, 1}, {'M', 60000, 1}, {'S', 1000, 1},
                 {'m', 1, 1},       {'u', 1, 1000},  {'n', 1, 1000000}};
    size_t digits = strspn(text, "0123456789");
    for (size_t i = 0; digits && digits <= TIMEOUT_DIGITS_MAX && i < COUNT_OF(units); i++) {
        if (text[digits] != units[i].letter || text[digits + 1] != '\0') continue;
        /* It is rounded up, so that no call ends before its client expects. */
        int64_t count = strtoll(text, NULL, 10);
        *timeout_ms = (count * units[i].times + units[i].over - 1) / units[i].over;
        return count ? STATUS_OK : REFUSE(problem, STATUS_DEADLINE_EXCEEDED, KEY_CALL_TIMED_OUT);
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GRPC_BAD_TIMEOUT,
                  .max = TIMEOUT_DIGITS_MAX);
}

status_t grpc_read_head(const http_request_t *request, call_request_t *read, problem_t *problem) {
    *read = (call_request_t){0};
    TRY(codec_read_encoding(request, "grpc-encoding", &read->is_gzip, problem));
    const char *timeout = http_request_header(request, "grpc-timeout");
    return timeout ? read_timeout(timeout, &read->timeout_ms, problem) : STATUS_OK;
}

/* gRPC has INTERNAL for a fault in its framing, since no application can cause one. */
status_t grpc_check_flags(uint8_t flags, bool may_be_gzip, problem_t *problem) {
    if (flags > ENVELOPE_COMPRESSED) return REFUSE(problem, STATUS_INTERNAL, KEY_HTTP_BAD_ENVELOPE);
    if (!flags || may_be_gzip) return STATUS_OK;
    return REFUSE(problem, STATUS_INTERNAL, KEY_HTTP_UNNAMED_ENCODING, .value = "grpc-encoding");
}

status_t grpc_read_request(const http_request_t *request, bool is_stream, call_request_t *read,
                           problem_t *problem) {
    (void)is_stream;
    TRY(grpc_read_head(request, read, problem));
    TRY(codec_read_token(request, &read->token, problem));
    bytes_t rest = request->body;
    uint8_t flags = 0;
    bool has_one = envelope_take(&rest, &flags, &read->message);
    if (!has_one || rest.size) {
        /* It has UNIMPLEMENTED for the wrong number of messages. */
        bool is_cut = !has_one && rest.size;
        return REFUSE(problem, is_cut ? STATUS_INTERNAL : STATUS_UNIMPLEMENTED,
                      KEY_HTTP_BAD_ENVELOPE);
    }
    TRY(grpc_check_flags(flags, read->is_gzip, problem));
    read->is_gzip = flags == ENVELOPE_COMPRESSED;
    return STATUS_OK;
}

/* A space at either end is encoded too, as HTTP/2 allows none there. */
static void append_percent_encoded(const char *text, buffer_t *out) {
    for (const char *at = text; *at; at++) {
        uint8_t byte = (uint8_t)*at;
        bool is_plain = byte == ' ' ? at > text && at[1] : byte > ' ' && byte <= '~' && byte != '%';
        if (is_plain) {
            buffer_append(out, at, 1);
        } else {
            buffer_printf(out, "%%%02X", byte);
        }
    }
}

void grpc_write_failure(status_t status, const problem_t *problem, buffer_t *out) {
    buffer_t refusal = {0};
    buffer_t any = {0};
    buffer_t details = {0};
    problem_pack(problem, &refusal);
    wire_append_bytes(&any, ANY_TYPE_URL, text_bytes("type.googleapis.com/hap.v1.Refusal"));
    wire_append_bytes(&any, ANY_VALUE, buffer_bytes(&refusal));
    wire_append_number(&details, RPC_STATUS_CODE, status);
    wire_append_bytes(&details, RPC_STATUS_MESSAGE, text_bytes(problem->text));
    wire_append_bytes(&details, RPC_STATUS_DETAILS, buffer_bytes(&any));
    buffer_printf(out, "grpc-status: %d\r\ngrpc-message: ", (int)status);
    append_percent_encoded(problem->text, out);
    buffer_append_text(out, "\r\ngrpc-status-details-bin: ");
    connect_write_base64(buffer_bytes(&details), out);
    buffer_append_text(out, "\r\n");
    buffer_fini(&refusal);
    buffer_fini(&any);
    buffer_fini(&details);
}
