/* Growable bytes. A zeroed buffer is empty and ready. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "common/base/status.h"

/* Bytes that somebody else owns. */
typedef struct {
    const uint8_t *data;
    size_t size;
} bytes_t;

typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity;
} buffer_t;

/* Releases the memory and leaves the buffer empty and ready. */
void buffer_fini(buffer_t *buffer);

/* Unless the buffer has memory already, it takes it from block_pool.h from now on. Only
 * buffer_fini() may then release it. */
void buffer_use_pool(buffer_t *buffer);

/* Makes room for `size` more bytes and returns where they go; the caller then adds to `size`. */
uint8_t *buffer_reserve(buffer_t *buffer, size_t size);

void buffer_append(buffer_t *buffer, const void *data, size_t size);
void buffer_append_text(buffer_t *buffer, const char *text);
void buffer_printf(buffer_t *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Drops the first `size` bytes. */
void buffer_consume(buffer_t *buffer, size_t size);

/* The contents as a C string, valid until the next change. */
char *buffer_text(buffer_t *buffer);

static inline bytes_t buffer_bytes(const buffer_t *buffer) {
    return (bytes_t){buffer->data, buffer->size};
}

static inline bytes_t text_bytes(const char *text) {
    return (bytes_t){(const uint8_t *)text, strlen(text)};
}
