#include "common/worker/transaction.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/due.h"
#include "common/runtime/log.h"
#include "common/worker/batch.h"
#include "common/worker/cache.h"
#include "common/worker/forward.h"
#include "common/worker/load.h"
#include "common/worker/lookups.h"
#include "common/worker/probe.h"
#include "common/worker/recall.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

enum {
    /* What is due at once is stored as due this much later, so that a timer steps in only if the
     * worker that was to do it has not. */
    TIMER_GRACE_MS = 500,
    /* How long a batch waits for another service: briefly where commands wait to be stored. */
    SUBCALL_BRIEF_MS = 500,
    SUBCALL_PATIENT_MS = 4000,
    /* How far a batch's time may be behind the store's clock: little if it starts a phase's clock.
     * Each try allows as much again, so a slow store only costs tries. */
    LAG_OPENING_MS = 1000,
    LAG_OTHER_MS = 10000,
};

static void start(cached_t *cached, int64_t now_ms);
static void commit(cached_t *cached);

static store_t *store_of(const cached_t *cached) {
    return cached->worker->service->store;
}

/* --- Beginning and ending ------------------------------------------------------------------- */

static void on_start(flush_t *flush) {
    cached_t *cached = CONTAINER_OF(flush, cached_t, start);
    cached->try_count = 0;
    start(cached, store_match_now_ms(store_of(cached), cached->id));
}

/* It starts when the loop has read all its input, so calls that came together share a commit. */
static void schedule(cached_t *cached) {
    if (cached->state != TRANSACTION_IDLE) return;
    cached->state = TRANSACTION_SCHEDULED;
    cached->worker->transaction_count++;
    flush_init(&cached->start, on_start);
    flush_request(cached->worker->service->loop, &cached->start);
}

static bool is_crowds(const job_t *job) {
    return job->turn.priority == RPC_PRIORITY_SECOND;
}

static bool has_waiting_jobs(const cached_t *cached) {
    return !list_is_empty(&cached->waiting) || !list_is_empty(&cached->waiting_crowd);
}

void transaction_finish_job(cached_t *cached, job_t *job) {
    list_remove(&job->link);
    cached->job_count--;
    cached->crowd_job_count -= is_crowds(job);
    cached->worker->crowd_job_count -= is_crowds(job);
    job->finish(job, cached);
}

static void finish_jobs(cached_t *cached) {
    while (!list_is_empty(&cached->taken)) {
        job_t *job = CONTAINER_OF(cached->taken.next, job_t, link);
        if (job->status == STATUS_OK && job->is_lookup)
            lookups_add(cached, job);
        else
            transaction_finish_job(cached, job);
    }
}

static void refuse_jobs(cached_t *cached, status_t status, const problem_t *problem) {
    list_splice(&cached->taken, &cached->waiting);
    list_splice(&cached->taken, &cached->waiting_crowd);
    LIST_EACH(link, &cached->taken) job_refuse(CONTAINER_OF(link, job_t, link), status, problem);
}

/* The copy is as stored, or there is none. This may free `cached`. */
static void end(cached_t *cached, bool keeps_copy) {
    cached->state = TRANSACTION_ENDING;
    finish_jobs(cached);
    if (cached->is_unwanted) keeps_copy = cached->is_unwanted = false;
    if (cached->match) {
        watchers_publish(cached);
        recall_wake(cached);
        cached->probe_seen_ms = batch_seen_ms(cached);
    }
    free(cached->store_problem);
    cached->store_problem = NULL;
    cached->state = TRANSACTION_IDLE;
    cached->worker->transaction_count--;
    if (cached->worker->service->is_draining) cached->due_work = DUE_WORK_NONE;
    if (has_waiting_jobs(cached) || cached->due_work || cached->freshness == COPY_WANTED)
        schedule(cached);

    bool is_in_use =
        cached->state != TRANSACTION_IDLE || cached->watcher_count || cached->job_count;
    if (cached->match && match_exists(cached->match) && (keeps_copy || is_in_use)) {
        cache_touch(cached);
    } else {
        cache_evict(cached);
        cache_release(cached);
    }
}

void transaction_fail_waiters(cached_t *cached, status_t status, const problem_t *problem) {
    lookups_refuse(cached, status, problem);
    if (cache_is_awaited(cached)) watchers_end(cached, status, problem);
}

static void end_in_failure(cached_t *cached) {
    /* The stored due time and the version probe bring the work back. */
    cached->due_work = DUE_WORK_NONE;
    cached->freshness = COPY_STALE;
    end(cached, true);
}

/* Any of the jobs may be the resend of a command that is stored, so none is told of a limit. */
static void fail(cached_t *cached, status_t status, const problem_t *problem) {
    if (status == STATUS_RESOURCE_EXHAUSTED) status = STATUS_UNAVAILABLE;
    refuse_jobs(cached, status, problem);
    if (!cached->match || !match_exists(cached->match))
        transaction_fail_waiters(cached, status, problem);
    end_in_failure(cached);
}

/* The store is full, and the copy has been loaded again since. It shows which of the commands were
 * stored by an earlier try, and only the others are refused. */
static void refuse_all_but_resends(cached_t *cached) {
    refuse_jobs(cached, STATUS_RESOURCE_EXHAUSTED, cached->store_problem);
    LIST_EACH(link, &cached->taken) {
        job_t *job = CONTAINER_OF(link, job_t, link);
        if (batch_find_resend(cached, job) == RESEND_SAME) job->status = STATUS_OK;
    }
    end_in_failure(cached);
}

/* --- Committing ----------------------------------------------------------------------------- */

void transaction_tell(worker_t *worker, service_kind_t to, const char *id, bool only_if_watched) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    message.match_id = (char *)id;
    message.only_if_watched = only_if_watched;
    rpc_request_t request = {.to = to,
                             .method = RPC_METHOD(hap__internal__v1__worker_service, "Advance"),
                             .message = &message.base,
                             .match_id = id};
    rpc_call(worker->service->client, &request, NULL, NULL);
}

static bool is_due_now(const batch_t *batch) {
    return batch->next_due_ms && batch->next_due_ms <= batch->now_ms;
}

/* Tells the service that has work to do at once, and the one that has the watchers. */
static void tell_others(const cached_t *cached, bool has_written) {
    worker_t *worker = cached->worker;
    service_kind_t owner = match_owner(cached->match);
    service_kind_t watched_at = match_id_service(cached->id);
    bool hands_over = is_due_now(&cached->batch) && owner != worker->service->kind;
    if (hands_over) transaction_tell(worker, owner, cached->id, false);
    if (has_written && watched_at != worker->service->kind && !(hands_over && owner == watched_at))
        transaction_tell(worker, watched_at, cached->id, true);
}

static void succeed(cached_t *cached, store_version_t version) {
    const batch_t *batch = &cached->batch;
    bool has_written = batch->commit.record.size > 0;
    if (has_written) {
        if (cached->freshness == COPY_ASSUMED_NEW) cached->freshness = COPY_CURRENT;
        cached->version = version;
        journal_keep(&cached->journal);
        recall_follow(cached);
        metric_add(cached->worker->metrics.commits, 1);
    }
    cached->shift_ms = batch->commit.shift_ms;
    if (batch->commit.due_ms != STORE_DUE_UNCHANGED) cached->stored_due_ms = batch->commit.due_ms;
    if (batch->stage != BATCH_OUTAGE)
        cached->due_work = batch->stage == BATCH_CUT_SHORT ? DUE_WORK_WANTED : DUE_WORK_NONE;
    probe_put_off(cached);
    tell_others(cached, has_written);
    bool is_done_here =
        batch->close_count > 0 && (match_is_over(cached->match) ||
                                   match_owner(cached->match) != cached->worker->service->kind);
    end(cached, !is_done_here);
}

/* The batch's jobs go back in front of those that have come since. */
static void requeue_taken(cached_t *cached) {
    list_splice(&cached->taken, &cached->waiting);
    list_splice(&cached->waiting, &cached->taken);
}

static void try_again(cached_t *cached, const store_committed_t *refusal) {
    requeue_taken(cached);
    if (++cached->try_count == WORKER_TRIES_MAX) {
        problem_t problem;
        fail(cached, REFUSE(&problem, STATUS_UNAVAILABLE, KEY_WORKER_CHANGING_TOO_FAST), &problem);
        return;
    }
    if (refusal->outcome == STORE_CONFLICT) {
        metric_add(cached->worker->metrics.conflicts, 1);
        cached->freshness = COPY_WANTED;
    } else if (refusal->outcome == STORE_OUTAGE && cached->match) {
        if (batch_outage(cached, refusal->outage_from_ms, refusal->outage_to_ms, refusal->now_ms)) {
            commit(cached);
            return;
        }
        cached->outages_seen_ms = refusal->outage_to_ms;
    } else if (refusal->outcome == STORE_SHIFTED || refusal->outcome == STORE_MISTIMED) {
        if (refusal->outcome == STORE_SHIFTED) cached->shift_ms = refusal->shift_ms;
        if (cached->match && batch_clock_step(cached, refusal->now_ms)) {
            commit(cached);
            return;
        }
    }
    start(cached, refusal->now_ms);
}

static void on_rolled_back(cached_t *cached, status_t status, const problem_t *problem) {
    (void)status, (void)problem;
    store_committed_t refusal = *cached->refusal;
    free(cached->refusal);
    cached->refusal = NULL;
    if (refusal.status == STATUS_OK) {
        try_again(cached, &refusal);
    } else if (refusal.status == STATUS_RESOURCE_EXHAUSTED) {
        cached->freshness = COPY_WANTED;
        start(cached, cached->batch.now_ms);
    } else {
        fail(cached, refusal.status, cached->store_problem);
    }
}

static void on_committed(void *context, const store_committed_t *committed) {
    cached_t *cached = context;
    if (committed->status == STATUS_OK && committed->outcome == STORE_COMMITTED) {
        succeed(cached, committed->version);
        return;
    }
    cached->refusal = memory_dup(committed, sizeof *committed);
    if (committed->status != STATUS_OK)
        cached->store_problem = memory_dup(committed->problem, sizeof(problem_t));
    load_roll_back(cached, on_rolled_back);
}

static int64_t due_to_store(cached_t *cached) {
    batch_t *batch = &cached->batch;
    bool is_claimed = batch->due_work == DUE_WORK_CLAIMED;
    if (batch->commit.record.size == 0 && !is_claimed) return STORE_DUE_UNCHANGED;
    batch->next_due_ms = due_time_ms(cached->match);
    int64_t due_ms = is_due_now(batch) ? batch->now_ms + TIMER_GRACE_MS : batch->next_due_ms;
    bool is_stored = due_ms == cached->stored_due_ms && batch->close_count == 0;
    return is_stored && !is_claimed ? STORE_DUE_UNCHANGED : due_ms;
}

/* With no record this confirms the reads and refusals: the match is still as they found it. */
static void commit(cached_t *cached) {
    if (!match_exists(cached->match) && cached->freshness == COPY_ASSUMED_NEW) {
        /* The refused creation may be a resend of one that a release with other limits accepted. */
        requeue_taken(cached);
        cached->freshness = COPY_WANTED;
        start(cached, cached->batch.now_ms);
        return;
    }
    if (!match_exists(cached->match)) {
        cached->due_work = DUE_WORK_NONE;
        end(cached, false);
        return;
    }
    store_commit_t *commit = &cached->batch.commit;
    commit->record = journal_unstored(&cached->journal);
    commit->due_ms = due_to_store(cached);
    bool opens_phase = commit->record.size > 0 && cached->match->running_ms == cached->batch.now_ms;
    commit->made_ms = cached->batch.now_ms;
    commit->lag_max_ms =
        (opens_phase ? LAG_OPENING_MS : LAG_OTHER_MS) * (cached->try_count + INT64_C(1));
    commit->is_due_in_lobby = match_owner(cached->match) == SERVICE_LOBBY;
    commit->is_over = commit->record.size > 0 && match_is_over(cached->match);
    cached->state = TRANSACTION_COMMITTING;
    store_commit(store_of(cached), commit, on_committed, cached);
}

/* --- Applying ------------------------------------------------------------------------------- */

static void apply(cached_t *cached);

/* A batch's calls to other services join the trace of its last accepted command that has one. */
static const char *traceparent_of(const cached_t *cached) {
    const char *found = NULL;
    LIST_EACH(link, &cached->taken) {
        const job_t *job = CONTAINER_OF(link, job_t, link);
        const char *own = job->call ? job->call->traceparent : NULL;
        if (job->kind == JOB_COMMAND && job->status == STATUS_OK && own && *own) found = own;
    }
    return found;
}

static void on_consulted(const rpc_result_t *result, void *context) {
    cached_t *cached = context;
    if (result->status == STATUS_OK) {
        batch_resume(cached, result->message);
    } else {
        const subcall_t *subcall = batch_subcall(cached);
        log_traced(LOG_LEVEL_WARN, cached->id, NULL, traceparent_of(cached),
                   "the %s service's %s failed: %s", service_kind_name(subcall->to),
                   subcall->method, result->problem->text);
        /* If the wait was cut short for the commands' sake, the next can be patient. */
        batch_give_up(cached, cached->batch.commit.not_after_ms ? BATCH_CUT_SHORT : BATCH_DONE);
    }
    apply(cached);
}

/* Waiting must not make a player's command late. */
static int64_t subcall_timeout_ms(const batch_t *batch) {
    if (!batch->commit.not_after_ms) return SUBCALL_PATIENT_MS;
    int64_t spare_ms = (batch->commit.not_after_ms - batch->now_ms) / 4 + 1;
    return spare_ms < SUBCALL_BRIEF_MS ? spare_ms : SUBCALL_BRIEF_MS;
}

static void apply(cached_t *cached) {
    rpc_client_t *client = cached->worker->service->client;
    cached->state = TRANSACTION_APPLYING;
    const subcall_t *subcall = batch_run(cached);
    if (subcall && rpc_client_live_count(client, subcall->to) > 0) {
        cached->state = TRANSACTION_CONSULTING;
        rpc_request_t request = {.to = subcall->to,
                                 .method = rpc_method(subcall->service, subcall->method),
                                 .message = subcall->request,
                                 .match_id = cached->id,
                                 .traceparent = traceparent_of(cached),
                                 .timeout_ms = subcall_timeout_ms(&cached->batch)};
        rpc_call(client, &request, on_consulted, cached);
        return;
    }
    if (subcall) batch_give_up(cached, BATCH_DONE);
    commit(cached);
}

static void on_replayed(cached_t *cached, status_t status, const problem_t *problem) {
    (void)status, (void)problem;
    start(cached, store_match_now_ms(store_of(cached), cached->id));
}

static void run(cached_t *cached, int64_t now_ms) {
    if (load_lacks_undo(cached)) {
        load_again(cached, on_replayed);
        return;
    }
    forward_commands(cached, transaction_add_job);
    if (!has_waiting_jobs(cached) && cached->due_work == DUE_WORK_NONE) {
        end(cached, true);
        return;
    }
    batch_begin(cached, now_ms);
    apply(cached);
}

/* --- Loading -------------------------------------------------------------------------------- */

static void on_loaded(cached_t *cached, status_t status, const problem_t *problem) {
    if (status != STATUS_OK)
        fail(cached, status, problem);
    else if (cached->store_problem)
        refuse_all_but_resends(cached);
    else
        run(cached, store_match_now_ms(store_of(cached), cached->id));
}

static bool is_about_to_be_created(const cached_t *cached) {
    if (cached->match || cached->watcher_count || !list_is_empty(&cached->lookups) ||
        list_is_empty(&cached->waiting))
        return false;
    const job_t *job = CONTAINER_OF(cached->waiting.next, job_t, link);
    return job->kind == JOB_COMMAND && job->spec->command == COMMAND(CREATED);
}

static void start(cached_t *cached, int64_t now_ms) {
    if (cached->freshness == COPY_STALE && is_about_to_be_created(cached)) {
        cache_reset(cached);
        cached->freshness = COPY_ASSUMED_NEW;
    } else if (cached->freshness != COPY_CURRENT) {
        /* It is marked now, so that news of a change during the load brings another. */
        cached->freshness = COPY_CURRENT;
        load_from_store(cached, on_loaded);
        return;
    }
    run(cached, now_ms);
}

/* --- From outside --------------------------------------------------------------------------- */

static status_t check_room(const cached_t *cached, const job_t *job, problem_t *problem) {
    if (!is_crowds(job)) {
        if (cached->job_count - cached->crowd_job_count < WORKER_WAITING_MAX) return STATUS_OK;
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_WORKER_QUEUE_FULL,
                      .max = WORKER_WAITING_MAX);
    }
    if (cached->crowd_job_count < WORKER_CROWD_WAITING_MAX &&
        cached->worker->crowd_job_count < WORKER_CROWDS_WAITING_MAX)
        return STATUS_OK;
    /* The gateway opens a stream again by itself if it is told that the service is unavailable. */
    return REFUSE(problem, job->kind == JOB_WATCH ? STATUS_UNAVAILABLE : STATUS_RESOURCE_EXHAUSTED,
                  KEY_SERVICE_FULL);
}

status_t transaction_add_job(worker_t *worker, const char *id, job_t *job, problem_t *problem) {
    if (!match_id_is_valid(id))
        return REFUSE(problem, id[0] ? STATUS_NOT_FOUND : STATUS_INVALID_ARGUMENT, KEY_MATCH_BAD_ID,
                      .field = "matchId", .text = excerpt(id, 40).text);
    if (worker->is_stopping) return REFUSE(problem, STATUS_UNAVAILABLE, KEY_WORKER_STOPPING);
    cached_t *cached = cache_get(worker, id);
    status_t status = check_room(cached, job, problem);
    if (status != STATUS_OK) {
        cache_release(cached);
        return status;
    }
    list_init(&job->link);
    list_append(is_crowds(job) ? &cached->waiting_crowd : &cached->waiting, &job->link);
    cached->job_count++;
    cached->crowd_job_count += is_crowds(job);
    worker->crowd_job_count += is_crowds(job);
    schedule(cached);
    return STATUS_OK;
}

void transaction_refresh(cached_t *cached) {
    /* A job may be a Watch that the store has just confirmed at the version before. */
    if (cached->watcher_count || cached->job_count) {
        cached->freshness = COPY_WANTED;
        schedule(cached);
    } else if (cached->freshness == COPY_CURRENT) {
        cached->freshness = COPY_STALE;
    }
}

void transaction_abandon(cached_t *cached) {
    if (cached->state == TRANSACTION_SCHEDULED) flush_cancel(&cached->start);
    problem_t problem;
    refuse_jobs(cached, REFUSE(&problem, STATUS_UNAVAILABLE, KEY_WORKER_STOPPED), &problem);
    finish_jobs(cached);
    lookups_refuse(cached, STATUS_UNAVAILABLE, &problem);
}
