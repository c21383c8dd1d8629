#include "tests/unit/worker/fake_store.h"

#include <assert.h>

#include "common/base/format.h"
#include "common/store/registry.h"
#include "common/store/versions.h"
#include "tests/unit/worker/fake_runtime.h"

typedef struct {
    list_t link;
    stored_match_t *match;
    store_commit_t commit; /* A load uses only `expected`, for the version that it knows. */
    store_loaded_fn *on_loaded;
    store_committed_fn *on_committed;
    void *context;
    bool has_run;
    store_loaded_t loaded;
    store_committed_t committed;
} request_t;

fake_store_t fake_store;

void fake_store_init(int64_t now_ms) {
    fake_store = (fake_store_t){.now_ms = now_ms, .oldest_format = RECORD_FORMAT};
    list_init(&fake_store.matches);
    list_init(&fake_store.queue);
}

void fake_store_fini(void) {
    buffer_fini(&fake_store.trace);
    arena_fini(&fake_store.arena);
}

stored_match_t *fake_store_match(const char *id) {
    assert(match_id_is_valid(id));
    LIST_EACH(link, &fake_store.matches) {
        stored_match_t *match = CONTAINER_OF(link, stored_match_t, link);
        if (strcmp(match->id, id) == 0) return match;
    }
    stored_match_t *match = ARENA_ARRAY(&fake_store.arena, stored_match_t, 1);
    memcpy(match->id, id, MATCH_ID_SIZE);
    list_init(&match->link);
    list_append(&fake_store.matches, &match->link);
    return match;
}

static bytes_t bytes_copy(bytes_t bytes) {
    return (bytes_t){arena_copy(&fake_store.arena, bytes.data, bytes.size), bytes.size};
}

void fake_store_append(stored_match_t *match, bytes_t record) {
    ARENA_PUSH(&fake_store.arena, match, records, bytes_copy(record));
}

static store_version_t version_at(const stored_match_t *match, size_t count) {
    uint64_t tag = 0;
    for (const bytes_t *record = match->records; count && record < match->records + count; record++)
        for (size_t i = 0; i < record->size; i++) tag = tag * 1000003 + record->data[i] + 1;
    return (store_version_t){(uint32_t)count, tag};
}

static const problem_t NO_MATCH = {"no such match"};
static const problem_t BAD_CHECKSUM = {"a bad checksum"};
static const problem_t AWAY = {"the store is away"};

static store_loaded_t load(const stored_match_t *match, store_version_t known) {
    trace_add(&fake_store.trace, "load");
    if (match->n_records == 0) return (store_loaded_t){STATUS_NOT_FOUND, &NO_MATCH};
    if (match->fails_checksum) return (store_loaded_t){STATUS_DATA_LOSS, &BAD_CHECKSUM};
    bool is_known =
        known.count <= match->n_records && version_at(match, known.count).tag == known.tag;
    size_t skipped = is_known ? known.count : 0;
    fake_store.loaded_count = match->n_records - skipped;
    return (store_loaded_t){.is_whole = skipped == 0,
                            .records = match->records + skipped,
                            .count = fake_store.loaded_count,
                            .version = version_at(match, match->n_records)};
}

static store_outcome_t judge(const stored_match_t *match, const store_commit_t *commit) {
    if (version_at(match, match->n_records).tag != commit->expected.tag) return STORE_CONFLICT;
    if (commit->seen_ms && fake_store.outage_to_ms > commit->seen_ms) return STORE_OUTAGE;
    if (commit->not_after_ms && fake_store.now_ms > commit->not_after_ms) return STORE_LATE;
    return fake_store.now_ms < commit->not_before_ms ? STORE_EARLY : STORE_COMMITTED;
}

static store_committed_t try_commit(stored_match_t *match, const store_commit_t *commit) {
    static const char *const REFUSALS[] = {[STORE_CONFLICT] = "conflict",
                                           [STORE_OUTAGE] = "outage",
                                           [STORE_LATE] = "late",
                                           [STORE_EARLY] = "early"};
    store_committed_t result = {.outcome = judge(match, commit), .now_ms = fake_store.now_ms};
    if (result.outcome == STORE_OUTAGE) {
        int64_t from_ms = fake_store.outage_from_ms;
        result.outage_from_ms = from_ms > commit->seen_ms ? from_ms : commit->seen_ms;
        result.outage_to_ms = fake_store.outage_to_ms;
    }
    if (result.outcome != STORE_COMMITTED) {
        trace_add(&fake_store.trace, REFUSALS[result.outcome]);
        return result;
    }
    bool sets_due = commit->due_ms != STORE_DUE_UNCHANGED;
    bool writes = commit->record.size || commit->marks_outbox || commit->is_over;
    trace_add(&fake_store.trace, writes ? "commit" : sets_due ? "due" : "check");
    if (commit->record.size) fake_store_append(match, commit->record);
    if (sets_due) {
        match->due_ms = commit->due_ms;
        match->is_due_in_lobby = commit->is_due_in_lobby;
    }
    match->is_in_outbox |= commit->marks_outbox;
    match->is_over |= commit->is_over;
    result.version = version_at(match, match->n_records);
    return result;
}

size_t fake_store_waiting(void) {
    size_t count = 0;
    LIST_EACH(link, &fake_store.queue) count++;
    return count;
}

static request_t *oldest(void) {
    assert(!list_is_empty(&fake_store.queue));
    return CONTAINER_OF(fake_store.queue.next, request_t, link);
}

void fake_store_run(void) {
    request_t *request = oldest();
    assert(!request->has_run);
    request->has_run = true;
    if (request->on_loaded)
        request->loaded = load(request->match, request->commit.expected);
    else
        request->committed = try_commit(request->match, &request->commit);
}

static void call_back(request_t *request) {
    list_remove(&request->link);
    if (request->on_loaded)
        request->on_loaded(request->context, &request->loaded);
    else
        request->on_committed(request->context, &request->committed);
}

void fake_store_answer(void) {
    if (!oldest()->has_run) fake_store_run();
    call_back(oldest());
}

void fake_store_fail(status_t status) {
    request_t *request = oldest();
    trace_add(&fake_store.trace, "failed");
    request->loaded = (store_loaded_t){status, &AWAY};
    request->committed = (store_committed_t){status, &AWAY};
    call_back(request);
}

/* --- The functions that the worker calls ---------------------------------------------------- */

static void enqueue(const char *id, request_t request) {
    request_t *queued = arena_copy(&fake_store.arena, &request, sizeof request);
    queued->match = fake_store_match(id);
    queued->commit.record = bytes_copy(request.commit.record);
    list_init(&queued->link);
    list_append(&fake_store.queue, &queued->link);
}

void store_load(store_t *store, const char *id, store_version_t known, store_loaded_fn *done,
                void *context) {
    assert(store);
    enqueue(id, (request_t){.commit.expected = known, .on_loaded = done, .context = context});
}

void store_commit(store_t *store, const store_commit_t *commit, store_committed_fn *done,
                  void *context) {
    assert(store);
    enqueue(commit->id, (request_t){.commit = *commit, .on_committed = done, .context = context});
}

typedef struct {
    version_check_t check;
    version_differs_fn *differs;
    void *context;
} probe_t;

static void on_probed(void *context, const store_committed_t *probed) {
    const probe_t *probe = context;
    if (probed->status == STATUS_OK && probed->outcome != STORE_COMMITTED)
        probe->differs(probe->context, &probe->check, probed->outcome);
}

/* Each match waits in the queue by itself, as a commit that writes nothing. */
void versions_check(store_t *store, const version_check_t *checks, size_t count,
                    version_differs_fn *differs, void *context) {
    for (const version_check_t *check = checks; check < checks + count; check++) {
        probe_t probe = {*check, differs, context};
        store_commit_t commit = {.id = check->id,
                                 .expected.tag = check->tag,
                                 .seen_ms = check->seen_ms,
                                 .due_ms = STORE_DUE_UNCHANGED};
        store_commit(store, &commit, on_probed,
                     arena_copy(&fake_store.arena, &probe, sizeof probe));
    }
}

void store_set_aside(store_t *store, const char *id, const char *reason, redis_done_fn *done,
                     void *context) {
    assert(store && !done && !context);
    stored_match_t *match = fake_store_match(id);
    match->aside_reason = arena_string(&fake_store.arena, reason);
    match->due_ms = 0;
}

int64_t store_match_now_ms(const store_t *store, const char *id) {
    assert(store && id);
    return fake_store.now_ms + fake_store.estimate_error_ms;
}

uint32_t registry_oldest_format(const registry_t *registry) {
    (void)registry;
    return fake_store.oldest_format;
}
