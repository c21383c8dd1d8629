/* Tells a match's owner when something in it falls due. */
#pragma once

#include "common/service/service.h"
#include "services/timer/sweeper.h"

/* The service must outlive the sweeper. */
sweeper_t *deadlines_new(service_t *service);
