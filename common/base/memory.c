#include "common/base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_die(void *memory) {
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    abort();
}

void *memory_new(size_t size) {
    return or_die(calloc(1, size ? size : 1));
}

void *memory_resize(void *memory, size_t size) {
    return or_die(realloc(memory, size ? size : 1));
}

void *memory_dup(const void *memory, size_t size) {
    void *copy = memory_resize(NULL, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *string_dup(const char *text) {
    return memory_dup(text, strlen(text) + 1);
}
