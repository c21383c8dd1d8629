#include "common/games/hunt/rules/logger.h"

Hap__V1__LogLine *logger_add(const logger_t *logger, bool is_secret, unsigned seat,
                             const char *kind, phrase_key_t key, params_t *params) {
    if (seat != HUNT_SEAT_NONE) params->player = logger->game->players[seat].name;
    Hap__V1__LogLine *line = rules_log_add(logger->log, logger->game->round, kind, key, params);
    line->step = logger->step;
    line->secret = is_secret;
    params = line->params;
    if (params->other_square) line->from = (char *)params->square;
    if (params->square)
        line->to = (char *)(params->other_square ? params->other_square : params->square);
    line->cards = params->cards;
    line->n_cards = params->n_cards;
    if (params->card) ARENA_PUSH(logger->log->arena, line, cards, (char *)params->card);
    if (params->other_card) ARENA_PUSH(logger->log->arena, line, cards, (char *)params->other_card);
    return line;
}

void line_set_points(Hap__V1__LogLine *line, tenths_t tenths) {
    if (line) line->points = tenths_as_points(tenths);
}
