#include "services/timer/delivery.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/runtime/log.h"
#include "common/store/queue.h"
#include "common/store/script.h"
#include "services/timer/posting.h"
#include "services/timer/retries.h"

enum {
    LOST_LEASE_WAIT_MS = 1000,
    RENEW_MS = 2000,
};

struct delivery {
    sender_t *sender;
    arena_t arena;
    char id[MATCH_ID_SIZE];
    webhook_number_t webhook;
    webhook_name_t name;
    consumer_done_fn *done; /* NULL once the outbox has been answered. */
    void *job;
    bool has_news;    /* The match has come up in the outbox again meanwhile. */
    receiver_t *slot; /* NULL until it has one. */
    alarm_t *renewal; /* NULL until it has the lease. */
    log_reader_t *reader;
    const notice_t *notice;
    posting_t *posting;        /* While a post to Discord is under way. */
    progress_state_t progress; /* As the next move will store it. */
    int64_t stored_next;
    const failure_t *failure, *mended; /* For the next move. */
};

static store_t *store_of(const delivery_t *delivery) {
    return delivery->sender->service->store;
}

static int64_t now_ms(const delivery_t *delivery) {
    return store_match_now_ms(store_of(delivery), delivery->id);
}

static const match_t *match_of(const delivery_t *delivery) {
    return reader_notices(delivery->reader)->replay.match;
}

/* A platform's webhook goes on, and notes what it could not send, so that it can be redelivered. */
static bool is_stopped(const delivery_t *delivery) {
    return delivery->progress.is_gone && delivery->webhook >= PLATFORM_WEBHOOKS;
}

/* These metrics raise alerts, and a player who deletes a webhook must not wake the operator. */
static void count(const delivery_t *delivery, metric_t *metric) {
    if (delivery->webhook < PLATFORM_WEBHOOKS) metric_add(metric, 1);
}

static void release(delivery_t *delivery, status_t status, int64_t again_ms) {
    sender_t *sender = delivery->sender;
    hash_map_remove(&sender->deliveries, text_bytes(delivery->name.text));
    if (delivery->done) delivery->done(delivery->job, status, again_ms);
    if (delivery->posting) posting_abandon(delivery->posting);
    if (delivery->slot) receivers_release(sender->receivers, delivery->slot);
    if (delivery->reader) readers_put_back(delivery->reader);
    alarm_destroy(&delivery->renewal);
    arena_fini(&delivery->arena);
    free(delivery);
}

/* The outbox entry has been put off if the run took the lease, or if it came up meanwhile. Marking
 * it again brings it up at once, to be removed or put off until the next try. */
static void finish(delivery_t *delivery, status_t status, int64_t again_ms) {
    sender_t *sender = delivery->sender;
    if (status == STATUS_OK && (delivery->renewal || delivery->has_news))
        queue_mark(store_of(delivery), delivery->id, NULL, NULL);
    release(delivery, status, again_ms);
    sender->after_delivery(sender);
}

static void move(delivery_t *delivery, int64_t wait_ms, bool is_lease, redis_done_fn *done) {
    const progress_state_t *progress = &delivery->progress;
    progress_move_t move = {.expected_next = delivery->stored_next,
                            .holds_lease = delivery->renewal != NULL,
                            .next = progress->next,
                            .failures = progress->failures,
                            .is_gone = progress->is_gone,
                            .has_skipped = progress->has_skipped,
                            .wait_ms = wait_ms,
                            .is_lease = is_lease,
                            .failure = delivery->failure,
                            .mended = delivery->mended};
    delivery->stored_next = progress->next;
    delivery->failure = delivery->mended = NULL;
    progress_move(store_of(delivery), delivery->id, delivery->webhook, &move, done, delivery);
}

static void on_ended(void *delivery, const redis_result_t *result) {
    bool is_lost = result->status == STATUS_OK && !script_said(result, "moved");
    finish(delivery, result->status, is_lost ? now_ms(delivery) + LOST_LEASE_WAIT_MS : 0);
}

/* The failure that the notice had before this run, or NULL. */
static const failure_t *earlier_failure(const delivery_t *delivery) {
    const progress_state_t *progress = &delivery->progress;
    for (size_t i = 0; i < progress->n_failed; i++)
        if (progress->failed[i].position == delivery->notice->position) return &progress->failed[i];
    return NULL;
}

static void note_failure(delivery_t *delivery, const char *error, bool was_tried) {
    if (delivery->webhook >= PLATFORM_WEBHOOKS) return;
    const notice_t *notice = delivery->notice;
    const failure_t *earlier = earlier_failure(delivery);
    failure_t failure = {notice->position, (earlier ? earlier->attempts : 0) + was_tried,
                         now_ms(delivery), notice->post ? "" : webhook_type_name(notice->type),
                         arena_string(&delivery->arena, error)};
    if (earlier && !was_tried) failure = *earlier;
    delivery->failure = arena_copy(&delivery->arena, &failure, sizeof failure);
}

static void on_found(void *context, status_t status, const notice_t *notice);

static void seek(delivery_t *delivery) {
    reader_seek(delivery->reader, delivery->progress.next, on_found, delivery);
}

static void on_passed(void *delivery, const redis_result_t *result) {
    if (script_said(result, "moved"))
        seek(delivery);
    else
        on_ended(delivery, result);
}

/* A move stores one change of the failures at most, so such a change is stored before going on. */
static void go_past(delivery_t *delivery) {
    delivery->progress.next = delivery->notice->position + 1;
    delivery->progress.failures = 0;
    if (!delivery->failure) delivery->mended = earlier_failure(delivery);
    if (is_stopped(delivery))
        move(delivery, 0, false, on_ended);
    else if (delivery->failure || delivery->mended)
        move(delivery, delivery->renewal ? LEASE_MS : 0, delivery->renewal != NULL, on_passed);
    else
        seek(delivery);
}

/* `cause` is for the log, and may say more than the result's error. */
static void on_failed(delivery_t *delivery, const post_result_t *result, const char *cause) {
    sender_t *sender = delivery->sender;
    bool is_deployments = delivery->webhook == WEBHOOK_OF_DEPLOYMENT;
    /* A clock that has just leapt may be wrong, and makes everything look old. */
    bool is_old = now_ms(delivery) - match_of(delivery)->now_ms > RETRY_GIVE_UP_AFTER_MS &&
                  !store_has_just_leapt(store_of(delivery));
    bool is_final = is_old || result->outcome != POST_FAILED;
    log_write(LOG_LEVEL_WARN, delivery->id, NULL, "%s failed%s: %s%s",
              delivery->webhook < PLATFORM_WEBHOOKS ? "a webhook" : "a post to Discord",
              is_final ? " for good" : "", cause, is_deployments ? " (HAP_WEBHOOK_URL)" : "");
    note_failure(delivery, result->error, true);
    count(delivery, is_final ? sender->dropped : sender->failed);
    if (!is_final) {
        move(delivery, retry_pause_ms(++delivery->progress.failures, result->wait_ms), false,
             on_ended);
        return;
    }
    count(delivery, result->outcome == POST_GONE      ? sender->gone
                    : result->outcome == POST_REFUSED ? sender->refused
                                                      : sender->too_old);
    /* The operator has chosen the deployment's URL, and only the operator turns it off. */
    delivery->progress.is_gone = result->outcome == POST_GONE && !is_deployments;
    delivery->progress.has_skipped = true;
    go_past(delivery);
}

static void on_posted(void *context, const post_result_t *result) {
    delivery_t *delivery = context;
    alarm_stop(delivery->renewal);
    /* Discord's pace makes a run long, and an erasure meanwhile must reach the posts that wait. */
    if (delivery->posting) reader_refresh(delivery->reader);
    delivery->posting = NULL;
    if (result->outcome == POST_DELIVERED) {
        count(delivery, delivery->sender->delivered);
        delivery->progress.has_skipped = false;
        go_past(delivery);
    } else if (result->outcome == POST_PUT_OFF || result->outcome == POST_UNWANTED) {
        move(delivery, result->wait_ms, false, on_ended);
    } else {
        on_failed(delivery, result, result->error);
    }
}

static void on_answered(void *delivery, const http_answer_t *answer) {
    post_result_t result = endpoint_result(answer);
    on_posted(delivery, &result);
}

static void post(delivery_t *delivery) {
    const endpoint_t *endpoint = &delivery->sender->endpoint;
    const notices_t *notices = reader_notices(delivery->reader);
    const notice_t *notice = delivery->notice;
    alarm_set(delivery->renewal, RENEW_MS);
    if (notice->post) {
        delivery->posting = posting_start(endpoint, notices, notice, on_posted, delivery);
        return;
    }
    arena_t arena = {0};
    const char *body = notices_body(notices, notice, worker_keys(endpoint->worker), &arena);
    endpoint_post(endpoint, notices, notice, body, (bytes_t){0}, on_answered, delivery);
    arena_fini(&arena);
}

static void renew(void *context) {
    delivery_t *delivery = context;
    move(delivery, LEASE_MS, true, NULL);
    alarm_set(delivery->renewal, RENEW_MS);
}

static void on_leased(void *context, const redis_result_t *result) {
    delivery_t *delivery = context;
    sender_t *sender = delivery->sender;
    if (!script_said(result, "moved")) {
        on_ended(delivery, result);
        return;
    }
    if (delivery->done) delivery->done(delivery->job, STATUS_OK, now_ms(delivery) + LEASE_MS);
    delivery->done = NULL;
    if (!delivery->renewal) delivery->renewal = alarm_new(sender->service->loop, renew, delivery);

    problem_t problem;
    if (delivery->progress.is_gone) {
        count(delivery, sender->gone);
        note_failure(delivery,
                     delivery->notice->post ? "not tried, as the webhook is gone"
                                            : "not tried after HTTP 410",
                     false);
        go_past(delivery);
    } else if (endpoint_check(&sender->endpoint, reader_notices(delivery->reader), &problem) ==
               STATUS_OK) {
        post(delivery);
    } else {
        on_failed(delivery,
                  &(post_result_t){POST_FAILED, .error = "its host is not in HAP_WEBHOOK_HOSTS"},
                  problem.text);
    }
}

static bool is_wanted(const delivery_t *delivery) {
    bool was_dealt_with =
        delivery->notice->position < delivery->progress.sent && !earlier_failure(delivery);
    return !was_dealt_with && endpoint_wants(&delivery->sender->endpoint,
                                             reader_notices(delivery->reader), delivery->notice);
}

static bool has_slot(delivery_t *delivery) {
    sender_t *sender = delivery->sender;
    const char *url = endpoint_url(&sender->endpoint, reader_notices(delivery->reader));
    if (!delivery->slot)
        delivery->slot =
            receivers_take(sender->receivers, url, delivery->notice->post != NULL, &delivery->name);
    return delivery->slot != NULL;
}

static void on_found(void *context, status_t status, const notice_t *notice) {
    delivery_t *delivery = context;
    delivery->notice = notice;
    if (status != STATUS_OK) {
        /* A damaged match is set aside, and comes up in the outbox when it is put back. */
        finish(delivery, status == STATUS_DATA_LOSS ? STATUS_NOT_FOUND : status, 0);
    } else if (!notice || (delivery->renewal && delivery->sender->service->is_draining)) {
        if (delivery->renewal || delivery->progress.next != delivery->stored_next)
            move(delivery, 0, false, on_ended);
        else
            finish(delivery, STATUS_OK, 0);
    } else if (!is_wanted(delivery)) {
        go_past(delivery);
    } else if (has_slot(delivery)) {
        move(delivery, LEASE_MS, true, on_leased);
    } else {
        finish(delivery, STATUS_OK, now_ms(delivery) + SLOT_WAIT_MS);
    }
}

static void on_progress(void *context, const redis_result_t *result) {
    delivery_t *delivery = context;
    sender_t *sender = delivery->sender;
    progress_state_t *progress = &delivery->progress;
    if (result->status == STATUS_OK)
        *progress = progress_parse(result->reply, delivery->webhook, &delivery->arena);
    bool is_set_back =
        progress->is_followed && now_ms(delivery) < progress->since_ms - STORE_STEP_MS;
    if (!progress->is_followed || is_stopped(delivery)) {
        finish(delivery, result->status, 0);
    } else if (progress->wait_ms > now_ms(delivery) && !is_set_back) {
        finish(delivery, STATUS_OK, progress->wait_ms);
    } else {
        delivery->stored_next = progress->next;
        delivery->reader =
            readers_take(sender->readers, delivery->id, delivery->webhook, progress->next);
        seek(delivery);
    }
}

void delivery_start(sender_t *sender, const webhook_name_t *name, receiver_t *slot,
                    consumer_done_fn *done, void *job) {
    delivery_t *delivery = memory_new(sizeof *delivery);
    *delivery = (delivery_t){.sender = sender,
                             .webhook = webhook_name_number(name),
                             .name = *name,
                             .slot = slot,
                             .done = done,
                             .job = job};
    memcpy(delivery->id, name->text, MATCH_ID_LENGTH);
    hash_map_put(&sender->deliveries, text_bytes(name->text), delivery);
    progress_fetch_one(store_of(delivery), delivery->id, delivery->webhook, on_progress, delivery);
}

void delivery_note_news(delivery_t *delivery) {
    delivery->has_news = true;
}

void delivery_abandon(delivery_t *delivery) {
    release(delivery, STATUS_UNAVAILABLE, 0);
}
