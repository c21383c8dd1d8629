/* The gateway's state, which its parts share, and how it starts and stops. */
#pragma once

#include "common/http/server.h"
#include "common/service/service.h"
#include "services/gateway/access.h"
#include "services/gateway/json_cache.h"
#include "services/gateway/site.h"

enum { BODY_SIZE_MAX = 64 * 1024 };

typedef struct {
    service_t *service;
    http_server_t *server;
    methods_t methods;
    site_t site;
    list_t sessions;
    list_t watches;   /* Open at a worker. */
    list_t reopening; /* Waiting for `reopen_alarm`. */
    alarm_t *reopen_alarm;
    list_t standard_calls; /* Calls to gRPC's health and reflection, other than watches. */
    list_t health_watches; /* Waiting for `health_alarm` to find a change. */
    alarm_t *health_alarm;
    json_cache_t *shared_json;
    /* Scratch space for one call at a time. Empty each before use, and keep nothing in it. */
    arena_t arena;
    buffer_t request;
    buffer_t reply;
    struct {
        metric_t *connections, *sockets, *buffered, *refused, *dropped, *watches, *reopened;
    } metrics;
    access_t access;
} gateway_t;

static inline buffer_t *gateway_empty_reply(gateway_t *gateway) {
    if (gateway->reply.capacity > BODY_SIZE_MAX) buffer_fini(&gateway->reply);
    gateway->reply.size = 0;
    return &gateway->reply;
}

/* The parts of a service_spec_t. */
MUST_CHECK status_t gateway_start(service_t *service, void **state, problem_t *problem);
void gateway_drain(void *state);
bool gateway_is_idle(void *state);
void gateway_stop(void *state);
