/* The public methods: who may call each, and which service answers it. */
#pragma once

#include "common/base/service_kind.h"
#include "common/base/table.h"
#include "common/rpc/method.h"
#include "common/runtime/metrics.h"

typedef enum {
    TO_LOBBY,
    TO_TIMER,
    TO_RESOLVER,
    TO_SCORING,
    TO_GAME,  /* The service of the match's game. */
    TO_PHASE, /* The lobby if the request's phase comes before the game, and otherwise as TO_GAME.
               */
} route_t;

typedef struct {
    char *name; /* Such as "hap.v1.MatchService/Watch". */
    rpc_method_t rpc;
    unsigned
        roles; /* A bit for each Role. That of ROLE_UNSPECIFIED means that it takes no token. */
    route_t route;
    bool replays; /* It has a worker replay the match, and so costs far more than the others. */
    bool is_stream;
    /* The numbers of these fields in its request; 0 where there is none. */
    uint32_t match_id_field;
    uint32_t request_id_field;
    uint32_t phase_field;
    uint32_t user_token_field;
    metric_t *latency; /* Made at first use, as are the counts. */
    metric_t *counts[STATUS_COUNT];
} method_t;

/* A zeroed table is empty. */
typedef struct {
    table_t by_name;
    method_t *all;
    size_t count;
} methods_t;

void methods_init(methods_t *methods);
void methods_fini(methods_t *methods);

/* UNIMPLEMENTED, with the names that come nearest, if there is no such method. */
MUST_CHECK status_t methods_find(const methods_t *methods, const char *name, method_t **method,
                                 problem_t *problem);

static inline bool method_allows(const method_t *method, Hap__V1__Role role) {
    return method->roles & (1U << role);
}

/* A token that comes with a method that takes none is ignored. */
static inline bool method_takes_token(const method_t *method) {
    return !method_allows(method, HAP__V1__ROLE__ROLE_UNSPECIFIED);
}

/* `match_id` is valid if the method has one, and `request` is its checked request. */
service_kind_t method_route(const method_t *method, const char *match_id, bytes_t request);

/* Counts a call that has ended. */
void method_note_end(method_t *method, status_t status, double seconds);
