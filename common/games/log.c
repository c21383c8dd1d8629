#include "common/games/log.h"

Hap__V1__LogLine *rules_log_add(rules_log_t *log, uint32_t round, const char *kind,
                                const char *player, const char *text) {
    Hap__V1__LogLine *line = arena_alloc(log->arena, sizeof *line);
    hap__v1__log_line__init(line);
    line->round = round;
    line->kind = (char *)kind;
    if (player) line->player = arena_string(log->arena, player);
    line->text = arena_string(log->arena, text);
    ARENA_PUSH(log->arena, log, lines, line);
    return line;
}
