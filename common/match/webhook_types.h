/* The types of webhook, and sets of them as filters. */
#pragma once

#include "common/base/arena.h"
#include "common/base/refusal.h"

typedef enum {
    WEBHOOK_MATCH_STARTED,
    WEBHOOK_PHASE_OPENED,
    WEBHOOK_DEADLINE_NEAR,
    WEBHOOK_DEADLINE_MOVED,
    WEBHOOK_MATCH_PAUSED,
    WEBHOOK_MATCH_RESUMED,
    WEBHOOK_PLAYER_REPLACED,
    WEBHOOK_MATCH_FINISHED,
    WEBHOOK_MATCH_ABORTED,
    /* The rest go only to the deployment's webhook. */
    WEBHOOK_MATCH_CREATED,
    WEBHOOK_USER_WAITING,
    WEBHOOK_MESSAGE_REPORTED,
    WEBHOOK_TYPE_COUNT,
} webhook_type_t;

/* A set has a bit for each type. */
enum {
    WEBHOOK_TYPES_OF_MATCH = (1 << WEBHOOK_MATCH_CREATED) - 1,
    WEBHOOK_TYPES_ALL = (1 << WEBHOOK_TYPE_COUNT) - 1,
};

/* Such as "match.started", typed to fit protobuf fields. */
char *webhook_type_name(webhook_type_t type);

/* The set that a filter lets through. An empty filter lets everything through. */
uint32_t webhook_types_named(char *const *names, size_t count);

/* Refuses a filter that names a type outside the set `allowed`. */
MUST_CHECK status_t webhook_types_check(const char *field, char *const *names, size_t count,
                                        uint32_t allowed, arena_t *arena, problem_t *problem);
