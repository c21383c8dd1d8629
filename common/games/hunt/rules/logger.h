/* Writes the lines of a Hap Hunt log. Without a log, the macros evaluate no params. */
#pragma once

#include "common/games/hunt/rules/game.h"
#include "common/games/log.h"

typedef struct {
    rules_log_t *log; /* May be NULL. */
    const hunt_t *game;
    unsigned step;
} logger_t;

/* Add a line for one player alone, or for everybody: LOG_SECRET(logger, seat, kind, key,
 * params...). The params go to the same audience as the text, so they must hold nothing that it may
 * not know (K). A public line's seat may be HUNT_SEAT_NONE. Both give the line, or NULL without a
 * log. */
#define LOG_SECRET(logger, ...) LOG_LINE(logger, true, __VA_ARGS__)
#define LOG_PUBLIC(logger, ...) LOG_LINE(logger, false, __VA_ARGS__)
#define LOG_LINE(logger, is_secret, seat, kind, key, ...)                                          \
    ((logger)->log ? logger_add(logger, is_secret, seat, kind, key, PARAMS(__VA_ARGS__)) : NULL)

/* A secret line that lists `hand` as its `cards`. */
#define LOG_CARDS(logger, seat, kind, key, hand, ...)                                              \
    LOG_SECRET(logger, seat, kind, key, .n_cards = hand_size(hand),                                \
               .cards = hand_names(hand, (logger)->log->arena, &(size_t){0}), __VA_ARGS__)

/* Sets `params->player` from the seat, and the line's own squares and cards from the params. */
Hap__V1__LogLine *logger_add(const logger_t *logger, bool is_secret, unsigned seat,
                             const char *kind, phrase_key_t key, params_t *params);

/* Sets the gain or loss of a line, which may be NULL. */
void line_set_points(Hap__V1__LogLine *line, tenths_t tenths);
