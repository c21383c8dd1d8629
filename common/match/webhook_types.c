#include "common/match/webhook_types.h"

#include <string.h>

static char *const type_names[WEBHOOK_TYPE_COUNT] = {
    [WEBHOOK_MATCH_STARTED] = "match.started",     [WEBHOOK_PHASE_OPENED] = "phase.opened",
    [WEBHOOK_DEADLINE_NEAR] = "deadline.near",     [WEBHOOK_DEADLINE_MOVED] = "deadline.moved",
    [WEBHOOK_MATCH_PAUSED] = "match.paused",       [WEBHOOK_MATCH_RESUMED] = "match.resumed",
    [WEBHOOK_PLAYER_REPLACED] = "player.replaced", [WEBHOOK_MATCH_FINISHED] = "match.finished",
    [WEBHOOK_MATCH_ABORTED] = "match.aborted",     [WEBHOOK_MATCH_CREATED] = "match.created",
    [WEBHOOK_USER_WAITING] = "user.waiting",       [WEBHOOK_MESSAGE_REPORTED] = "message.reported",
};

char *webhook_type_name(webhook_type_t type) {
    return type_names[type];
}

uint32_t webhook_types_named(char *const *names, size_t count) {
    uint32_t types = count == 0 ? WEBHOOK_TYPES_ALL : 0;
    for (size_t i = 0; i < count; i++)
        for (unsigned type = 0; type < WEBHOOK_TYPE_COUNT; type++)
            if (strcmp(names[i], type_names[type]) == 0) types |= 1U << type;
    return types;
}

status_t webhook_types_check(const char *field, char *const *names, size_t count, uint32_t allowed,
                             arena_t *arena, problem_t *problem) {
    for (size_t i = 0; i < count; i++) {
        if (webhook_types_named(&names[i], 1) & allowed) continue;
        const char *choices = NULL;
        for (unsigned type = 0; type < WEBHOOK_TYPE_COUNT; type++)
            if (allowed >> type & 1)
                choices = choices ? arena_printf(arena, "%s, %s", choices, type_names[type])
                                  : type_names[type];
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WEBHOOK_UNKNOWN_TYPE, .field = field,
                      .text = excerpt(names[i], 40).text, .value = choices);
    }
    return STATUS_OK;
}
