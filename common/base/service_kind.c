#include "common/base/service_kind.h"

#include <assert.h>
#include <string.h>

static const char *const NAMES[SERVICE_COUNT] = {"gateway", "lobby", "timer", "resolver",
                                                 "scoring"};

const char *service_kind_name(service_kind_t kind) {
    assert(kind < SERVICE_COUNT);
    return NAMES[kind];
}

bool service_kind_parse(const char *name, service_kind_t *kind) {
    for (service_kind_t each = 0; each < SERVICE_COUNT; each++) {
        if (strcmp(name, NAMES[each]) != 0) continue;
        *kind = each;
        return true;
    }
    return false;
}
