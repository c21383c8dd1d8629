/* Finds the guests among the players that release 0.1.0 rated. It stored only a hash of each user's
 * id, but the logs of the rated matches hold the ids until they expire. So a copy that starts reads
 * those logs in the background, one at a time, unless an earlier search has read them all. */
#pragma once

#include "services/scoring/rating_store.h"

typedef struct guest_search guest_search_t;

guest_search_t *guest_search_new(const ratings_t *ratings);

/* Call it after the worker has been destroyed. */
void guest_search_destroy(guest_search_t **pointer);
