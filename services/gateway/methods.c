#include "services/gateway/methods.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/match_id.h"
#include "common/base/memory.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/base/wire.h"
#include "common/games/games.h"

enum { NAME_SIZE = 128 };

static uint32_t field_number(const ProtobufCMessageDescriptor *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message, name);
    return field ? field->id : 0;
}

void methods_init(methods_t *methods) {
    *methods =
        (methods_t){.all = memory_new(method_count * sizeof(method_t)), .count = method_count};
    for (size_t i = 0; i < method_count; i++) {
        const method_spec_t *spec = &method_specs[i];
        rpc_method_t rpc = {spec->service, &spec->service->methods[spec->index]};
        const ProtobufCMessageDescriptor *request = spec->request;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s/%s", spec->service->name, rpc.descriptor->name);
        methods->all[i] = (method_t){
            .name = string_dup(name),
            .rpc = rpc,
            .spec = spec,
            .match_id_field = field_number(request, "match_id"),
            .request_id_field = field_number(request, "request_id"),
            /* A read names a phase of the past, which says nothing of who has the match now. */
            .phase_field = spec->command ? field_number(request, "phase") : 0,
            .user_token_field = field_number(request, "user_token"),
        };
        hash_map_put(&methods->by_name, text_bytes(name), &methods->all[i]);
    }
}

void methods_fini(methods_t *methods) {
    for (size_t i = 0; i < methods->count; i++) free(methods->all[i].name);
    free(methods->all);
    hash_map_fini(&methods->by_name);
    *methods = (methods_t){0};
}

/* Names the method that was probably meant, or those of its service, or the services. */
static phrase_key_t advise(const methods_t *methods, const char *name, arena_t *arena,
                           params_t *advice) {
    const char *slash = strrchr(name, '/');
    for (const method_t *method = methods->all; method < methods->all + methods->count; method++) {
        if (strcasecmp(slash ? slash + 1 : name, method->rpc.descriptor->name) == 0) {
            advice->value = method->name;
            return KEY_METHOD_MISSPELT;
        }
    }
    for (const method_t *method = methods->all; method < methods->all + methods->count; method++) {
        if (!slash || strncmp(name, method->name, (size_t)(slash + 1 - name)) != 0) continue;
        ARENA_PUSH(arena, advice, values, (char *)method->rpc.descriptor->name);
    }
    if (advice->n_values) return KEY_METHOD_UNKNOWN;
    for (size_t i = 0; i < method_count; i++) {
        if (i && method_specs[i].service == method_specs[i - 1].service) continue;
        ARENA_PUSH(arena, advice, values, (char *)method_specs[i].service->name);
    }
    return KEY_METHOD_UNKNOWN_SERVICE;
}

status_t methods_find(const methods_t *methods, const char *name, method_t **method,
                      problem_t *problem) {
    *method = hash_map_get(&methods->by_name, text_bytes(name));
    if (*method) return STATUS_OK;
    arena_t arena = {0};
    excerpt_t asked = excerpt(name, 60);
    params_t *params = PARAMS(.text = asked.text);
    problem_init(problem, advise(methods, name, &arena, params), params);
    arena_fini(&arena);
    return STATUS_UNIMPLEMENTED;
}

static bool names_lobby_phase(const method_t *method, bytes_t request) {
    char name[WORD_SIZE] = "";
    bytes_t given =
        method->phase_field ? wire_find(request, method->phase_field).bytes : (bytes_t){0};
    if (given.size == 0 || given.size >= sizeof name) return false;
    const phase_t *phase = game_find_phase(all_games, memcpy(name, given.data, given.size));
    return phase && phase->is_in_lobby;
}

service_kind_t method_route(const method_t *method, const char *match_id, bytes_t request) {
    switch (method->spec->route) {
    case HAP__V1__ROUTE__ROUTE_MATCH:
        return names_lobby_phase(method, request) ? SERVICE_LOBBY : match_id_service(match_id);
    case HAP__V1__ROUTE__ROUTE_RESOLVER:
        return SERVICE_RESOLVER;
    case HAP__V1__ROUTE__ROUTE_SCORING:
        return SERVICE_SCORING;
    default:
        return SERVICE_LOBBY;
    }
}

void method_note_end(method_t *method, status_t status, double seconds) {
    char labels[NAME_SIZE];
    const char *name = method->rpc.descriptor->name;
    if (!method->counts[status]) {
        snprintf(labels, sizeof labels, "method=\"%s\",code=\"%s\"", name, status_name(status));
        method->counts[status] =
            metric_counter("hap_gateway_calls_total", "Clients' calls that have ended.", labels);
    }
    metric_add(method->counts[status], 1);
    if (method->spec->is_stream) return;
    if (!method->latency) {
        snprintf(labels, sizeof labels, "method=\"%s\"", name);
        method->latency = metric_histogram("hap_gateway_call_seconds",
                                           "From a unary call's arrival to its answer.", labels);
    }
    metric_observe(method->latency, seconds);
}
