#include "services/gateway/methods.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/match_id.h"
#include "common/base/memory.h"
#include "common/base/wire.h"
#include "hap/v1/directory.pb-c.h"
#include "hap/v1/match.pb-c.h"
#include "hap/v1/rating.pb-c.h"
#include "hap/v1/user.pb-c.h"

enum {
    NO_TOKEN = 1 << HAP__V1__ROLE__ROLE_UNSPECIFIED,
    KEY = 1 << HAP__V1__ROLE__ROLE_PLATFORM,
    USER = 1 << HAP__V1__ROLE__ROLE_USER,
    HOST = 1 << HAP__V1__ROLE__ROLE_HOST | KEY, /* An API key may act as any match's host. */
    SEAT = 1 << HAP__V1__ROLE__ROLE_SEAT,
    CLAIM = 1 << HAP__V1__ROLE__ROLE_CLAIM,
    VIEWER = 1 << HAP__V1__ROLE__ROLE_SPECTATOR | SEAT | HOST,
    ANY_TOKEN = VIEWER | USER | CLAIM,
};

enum { NAME_SIZE = 128 };

#define SERVICE(name) &hap__v1__##name##_service__descriptor

static const struct {
    const ProtobufCServiceDescriptor *service;
    const char *name;
    unsigned roles;
    route_t route;
    bool replays;
} rows[] = {
    {SERVICE(lobby), "CreateMatch", KEY | USER, TO_LOBBY},
    {SERVICE(lobby), "ClaimSeat", CLAIM, TO_LOBBY},
    {SERVICE(lobby), "JoinMatch", USER, TO_LOBBY},
    {SERVICE(lobby), "LeaveMatch", SEAT, TO_LOBBY},
    {SERVICE(lobby), "StartMatch", HOST, TO_LOBBY},
    {SERVICE(lobby), "EnterMatch", USER, TO_LOBBY},
    {SERVICE(lobby), "TakeTome", SEAT, TO_LOBBY},
    {SERVICE(lobby), "PickPowers", SEAT, TO_LOBBY},

    {SERVICE(match), "GetView", VIEWER, TO_GAME},
    {SERVICE(match), "Watch", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "ListEvents", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "GetReport", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "GetPicture", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "GetHistory", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "Export", VIEWER, TO_GAME, .replays = true},
    {SERVICE(match), "GetRules", ANY_TOKEN, TO_RESOLVER},

    {SERVICE(hunt), "ChooseStart", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "SubmitOrder", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "AmendOrder", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "WithdrawOrder", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "PreviewOrder", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "OfferTrade", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "AcceptTrade", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "DeclineTrade", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "WithdrawTrade", SEAT, TO_RESOLVER},
    {SERVICE(hunt), "ShowCards", SEAT, TO_RESOLVER},

    {SERVICE(gyul), "SubmitAnswer", SEAT, TO_SCORING},

    {SERVICE(table), "SetReady", SEAT, TO_PHASE},
    {SERVICE(table), "RequestExtension", SEAT, TO_TIMER},
    {SERVICE(table), "Resign", SEAT, TO_GAME},
    {SERVICE(table), "SendChat", SEAT | HOST, TO_LOBBY},
    {SERVICE(table), "Mute", SEAT, TO_LOBBY},

    {SERVICE(host), "ClosePhase", HOST, TO_PHASE},
    {SERVICE(host), "ExtendPhase", HOST, TO_TIMER},
    {SERVICE(host), "PauseMatch", HOST, TO_TIMER},
    {SERVICE(host), "ResumeMatch", HOST, TO_TIMER},
    {SERVICE(host), "AbortMatch", HOST, TO_GAME},
    {SERVICE(host), "ReplacePlayer", HOST, TO_GAME},
    {SERVICE(host), "GetLinks", HOST, TO_GAME},

    {SERVICE(user), "SignInGuest", NO_TOKEN, TO_LOBBY},
    {SERVICE(user), "WhoAmI", ANY_TOKEN, TO_LOBBY},
    {SERVICE(user), "EraseUser", KEY | USER, TO_LOBBY},

    {SERVICE(directory), "ListMatches", KEY | USER, TO_LOBBY},
    {SERVICE(directory), "ListMyMatches", KEY | USER, TO_LOBBY},
    {SERVICE(directory), "QuickMatch", USER, TO_LOBBY},
    {SERVICE(directory), "Rematch", SEAT, TO_LOBBY},

    {SERVICE(rating), "GetLeaderboard", KEY | USER, TO_SCORING},
    {SERVICE(rating), "GetPlayer", KEY | USER, TO_SCORING},
};

static uint32_t field_number(const ProtobufCMessageDescriptor *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message, name);
    return field ? field->id : 0;
}

void methods_init(methods_t *methods) {
    *methods =
        (methods_t){.all = memory_new(COUNT_OF(rows) * sizeof(method_t)), .count = COUNT_OF(rows)};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s/%s", rows[i].service->name, rows[i].name);
        rpc_method_t rpc = rpc_method(rows[i].service, rows[i].name);
        const ProtobufCMessageDescriptor *request = rpc.descriptor->input;
        methods->all[i] = (method_t){
            .name = string_dup(name),
            .rpc = rpc,
            .roles = rows[i].roles,
            .route = rows[i].route,
            .replays = rows[i].replays,
            /* protobuf-c's descriptors do not tell a stream. */
            .is_stream = request == &hap__v1__watch_request__descriptor,
            .match_id_field = field_number(request, "match_id"),
            .request_id_field = field_number(request, "request_id"),
            .phase_field = field_number(request, "phase"),
            .user_token_field = field_number(request, "user_token"),
        };
        table_put(&methods->by_name, text_bytes(name), &methods->all[i]);
    }
}

void methods_fini(methods_t *methods) {
    for (size_t i = 0; i < methods->count; i++) free(methods->all[i].name);
    free(methods->all);
    table_fini(&methods->by_name);
    *methods = (methods_t){0};
}

/* Names the method that was probably meant, or those of its service, or the services. */
static void advise(const methods_t *methods, const char *name, buffer_t *advice) {
    const char *slash = strrchr(name, '/');
    for (const method_t *method = methods->all; method < methods->all + methods->count; method++) {
        if (strcasecmp(slash ? slash + 1 : name, method->rpc.descriptor->name) == 0) {
            buffer_printf(advice, "Call %s", method->name);
            return;
        }
    }
    for (const method_t *method = methods->all; method < methods->all + methods->count; method++) {
        if (!slash || strncmp(name, method->name, (size_t)(slash + 1 - name)) != 0) continue;
        buffer_printf(advice, "%s%s", advice->size ? ", " : "That service has ",
                      method->rpc.descriptor->name);
    }
    if (advice->size) return;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (i && rows[i].service == rows[i - 1].service) continue;
        buffer_printf(advice, "%s%s", i ? ", " : "The services are ", rows[i].service->name);
    }
}

status_t methods_find(const methods_t *methods, const char *name, method_t **method,
                      problem_t *problem) {
    *method = table_get(&methods->by_name, text_bytes(name));
    if (*method) return STATUS_OK;
    buffer_t advice = {0};
    advise(methods, name, &advice);
    problem_set(problem, STATUS_UNIMPLEMENTED, "There is no method \"%.60s\". %s.", name,
                buffer_text(&advice));
    buffer_fini(&advice);
    return STATUS_UNIMPLEMENTED;
}

static bool is_lobby_phase(bytes_t phase) {
    static const char *const phases[] = {"open", "pregame", "draft"};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        if (phase.size == strlen(phases[i]) &&
            strncasecmp((const char *)phase.data, phases[i], phase.size) == 0) {
            return true;
        }
    }
    return false;
}

service_kind_t method_route(const method_t *method, const char *match_id, bytes_t request) {
    static const service_kind_t fixed[] = {[TO_LOBBY] = SERVICE_LOBBY,
                                           [TO_TIMER] = SERVICE_TIMER,
                                           [TO_RESOLVER] = SERVICE_RESOLVER,
                                           [TO_SCORING] = SERVICE_SCORING};
    if (method->route < COUNT_OF(fixed)) return fixed[method->route];
    if (method->route == TO_PHASE &&
        is_lobby_phase(wire_find(request, method->phase_field).bytes)) {
        return SERVICE_LOBBY;
    }
    return match_id_game(match_id) == GAME_HUNT ? SERVICE_RESOLVER : SERVICE_SCORING;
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
    if (method->is_stream) return;
    if (!method->latency) {
        snprintf(labels, sizeof labels, "method=\"%s\"", name);
        method->latency = metric_histogram("hap_gateway_call_seconds",
                                           "From a unary call's arrival to its answer.", labels);
    }
    metric_observe(method->latency, seconds);
}
