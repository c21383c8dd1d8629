/* Blocks for what is soon freed or outgrown, such as a call's arena or a match's log, kept apart
 * from malloc()'s heap. There, lasting things would settle between the blocks of a burst, and the
 * gaps could never be given back to the kernel. For one thread only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A larger block comes from malloc(), as does one that the pool has no room for. */
enum { BLOCK_POOL_BLOCK_SIZE_MAX = 64 * 1024 };

/* A block of at least `*size` bytes, which is raised to the block's true size. */
void *block_pool_get(size_t *size);

/* Like free(), and it takes malloc()'s blocks too. */
void block_pool_put(void *block);

/* False for NULL, and for a block that came from malloc(). */
bool block_pool_owns(const void *block);

/* Gives the kernel every page in which no block is in use. */
void block_pool_trim(void);
