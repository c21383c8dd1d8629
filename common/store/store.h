/* Matches in Redis. A match is a list of opaque records, with an entry in its shard's queues (see
 * queue.h). Callbacks come exactly once, never from within the call, and their results are lent.
 * Ids must be valid match ids. docs/storage.md has the keys and formats. */
#pragma once

#include "common/base/match_id.h"
#include "common/store/redis.h"

enum {
    STORE_SHARDS = 64,
    STORE_KEY_SIZE = 64,
    STORE_DUE_UNCHANGED = -1,
    STORE_OUTAGE_MS = 3000, /* A longer gap in the timers' pulse is an outage. */
    STORE_STEP_MS = 500,    /* A clock that is out by less than this is taken to be right. */
};

typedef struct store store_t;

/* A bit for each shard. */
typedef uint64_t shard_set_t;
#define ALL_SHARDS (~(shard_set_t)0)
_Static_assert(STORE_SHARDS == 64, "a shard_set_t has 64 bits");

static inline shard_set_t shard_bit(unsigned shard) {
    return (shard_set_t)1 << shard;
}

/* Zeroed: no such match. The tag is a hash of the whole log, so it cannot repeat with other content
 * after a failover, and it shows up a damaged record. */
typedef struct {
    uint32_t count;
    uint64_t tag;
} store_version_t;

store_t *store_new(loop_t *loop, const redis_url_t *url, int wait_replicas);

/* As redis_destroy(). */
void store_destroy(store_t **store);

redis_t *store_redis(store_t *store);

/* Redis's clock, estimated from its replies without a system call. It runs a little behind, by
 * the time a reply takes to arrive; before the first reply it is this host's. */
int64_t store_now_ms(const store_t *store);

/* The same for the primary that holds a shard or a match. On a cluster, only these will do for
 * their times. */
int64_t store_shard_now_ms(const store_t *store, unsigned shard);
int64_t store_match_now_ms(const store_t *store, const char *id);

/* Whether this copy has seen Redis's clock step forward in the last minute. */
bool store_has_just_leapt(const store_t *store);

unsigned store_shard(const char *id);

/* "hap:{SHARD}:KIND:ID", which lies in the match's slot. The log's kind is "log". */
void store_match_key(char key[STORE_KEY_SIZE], const char *id, const char *kind);

/* The reply is 1 if the match has a log, and otherwise 0. */
void store_has_log(store_t *store, const char *id, redis_done_fn *done, void *context);

typedef struct {
    /* As redis_result_t, or STATUS_NOT_FOUND. STATUS_DATA_LOSS: the log is damaged. */
    status_t status;
    const problem_t *problem;
    bool is_whole; /* The records are the whole log, not those after the known version. */
    const bytes_t *records;
    size_t count;
    store_version_t version;
} store_loaded_t;

typedef void store_loaded_fn(void *context, const store_loaded_t *loaded);

/* Gets the records after `known`, or all of them if the log does not begin with that version. */
void store_load(store_t *store, const char *id, store_version_t known, store_loaded_fn *done,
                void *context);

/* How far a match has got, for the counts in census.h. The names are constants. */
typedef struct {
    const char *game;
    const char *phase;
    bool has_started;
    bool is_over;
} store_stage_t;

typedef struct {
    const char *id;
    store_version_t expected; /* Zeroed to create the match. */
    bytes_t record;           /* Empty for none. */

    /* A match's shift is how far Redis's clock has stepped without the log saying so. The store
     * keeps it, and the match's own time is Redis's minus the shift. The commit expects the first
     * of these and leaves the second, by which all its other times are reckoned. */
    int64_t expected_shift_ms;
    int64_t shift_ms;

    /* The time that the worker went by, or 0 not to check it. It may be STORE_STEP_MS ahead of the
     * truth, and lag_max_ms behind. */
    int64_t made_ms;
    int64_t lag_max_ms;

    /* Bounds on Redis's clock, both inclusive; 0 for none. Set not_before_ms only if the commit
     * depends on time having run out: a close at the deadline, or a refusal as late. */
    int64_t not_before_ms;
    int64_t not_after_ms;

    /* Outages up to this time have been accounted for. It is the later of when the phase's clock
     * started and the end of the last outage logged, or 0 where no clock runs. */
    int64_t seen_ms;

    /* When a timer is to call Advance: a time, 0 for never, or STORE_DUE_UNCHANGED. A timer's claim
     * overwrites the stored time, so the commit that answers Advance must always give one. */
    int64_t due_ms;
    bool is_due_in_lobby; /* The timer is to call the lobby, not the game's service. */

    bool marks_outbox;
    /* A bit for each seat that may have come to owe something. If store_note_resting() has named
     * one of them, the commit marks the outbox. */
    uint64_t may_owe;
    /* With marks_outbox: unless the deployment's webhook follows the match already, it does so from
     * this record on, which comes after that many entries. */
    bool tells_deployment;
    size_t entries_before;
    bool is_over; /* Starts the retention period, unless it has begun. */

    store_stage_t stage; /* Zeroed, unless the record takes the match into another kind of phase. */
} store_commit_t;

typedef enum {
    STORE_COMMITTED,
    STORE_CONFLICT, /* The log is not at the expected version. */
    STORE_OUTAGE,   /* Log the outage, and pass its end as seen_ms. There may be another. */
    STORE_LATE,
    STORE_EARLY,
    STORE_MISTIMED, /* made_ms is too far out, or the clock has only just stepped. Try again. */
    STORE_SHIFTED,  /* The match's shift is not the expected one. */
} store_outcome_t;

typedef struct {
    status_t status; /* As redis_result_t; the rest holds only for STATUS_OK. */
    const problem_t *problem;
    store_outcome_t outcome; /* Only STORE_COMMITTED wrote anything. */
    store_version_t version; /* After STORE_COMMITTED. */
    int64_t now_ms;          /* Redis's clock at the commit, with no shift taken off. */
    int64_t shift_ms;        /* After STORE_SHIFTED. */
    int64_t outage_from_ms;  /* Never before seen_ms. */
    int64_t outage_to_ms;
} store_committed_t;

typedef void store_committed_fn(void *context, const store_committed_t *committed);

/* Checks and writes in one atomic step. With no record, STORE_DUE_UNCHANGED and no flag it is a
 * pure check, which works while Redis is out of memory.
 *
 * An outage that has ended is always reported. One that is still going on is reported, as lasting
 * until now, only to a commit that has not_before_ms or would be late. */
void store_commit(store_t *store, const store_commit_t *commit, store_committed_fn *done,
                  void *context);

/* Notes the seats whose users' lists are about to say, from this version of the log, that they owe
 * nothing. If the log has moved on, it marks the outbox instead. */
void store_note_resting(store_t *store, const char *id, store_version_t version, uint64_t seats,
                        redis_done_fn *done, void *context);

/* Takes a match out of the outbox, for a caller who has done all that this version of its log calls
 * for. If the log has moved on, or the call is lost, the match stays and a timer takes it up. */
void store_unmark(store_t *store, const char *id, store_version_t version);

/* Reads a log's last record. store_has_moved() tells from the reply whether there is a log, and it
 * is not at the version that has this tag. */
void store_read_last(store_t *store, const char *id, redis_done_fn *done, void *context);
bool store_has_moved(const redisReply *last, uint64_t tag);

/* Replaces the whole log by at least one record, and marks the outbox. The outcome is
 * STORE_COMMITTED or STORE_CONFLICT. */
void store_rewrite(store_t *store, const char *id, store_version_t expected, const bytes_t *records,
                   size_t count, store_committed_fn *done, void *context);

/* Stops a damaged match's deadlines and lists it with the reason. Its log stays. The first time, it
 * marks the outbox, so that the match leaves the public listing. */
void store_set_aside(store_t *store, const char *id, const char *reason, redis_done_fn *done,
                     void *context);

/* Undoes store_set_aside(), and makes the match due at once. The reply is 1, or 0 if it was not set
 * aside. */
void store_put_back(store_t *store, const char *id, redis_done_fn *done, void *context);
