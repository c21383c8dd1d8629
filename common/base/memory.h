/* Heap allocation that never returns NULL. Every input is bounded, so running out of memory is
 * the machine's fault: the process ends, and a restart resumes from Redis. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Release with free(). */
void *memory_new(size_t size);
void *memory_resize(void *memory, size_t size);
void *memory_dup(const void *memory, size_t size);
char *string_dup(const char *text);
