#include "services/lobby/rewrite.h"

#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/record/journal.h"

typedef struct {
    const lobby_t *lobby;
    char id[MATCH_ID_SIZE];
    unsigned try_count;
    rewrite_scope_t scope;
    rewrite_edit_fn *edit;
    worker_done_fn *done;
    void *context;
} rewrite_t;

static void on_seen(void *context, const worker_result_t *seen);

static void finish(rewrite_t *rewrite, status_t status, const problem_t *problem) {
    rewrite->done(rewrite->context, &(worker_result_t){.status = status, .problem = problem});
    free(rewrite);
}

static void on_rewritten(void *context, const store_committed_t *committed) {
    rewrite_t *rewrite = context;
    if (committed->status != STATUS_OK) {
        finish(rewrite, committed->status, committed->problem);
    } else if (committed->outcome == STORE_COMMITTED) {
        worker_announce(rewrite->lobby->worker, rewrite->id);
        finish(rewrite, STATUS_OK, NULL);
    } else if (++rewrite->try_count == WORKER_TRIES_MAX) {
        finish(rewrite, STATUS_UNAVAILABLE, PROBLEM(KEY_WORKER_CHANGING_TOO_FAST));
    } else {
        worker_inspect(rewrite->lobby->worker, rewrite->id, true, on_seen, rewrite);
    }
}

static bool replays(const char *id, entries_t entries) {
    replay_t replay;
    replay_open(&replay, id, entries);
    while (replay_next(&replay)) continue;
    return replay_close(&replay, NULL) == STATUS_OK && entries.count > 0;
}

static void on_seen(void *context, const worker_result_t *seen) {
    rewrite_t *rewrite = context;
    if (seen->status != STATUS_OK || !rewrite->edit(rewrite->context, seen)) {
        finish(rewrite, seen->status, seen->problem);
        return;
    }
    if (rewrite->scope == REWRITE_ANYTHING && !replays(rewrite->id, seen->entries)) {
        finish(rewrite, STATUS_INTERNAL,
               PROBLEM(KEY_ERASURE_WOULD_NOT_REPLAY, .value = rewrite->id));
        return;
    }
    journal_t edited = {0};
    for (size_t i = 0; i < seen->entries.count; i++)
        journal_add(&edited, seen->entries.items[i], seen->record_format);
    bytes_t record = journal_unstored(&edited);
    store_rewrite(rewrite->lobby->service->store, rewrite->id, seen->version, &record, 1,
                  on_rewritten, rewrite);
    journal_fini(&edited);
}

void rewrite_match(const lobby_t *lobby, const char *id, rewrite_scope_t scope,
                   rewrite_edit_fn *edit, worker_done_fn *done, void *context) {
    rewrite_t *rewrite = memory_new(sizeof *rewrite);
    *rewrite =
        (rewrite_t){.lobby = lobby, .scope = scope, .edit = edit, .done = done, .context = context};
    snprintf(rewrite->id, sizeof rewrite->id, "%s", id);
    worker_inspect(lobby->worker, id, true, on_seen, rewrite);
}
