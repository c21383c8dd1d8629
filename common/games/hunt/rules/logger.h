/* Writing the log. Every call does nothing, and returns NULL, where there is no log. A sentence
 * about a seat starts with that player's name, which the format leaves out. */
#pragma once

#include <stdarg.h>

#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

typedef struct {
    rules_log_t *log;
    const hunt_t *game;
    unsigned step;
} logger_t;

/* For that player alone. */
Hap__V1__LogLine *tell(const logger_t *logger, unsigned seat, const char *kind, const char *format,
                       ...) PRINTF_LIKE(4, 5);
Hap__V1__LogLine *tell_list(const logger_t *logger, unsigned seat, const char *kind,
                            const char *format, va_list arguments) PRINTF_LIKE(4, 0);

/* For everybody. `seat` may be HUNT_SEAT_NONE. */
Hap__V1__LogLine *announce(const logger_t *logger, unsigned seat, const char *kind,
                           const char *format, ...) PRINTF_LIKE(4, 5);

/* For that player alone: the name, `before`, the cards, `after`. */
Hap__V1__LogLine *tell_cards(const logger_t *logger, unsigned seat, const char *kind,
                             const char *before, const hand_t *cards, const char *after);

/* These complete a line, which may be NULL. `from` may be SQUARE_NONE. */
void line_add_card(const logger_t *logger, Hap__V1__LogLine *line, card_t card);
void line_set_squares(Hap__V1__LogLine *line, square_t from, square_t to);
void line_set_points(Hap__V1__LogLine *line, tenths_t tenths);
