#include "common/games/hunt/rules/logger.h"

#include <stdio.h>
#include <string.h>

#include "common/base/utf8.h"

enum { SENTENCE_SIZE = 1024 };

Hap__V1__LogLine *tell_list(const logger_t *logger, unsigned seat, const char *kind,
                            const char *format, va_list arguments) {
    if (!logger->log) return NULL;
    const char *name = seat == HUNT_SEAT_NONE ? NULL : logger->game->players[seat].name;
    char text[SENTENCE_SIZE];
    char *rest = name ? stpcpy(stpcpy(text, name), " ") : text;
    int room = (int)(text + sizeof text - rest);
    if (vsnprintf(rest, room, format, arguments) >= room) utf8_make_printable(text);
    Hap__V1__LogLine *line = rules_log_add(logger->log, logger->game->round, kind, name, text);
    line->step = logger->step;
    line->secret = true;
    return line;
}

Hap__V1__LogLine *tell(const logger_t *logger, unsigned seat, const char *kind, const char *format,
                       ...) {
    va_list arguments;
    va_start(arguments, format);
    Hap__V1__LogLine *line = tell_list(logger, seat, kind, format, arguments);
    va_end(arguments);
    return line;
}

Hap__V1__LogLine *announce(const logger_t *logger, unsigned seat, const char *kind,
                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Hap__V1__LogLine *line = tell_list(logger, seat, kind, format, arguments);
    va_end(arguments);
    if (line) line->secret = false;
    return line;
}

Hap__V1__LogLine *tell_cards(const logger_t *logger, unsigned seat, const char *kind,
                             const char *before, const hand_t *cards, const char *after) {
    if (!logger->log) return NULL;
    arena_t *arena = logger->log->arena;
    size_t count;
    char **names = hand_names(cards, arena, &count);
    Hap__V1__LogLine *line =
        tell(logger, seat, kind, "%s %s%s", before, names_text(names, count, arena), after);
    line->cards = names;
    line->n_cards = count;
    return line;
}

void line_add_card(const logger_t *logger, Hap__V1__LogLine *line, card_t card) {
    if (line) ARENA_PUSH(logger->log->arena, line, cards, card_name(card));
}

void line_set_squares(Hap__V1__LogLine *line, square_t from, square_t to) {
    if (!line) return;
    if (from != SQUARE_NONE) line->from = square_name(from);
    line->to = square_name(to);
}

void line_set_points(Hap__V1__LogLine *line, tenths_t tenths) {
    if (line) line->points = (double)tenths / POINT_TENTHS;
}
