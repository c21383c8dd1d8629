#include "common/match/update_lines.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"

/* Stands, unaligned, before a line's strings: kind, player, text, from, to, and each card. */
typedef struct {
    uint32_t size; /* With the strings. */
    tenths_t tenths;
    uint8_t whose;
    uint8_t round;
    uint8_t step;
} header_t;

void update_lines_fini(update_lines_t *lines) {
    free(lines->bytes);
    *lines = (update_lines_t){0};
}

static size_t line_size(const Hap__V1__LogLine *line) {
    size_t size = sizeof(header_t) + strlen(line->kind) + strlen(line->player) +
                  strlen(line->text) + strlen(line->from) + strlen(line->to) + 5;
    for (size_t i = 0; i < line->n_cards; i++) size += strlen(line->cards[i]) + 1;
    return size;
}

static uint8_t owner_of(const Hap__V1__LogLine *line, const hunt_t *game) {
    if (!line->secret) return LINES_PUBLIC;
    unsigned seat = 0;
    while (seat < game->player_count && strcmp(game->players[seat].name, line->player) != 0) seat++;
    assert(seat < game->player_count);
    return 1 << seat;
}

void update_lines_store(update_lines_t *lines, const rules_log_t *log, const hunt_t *game) {
    update_lines_fini(lines);
    for (size_t i = 0; i < log->n_lines; i++) lines->size += line_size(log->lines[i]);
    if (lines->size == 0) return;
    char *end = lines->bytes = memory_resize(NULL, lines->size);
    for (size_t i = 0; i < log->n_lines; i++) {
        const Hap__V1__LogLine *line = log->lines[i];
        char *start = end;
        end += sizeof(header_t);
        const char *texts[] = {line->kind, line->player, line->text, line->from, line->to};
        for (size_t n = 0; n < COUNT_OF(texts); n++) end = stpcpy(end, texts[n]) + 1;
        for (size_t n = 0; n < line->n_cards; n++) end = stpcpy(end, line->cards[n]) + 1;
        header_t header = {(uint32_t)(end - start), (tenths_t)lround(line->points * POINT_TENTHS),
                           owner_of(line, game), (uint8_t)line->round, (uint8_t)line->step};
        memcpy(start, &header, sizeof header);
    }
}

static char *next_text(char **cursor) {
    char *text = *cursor;
    *cursor += strlen(text) + 1;
    return text;
}

Hap__V1__LogLine **update_lines_read(const update_lines_t *lines, unsigned whose, arena_t *arena,
                                     size_t *count) {
    rules_log_t log = {.arena = arena};
    header_t header;
    for (size_t offset = 0; offset < lines->size; offset += header.size) {
        char *start = lines->bytes + offset;
        memcpy(&header, start, sizeof header);
        if (!(header.whose & whose)) continue;
        Hap__V1__LogLine *line = MESSAGE_NEW(arena, hap__v1__log_line);
        line->round = header.round;
        line->step = header.step;
        line->points = (double)header.tenths / POINT_TENTHS;
        line->secret = header.whose != LINES_PUBLIC;
        char *cursor = start + sizeof header;
        line->kind = next_text(&cursor);
        line->player = next_text(&cursor);
        line->text = next_text(&cursor);
        line->from = next_text(&cursor);
        line->to = next_text(&cursor);
        while (cursor < start + header.size) ARENA_PUSH(arena, line, cards, next_text(&cursor));
        ARENA_PUSH(arena, &log, lines, line);
    }
    *count = log.n_lines;
    return log.lines;
}
