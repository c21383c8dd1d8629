/* A list of texts that somebody else owns. */
#pragma once

#include <stddef.h>

typedef struct {
    const char **items;
    size_t count;
} text_list_t;
