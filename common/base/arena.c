#include "common/base/arena.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "common/base/block_pool.h"

enum { ALIGNMENT = 8, FIRST_ITEMS = 8 };

/* These count a block's header. */
enum { BLOCK_SIZE_MIN = 1024, BLOCK_SIZE_MAX = BLOCK_POOL_BLOCK_SIZE_MAX };

struct arena_block {
    struct arena_block *previous;
    size_t size;
    uint8_t bytes[];
};

static size_t whole_size(const struct arena_block *block) {
    return sizeof *block + block->size;
}

static void free_blocks(struct arena_block *block) {
    while (block) {
        struct arena_block *previous = block->previous;
        block_pool_put(block);
        block = previous;
    }
}

void arena_fini(arena_t *arena) {
    free_blocks(arena->block);
    *arena = (arena_t){0};
}

void arena_reset(arena_t *arena) {
    if (!arena->block || whole_size(arena->block) > BLOCK_SIZE_MAX) {
        arena_fini(arena);
        return;
    }
    free_blocks(arena->block->previous);
    arena->block->previous = NULL;
    arena->used = 0;
}

size_t arena_size(const arena_t *arena) {
    size_t size = 0;
    for (const struct arena_block *block = arena->block; block; block = block->previous)
        size += whole_size(block);
    return size;
}

static void add_block(arena_t *arena, size_t needed) {
    size_t size = arena->block ? whole_size(arena->block) * 4 : BLOCK_SIZE_MIN;
    if (size > BLOCK_SIZE_MAX) size = BLOCK_SIZE_MAX;
    if (size < sizeof(struct arena_block) + needed) size = sizeof(struct arena_block) + needed;
    struct arena_block *block = block_pool_get(&size);
    block->previous = arena->block;
    block->size = size - sizeof *block;
    *arena = (arena_t){.block = block};
}

void arena_reserve(arena_t *arena, size_t size) {
    if (!arena->block || size > arena->block->size - arena->used) add_block(arena, size);
}

static inline void *take(arena_t *arena, size_t size) {
    assert(size <= SIZE_MAX / 8);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    arena_reserve(arena, size);
    void *memory = arena->block->bytes + arena->used;
    arena->used += size;
    return memory;
}

void *arena_alloc(arena_t *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *arena_copy(arena_t *arena, const void *data, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(arena_t *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1);
}

char *arena_text(arena_t *arena, const char *text, size_t size) {
    char *copy = take(arena, size + 1);
    if (size) memcpy(copy, text, size);
    copy[size] = '\0';
    return copy;
}

char *arena_printf(arena_t *arena, const char *format, ...) {
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    assert(size >= 0);
    if ((size_t)size < sizeof brief) return arena_copy(arena, brief, (size_t)size + 1);

    char *text = take(arena, (size_t)size + 1);
    va_start(arguments, format);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return text;
}

void *arena_grow(arena_t *arena, void *array, size_t count, size_t item_size) {
    if (count == 0) return take(arena, FIRST_ITEMS * item_size);
    if (count < FIRST_ITEMS || (count & (count - 1)) != 0) return array;
    return memcpy(take(arena, 2 * count * item_size), array, count * item_size);
}
