/* The structures that the worker's modules share. Services use worker.h alone. */
#pragma once

#include "common/base/table.h"
#include "common/runtime/metrics.h"
#include "common/store/store.h"
#include "common/worker/journal.h"
#include "common/worker/worker.h"

typedef enum {
    JOB_COMMAND,
    JOB_READ,
    JOB_WATCH,
    JOB_ADVANCE,
    JOB_INSPECT,
} job_kind_t;

typedef struct resident resident_t;
typedef struct job job_t;

/* Answers with `status`, and frees the job. `resident` is as stored; it is NULL if the job was
 * refused before it had one. */
typedef void job_finish_fn(job_t *job, resident_t *resident);

/* One call about one match. It lives in its own arena. */
struct job {
    list_t link;
    job_kind_t kind;
    arena_t *arena;
    const rpc_caller_t *caller;
    const ProtobufCMessage *request;
    const char *request_id; /* May be empty. */
    int64_t deadline_ms;    /* By loop_now_ms(). */
    job_finish_fn *finish;
    void *context;

    /* The outcome so far. It counts only once the turn is committed. */
    status_t status;
    const char *problem;
    bytes_t reply;
};

typedef enum {
    TURN_NONE,
    TURN_PLANNED,
    TURN_LOADING,
    TURN_APPLYING,
    TURN_COMMITTING,
} turn_step_t;

/* What one attempt at a turn has gathered for its commit. */
typedef struct {
    int64_t now_ms; /* The time of all its entries. */
    match_clock_t clock;
    int64_t not_before_ms;
    int64_t not_after_ms;
    int64_t due_ms; /* As given to the store. */
    uint16_t job_count;
    uint16_t step_count;
    bool has_run_jobs;
    bool may_step;     /* Also do what has fallen due. */
    bool must_set_due; /* A timer's claim has overwritten the stored time. */
    bool has_closed;   /* A phase closed. */
    bool has_more;     /* Something is still due, and is this worker's to do at once. */
    bool is_due_now;   /* Something is still due, for this worker or another. */
    bool only_outage;  /* It logs an outage, and nothing else. */
    bool marks_outbox;
    bool is_urgent;
} attempt_t;

/* A match that this worker knows of. Its body (match and journal) is dropped when the cache is
 * full; the rest stays for as long as it has jobs or watchers. */
struct resident {
    worker_t *worker;
    char id[MATCH_ID_SIZE];

    match_t *match; /* NULL without a body. */
    journal_t journal;
    store_version_t version; /* Of the stored records that the watchers have been told of. */
    bool is_stale;           /* The store may hold more. */
    int64_t stored_due_ms;   /* STORE_DUE_UNCHANGED where it is not known. */
    int64_t outages_seen_ms; /* Outages until then cost this match nothing. */
    size_t counted_size;
    list_t cache_link;

    turn_step_t step;
    flush_t start;
    list_t waiting;
    list_t taken;
    uint32_t job_count;
    uint32_t attempt_count;
    bool wants_step;    /* The next turn does what is due, even with no job. */
    bool wants_refresh; /* Another turn follows this one, even with no job. */
    attempt_t attempt;

    list_t watchers;
    uint32_t watcher_count;
    bool is_news_urgent;
    int64_t news_ms; /* When gathered news goes out, by loop_now_ms(). */
    list_t news_link;
    bool is_being_checked;
    int64_t clock_seen_ms; /* What a check passes as seen_ms. */
    list_t check_link;
};

struct worker {
    service_t *service;
    keys_t keys;
    rpc_method_t advance;
    rpc_method_t score_round;
    arena_t scratch; /* Reset at will between jobs; never kept across the loop. */

    table_t residents;
    list_t cached; /* Those with a body, the least recently used first. */
    size_t cached_size;
    size_t turn_count;
    bool is_stopping;

    list_t refused; /* Local jobs that never reached a match, to be answered by the flush. */
    flush_t answer_refused;

    list_t gathering; /* Those with news that waits, the oldest first. */
    alarm_t *news_alarm;
    list_t watched; /* The least recently checked first. */
    size_t watched_count;
    alarm_t *check_alarm;

    struct {
        metric_t *commits;
        metric_t *conflicts;
        metric_t *loads;
        metric_t *damaged;
        metric_t *cached_bytes;
        metric_t *watchers;
    } metrics;
};

/* The service that serves a match's views and streams. */
static inline service_kind_t service_of_game(const char *id) {
    return match_id_game(id) == GAME_HUNT ? SERVICE_RESOLVER : SERVICE_SCORING;
}
