#include "common/games/log.h"

#include "common/base/message.h"

Hap__V1__LogLine *rules_log_add(rules_log_t *log, uint32_t round, const char *kind,
                                phrase_key_t key, const params_t *params) {
    Hap__V1__LogLine *line = MESSAGE_NEW(log->arena, hap__v1__log_line);
    line->round = round;
    line->kind = (char *)kind;
    PHRASE_SET(log->arena, line, key, params);
    if (params->player) line->player = (char *)line->params->player;
    ARENA_PUSH(log->arena, log, lines, line);
    return line;
}
