/* The five services. */
#pragma once

#include <stdbool.h>

typedef enum {
    SERVICE_GATEWAY,
    SERVICE_LOBBY,
    SERVICE_TIMER,
    SERVICE_RESOLVER,
    SERVICE_SCORING,
    SERVICE_COUNT
} service_kind_t;

/* "gateway", "lobby" and so on. */
const char *service_kind_name(service_kind_t kind);

bool service_kind_parse(const char *name, service_kind_t *kind);
