/* RatingService's handlers. */
#pragma once

#include "services/scoring/rating_store.h"

/* `ratings` must last until the service stops. */
void leaderboard_serve(ratings_t *ratings);
