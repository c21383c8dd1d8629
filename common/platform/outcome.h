/* What listings and ratings read from a match's summary. */
#pragma once

#include "common/match/summary.h"

/* What is derived from a match may be written for this long after it was read. A process that was
 * frozen for longer could otherwise bring back a match that has since expired. */
enum { DERIVED_FRESH_MS = 20000 };

/* The seat in which a user sits; -1 if none. */
int summary_seat_of(const match_summary_t *summary, const char *user_id);

/* The seat's line of the final standings; NULL if it has none. */
const Hap__V1__Standing *summary_standing_of(const match_summary_t *summary, size_t seat);

unsigned summary_free_seats(const match_summary_t *summary);
bool summary_is_open(const match_summary_t *summary);

/* Whether it has finished and counts towards ratings. */
bool summary_has_result(const match_summary_t *summary);
