/* The pool's blocks, and the buffers that live in them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/block_pool.h"
#include "common/base/buffer.h"

enum { HELD_COUNT = 500, STEPS = 20000 };

static uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

/* Under AddressSanitizer every block is malloc()'s. */
static void need_pool(void) {
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
}

static bool is_resident(uint8_t *byte) {
    unsigned char state = 0;
    assert_int_equal(mincore(byte - (uintptr_t)byte % (size_t)getpagesize(), 1, &state), 0);
    return state & 1;
}

static void blocks_keep_their_bytes_through_churn_and_trims(void **state) {
    (void)state;
    uint8_t *blocks[HELD_COUNT] = {0};
    size_t sizes[HELD_COUNT] = {0};
    uint32_t seed = 17;
    for (size_t step = 0; step < STEPS; step++) {
        size_t i = next_random(&seed) % HELD_COUNT;
        uint8_t filling = (uint8_t)(i % 255 + 1);
        if (blocks[i]) {
            assert_int_equal(blocks[i][0], filling);
            assert_int_equal(memcmp(blocks[i], blocks[i] + 1, sizes[i] - 1), 0);
            block_pool_put(blocks[i]);
            blocks[i] = NULL;
        } else {
            size_t wanted = next_random(&seed) % (2 * BLOCK_POOL_BLOCK_SIZE_MAX);
            sizes[i] = wanted >>= next_random(&seed) % 12;
            blocks[i] = block_pool_get(&sizes[i]);
            assert_true(sizes[i] >= wanted);
            memset(blocks[i], filling, sizes[i]);
        }
        if (step % 100 == 0) block_pool_trim();
    }
    for (size_t i = 0; i < HELD_COUNT; i++) block_pool_put(blocks[i]);
}

static void a_trim_releases_the_pages_around_a_block_in_use(void **state) {
    (void)state;
    need_pool();
    uint8_t *blocks[3];
    for (size_t i = 0; i < 3; i++) {
        size_t size = BLOCK_POOL_BLOCK_SIZE_MAX;
        blocks[i] = block_pool_get(&size);
        memset(blocks[i], 1, size);
    }
    block_pool_put(blocks[0]);
    block_pool_put(blocks[2]);
    assert_true(is_resident(blocks[0]));
    block_pool_trim();
    for (size_t i = 0; i < 3; i++) assert_int_equal(is_resident(blocks[i]), i == 1);
    block_pool_put(blocks[1]);
}

static void a_full_pool_falls_back_on_malloc(void **state) {
    (void)state;
    need_pool();
    enum { ROOM = 1024 };
    void *blocks[ROOM + 1];
    size_t size = BLOCK_POOL_BLOCK_SIZE_MAX;
    for (size_t i = 0; i <= ROOM; i++) {
        blocks[i] = block_pool_get(&size);
        assert_int_equal(block_pool_owns(blocks[i]), i < ROOM);
    }
    block_pool_put(blocks[70]);
    assert_ptr_equal(block_pool_get(&size), blocks[70]);
    for (size_t i = 0; i <= ROOM; i++) block_pool_put(blocks[i]);
}

static void a_buffer_grows_through_the_pool_and_out_of_it(void **state) {
    (void)state;
    need_pool();
    enum { COUNT = BLOCK_POOL_BLOCK_SIZE_MAX };
    buffer_t buffer = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        buffer_use_pool(&buffer);
        buffer_append(&buffer, &i, sizeof i);
        assert_int_equal(block_pool_owns(buffer.data), buffer.size <= BLOCK_POOL_BLOCK_SIZE_MAX);
    }
    for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(((uint32_t *)buffer.data)[i], i);
    buffer_fini(&buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_keep_their_bytes_through_churn_and_trims),
        cmocka_unit_test(a_trim_releases_the_pages_around_a_block_in_use),
        cmocka_unit_test(a_full_pool_falls_back_on_malloc),
        cmocka_unit_test(a_buffer_grows_through_the_pool_and_out_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
