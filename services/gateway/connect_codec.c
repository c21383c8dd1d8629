#include "services/gateway/connect_codec.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/refusal.h"

enum { TIMEOUT_DIGITS_MAX = 10 };

const char *connect_content_type(bool is_stream, bool is_json) {
    if (is_stream) return is_json ? "application/connect+json" : "application/connect+proto";
    return is_json ? "application/json" : "application/proto";
}

status_t connect_read_codec(const http_request_t *request, bool is_stream, bool *is_json,
                            problem_t *problem) {
    const char *given = http_request_header(request, "content-type");
    const char *json = connect_content_type(is_stream, true);
    const char *proto = connect_content_type(is_stream, false);
    *is_json = codec_is_type(given, json);
    if (*is_json || codec_is_type(given, proto)) return STATUS_OK;
    excerpt_t sent = excerpt(given ? given : "", 60);
    return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                  is_stream ? KEY_HTTP_CONTENT_TYPE_STREAM : KEY_HTTP_CONTENT_TYPE,
                  .cause = PHRASE(given ? KEY_HTTP_HEADER_GIVEN : KEY_HTTP_HEADER_MISSING,
                                  .text = sent.text));
}

static status_t read_timeout(const http_request_t *request, int64_t *timeout_ms,
                             problem_t *problem) {
    const char *text = http_request_header(request, "connect-timeout-ms");
    if (!text) return STATUS_OK;
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > TIMEOUT_DIGITS_MAX || text[digits] != '\0') {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_BAD_TIMEOUT,
                      .max = TIMEOUT_DIGITS_MAX);
    }
    *timeout_ms = strtoll(text, NULL, 10);
    if (*timeout_ms > 0) return STATUS_OK;
    return REFUSE(problem, STATUS_DEADLINE_EXCEEDED, KEY_HTTP_ZERO_TIMEOUT);
}

static status_t open_envelope(bytes_t body, call_request_t *read, problem_t *problem) {
    uint8_t flags = 0;
    if (!envelope_take(&body, &flags, &read->message) || body.size || flags > ENVELOPE_COMPRESSED) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_BAD_ENVELOPE);
    }
    if (flags && !read->is_gzip) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_UNNAMED_ENCODING,
                      .value = "Connect-Content-Encoding");
    }
    read->is_gzip = flags == ENVELOPE_COMPRESSED;
    return STATUS_OK;
}

status_t connect_read_request(const http_request_t *request, bool is_stream, call_request_t *read,
                              problem_t *problem) {
    *read = (call_request_t){.message = request->body};
    const char *version = http_request_header(request, "connect-protocol-version");
    if (version && strcmp(version, "1") != 0) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_PROTOCOL_VERSION);
    }
    TRY(codec_read_encoding(request, is_stream ? "connect-content-encoding" : "content-encoding",
                            &read->is_gzip, problem));
    TRY(read_timeout(request, &read->timeout_ms, problem));
    TRY(codec_read_token(request, &read->token, problem));
    return is_stream ? open_envelope(request->body, read, problem) : STATUS_OK;
}
