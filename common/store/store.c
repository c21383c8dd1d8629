#include "common/store/store.h"

#include <assert.h>
#include <endian.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/arena.h"
#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/base/refusal.h"
#include "common/store/census.h"
#include "common/store/progress.h"
#include "common/store/pulse.h"
#include "common/store/schema.h"

enum { TAG_SIZE = 8 };

/* One more outcome of store.lua's commit: the shard has yet to follow a step of the clock. */
enum { OUTCOME_STEPPED = STORE_SHIFTED + 1 };

struct store {
    redis_t *redis;
    store_clock_t clock;
    buffer_t scratch;
};

store_clock_t *store_clock(store_t *store) {
    return &store->clock;
}

int64_t store_now_ms(const store_t *store) {
    return store_clock_now_ms(&store->clock, CLOCK_OF_REGISTRY);
}

int64_t store_shard_now_ms(const store_t *store, unsigned shard) {
    return store_clock_now_ms(&store->clock, shard);
}

int64_t store_match_now_ms(const store_t *store, const char *id) {
    return store_shard_now_ms(store, store_shard(id));
}

bool store_has_just_leapt(const store_t *store) {
    return store_clock_recent_leap_ms(&store->clock) > 0;
}

void store_observe_clock(store_t *store, unsigned shard, int64_t asked_ms, int64_t redis_ms) {
    /* A cluster's primaries become known over time. A reading that is out may be another's. */
    store_clock_t *clock = &store->clock;
    bool is_out = llabs(redis_ms - store_now_ms(store)) > STORE_STEP_MS;
    if (!clock->is_per_shard && (is_out || shard == CLOCK_OF_REGISTRY)) {
        uint16_t slots[REDIS_NODES_MAX];
        clock->is_per_shard = redis_primary_slots(store->redis, slots) > 1;
    }
    store_clock_observe(clock, shard, asked_ms, redis_ms);
}

store_t *store_new(loop_t *loop, const redis_url_t *url, int wait_replicas) {
    store_t *store = memory_new(sizeof *store);
    store->redis = redis_new(loop, url, wait_replicas);
    store_clock_init(&store->clock);
    return store;
}

void store_destroy(store_t **store) {
    if (!*store) return;
    redis_destroy(&(*store)->redis);
    buffer_fini(&(*store)->scratch);
    free(*store);
    *store = NULL;
}

redis_t *store_redis(store_t *store) {
    return store->redis;
}

/* Eight little-endian bytes, such as the tag that a record starts with. */
static uint64_t get_u64(const void *bytes) {
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return le64toh(value);
}

static void put_u64(uint8_t *out, uint64_t value) {
    value = htole64(value);
    memcpy(out, &value, sizeof value);
}

/* A record's tag is its SipHash under a key made of the version before it. */
static store_version_t version_after(store_version_t version, bytes_t record) {
    uint8_t key[crypto_shorthash_KEYBYTES], tag[crypto_shorthash_BYTES];
    put_u64(key, version.tag);
    put_u64(key + TAG_SIZE, version.count);
    crypto_shorthash(tag, record.data, record.size, key);
    return (store_version_t){version.count + 1, get_u64(tag)};
}

/* Writes the record as it is stored, tag first, and advances the version. */
static bytes_t tag_record(uint8_t *out, store_version_t *version, bytes_t record) {
    *version = version_after(*version, record);
    put_u64(out, version->tag);
    memcpy(out + TAG_SIZE, record.data, record.size);
    return (bytes_t){out, TAG_SIZE + record.size};
}

typedef struct {
    store_t *store;
    char id[MATCH_ID_SIZE];
    store_version_t known;
    store_loaded_fn *done;
    void *context;
} load_t;

static void on_records(void *context, const redis_result_t *result);

/* Asks from the last known record on, to see that it is still the same. */
static void load_send(load_t *load) {
    schema_call_t call;
    schema_call_init(&call, "LRANGE", store_shard(load->id));
    call.call.library = NULL;
    call.call.is_durable = true;
    schema_add_match_key(&call, load->id, "log");
    schema_add_number(&call, load->known.count > 0 ? load->known.count - 1 : 0);
    schema_add(&call, text_bytes("-1"));
    redis_call(load->store->redis, &call.call, on_records, load);
}

static bool has_tag(const redisReply *stored, uint64_t tag) {
    return stored->len >= TAG_SIZE && get_u64(stored->str) == tag;
}

static status_t read_records(const redisReply *reply, bytes_t *records, store_loaded_t *loaded,
                             problem_t *problem) {
    if (reply->elements == 0) return REFUSE(problem, STATUS_NOT_FOUND, KEY_MATCH_UNKNOWN);
    for (size_t i = loaded->is_whole ? 0 : 1; i < reply->elements; i++) {
        const redisReply *stored = reply->element[i];
        size_t skip = stored->len < TAG_SIZE ? stored->len : TAG_SIZE;
        bytes_t record = {(const uint8_t *)stored->str + skip, stored->len - skip};
        loaded->version = version_after(loaded->version, record);
        if (!has_tag(stored, loaded->version.tag)) {
            return REFUSE(problem, STATUS_DATA_LOSS, KEY_STORE_BAD_CHECKSUM,
                          .count = loaded->version.count);
        }
        records[loaded->count++] = record;
    }
    return STATUS_OK;
}

static void on_records(void *context, const redis_result_t *result) {
    load_t *load = context;
    const redisReply *reply = result->reply;
    store_loaded_t loaded = {.status = result->status,
                             .problem = result->problem,
                             .is_whole = load->known.count == 0,
                             .version = load->known};
    if (reply && !loaded.is_whole &&
        (reply->elements == 0 || !has_tag(reply->element[0], load->known.tag))) {
        load->known = (store_version_t){0};
        load_send(load);
        return;
    }
    problem_t problem;
    bytes_t *records = NULL;
    if (reply) {
        records = memory_new(sizeof *records * (reply->elements + 1));
        loaded.records = records;
        loaded.status = read_records(reply, records, &loaded, &problem);
        if (loaded.status != STATUS_OK) loaded.problem = &problem;
    }
    load->done(load->context, &loaded);
    free(records);
    free(load);
}

void store_has_log(store_t *store, const char *id, redis_done_fn *done, void *context) {
    char key[STORE_KEY_SIZE];
    store_match_key(key, id, "log");
    redis_command(store_redis(store), done, context, "EXISTS", key, NULL);
}

void store_read_last(store_t *store, const char *id, redis_done_fn *done, void *context) {
    char key[STORE_KEY_SIZE];
    store_match_key(key, id, "log");
    redis_command(store_redis(store), done, context, "LINDEX", key, "-1", NULL);
}

bool store_has_moved(const redisReply *last, uint64_t tag) {
    return last->str && !has_tag(last, tag);
}

void store_load(store_t *store, const char *id, store_version_t known, store_loaded_fn *done,
                void *context) {
    load_t *load = memory_new(sizeof *load);
    *load = (load_t){.store = store, .known = known, .done = done, .context = context};
    memcpy(load->id, id, MATCH_ID_LENGTH);
    load_send(load);
}

typedef struct {
    store_t *store;
    char id[MATCH_ID_SIZE];
    store_version_t expected;
    store_version_t version; /* After the write. */
    int64_t shift_ms;
    int64_t asked_ms;
    store_committed_fn *done;
    void *context;
    problem_t *no_room; /* Set once Redis has refused the write for lack of room. */
} write_t;

static void on_last_record(void *context, const redis_result_t *result) {
    write_t *write = context;
    const redisReply *last = result->reply;
    store_committed_t committed = {.status = result->status, .problem = result->problem};
    if (last && (last->str ? has_tag(last, write->expected.tag) : write->expected.count == 0)) {
        committed.status = STATUS_RESOURCE_EXHAUSTED;
        committed.problem = write->no_room;
    } else if (last) {
        committed.outcome = STORE_CONFLICT;
        committed.now_ms = store_match_now_ms(write->store, write->id);
    }
    write->done(write->context, &committed);
    free(write->no_room);
    free(write);
}

/* A full Redis refuses a write without checking its version. If the log has moved on, it may hold
 * the very command that is being sent again, so that must count as a conflict and not a refusal. */
static void check_version(write_t *write, const problem_t *no_room) {
    write->no_room = memory_dup(no_room, sizeof *no_room);
    store_read_last(write->store, write->id, on_last_record, write);
}

static void on_step_followed(void *context, const pulse_result_t *result) {
    write_t *write = context;
    write->done(write->context,
                &(store_committed_t){result->status, result->problem, STORE_MISTIMED,
                                     .now_ms = store_match_now_ms(write->store, write->id)});
    free(write);
}

/* The reply is the time, or else [outcome, time] and then the shift, or an outage's start and end.
 */
static void on_written(void *context, const redis_result_t *result) {
    write_t *write = context;
    if (result->status == STATUS_RESOURCE_EXHAUSTED) {
        check_version(write, result->problem);
        return;
    }
    const redisReply *reply = result->reply;
    store_committed_t committed = {.status = result->status, .problem = result->problem};
    if (reply && reply->elements >= 2) {
        committed.outcome = (store_outcome_t)reply->element[0]->integer;
        committed.now_ms = reply->element[1]->integer;
    } else if (reply) {
        committed.now_ms = reply->integer;
        committed.version = write->version;
    }
    if (reply && reply->elements == 3) committed.shift_ms = reply->element[2]->integer;
    if (reply && reply->elements == 4) {
        committed.outage_from_ms = reply->element[2]->integer - write->shift_ms;
        committed.outage_to_ms = reply->element[3]->integer - write->shift_ms;
    }
    if (reply) {
        store_observe_clock(write->store, store_shard(write->id), write->asked_ms,
                            committed.now_ms);
    }
    if ((int)committed.outcome == OUTCOME_STEPPED) {
        pulse_follow_step(write->store, store_shard(write->id), on_step_followed, write);
        return;
    }
    write->done(write->context, &committed);
    free(write);
}

static void send_write(store_t *store, schema_call_t *call, const char *id,
                       store_version_t expected, store_version_t version, int64_t shift_ms,
                       store_committed_fn *done, void *context) {
    write_t write = {store, "", expected, version, shift_ms, store_monotonic_ms(), done, context};
    memcpy(write.id, id, MATCH_ID_LENGTH);
    call->call.is_durable = true;
    redis_call(store->redis, &call->call, on_written, memory_dup(&write, sizeof write));
}

enum { CONDITIONS_SIZE = TAG_SIZE + 8 * sizeof(double) + 2 };

/* As in store.lua, which knows a seat by one character. */
enum { FIRST_SEAT = '0', ANY_SEAT = '*' };

/* The seat whose rest the commit may end, or ANY_SEAT if there are several, or 0. */
static uint8_t woken_seat(const store_commit_t *commit) {
    uint64_t seats = commit->marks_outbox ? 0 : commit->may_owe;
    if (!seats) return 0;
    return seats & (seats - 1) ? ANY_SEAT : FIRST_SEAT + __builtin_ctzll(seats);
}

/* A match's time by Redis's clock. Zero stands for none in both. */
static int64_t unshifted(const store_commit_t *commit, int64_t time_ms) {
    return time_ms ? time_ms + commit->shift_ms : 0;
}

/* One binary argument costs Redis less than ten to parse. */
static void pack_conditions(uint8_t conditions[CONDITIONS_SIZE], const store_commit_t *commit,
                            int64_t leap_ms) {
    const int64_t times[] = {unshifted(commit, commit->not_before_ms),
                             unshifted(commit, commit->not_after_ms),
                             unshifted(commit, commit->seen_ms),
                             unshifted(commit, commit->made_ms),
                             commit->lag_max_ms,
                             leap_ms,
                             commit->expected_shift_ms,
                             commit->shift_ms};
    put_u64(conditions, commit->expected.tag);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        uint64_t bits;
        memcpy(&bits, &(double){(double)times[i]}, sizeof bits);
        put_u64(conditions + TAG_SIZE + i * sizeof bits, bits);
    }
    conditions[CONDITIONS_SIZE - 2] = commit->marks_outbox + commit->tells_deployment;
    conditions[CONDITIONS_SIZE - 1] = woken_seat(commit);
}

void store_commit(store_t *store, const store_commit_t *commit, store_committed_fn *done,
                  void *context) {
    assert(commit->due_ms >= STORE_DUE_UNCHANGED);
    bool is_check = commit->record.size == 0 && commit->due_ms == STORE_DUE_UNCHANGED &&
                    !commit->marks_outbox && !commit->is_over && !commit->stage.game &&
                    commit->shift_ms == commit->expected_shift_ms;
    schema_call_t call;
    schema_call_init(&call, is_check ? "check" : "commit", store_shard(commit->id));
    schema_add_match_key(&call, commit->id, "log");
    schema_add_key(&call, "pulse");
    schema_add_key(&call, "shifts");
    if (!is_check) schema_add_key(&call, "due");
    if (commit->marks_outbox || commit->may_owe || commit->is_over) schema_add_key(&call, "outbox");
    if (commit->is_over) schema_add_key(&call, "over");
    if (commit->stage.game) {
        schema_add_key(&call, "census");
        schema_add_key(&call, "totals");
    }
    if (commit->tells_deployment) schema_add_match_key(&call, commit->id, "progress");
    if (woken_seat(commit)) schema_add_key(&call, "resting");

    uint8_t conditions[CONDITIONS_SIZE];
    pack_conditions(conditions, commit, store_clock_recent_leap_ms(&store->clock));
    schema_add(&call, (bytes_t){conditions, sizeof conditions});
    schema_add(&call, text_bytes(commit->id));

    store_version_t version = commit->expected;
    if (!is_check) {
        bytes_t record = commit->record;
        if (record.size > 0) {
            record = tag_record(buffer_reserve(&store->scratch, TAG_SIZE + record.size), &version,
                                record);
        }
        schema_add(&call, record);
        if (commit->due_ms == STORE_DUE_UNCHANGED) {
            schema_add(&call, text_bytes(""));
        } else {
            bool is_in_lobby = commit->due_ms > 0 && commit->is_due_in_lobby;
            schema_add_number(&call, unshifted(commit, commit->due_ms) * SCORE_UNIT +
                                         is_in_lobby * SCORE_IN_LOBBY);
        }
    }
    if (commit->stage.game) {
        schema_add_number(&call, census_score(&commit->stage, version.count));
        schema_add(&call, text_bytes(commit->stage.game));
        schema_add(&call, text_bytes(commit->stage.phase));
    }
    if (commit->tells_deployment)
        schema_add_number(&call, commit->entries_before * POSITIONS_PER_ENTRY);
    send_write(store, &call, commit->id, commit->expected, version, commit->shift_ms, done,
               context);
}

/* Begins a call whose keys are the log, the outbox and `third_key` unless that is NULL, and whose
 * first arguments are the tag that the log should have and the id. */
static void begin_at_version(schema_call_t *call, const char *function, const char *third_key,
                             const char *id, store_version_t version) {
    schema_call_init(call, function, store_shard(id));
    schema_add_match_key(call, id, "log");
    schema_add_key(call, "outbox");
    if (third_key) schema_add_key(call, third_key);
    uint8_t *tag = (uint8_t *)call->texts[call->call.count];
    put_u64(tag, version.tag);
    schema_add(call, (bytes_t){tag, TAG_SIZE});
    schema_add(call, text_bytes(id));
}

void store_note_resting(store_t *store, const char *id, store_version_t version, uint64_t seats,
                        redis_done_fn *done, void *context) {
    uint8_t letters[64];
    size_t count = 0;
    for (; seats; seats &= seats - 1) letters[count++] = FIRST_SEAT + __builtin_ctzll(seats);
    schema_call_t call;
    begin_at_version(&call, "note_resting", "resting", id, version);
    call.call.is_durable = true;
    schema_add(&call, (bytes_t){letters, count});
    redis_call(store->redis, &call.call, done, context);
}

void store_unmark(store_t *store, const char *id, store_version_t version) {
    schema_call_t call;
    begin_at_version(&call, "unmark", NULL, id, version);
    redis_call(store->redis, &call.call, NULL, NULL);
}

void store_rewrite(store_t *store, const char *id, store_version_t expected, const bytes_t *records,
                   size_t count, store_committed_fn *done, void *context) {
    assert(count > 0);
    schema_call_t call;
    begin_at_version(&call, "rewrite", NULL, id, expected);

    arena_t arena = {0};
    bytes_t *words = ARENA_ARRAY(&arena, bytes_t, call.call.count + count);
    memcpy(words, call.words, sizeof *words * call.call.count);
    call.call.arguments = words;
    store_version_t version = {0};
    for (size_t i = 0; i < count; i++) {
        words[call.call.count++] =
            tag_record(arena_alloc(&arena, TAG_SIZE + records[i].size), &version, records[i]);
    }
    send_write(store, &call, id, expected, version, 0, done, context);
    arena_fini(&arena);
}

void store_set_aside(store_t *store, const char *id, const char *reason, redis_done_fn *done,
                     void *context) {
    schema_call_t call;
    schema_call_init(&call, "set_aside", store_shard(id));
    schema_add_key(&call, "due");
    schema_add_key(&call, "outbox");
    schema_add_key(&call, "aside");
    schema_add(&call, text_bytes(id));
    schema_add(&call, text_bytes(reason));
    redis_call(store->redis, &call.call, done, context);
}

void store_put_back(store_t *store, const char *id, redis_done_fn *done, void *context) {
    schema_call_t call;
    schema_call_init(&call, "put_back", store_shard(id));
    schema_add_key(&call, "due");
    schema_add_key(&call, "outbox");
    schema_add_key(&call, "aside");
    schema_add(&call, text_bytes(id));
    redis_call(store->redis, &call.call, done, context);
}
