/* The structures that the worker's modules share. Services use only worker.h and slices.h.
 *
 * A cached match has one transaction at a time, which goes through these states:
 *
 *   IDLE --> SCHEDULED --> LOADING --> REPLAYING --> APPLYING <--> CONSULTING
 *     ^                       ^                          |
 *     |                       |                          v
 *     |                       +------- REPLAYING <-- COMMITTING    (turned down: roll back, retry)
 *     +----------------- ENDING <------------------------+         (answer, and tell the watchers)
 *
 * LOADING is skipped while the cached copy is current. From REPLAYING to COMMITTING the copy may
 * differ from what is stored, so nothing of it may be shown. */
#pragma once

#include "common/base/hash_map.h"
#include "common/record/history.h"
#include "common/record/journal.h"
#include "common/runtime/metrics.h"
#include "common/worker/worker.h"

typedef struct cached cached_t;
typedef struct feed_memo feed_memo_t;

typedef enum {
    JOB_COMMAND,
    JOB_READ,
    JOB_WATCH,
    JOB_ADVANCE, /* A timer, or another worker, asks for whatever is due. */
    JOB_INSPECT,
} job_kind_t;

/* One call about one match. It lives in its own arena. */
typedef struct job {
    list_t link;
    job_kind_t kind;
    arena_t *arena;
    rpc_call_t *call; /* NULL if the service's own code asked. */
    const rpc_caller_t *caller;
    const method_spec_t *spec; /* For a command or a read. */
    const ProtobufCMessage *request;
    const char *request_id; /* May be empty. */
    int64_t deadline_ms;    /* By loop_now_ms(). */
    /* Answers, and frees the job. The match is as stored, or NULL if the job never reached one. */
    void (*finish)(struct job *job, cached_t *cached);

    worker_then_fn *then; /* If set, it answers a call that has succeeded. */

    /* The outcome so far. It counts only once the transaction is committed. */
    status_t status;
    const problem_t *problem;
    bytes_t reply;
    bool is_lookup; /* The reply is yet to be found in the history. */

    digest_t digest; /* Of a command that has a request id. */
    /* Its priority is the job's: second for the crowd, and first for those who play or host. */
    rpc_turn_t turn;
    cached_t *cached; /* For a lookup. */
} job_t;

/* Notes that the job has failed. The problem is copied. */
static inline void job_refuse(job_t *job, status_t status, const problem_t *problem) {
    job->status = status;
    job->problem = arena_copy(job->arena, problem, sizeof *problem);
}

typedef enum {
    TRANSACTION_IDLE,
    TRANSACTION_SCHEDULED, /* It starts once the loop has read all its input. */
    TRANSACTION_ENDING,
    TRANSACTION_LOADING,
    /* In the states from here on, the copy may not be shown. */
    TRANSACTION_REPLAYING,
    TRANSACTION_APPLYING,
    TRANSACTION_CONSULTING, /* An entry waits for another service's decision. */
    TRANSACTION_COMMITTING,
} transaction_state_t;

/* How the cached copy stands to the store, as far as this worker knows. */
typedef enum {
    COPY_STALE,       /* The store may hold more: load it when the match is next used. */
    COPY_WANTED,      /* The store holds more, and somebody is waiting: load it at once. */
    COPY_CURRENT,     /* The commit will tell if it is not. */
    COPY_ASSUMED_NEW, /* It has not been loaded, since its first job is to create it. */
} freshness_t;

/* Whether a transaction also does what has fallen due. Each includes the one before. */
typedef enum {
    DUE_WORK_NONE,
    DUE_WORK_WANTED,
    DUE_WORK_CLAIMED, /* A timer's claim has overwritten the due time, so it must be set again. */
} due_work_t;

typedef enum {
    BATCH_JOBS,      /* It is running the calls that have queued up. */
    BATCH_DUE_WORK,  /* It is adding what has fallen due. */
    BATCH_DONE,      /* It is ready to commit, as are the two below. */
    BATCH_CUT_SHORT, /* More is due, which the next transaction does at once. */
    BATCH_OUTAGE,    /* It only accounts for an outage or a clock step, and the jobs wait. */
} batch_stage_t;

/* One try at a transaction: what has been applied in memory, and what its commit must check. */
typedef struct {
    batch_stage_t stage;
    due_work_t due_work;
    int64_t now_ms;      /* The time of all its entries. */
    int64_t deadline_ms; /* The first that was running when it began; 0 if none was. */
    uint16_t job_count;
    uint16_t due_count;
    uint16_t close_count;
    struct pending_entry *pending; /* While CONSULTING. */
    int64_t next_due_ms;           /* From due_time_ms(); 0 if never, or not worked out. */
    store_commit_t commit;
} batch_t;

/* Whom a piece of long work keeps waiting, the most urgent first. */
typedef enum { SLICE_COMMANDS, SLICE_PLAYERS, SLICE_CROWD, SLICE_RANKS } slice_rank_t;

typedef struct slice_task {
    list_t link;
    slice_rank_t rank;
    /* Works until it is finished, or uv_hrtime() has reached `until_ns`. */
    void (*run)(struct slice_task *task, uint64_t until_ns);
} slice_task_t;

typedef void loaded_fn(cached_t *cached, status_t status, const problem_t *problem);

typedef enum {
    LOAD_WHOLE,     /* The whole log, into a new copy. */
    LOAD_NEWS,      /* What other writers have added. */
    LOAD_ROLL_BACK, /* The stored entries again, without those that were turned down. */
} load_kind_t;

/* A load or a roll-back that is under way. */
typedef struct {
    load_kind_t kind;
    journal_place_t place; /* How far the copy has been replayed. */
    slice_task_t task;
    loaded_fn *done;
} load_t;

/* In place of a time in `news_ms`. */
enum { NEWS_NONE = 0, NEWS_AT_ONCE = -1 };

/* A match that this worker knows of. Its copy (the match, the journal and the history) is evicted
 * when the cache is full; the rest stays for as long as it has jobs or watchers. */
struct cached {
    worker_t *worker;
    char id[MATCH_ID_SIZE];

    match_t *match; /* NULL without a copy. */
    journal_t journal;
    freshness_t freshness;
    bool is_unwanted;        /* See worker_drop_copy(). */
    store_version_t version; /* Of the stored records that the watchers have been told of. */
    int64_t stored_due_ms;   /* STORE_DUE_UNCHANGED where it is not known. */
    int64_t outages_seen_ms; /* Outages until then cost this match nothing. */
    int64_t shift_ms;        /* As store_commit_t has it, and as last heard of. */
    size_t counted_size;
    int64_t used_ms;
    list_t cache_link;

    history_t *history; /* NULL unless somebody has needed it lately. */
    journal_place_t history_place;
    int64_t history_used_ms;
    list_t history_link;
    slice_task_t history_task;
    list_t stalled[RPC_PRIORITY_COUNT]; /* Turns that wait for the copy or its history. */

    transaction_state_t state;
    flush_t start;
    load_t load;
    list_t waiting;       /* Jobs that no batch has run yet, */
    list_t waiting_crowd; /* and those of them that go last. */
    list_t taken;         /* Jobs that wait for the commit. */
    list_t lookups;       /* Jobs that have left their transaction, and wait to be answered. */
    uint32_t job_count;   /* In all four lists. */
    uint32_t crowd_job_count;
    store_committed_t
        *refusal;             /* The commit that the store has turned down, during its roll-back. */
    problem_t *store_problem; /* Why the store cannot be written to, if that is the reason. */
    uint32_t try_count;
    due_work_t due_work; /* For the next transaction, which it brings about even with no job. */
    batch_t batch;

    list_t watchers;
    uint32_t watcher_count;
    uint32_t spectator_count;
    uint32_t behind_count; /* Of the watchers that wait for their turn. */
    event_log_t news;      /* The latest events, until every watcher has them. */
    /* The halves of views that may have changed since the news last went out. */
    bool has_new_public_half;
    audience_t new_own_halves;
    int64_t news_ms; /* When the events that wait go out, by loop_now_ms(). */
    int64_t told_ms; /* When news last went out, by the same clock. */
    list_t news_link;
    int64_t probe_seen_ms; /* What a version probe passes as seen_ms. */
    int64_t checked_ms;    /* When it was last compared with the store, by loop_now_ms(). */
    list_t probe_link;
};

struct worker {
    service_t *service;
    keys_t keys;
    arena_t scratch; /* Reset at will between jobs; never kept across the loop. */

    hash_map_t matches;
    list_t copies;    /* The matches that have a copy, the least recently used first. */
    list_t histories; /* Likewise those that have a history, in two lists by how long it is kept. */
    list_t brief_histories;
    alarm_t *brief_alarm;
    size_t cached_size;
    size_t crowd_job_count;
    size_t transaction_count;
    bool is_stopping;

    list_t refused; /* Local jobs that never reached a match, to be answered by the flush. */
    flush_t answer_refused;

    list_t slice_queues[SLICE_RANKS];
    alarm_t *slice_alarm;

    feed_memo_t *feed_memo;
    list_t gathering; /* The matches with events that wait, the oldest first. */
    alarm_t *news_alarm;
    list_t watched; /* The least recently probed first. */
    size_t watched_count;
    alarm_t *probe_alarm;

    struct {
        metric_t *commits;
        metric_t *conflicts;
        metric_t *loads;
        metric_t *histories;
        metric_t *recalled;
        metric_t *slices;
        metric_t *forwards;
        metric_t *damaged;
        metric_t *cached_bytes;
        metric_t *watchers;
    } metrics;
};
