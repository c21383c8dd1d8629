#include "common/worker/turn.h"

#include "common/runtime/log.h"
#include "common/worker/attempt.h"
#include "common/worker/resident.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

enum {
    /* What is due at once is stored as due this much later: a timer steps in only if the worker
     * that was to do it has not. */
    STAND_IN_MS = 500,
    /* How long an update waits for scoring: briefly where commands wait to be stored with it. */
    SCORING_BRIEF_MS = 500,
    SCORING_PATIENT_MS = 4000,
};

static void start(resident_t *resident, int64_t now_ms);

static store_t *store_of(const resident_t *resident) {
    return resident->worker->service->store;
}

static void on_start(flush_t *flush) {
    resident_t *resident = CONTAINER_OF(flush, resident_t, start);
    resident->attempt_count = 0;
    start(resident, store_now_ms(store_of(resident)));
}

/* The turn starts when the loop has read all its input, so calls that came together share it. */
static void plan(resident_t *resident) {
    if (resident->step != TURN_NONE) return;
    resident->step = TURN_PLANNED;
    resident->worker->turn_count++;
    flush_init(&resident->start, on_start);
    flush_request(resident->worker->service->loop, &resident->start);
}

static void finish_jobs(resident_t *resident) {
    while (!list_is_empty(&resident->taken)) {
        job_t *job = CONTAINER_OF(resident->taken.next, job_t, link);
        list_remove(&job->link);
        resident->job_count--;
        job->finish(job, resident);
    }
}

static void refuse_jobs(resident_t *resident, status_t status, const char *problem) {
    list_splice(&resident->taken, &resident->waiting);
    LIST_EACH(link, &resident->taken) job_refuse(CONTAINER_OF(link, job_t, link), status, problem);
}

static int64_t seen_ms(const resident_t *resident, match_clock_t clock) {
    bool knows_more = clock.seen_ms && resident->outages_seen_ms > clock.seen_ms;
    return knows_more ? resident->outages_seen_ms : clock.seen_ms;
}

/* The match is as stored, or has no body. May free the resident. */
static void end(resident_t *resident, bool keeps_body) {
    finish_jobs(resident);
    if (resident->match) {
        watchers_publish(resident);
        resident->clock_seen_ms = seen_ms(resident, match_clock(resident->match));
    }
    resident->step = TURN_NONE;
    resident->worker->turn_count--;
    resident->wants_step &= !resident->worker->service->is_draining;
    if (resident->job_count || resident->wants_step || resident->wants_refresh) plan(resident);

    bool is_in_use = resident->step != TURN_NONE || resident->watcher_count;
    if (resident->match && match_exists(resident->match) && (keeps_body || is_in_use)) {
        resident_touch(resident);
    } else {
        resident_drop_body(resident);
        resident_release(resident);
    }
}

static void fail(resident_t *resident, status_t status, const char *problem) {
    refuse_jobs(resident, status, problem);
    /* The stored due time and the watchers' check bring the work back. */
    resident->wants_step = resident->wants_refresh = false;
    resident->is_stale = true;
    end(resident, true);
}

static void call_advance(worker_t *worker, service_kind_t to, const char *id,
                         bool only_if_watched) {
    Hap__Internal__V1__AdvanceRequest message = HAP__INTERNAL__V1__ADVANCE_REQUEST__INIT;
    message.match_id = (char *)id;
    message.only_if_watched = only_if_watched;
    rpc_request_t request = {
        .to = to, .method = worker->advance, .message = &message.base, .match_id = id};
    rpc_call(worker->service->client, &request, NULL, NULL);
}

void turn_announce(worker_t *worker, const char *id) {
    call_advance(worker, service_of_game(id), id, true);
}

/* Tells the service that has work to do at once, and the one that has the watchers. */
static void tell_others(resident_t *resident, bool has_written) {
    worker_t *worker = resident->worker;
    service_kind_t owner = attempt_owner(resident);
    service_kind_t viewed = service_of_game(resident->id);
    bool hands_over = resident->attempt.is_due_now && owner != worker->service->kind;
    if (hands_over) call_advance(worker, owner, resident->id, false);
    if (has_written && viewed != worker->service->kind && !(hands_over && owner == viewed)) {
        turn_announce(worker, resident->id);
    }
}

static void succeed(resident_t *resident, store_version_t version) {
    const attempt_t *attempt = &resident->attempt;
    bool has_written = journal_unstored(&resident->journal).size > 0;
    if (has_written) {
        if (resident->version.count == 0) resident->is_stale = false;
        resident->version = version;
        journal_keep(&resident->journal);
        watchers_keep_events(resident);
        resident->is_news_urgent |= attempt->is_urgent;
        metric_add(resident->worker->metrics.commits, 1);
    }
    if (attempt->due_ms != STORE_DUE_UNCHANGED) resident->stored_due_ms = attempt->due_ms;
    resident->wants_step = attempt->has_more;
    tell_others(resident, has_written);

    bool is_done_here =
        attempt->has_closed && (match_is_over(resident->match) ||
                                attempt_owner(resident) != resident->worker->service->kind);
    end(resident, !is_done_here);
}

static void commit(resident_t *resident);

static void retry(resident_t *resident, const store_committed_t *refusal) {
    /* In front of those that have come since. */
    list_splice(&resident->taken, &resident->waiting);
    list_splice(&resident->waiting, &resident->taken);
    if (++resident->attempt_count == TURN_ATTEMPTS_MAX) {
        fail(resident, STATUS_UNAVAILABLE, "the match is changing too fast; send the call again");
        return;
    }
    if (refusal->outcome == STORE_CONFLICT) {
        metric_add(resident->worker->metrics.conflicts, 1);
        resident->is_stale = true;
    } else if (refusal->outcome == STORE_OUTAGE) {
        if (attempt_outage(resident, refusal->outage_from_ms, refusal->outage_to_ms,
                           refusal->now_ms)) {
            commit(resident);
            return;
        }
        resident->outages_seen_ms = refusal->outage_to_ms;
    }
    start(resident, refusal->now_ms);
}

static void on_committed(void *context, const store_committed_t *committed) {
    resident_t *resident = context;
    if (committed->status == STATUS_OK && committed->outcome == STORE_COMMITTED) {
        succeed(resident, committed->version);
        return;
    }
    resident_roll_back(resident);
    if (committed->status == STATUS_OK) {
        retry(resident, committed);
    } else {
        fail(resident, committed->status, committed->problem);
    }
}

static int64_t due_to_store(resident_t *resident, bool has_record) {
    attempt_t *attempt = &resident->attempt;
    if (!has_record && !attempt->must_set_due) return STORE_DUE_UNCHANGED;
    int64_t due_ms = match_due_ms(resident->match);
    attempt->is_due_now = due_ms && due_ms <= attempt->now_ms;
    if (attempt->is_due_now) due_ms = attempt->now_ms + STAND_IN_MS;
    bool is_known = due_ms == resident->stored_due_ms && !attempt->has_closed;
    return is_known && !attempt->must_set_due ? STORE_DUE_UNCHANGED : due_ms;
}

/* With no record this confirms the reads and refusals: the match is still as they found it. */
static void commit(resident_t *resident) {
    attempt_t *attempt = &resident->attempt;
    if (!match_exists(resident->match)) {
        resident->wants_step = false;
        end(resident, false);
        return;
    }
    bytes_t record = journal_unstored(&resident->journal);
    attempt->due_ms = due_to_store(resident, record.size > 0);
    store_commit_t request = {
        .id = resident->id,
        .expected = resident->version,
        .record = record,
        .not_before_ms = attempt->not_before_ms,
        .not_after_ms = attempt->not_after_ms ? attempt->not_after_ms - 1 : 0,
        .seen_ms = attempt->only_outage ? 0 : seen_ms(resident, attempt->clock),
        .due_ms = attempt->due_ms,
        .is_due_in_lobby = attempt_owner(resident) == SERVICE_LOBBY,
        .marks_outbox = attempt->marks_outbox,
        .is_over = record.size > 0 && match_is_over(resident->match),
    };
    resident->step = TURN_COMMITTING;
    store_commit(store_of(resident), &request, on_committed, resident);
}

static void apply(resident_t *resident, const scores_t *scores);

static void commit_without_update(resident_t *resident, bool tries_again) {
    attempt_skip_update(resident, "the scoring service does not answer; send the call again");
    resident->attempt.has_more = tries_again;
    commit(resident);
}

static void on_scored(const rpc_result_t *result, void *context) {
    resident_t *resident = context;
    if (result->status == STATUS_OK) {
        apply(resident, result->message);
        return;
    }
    log_write(LOG_LEVEL_WARN, resident->id, NULL, "scoring failed: %s", result->error);
    commit_without_update(resident, resident->attempt.not_after_ms != 0);
}

/* Waiting for scoring must not make a player's command late. */
static int64_t scoring_timeout_ms(const attempt_t *attempt) {
    if (!attempt->not_after_ms) return SCORING_PATIENT_MS;
    int64_t spare_ms = (attempt->not_after_ms - attempt->now_ms) / 4 + 1;
    return spare_ms < SCORING_BRIEF_MS ? spare_ms : SCORING_BRIEF_MS;
}

static void apply(resident_t *resident, const scores_t *scores) {
    worker_t *worker = resident->worker;
    const score_request_t *wanted = attempt_run(resident, scores);
    if (!wanted) {
        commit(resident);
    } else if (rpc_client_live_count(worker->service->client, SERVICE_SCORING) == 0) {
        commit_without_update(resident, false);
    } else {
        rpc_request_t request = {
            .to = SERVICE_SCORING,
            .method = worker->score_round,
            .message = &wanted->base,
            .match_id = resident->id,
            .timeout_ms = scoring_timeout_ms(&resident->attempt),
        };
        rpc_call(worker->service->client, &request, on_scored, resident);
    }
}

static void run(resident_t *resident, int64_t now_ms) {
    if (resident->job_count == 0 && !resident->wants_step) {
        end(resident, true);
        return;
    }
    resident->step = TURN_APPLYING;
    attempt_begin(resident, now_ms);
    apply(resident, NULL);
}

static void give_up_on(resident_t *resident, status_t status, problem_t *problem) {
    if (status == STATUS_DATA_LOSS) {
        log_write(LOG_LEVEL_ERROR, resident->id, NULL, "damaged, and set aside: %s", problem->text);
        metric_add(resident->worker->metrics.damaged, 1);
        store_set_aside(store_of(resident), resident->id, problem->text, NULL, NULL);
        /* The cause may quote a secret order, so only the operator sees it. */
        problem_set(problem, status, "this match's log is damaged; the operator has been told");
    }
    resident_drop_body(resident);
    watchers_end(resident, status, problem->text);
    fail(resident, status, problem->text);
}

static void on_loaded(void *context, const store_loaded_t *loaded) {
    resident_t *resident = context;
    problem_t problem;
    status_t status = loaded->status;
    if (status == STATUS_NOT_FOUND) {
        watchers_end(resident, status, "the match has expired");
        resident_reset(resident);
        resident->is_stale = false;
    } else if (status == STATUS_DATA_LOSS) {
        give_up_on(resident, problem_set(&problem, status, "%s", loaded->problem), &problem);
        return;
    } else if (status != STATUS_OK) {
        fail(resident, status, loaded->problem);
        return;
    } else {
        if (loaded->is_whole && resident->match && resident->version.count) {
            watchers_end(resident, STATUS_UNAVAILABLE, "the match's log was replaced");
        }
        status = resident_catch_up(resident, loaded, &problem);
        if (status != STATUS_OK) {
            give_up_on(resident, status, &problem);
            return;
        }
    }
    run(resident, store_now_ms(store_of(resident)));
}

static bool is_about_to_be_created(const resident_t *resident) {
    if (resident->match || resident->watcher_count) return false;
    if (list_is_empty(&resident->waiting)) return false;
    const job_t *job = CONTAINER_OF(resident->waiting.next, job_t, link);
    return job->request && job->request->descriptor == &hap__v1__create_match_request__descriptor;
}

static void start(resident_t *resident, int64_t now_ms) {
    if (is_about_to_be_created(resident)) {
        resident_reset(resident);
    } else if (resident->is_stale || resident->wants_refresh) {
        resident->step = TURN_LOADING;
        resident->wants_refresh = false;
        metric_add(resident->worker->metrics.loads, 1);
        store_version_t known = resident->match ? resident->version : (store_version_t){0};
        store_load(store_of(resident), resident->id, known, on_loaded, resident);
        return;
    }
    run(resident, now_ms);
}

void turn_add_job(worker_t *worker, const char *id, job_t *job) {
    resident_t *resident = resident_get(worker, id);
    list_init(&job->link);
    list_append(&resident->waiting, &job->link);
    resident->job_count++;
    plan(resident);
}

void turn_refresh(resident_t *resident) {
    /* A job may be a Watch that the store has just confirmed at the version before. */
    if (resident->watcher_count || resident->job_count) {
        resident->wants_refresh = true;
        plan(resident);
    } else if (resident->step == TURN_NONE) {
        resident->is_stale = true;
    }
}

void turn_abandon(resident_t *resident) {
    if (resident->step == TURN_PLANNED) flush_cancel(&resident->start);
    refuse_jobs(resident, STATUS_UNAVAILABLE, "the service is stopping; send the call again");
    finish_jobs(resident);
}
