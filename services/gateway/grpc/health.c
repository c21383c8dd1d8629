#include "services/gateway/grpc/health.h"

#include "common/base/refusal.h"
#include "common/base/wire.h"
#include "services/gateway/codec.h"
#include "services/gateway/grpc/response.h"

enum { POLL_MS = 250 };

/* The numbers in health.proto. */
enum { REQUEST_SERVICE = 1, RESPONSE_STATUS = 1 };
enum { SERVING = 1, NOT_SERVING = 2, SERVICE_UNKNOWN = 3 };

static uint8_t present_health(const gateway_t *gateway) {
    return service_is_ready(gateway->service, NULL) ? SERVING : NOT_SERVING;
}

static const char *service_asked(const standard_call_t *call, bytes_t request) {
    bytes_t name = wire_find(request, REQUEST_SERVICE).bytes;
    return name.size ? arena_text(&call->gateway->arena, (const char *)name.data, name.size) : "";
}

static bool is_known(const char *service) {
    for (size_t i = 0; *service && i < method_count; i++) {
        if (strcmp(service, method_specs[i].service->name) == 0) return true;
    }
    return !*service;
}

void health_repeat(const standard_call_t *call) {
    buffer_t *reply = gateway_empty_reply(call->gateway);
    envelope_begin(reply, 0);
    wire_append_number(reply, RESPONSE_STATUS, call->health);
    grpc_send(call->exchange, false, envelope_end(reply));
}

static void tell(standard_call_t *call, uint8_t health) {
    if (call->health == health) return;
    call->health = health;
    health_repeat(call);
}

status_t health_check(standard_call_t *call, bytes_t request, problem_t *problem) {
    const char *service = service_asked(call, request);
    if (!is_known(service)) {
        return REFUSE(problem, STATUS_NOT_FOUND, KEY_GRPC_UNKNOWN_SERVICE,
                      .text = excerpt(service, 60).text);
    }
    tell(call, present_health(call->gateway));
    return STATUS_OK;
}

status_t health_watch(standard_call_t *call, bytes_t request, problem_t *problem) {
    (void)problem;
    gateway_t *gateway = call->gateway;
    if (is_known(service_asked(call, request))) {
        tell(call, present_health(gateway));
        list_append(&gateway->health_watches, &call->link);
        alarm_set_within(gateway->health_alarm, POLL_MS);
    } else {
        tell(call, SERVICE_UNKNOWN);
    }
    return STATUS_OK;
}

void health_poll(void *context) {
    gateway_t *gateway = context;
    if (list_is_empty(&gateway->health_watches)) return;
    uint8_t health = present_health(gateway);
    LIST_EACH(link, &gateway->health_watches) {
        tell(CONTAINER_OF(link, standard_call_t, link), health);
    }
    alarm_set(gateway->health_alarm, POLL_MS);
}
