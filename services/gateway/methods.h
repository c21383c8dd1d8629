/* Finding a public method by its name, and the service that answers it. What is declared of each
 * comes from proto/. */
#pragma once

#include "common/base/hash_map.h"
#include "common/base/methods.h"
#include "common/base/service_kind.h"
#include "common/rpc/method.h"
#include "common/runtime/metrics.h"

typedef struct {
    char *name; /* Such as "hap.v1.MatchService/Watch". */
    rpc_method_t rpc;
    const method_spec_t *spec;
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
    hash_map_t by_name;
    method_t *all;
    size_t count;
} methods_t;

void methods_init(methods_t *methods);
void methods_fini(methods_t *methods);

/* UNIMPLEMENTED, with the names that come nearest, if there is no such method. */
MUST_CHECK status_t methods_find(const methods_t *methods, const char *name, method_t **method,
                                 problem_t *problem);

static inline bool method_allows(const method_t *method, Hap__V1__Role role) {
    return method->spec->roles & BY_TOKEN & sender_of(role);
}

/* A token that comes with a method that takes none is ignored. */
static inline bool method_takes_token(const method_t *method) {
    return !(method->spec->roles & BY_ANYBODY);
}

/* `match_id` is valid if the method has one, and `request` is its checked request. */
service_kind_t method_route(const method_t *method, const char *match_id, bytes_t request);

/* Counts a call that has ended. */
void method_note_end(method_t *method, status_t status, double seconds);
