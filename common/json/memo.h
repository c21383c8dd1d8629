/* The JSON last written for a piece of protobuf. The viewers of a match are sent the same board,
 * seats and times one after another, and so only the first pays. Private to common/json. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "common/base/buffer.h"

enum { MEMO_WIRE_SIZE_MAX = 4096 };

/* A zeroed one is empty. */
typedef struct {
    buffer_t wire;
    buffer_t json;
} memo_t;

/* If `rest` starts with the very bytes kept, takes them off it and appends their JSON. */
static inline bool memo_recall(const memo_t *memo, bytes_t *rest, buffer_t *out) {
    size_t size = memo->wire.size;
    if (size == 0 || size > rest->size || memcmp(memo->wire.data, rest->data, size) != 0)
        return false;
    buffer_append(out, memo->json.data, memo->json.size);
    *rest = (bytes_t){rest->data + size, rest->size - size};
    return true;
}

static inline void memo_keep(memo_t *memo, bytes_t wire, bytes_t json) {
    if (wire.size > MEMO_WIRE_SIZE_MAX) return;
    memo->wire.size = memo->json.size = 0;
    buffer_append(&memo->wire, wire.data, wire.size);
    buffer_append(&memo->json, json.data, json.size);
}
