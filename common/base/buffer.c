#include "common/base/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/block_pool.h"
#include "common/base/memory.h"

enum { FIRST_CAPACITY = 128 };

void buffer_fini(buffer_t *buffer) {
    block_pool_put(buffer->data);
    *buffer = (buffer_t){0};
}

void buffer_use_pool(buffer_t *buffer) {
    if (buffer->data) return;
    buffer->capacity = FIRST_CAPACITY;
    buffer->data = block_pool_get(&buffer->capacity);
}

static void grow(buffer_t *buffer, size_t capacity) {
    if (block_pool_owns(buffer->data)) {
        uint8_t *old = buffer->data;
        buffer->data = memcpy(block_pool_get(&capacity), old, buffer->capacity);
        block_pool_put(old);
    } else {
        buffer->data = memory_resize(buffer->data, capacity);
    }
    buffer->capacity = capacity;
}

uint8_t *buffer_reserve(buffer_t *buffer, size_t size) {
    if (!buffer->data || size > buffer->capacity - buffer->size) {
        assert(size <= SIZE_MAX / 4);
        size_t grown = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
        grow(buffer, grown > buffer->size + size ? grown : buffer->size + size);
    }
    return buffer->data + buffer->size;
}

void buffer_append(buffer_t *buffer, const void *data, size_t size) {
    if (size == 0) return;
    memcpy(buffer_reserve(buffer, size), data, size);
    buffer->size += size;
}

void buffer_append_text(buffer_t *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

void buffer_printf(buffer_t *buffer, const char *format, ...) {
    for (size_t wanted = FIRST_CAPACITY;;) {
        char *end = (char *)buffer_reserve(buffer, wanted);
        size_t room = buffer->capacity - buffer->size;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(end, room, format, arguments);
        va_end(arguments);
        assert(size >= 0);
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        wanted = (size_t)size + 1;
    }
}

void buffer_consume(buffer_t *buffer, size_t size) {
    assert(size <= buffer->size);
    buffer->size -= size;
    if (buffer->size) memmove(buffer->data, buffer->data + size, buffer->size);
}

char *buffer_text(buffer_t *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return (char *)buffer->data;
}
