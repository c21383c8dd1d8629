/* A match as its platform is told of it, in webhooks and searches. This holds user ids, metadata
 * and who is waited for, so it must never reach a player or a channel that players read (rule K).
 *
 * What comes out lives in the arena, and points into the match. */
#pragma once

#include "common/match/match.h"
#include "hap/v1/webhook.pb-c.h"

/* Every field but `seq`, `user` and `report`, which belong to one webhook. */
Hap__V1__WebhookData *describe_match(const match_t *match, const keys_t *keys, arena_t *arena);

/* `user_id` is as the server writes it, with its prefix, and may be NULL. Somebody who is no user,
 * or has been erased, gets only the name. */
Hap__V1__Person *describe_person(const char *name, const char *user_id, const keys_t *keys,
                                 arena_t *arena);

/* Whoever has the seat now, which may be a bot. */
Hap__V1__Person *describe_seat(const match_t *match, unsigned seat, const keys_t *keys,
                               arena_t *arena);

/* "open", "running", "finished" or "aborted", typed to fit protobuf fields. */
char *describe_state(const match_t *match);
