/* The lines that say what happened. Every function that takes a log accepts NULL, and then does no
 * work on phrases. */
#pragma once

#include "common/base/phrase.h"
#include "hap/v1/game.pb-c.h"

/* Start with `rules_log_t log = {.arena = arena}`. The lines point only into the arena and at
 * constants, and calls append to them. */
typedef struct {
    arena_t *arena;
    size_t n_lines;
    Hap__V1__LogLine **lines;
} rules_log_t;

/* Appends a public line about `params->player`, if that is set, and returns it for the caller to
 * complete. `log` must not be NULL here, and `kind` must be a constant. */
Hap__V1__LogLine *rules_log_add(rules_log_t *log, uint32_t round, const char *kind,
                                phrase_key_t key, const params_t *params);
