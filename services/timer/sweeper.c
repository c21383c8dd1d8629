#include "services/timer/sweeper.h"

#include <stdlib.h>

#include "common/base/hash_map.h"
#include "common/base/memory.h"

enum {
    CLAIM_SIZE = 64,
    TICK_MS = 10,     /* Entries this close together share a wake-up. */
    STEAL_MS = 500,   /* How long an entry in another timer's shard is left to it. */
    GLANCE_MS = 1000, /* How often another's shards are read, at most. */
    QUIET_MS = 1000,
};

typedef struct {
    sweeper_t *sweeper;
    int64_t first_ms; /* As last seen; 0 if the queue was empty. */
    bool is_asking;
    size_t reserved; /* Jobs reserved for the entries that a claim will return. */
} shard_t;

struct sweeper {
    sweeper_options_t options;
    loop_t *loop;
    store_t *store;
    alarm_t *alarm;
    bool is_paused;
    bool is_starved; /* An entry is ready, but too many jobs are running. */
    size_t rank, count;
    int64_t polled_ms;
    int64_t changed_ms; /* When a queue was last seen to have changed. */
    unsigned next_shard;
    size_t reserved;
    hash_map_t jobs; /* By match id. */
    shard_t shards[STORE_SHARDS];
};

struct sweep_job {
    sweeper_t *sweeper;
    queue_entry_t entry;
    bool is_overtaken; /* The entry may have been written while the job ran. */
};

static bool is_own(const sweeper_t *sweeper, const shard_t *shard) {
    return (size_t)(shard - sweeper->shards) % sweeper->count == sweeper->rank;
}

/* It wakes a little late, since a worker's estimate of the store's clock may lag. */
static int64_t ready_at_ms(const sweeper_t *sweeper, const shard_t *shard) {
    int64_t time_ms = shard->first_ms + sweeper->options.age_ms + TICK_MS * 3 / 2;
    return time_ms - time_ms % TICK_MS + (is_own(sweeper, shard) ? 0 : STEAL_MS);
}

/* Each shard goes by the clock of the primary that holds it. */
static int64_t ready_in_ms(const sweeper_t *sweeper, const shard_t *shard) {
    return ready_at_ms(sweeper, shard) -
           store_shard_now_ms(sweeper->store, shard - sweeper->shards);
}

static void wake_for(sweeper_t *sweeper, const shard_t *shard) {
    if (shard->first_ms == 0 || sweeper->is_paused) return;
    alarm_set_within(sweeper->alarm, ready_in_ms(sweeper, shard));
}

static void start_job(sweeper_t *sweeper, const queue_entry_t *entry) {
    sweep_job_t *job = hash_map_get(&sweeper->jobs, text_bytes(entry->id));
    if (job) { /* This claim renews the lease of a job that is still running. */
        job->is_overtaken |= entry->score != job->entry.lease;
        job->entry.lease = entry->lease;
        job->entry.is_in_lobby = entry->is_in_lobby;
        return;
    }
    job = memory_new(sizeof *job);
    *job = (sweep_job_t){.sweeper = sweeper, .entry = *entry};
    hash_map_put(&sweeper->jobs, text_bytes(entry->id), job);
    sweeper->options.run(sweeper->options.context, job, &job->entry);
}

static void on_answer(void *context, const queue_result_t *result) {
    shard_t *shard = context;
    sweeper_t *sweeper = shard->sweeper;
    sweeper->reserved -= shard->reserved;
    shard->reserved = 0;
    shard->is_asking = false;
    if (shard->first_ms != result->first_ms) {
        sweeper->changed_ms = loop_tick_clock_ms(sweeper->loop);
        alarm_set_within(sweeper->alarm,
                         loop_until_tick_ms(sweeper->loop, sweeper->options.poll_ms));
    }
    shard->first_ms = result->first_ms;
    for (size_t i = 0; i < result->count; i++) start_job(sweeper, &result->entries[i]);
    if (sweeper->is_starved) alarm_set_within(sweeper->alarm, 1);
    wake_for(sweeper, shard);
}

static void on_peeked(void *context, unsigned shard, int64_t first_ms) {
    sweeper_t *sweeper = context;
    on_answer(&sweeper->shards[shard], &(queue_result_t){.first_ms = first_ms});
}

static void claim(sweeper_t *sweeper, shard_t *shard) {
    const sweeper_options_t *options = &sweeper->options;
    size_t room = options->jobs_max - sweeper->jobs.count - sweeper->reserved;
    if (room == 0) {
        sweeper->is_starved = true;
        return;
    }
    unsigned index = shard - sweeper->shards;
    int64_t steal_ms = is_own(sweeper, shard) ? 0 : STEAL_MS;
    shard->is_asking = true;
    shard->reserved = room < CLAIM_SIZE ? room : CLAIM_SIZE;
    sweeper->reserved += shard->reserved;
    sweeper->next_shard = index + 1;
    queue_claim_t terms = {.kind = options->kind,
                           .shard = index,
                           .age_ms = options->age_ms + steal_ms,
                           .lease_ms = options->lease_ms + steal_ms,
                           .limit = shard->reserved};
    queue_claim(sweeper->store, &terms, on_answer, shard);
}

static void on_alarm(void *context) {
    sweeper_t *sweeper = context;
    if (sweeper->is_paused) return;
    int64_t now_ms = loop_tick_clock_ms(sweeper->loop);
    bool is_quiet = llabs(now_ms - sweeper->changed_ms) > QUIET_MS;
    int64_t poll_ms = is_quiet ? sweeper->options.quiet_poll_ms : sweeper->options.poll_ms;
    bool is_poll = now_ms / poll_ms != sweeper->polled_ms / poll_ms;
    bool is_glance = is_poll && now_ms / GLANCE_MS != sweeper->polled_ms / GLANCE_MS;
    if (is_poll) sweeper->polled_ms = now_ms;
    sweeper->is_starved = false;
    alarm_set(sweeper->alarm, loop_until_tick_ms(sweeper->loop, poll_ms));

    shard_set_t unread = 0;
    unsigned first = sweeper->next_shard; /* The first shard rotates, so that none starves. */
    for (unsigned i = 0; i < STORE_SHARDS; i++) {
        unsigned index = (first + i) % STORE_SHARDS;
        shard_t *shard = &sweeper->shards[index];
        if (shard->is_asking) continue;
        if (shard->first_ms != 0 && ready_in_ms(sweeper, shard) <= 0) {
            claim(sweeper, shard);
        } else if (is_own(sweeper, shard) ? is_poll : is_glance) {
            shard->is_asking = true;
            unread |= shard_bit(index);
        } else {
            wake_for(sweeper, shard);
        }
    }
    queue_peek(sweeper->store, sweeper->options.kind, unread, on_peeked, sweeper);
}

sweeper_t *sweeper_new(loop_t *loop, store_t *store, const sweeper_options_t *options) {
    sweeper_t *sweeper = memory_new(sizeof *sweeper);
    *sweeper = (sweeper_t){
        .options = *options, .loop = loop, .store = store, .is_paused = true, .count = 1};
    sweeper->alarm = alarm_new(loop, on_alarm, sweeper);
    for (size_t i = 0; i < STORE_SHARDS; i++) sweeper->shards[i].sweeper = sweeper;
    return sweeper;
}

static void free_job(void *job, void *context) {
    (void)context;
    free(job);
}

void sweeper_destroy(sweeper_t **sweeper) {
    if (!*sweeper) return;
    hash_map_each(&(*sweeper)->jobs, free_job, NULL);
    hash_map_fini(&(*sweeper)->jobs);
    alarm_destroy(&(*sweeper)->alarm);
    free(*sweeper);
    *sweeper = NULL;
}

void sweeper_set_paused(sweeper_t *sweeper, bool is_paused) {
    if (sweeper->is_paused && !is_paused) alarm_set(sweeper->alarm, 0);
    sweeper->is_paused = is_paused;
}

void sweeper_set_share(sweeper_t *sweeper, size_t rank, size_t count) {
    sweeper->rank = rank;
    sweeper->count = count;
}

bool sweeper_is_idle(const sweeper_t *sweeper) {
    return sweeper->jobs.count == 0 && sweeper->reserved == 0;
}

void *sweep_job_context(const sweep_job_t *job) {
    return job->sweeper->options.context;
}

const char *sweep_job_id(const sweep_job_t *job) {
    return job->entry.id;
}

static void end_job(sweep_job_t *job, bool settles, int64_t again_ms) {
    sweeper_t *sweeper = job->sweeper;
    if (job->is_overtaken)
        again_ms = store_match_now_ms(sweeper->store, job->entry.id) - sweeper->options.age_ms;
    if (settles || job->is_overtaken)
        queue_settle(sweeper->store, &job->entry, again_ms, NULL, NULL);
    if (sweeper->is_starved) alarm_set_within(sweeper->alarm, 1);
    hash_map_remove(&sweeper->jobs, text_bytes(job->entry.id));
    free(job);
}

void sweep_job_settle(sweep_job_t *job, int64_t again_ms) {
    end_job(job, true, again_ms);
}

void sweep_job_drop(sweep_job_t *job) {
    end_job(job, false, 0);
}
