/* The match as each viewer may see it. */
#pragma once

#include "common/match/match.h"
#include "hap/v1/directory.pb-c.h"

/* The two halves of a view. No field is set in both, so their wire forms may be joined. The
 * viewer's half holds the settings if `keys` is not NULL. */
Hap__V1__View *view_public(const match_t *match, arena_t *arena);
Hap__V1__View *view_private(const match_t *match, const viewer_t *viewer, const keys_t *keys,
                            arena_t *arena);

/* Both halves, with the settings. `keys` may be NULL, which leaves out the server's key. */
Hap__V1__View *view_whole(const match_t *match, const viewer_t *viewer, const keys_t *keys,
                          arena_t *arena);

/* What a listing or a link shows of the match. */
Hap__V1__MatchSummary *view_summary(const match_t *match, arena_t *arena);

/* What a seat should do before the deadline, which is that seat's secret. Saying ready is last. */
Hap__V1__Duty **view_duties(const match_t *match, unsigned seat, arena_t *arena, size_t *count);

phrase_t *view_duty_phrase(const Hap__V1__Duty *duty, arena_t *arena);

/* For a game's private view. `kind` must be a constant. */
void view_add_duty(Hap__V1__View *view, arena_t *arena, const char *kind, phrase_key_t key,
                   const params_t *params);

/* A number that changes whenever a view's `settings` do. */
uint32_t view_settings_version(const match_t *match);
