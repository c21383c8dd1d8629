/* The lines of the last update. They are kept encoded, which is small, and goes into each view as
 * it is. */
#pragma once

#include "common/base/buffer.h"
#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

/* Zeroed, it is empty. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} update_lines_t;

/* Whose lines to read: a bit for each seat's secret ones, and this for the public ones. */
enum { LINES_PUBLIC = 1 << HUNT_PLAYERS_MAX, LINES_ALL = 2 * LINES_PUBLIC - 1 };

void update_lines_fini(update_lines_t *lines);

/* Replaces them. `game` gives the seat of each secret line's player. */
void update_lines_store(update_lines_t *lines, const rules_log_t *log, const hunt_t *game);

/* Appends lines in the same form, for a caller who keeps more than one update's. */
void update_lines_encode(const rules_log_t *log, const hunt_t *game, buffer_t *out);

/* Decodes them, in their order. */
Hap__V1__LogLine **update_lines_read(const update_lines_t *lines, unsigned whose, arena_t *arena,
                                     size_t *count);

/* Adds them, still encoded, as the repeated field `number` of a message. They are there once the
 * message has been encoded, but not in its C struct. The message then points into `lines`. */
void update_lines_attach(const update_lines_t *lines, unsigned whose, ProtobufCMessage *message,
                         uint32_t number, arena_t *arena);
