/* What changes ratings: a finished match, an expired one, and an erased user. */
#pragma once

#include "services/scoring/rating_store.h"

/* Serves LedgerService and RatingService. `ratings` must last until the service stops. */
void ratings_serve(ratings_t *ratings, service_t *service, worker_t *worker);
