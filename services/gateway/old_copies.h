/* During an upgrade a call may reach a lobby of release 0.1.0, which skips the fields that it does
 * not know. Only the gateway can keep such a call from it. */
#pragma once

#include "services/gateway/gateway.h"

/* UNAVAILABLE if a copy of that release is live, and would get this checked request wrong. */
MUST_CHECK status_t old_copies_check(gateway_t *gateway, const method_t *method, Hap__V1__Role role,
                                     bytes_t request, problem_t *problem);
