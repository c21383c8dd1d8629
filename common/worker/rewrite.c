/* Replacing a match's log, as erasing a user does. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/worker/turn.h"

typedef struct {
    worker_t *worker;
    char id[MATCH_ID_SIZE];
    unsigned attempt_count;
    worker_edit_fn *edit;
    worker_done_fn *done;
    void *context;
} rewrite_t;

static void on_seen(void *context, const worker_result_t *seen);

static void finish(rewrite_t *rewrite, status_t status, const char *problem) {
    rewrite->done(rewrite->context, &(worker_result_t){.status = status, .problem = problem});
    free(rewrite);
}

static void on_rewritten(void *context, const store_committed_t *committed) {
    rewrite_t *rewrite = context;
    if (committed->status != STATUS_OK) {
        finish(rewrite, committed->status, committed->problem);
    } else if (committed->outcome == STORE_COMMITTED) {
        turn_announce(rewrite->worker, rewrite->id);
        finish(rewrite, STATUS_OK, NULL);
    } else if (++rewrite->attempt_count == TURN_ATTEMPTS_MAX) {
        finish(rewrite, STATUS_UNAVAILABLE, "the match is changing too fast; try again");
    } else {
        worker_inspect(rewrite->worker, rewrite->id, true, on_seen, rewrite);
    }
}

static status_t check_replays(const char *id, const worker_result_t *seen, problem_t *problem) {
    match_t *match = match_new(id);
    status_t status = STATUS_OK;
    for (size_t i = 0; i < seen->log_count && status == STATUS_OK; i++) {
        status = match_apply(match, seen->log[i], &(match_effects_t){.arena = seen->arena}, NULL);
    }
    match_destroy(&match);
    if (status == STATUS_OK) return STATUS_OK;
    return problem_set(problem, STATUS_INTERNAL, "the edited log of %s would not replay", id);
}

static void on_seen(void *context, const worker_result_t *seen) {
    rewrite_t *rewrite = context;
    if (seen->status != STATUS_OK || !rewrite->edit(rewrite->context, seen)) {
        finish(rewrite, seen->status, seen->problem);
        return;
    }
    problem_t problem;
    status_t status = check_replays(rewrite->id, seen, &problem);
    if (status != STATUS_OK) {
        finish(rewrite, status, problem.text);
        return;
    }
    journal_t edited = {0};
    for (size_t i = 0; i < seen->log_count; i++) journal_add(&edited, seen->log[i]);
    bytes_t record = journal_unstored(&edited);
    store_rewrite(rewrite->worker->service->store, rewrite->id, seen->version, &record, 1,
                  on_rewritten, rewrite);
    journal_fini(&edited);
}

void worker_rewrite(worker_t *worker, const char *id, worker_edit_fn *edit, worker_done_fn *done,
                    void *context) {
    rewrite_t *rewrite = memory_new(sizeof *rewrite);
    *rewrite = (rewrite_t){.worker = worker, .edit = edit, .done = done, .context = context};
    snprintf(rewrite->id, sizeof rewrite->id, "%s", id);
    worker_inspect(worker, id, true, on_seen, rewrite);
}
