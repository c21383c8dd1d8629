/* A service's /healthz, /readyz and /metrics. */
#pragma once

#include "common/http/server.h"
#include "common/service/service.h"

/* Listens where the settings say. The service must outlive the server. */
MUST_CHECK status_t admin_port_open(service_t *service, http_server_t **server, problem_t *problem);
