#include "services/timer/aftermath.h"

#include "common/runtime/metrics.h"

enum {
    OUTBOX_POLL_MS = 200,
    OUTBOX_QUIET_POLL_MS = 500,
    OUTBOX_JOBS_MAX = 512,
    RETENTION_POLL_MIN_MS = 1000,
    RETENTION_POLL_MAX_MS = 60000,
    RETENTION_JOBS_MAX = 64,
    LEASE_MS = 3000,
};

static metric_t *outbox_delay, *outbox_failures, *deletions;

static void on_consumed(void *job, status_t status, int64_t again_ms) {
    if (status == STATUS_OK || status == STATUS_NOT_FOUND) {
        sweep_job_settle(job, status == STATUS_OK ? again_ms : 0);
    } else {
        metric_add(outbox_failures, 1);
        sweep_job_drop(job);
    }
}

static void consume(void *context, sweep_job_t *job, const queue_entry_t *entry) {
    const aftermath_t *aftermath = context;
    if (!entry->was_claimed) {
        int64_t delay_ms = store_now_ms(aftermath->store) - entry->time_ms;
        metric_observe(outbox_delay, delay_ms > 0 ? (double)delay_ms / 1000 : 0);
    }
    aftermath->consumer.changed(aftermath->consumer.context, entry->id, on_consumed, job);
}

sweeper_t *aftermath_outbox_new(loop_t *loop, aftermath_t *aftermath) {
    outbox_delay = metric_histogram("hap_outbox_delay_seconds",
                                    "From a change in a match until a timer took it up.", NULL);
    outbox_failures =
        metric_counter("hap_outbox_failures_total",
                       "Changes that could not be passed on, and will be again.", NULL);
    return sweeper_new(loop, aftermath->store,
                       &(sweeper_options_t){.kind = QUEUE_OUTBOX,
                                            .poll_ms = OUTBOX_POLL_MS,
                                            .quiet_poll_ms = OUTBOX_QUIET_POLL_MS,
                                            .lease_ms = LEASE_MS,
                                            .jobs_max = OUTBOX_JOBS_MAX,
                                            .run = consume,
                                            .context = aftermath});
}

/* Deleting takes three steps. Whichever fails, the lease starts them again from the first. */

static void on_deleted(void *job, const redis_result_t *result) {
    if (result->status == STATUS_OK) metric_add(deletions, 1);
    sweep_job_drop(job);
}

static void on_expired(void *job, status_t status, int64_t again_ms) {
    const aftermath_t *aftermath = sweep_job_context(job);
    bool is_clear = (status == STATUS_OK && again_ms == 0) || status == STATUS_NOT_FOUND;
    if (is_clear) {
        queue_delete_match(aftermath->store, sweep_job_id(job), on_deleted, job);
    } else if (status ==
               STATUS_DATA_LOSS) { /* It waits for the operator, another period at a time. */
        sweep_job_settle(job, store_now_ms(aftermath->store));
    } else {
        sweep_job_drop(job);
    }
}

/* A match that is still in the outbox may have a rating or a webhook to come. */
static void on_outbox_checked(void *job, const redis_result_t *result) {
    const aftermath_t *aftermath = sweep_job_context(job);
    if (result->reply && result->reply->type == REDIS_REPLY_NIL) {
        aftermath->consumer.expired(aftermath->consumer.context, sweep_job_id(job), on_expired,
                                    job);
    } else {
        sweep_job_drop(job);
    }
}

static void expire(void *context, sweep_job_t *job, const queue_entry_t *entry) {
    const aftermath_t *aftermath = context;
    queue_has_mark(aftermath->store, entry->id, on_outbox_checked, job);
}

sweeper_t *aftermath_retention_new(loop_t *loop, aftermath_t *aftermath, int64_t retention_ms) {
    deletions = metric_counter("hap_matches_expired_total",
                               "Finished matches deleted after their retention.", NULL);
    bool is_short = retention_ms < 10 * RETENTION_POLL_MAX_MS;
    return sweeper_new(loop, aftermath->store,
                       &(sweeper_options_t){.kind = QUEUE_OVER,
                                            .age_ms = retention_ms,
                                            .poll_ms = RETENTION_POLL_MIN_MS,
                                            .quiet_poll_ms = is_short ? RETENTION_POLL_MIN_MS
                                                                      : RETENTION_POLL_MAX_MS,
                                            .lease_ms = LEASE_MS,
                                            .jobs_max = RETENTION_JOBS_MAX,
                                            .run = expire,
                                            .context = aftermath});
}
