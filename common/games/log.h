/* The lines that say what happened. Every function that takes a log accepts NULL, and then does no
 * work on text. */
#pragma once

#include "common/base/arena.h"
#include "hap/v1/game.pb-c.h"

/* Start with `rules_log_t log = {.arena = arena}`. The lines point only into the arena and at
 * constants, and calls append to them. */
typedef struct {
    arena_t *arena;
    size_t n_lines;
    Hap__V1__LogLine **lines;
} rules_log_t;

/* Appends a public line and returns it for the caller to complete. `log` must not be NULL here,
 * `kind` must be a constant, and `player` may be NULL. */
Hap__V1__LogLine *rules_log_add(rules_log_t *log, uint32_t round, const char *kind,
                                const char *player, const char *text);
