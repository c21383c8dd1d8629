/* The lines of the last update, kept in one small block that views can point into. */
#pragma once

#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

/* Zeroed, it is empty. */
typedef struct {
    char *bytes;
    size_t size;
} update_lines_t;

/* Whose lines to read: a bit for each seat's secret ones, and this for the public ones. */
enum { LINES_PUBLIC = 1 << HUNT_PLAYERS_MAX, LINES_ALL = 2 * LINES_PUBLIC - 1 };

void update_lines_fini(update_lines_t *lines);

/* Replaces them. `game` gives the seat of each secret line's player. */
void update_lines_store(update_lines_t *lines, const rules_log_t *log, const hunt_t *game);

/* In their order. The result points into `lines`. */
Hap__V1__LogLine **update_lines_read(const update_lines_t *lines, unsigned whose, arena_t *arena,
                                     size_t *count);
