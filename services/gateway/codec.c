#include "services/gateway/codec.h"

#include <strings.h>

#include "common/base/refusal.h"

bool codec_is_type(const char *header, const char *type) {
    size_t length = header ? strcspn(header, "; \t") : 0;
    return header && length == strlen(type) && strncasecmp(header, type, length) == 0;
}

status_t codec_read_token(const http_request_t *request, const char **token, problem_t *problem) {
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

status_t codec_read_encoding(const http_request_t *request, const char *name, bool *is_gzip,
                             problem_t *problem) {
    const char *encoding = http_request_header(request, name);
    *is_gzip = encoding && strcasecmp(encoding, "gzip") == 0;
    if (*is_gzip || !encoding || !*encoding || strcasecmp(encoding, "identity") == 0) {
        return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNIMPLEMENTED, KEY_HTTP_COMPRESSED,
                  .text = excerpt(encoding, 40).text);
}

bool envelope_take(bytes_t *rest, uint8_t *flags, bytes_t *message) {
    if (rest->size < ENVELOPE_HEAD_SIZE) return false;
    size_t size = 0;
    for (size_t i = 1; i < ENVELOPE_HEAD_SIZE; i++) size = size << 8 | rest->data[i];
    if (size > rest->size - ENVELOPE_HEAD_SIZE) return false;
    *flags = rest->data[0];
    *message = (bytes_t){rest->data + ENVELOPE_HEAD_SIZE, size};
    *rest = (bytes_t){message->data + size, rest->size - ENVELOPE_HEAD_SIZE - size};
    return true;
}

void envelope_begin(buffer_t *envelope, uint8_t flags) {
    buffer_append(envelope, (uint8_t[ENVELOPE_HEAD_SIZE]){flags}, ENVELOPE_HEAD_SIZE);
}

bytes_t envelope_end(buffer_t *envelope) {
    size_t size = envelope->size - ENVELOPE_HEAD_SIZE;
    for (size_t i = ENVELOPE_HEAD_SIZE - 1; i > 0; i--, size >>= 8) {
        envelope->data[i] = (uint8_t)size;
    }
    return buffer_bytes(envelope);
}
