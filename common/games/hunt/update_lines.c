#include "common/games/hunt/update_lines.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/wire.h"

/* Each line is a field of protobuf's wire form. Its number is its seat's plus 1, or else this. */
enum { PUBLIC_FIELD = HUNT_PLAYERS_MAX + 1, USUAL_SIZE = 6000 };

void update_lines_fini(update_lines_t *lines) {
    free(lines->bytes);
    *lines = (update_lines_t){0};
}

/* A secret line whose player has no seat gets a number that nobody reads. */
static uint32_t field_of(const Hap__V1__LogLine *line, const hunt_t *game) {
    if (!line->secret) return PUBLIC_FIELD;
    for (unsigned seat = 0; seat < game->player_count; seat++)
        if (strcmp(game->players[seat].name, line->player) == 0) return seat + 1;
    return PUBLIC_FIELD + 1;
}

void update_lines_encode(const rules_log_t *log, const hunt_t *game, buffer_t *out) {
    buffer_t line = {0};
    for (size_t i = 0; i < log->n_lines; i++) {
        line.size = 0;
        message_pack(&log->lines[i]->base, &line);
        wire_append_bytes(out, field_of(log->lines[i], game), buffer_bytes(&line));
    }
    buffer_fini(&line);
}

void update_lines_store(update_lines_t *lines, const rules_log_t *log, const hunt_t *game) {
    update_lines_fini(lines);
    if (log->n_lines == 0) return;
    buffer_t all = {0};
    buffer_reserve(&all, USUAL_SIZE);
    update_lines_encode(log, game, &all);
    *lines = (update_lines_t){memory_dup(all.data, all.size), all.size};
    buffer_fini(&all);
}

static bool is_for(const wire_field_t *field, unsigned whose) {
    return whose >> (field->number - 1) & 1;
}

Hap__V1__LogLine **update_lines_read(const update_lines_t *lines, unsigned whose, arena_t *arena,
                                     size_t *count) {
    rules_log_t log = {.arena = arena};
    bytes_t rest = {lines->bytes, lines->size};
    for (wire_field_t field; wire_next(&rest, &field);)
        if (is_for(&field, whose))
            ARENA_PUSH(arena, &log, lines, MESSAGE_UNPACK(arena, hap__v1__log_line, field.bytes));
    *count = log.n_lines;
    return log.lines;
}

void update_lines_attach(const update_lines_t *lines, unsigned whose, ProtobufCMessage *message,
                         uint32_t number, arena_t *arena) {
    bytes_t rest = {lines->bytes, lines->size};
    wire_field_t field;
    for (const uint8_t *tag = rest.data; wire_next(&rest, &field); tag = rest.data) {
        if (!is_for(&field, whose)) continue;
        /* protobuf-c writes an unknown field as it is: all that follows the tag's one byte. */
        ProtobufCMessageUnknownField encoded = {number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED,
                                                (size_t)(rest.data - tag - 1), (uint8_t *)tag + 1};
        ARENA_PUSH(arena, message, unknown_fields, encoded);
    }
}
