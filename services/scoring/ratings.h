/* What changes ratings: a finished match, an expired one, and an erased user. */
#pragma once

#include "services/scoring/ledger.h"

/* Serves LedgerService and RatingService. `ledger` must last until the service stops. */
void ratings_serve(ledger_t *ledger, service_t *service, worker_t *worker);
