/* The webhooks that a match's log calls for, worked out by replay, so none is stored and none can
 * be lost. Their positions and numbers depend on the log alone, and never on a filter. Pure. */
#pragma once

#include "common/match/webhook_types.h"
#include "common/record/replay.h"
#include "common/store/progress.h"
#include "services/timer/compose.h"

/* Somebody to whom nothing has been sent for this long may be sent another `user.waiting`, once
 * they have had WAITING_AT_ONCE in a phase. The gap doubles with each. */
enum { WAITING_AT_ONCE = 3, WAITING_FIRST_GAP_MS = 60 * 1000 };

typedef struct {
    int64_t position;
    uint32_t seq;
    webhook_type_t type;
    unsigned seat;      /* Whom it is about, or NOBODY. */
    const post_t *post; /* For a Discord channel, whose notices have no type; otherwise NULL. */
} notice_t;

/* Follows one match's log for one of its webhooks, which may be a Discord channel. */
typedef struct {
    webhook_number_t webhook;
    const char *public_url;
    replay_t replay;
    match_changes_t changes;
    notice_t *items; /* Those of the entry taken last. They last until the next. */
    size_t n_items;

    uint32_t seq;
    struct waiting_told *told; /* For each seat; NULL until this phase's first `user.waiting`. */
} notices_t;

/* `public_url` is HAP_PUBLIC_URL, and must outlive it. */
void notices_init(notices_t *notices, const char *match_id, webhook_number_t webhook,
                  const char *public_url);
void notices_fini(notices_t *notices);

/* Applies the log's next entry, which must last until the one after. If all its notices would lie
 * before the position `from`, they may be left out. It fails as replay_close() does. */
MUST_CHECK status_t notices_take(notices_t *notices, entry_t *entry, int64_t from,
                                 problem_t *problem);

/* The body of one of `items` that is no post. */
const char *notices_body(const notices_t *notices, const notice_t *notice, const keys_t *keys,
                         arena_t *arena);
