#include "common/base/block_pool.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/memory.h"

enum {
    BLOCK_SIZE_MIN = 128,
    CLASS_COUNT = 10,
    REGION_SIZE = 64 << 20, /* Of address space. Only the pages that are touched take memory. */
    POOL_SIZE = CLASS_COUNT * REGION_SIZE,
    WORD_BITS = 64,
};
static_assert(BLOCK_SIZE_MIN << (CLASS_COUNT - 1) == BLOCK_POOL_BLOCK_SIZE_MAX,
              "There is a size class for each power of two.");

/* The blocks of one size class. The lowest free one is used first, so few pages are touched. */
typedef struct {
    size_t full_words;    /* No word of `used` before this one has a free block. */
    size_t touched_count; /* The blocks from here on take no memory. */
    uint64_t used[REGION_SIZE / BLOCK_SIZE_MIN / WORD_BITS];
} region_t;

static uint8_t *pool; /* The regions, one after another. */
static region_t regions[CLASS_COUNT];

/* AddressSanitizer guards only malloc()'s blocks, so under it there is no pool. */
static bool has_pool(void) {
#ifndef __SANITIZE_ADDRESS__
    static bool has_tried;
    if (has_tried) return pool;
    has_tried = true;
    void *start = mmap(NULL, POOL_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return false;
    /* With huge pages, each region's first block would take 2 MiB. */
    madvise(start, POOL_SIZE, MADV_NOHUGEPAGE);
    pool = start;
#endif
    return pool;
}

static size_t block_size_of(size_t size_class) {
    return (size_t)BLOCK_SIZE_MIN << size_class;
}

/* NULL if the region is full. */
static void *take_block(size_t size_class) {
    region_t *region = &regions[size_class];
    size_t block_size = block_size_of(size_class);
    for (; region->full_words * WORD_BITS * block_size < REGION_SIZE; region->full_words++) {
        uint64_t *word = &region->used[region->full_words];
        if (*word == UINT64_MAX) continue;
        size_t bit = (size_t)__builtin_ctzll(~*word);
        size_t index = region->full_words * WORD_BITS + bit;
        *word |= UINT64_C(1) << bit;
        if (index >= region->touched_count) region->touched_count = index + 1;
        return pool + size_class * REGION_SIZE + index * block_size;
    }
    return NULL;
}

void *block_pool_get(size_t *size) {
    if (*size > BLOCK_POOL_BLOCK_SIZE_MAX) return memory_resize(NULL, *size);
    size_t size_class = 0;
    while (block_size_of(size_class) < *size) size_class++;
    *size = block_size_of(size_class);
    void *block = has_pool() ? take_block(size_class) : NULL;
    return block ? block : memory_resize(NULL, *size);
}

bool block_pool_owns(const void *block) {
    return pool && (uintptr_t)block - (uintptr_t)pool < POOL_SIZE;
}

void block_pool_put(void *block) {
    if (!block_pool_owns(block)) {
        free(block);
        return;
    }
    size_t offset = (size_t)((uint8_t *)block - pool);
    size_t size_class = offset / REGION_SIZE;
    size_t index = offset % REGION_SIZE / BLOCK_SIZE_MIN >> size_class;
    region_t *region = &regions[size_class];
    uint64_t bit = UINT64_C(1) << index % WORD_BITS;
    assert(region->used[index / WORD_BITS] & bit);
    region->used[index / WORD_BITS] &= ~bit;
    if (index / WORD_BITS < region->full_words) region->full_words = index / WORD_BITS;
}

/* Releases the whole pages between two offsets in a region. */
static void release(size_t size_class, size_t from, size_t to) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    from += -from % page_size;
    to -= to % page_size;
    if (from < to) madvise(pool + size_class * REGION_SIZE + from, to - from, MADV_DONTNEED);
}

static void trim_region(size_t size_class) {
    region_t *region = &regions[size_class];
    size_t block_size = block_size_of(size_class);
    size_t first_free = 0;
    for (size_t index = 0; index < region->touched_count; index++) {
        if (!(region->used[index / WORD_BITS] >> index % WORD_BITS & 1)) continue;
        if (first_free < index) release(size_class, first_free * block_size, index * block_size);
        first_free = index + 1;
    }
    if (first_free < region->touched_count)
        release(size_class, first_free * block_size, REGION_SIZE);
    region->touched_count = first_free;
}

void block_pool_trim(void) {
    for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) trim_region(size_class);
}
