#include "services/gateway/connect_codec.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/refusal.h"

enum { TIMEOUT_DIGITS_MAX = 10 };

const char *connect_content_type(bool is_stream, bool is_json) {
    if (is_stream) return is_json ? "application/connect+json" : "application/connect+proto";
    return is_json ? "application/json" : "application/proto";
}

static bool is_type(const char *header, const char *type) {
    size_t length = strcspn(header, "; \t");
    return length == strlen(type) && strncasecmp(header, type, length) == 0;
}

status_t connect_read_codec(const http_request_t *request, bool is_stream, bool *is_json,
                            problem_t *problem) {
    const char *given = http_request_header(request, "content-type");
    const char *json = connect_content_type(is_stream, true);
    const char *proto = connect_content_type(is_stream, false);
    *is_json = given && is_type(given, json);
    if (*is_json || (given && is_type(given, proto))) return STATUS_OK;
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

static status_t read_token(const http_request_t *request, const char **token, problem_t *problem) {
    static const char scheme[] = "Bearer ";
    const char *header = http_request_header(request, "authorization");
    if (!header) return STATUS_OK;
    if (strncasecmp(header, scheme, strlen(scheme)) != 0) {
        return REFUSE(problem, STATUS_UNAUTHENTICATED, KEY_HTTP_BAD_AUTHORIZATION);
    }
    header += strlen(scheme);
    *token = header + strspn(header, " ");
    return STATUS_OK;
}

static status_t open_envelope(bytes_t body, bytes_t *message, problem_t *problem) {
    size_t size = 0;
    for (size_t i = 1; i < ENVELOPE_HEAD_SIZE && i < body.size; i++)
        size = size << 8 | body.data[i];
    if (body.size < ENVELOPE_HEAD_SIZE || body.data[0] != 0 ||
        size != body.size - ENVELOPE_HEAD_SIZE) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_BAD_ENVELOPE);
    }
    *message = (bytes_t){body.data + ENVELOPE_HEAD_SIZE, size};
    return STATUS_OK;
}

status_t connect_read_request(const http_request_t *request, bool is_stream,
                              connect_request_t *read, problem_t *problem) {
    *read = (connect_request_t){.message = request->body};
    const char *version = http_request_header(request, "connect-protocol-version");
    if (version && strcmp(version, "1") != 0) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HTTP_PROTOCOL_VERSION);
    }
    const char *coding =
        http_request_header(request, is_stream ? "connect-content-encoding" : "content-encoding");
    if (coding && *coding && strcasecmp(coding, "identity") != 0) {
        return REFUSE(problem, STATUS_UNIMPLEMENTED, KEY_HTTP_COMPRESSED, .text = excerpt(coding, 40).text);
    }
    TRY(read_timeout(request, &read->timeout_ms, problem));
    TRY(read_token(request, &read->token, problem));
    return is_stream ? open_envelope(request->body, &read->message, problem) : STATUS_OK;
}
