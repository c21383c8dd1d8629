#include "common/worker/batch.h"

#include <sodium.h>

#include "common/base/message.h"
#include "common/match/clock.h"
#include "common/match/commands/admit.h"
#include "common/match/commands/dispatch.h"
#include "common/match/due.h"
#include "common/match/reads.h"
#include "common/match/undo.h"
#include "common/record/format.h"
#include "common/record/history_reads.h"
#include "common/runtime/log.h"
#include "common/runtime/zones.h"
#include "common/store/registry.h"
#include "common/worker/watchers.h"

/* Room for most of what an entry needs, so that the scratch arena is one block. */
enum { SCRATCH_SIZE = 32 * 1024 };

/* An entry between its check and its apply. */
typedef struct pending_entry {
    entry_t *entry; /* As it is stored. */
    uint32_t record_format;
    command_t command;
    job_t *job; /* NULL for an entry that fell due. */
    /* While another service decides, this takes over the scratch memory that all of it lies in. */
    arena_t held;
} pending_entry_t;

int64_t batch_seen_ms(const cached_t *cached) {
    const match_t *match = cached->match;
    if (!clock_deadline_ms(match, NOBODY)) return 0;
    return cached->outages_seen_ms > match->running_ms ? cached->outages_seen_ms
                                                       : match->running_ms;
}

void batch_begin(cached_t *cached, int64_t now_ms) {
    const match_t *match = cached->match;
    /* Estimates of the store's clock differ a little, which need not show in the log. If the match
     * is far ahead, the store turns the commit down, and batch_clock_step() sets the match back. */
    now_ms -= cached->shift_ms;
    if (now_ms < match->now_ms) now_ms = match->now_ms;
    cached->batch = (batch_t){
        .due_work = cached->due_work,
        .now_ms = now_ms,
        .deadline_ms = clock_deadline_ms(match, clock_next_seat(match)),
        .commit = {.id = cached->id,
                   .expected = cached->version,
                   .expected_shift_ms = cached->shift_ms,
                   .shift_ms = cached->shift_ms,
                   .seen_ms = batch_seen_ms(cached)},
    };
}

static arena_t *fresh_scratch(const cached_t *cached) {
    arena_t *arena = &cached->worker->scratch;
    arena_reset(arena);
    arena_reserve(arena, SCRATCH_SIZE);
    return arena;
}

static void require_not_before(store_commit_t *commit, int64_t time_ms) {
    if (time_ms > commit->not_before_ms) commit->not_before_ms = time_ms;
}

static bool is_close(uint32_t command) {
    return command == COMMAND(CLOSED) || command == COMMAND(CLOSE_PHASE);
}

static void apply_entry(cached_t *cached, const pending_entry_t *pending) {
    const command_t *command = &pending->command;
    effects_t effects = {.arena = command->arena,
                         .keys = &cached->worker->keys,
                         .zones = &system_zones,
                         .wants_reply = pending->job != NULL,
                         .wants_events = cached->watcher_count > 0};
    const phase_t *phase_before = cached->match->phase;
    if (!match_skip_repeat(cached->match, command, &effects)) {
        match_apply(cached->match, command, &effects);
        journal_add(&cached->journal, pending->entry, pending->record_format);
        watchers_add_events(cached, &effects);
    }
    if (effects.lacks_zone)
        log_write(LOG_LEVEL_ERROR, cached->id, NULL,
                  "the schedule's time zone cannot be read, so this phase has its usual length; "
                  "install tzdata");
    if (pending->job) pending->job->reply = message_encode(pending->job->arena, effects.reply);

    store_commit_t *commit = &cached->batch.commit;
    require_not_before(commit, command->not_before_ms);
    /* The store's bound includes its last millisecond, and the command's does not. */
    int64_t last_ms = command->not_after_ms - 1;
    if (last_ms > 0 && (!commit->not_after_ms || last_ms < commit->not_after_ms))
        commit->not_after_ms = last_ms;
    commit->marks_outbox |= effects.marks_outbox;
    commit->may_owe |= effects.may_owe;
    if (effects.is_news && cached->worker->service->settings->webhook_url[0]) {
        commit->marks_outbox = commit->tells_deployment = true;
        commit->entries_before = cached->journal.stored_count;
    }
    if (cached->match->phase != phase_before) commit->stage = worker_stage_of(cached->match);
    cached->batch.close_count += is_close(pending->entry->command_case);
}

/* Checks a new entry, which lies in the scratch arena, and applies it or leaves it pending. */
static status_t add_entry(cached_t *cached, entry_t *entry, job_t *job, problem_t *problem) {
    worker_t *worker = cached->worker;
    pending_entry_t *pending = ARENA_ARRAY(&worker->scratch, pending_entry_t, 1);
    *pending = (pending_entry_t){.entry = entry, .command = {entry, &worker->scratch}, .job = job};
    TRY(format_prepare(cached->match, entry, registry_oldest_format(worker->service->registry),
                       &worker->scratch, &pending->record_format, problem));
    TRY(format_check(cached->match, &pending->command, problem));
    if (!pending->command.subcall.request) {
        apply_entry(cached, pending);
        return STATUS_OK;
    }
    pending->held = worker->scratch;
    worker->scratch = (arena_t){0};
    cached->batch.pending = pending;
    return STATUS_OK;
}

resend_t batch_find_entry(const cached_t *cached, const job_t *job, size_t *index) {
    resend_t resend = journal_find(&cached->journal, &job->digest, index);
    /* Two claims by one user can differ only in the user's token, which may have been renewed. */
    bool is_claim = job->spec->command == COMMAND(CLAIM_SEAT);
    return resend == RESEND_OTHER_BODY && is_claim ? RESEND_SAME : resend;
}

resend_t batch_find_resend(const cached_t *cached, job_t *job) {
    if (job->kind != JOB_COMMAND || !job->request_id[0]) return RESEND_NONE;
    job->digest = digest_of(&cached->worker->keys, job->caller, job->request_id, job->request);
    resend_t resend = batch_find_entry(cached, job, &(size_t){0});
    job->is_lookup = resend == RESEND_SAME;
    return resend;
}

static status_t run_command(cached_t *cached, job_t *job, match_call_t *call, problem_t *problem) {
    resend_t resend = batch_find_resend(cached, job);
    if (resend == RESEND_SAME) return STATUS_OK;
    if (resend == RESEND_OTHER_BODY)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_REQUEST_ID_REUSED,
                      .field = "requestId");
    if (!match_exists(cached->match)) {
        uint8_t *entropy = arena_alloc(call->arena, MATCH_ENTROPY_SIZE);
        randombytes_buf(entropy, MATCH_ENTROPY_SIZE);
        call->entropy = entropy;
    }
    call->discord_hosts = cached->worker->service->settings->discord_hosts;
    call->zones = &system_zones;
    call->chat_allowed = (chat_level_t)cached->worker->service->settings->chat;
    call->fixes_names = cached->worker->service->settings->fixed_names;
    entry_t *entry;
    TRY(match_admit(cached->match, call, &entry, problem));
    if (job->request_id[0])
        entry->request_digest = (ProtobufCBinaryData){sizeof job->digest, (uint8_t *)&job->digest};
    return add_entry(cached, entry, job, problem);
}

static status_t run_read(const cached_t *cached, job_t *job, const match_call_t *call,
                         problem_t *problem) {
    job->is_lookup = history_read_serves(job->request);
    if (job->is_lookup) return match_check_exists(cached->match, problem);
    ProtobufCMessage *reply;
    TRY(match_read(cached->match, call, &reply, problem));
    job->reply = message_encode(job->arena, reply);
    return STATUS_OK;
}

static bool is_too_late(status_t status, const problem_t *problem) {
    return status == STATUS_FAILED_PRECONDITION &&
           (problem_is(problem, KEY_CALL_TOO_LATE) ||
            problem_is(problem, KEY_CALL_TOO_LATE_FOR_SEAT));
}

/* The phase cannot close without that service, so it is not yet certain that anybody is late. */
static void put_off_late_refusals(cached_t *cached, service_kind_t missing) {
    LIST_EACH(link, &cached->taken) {
        job_t *job = CONTAINER_OF(link, job_t, link);
        if (!is_too_late(job->status, job->problem)) continue;
        job_refuse(job, STATUS_UNAVAILABLE,
                   PROBLEM(KEY_WORKER_SERVICE_SILENT, .value = service_kind_name(missing)));
    }
}

static status_t run_job(cached_t *cached, job_t *job, problem_t *problem) {
    batch_t *batch = &cached->batch;
    job->is_lookup = false;
    if (job->deadline_ms <= loop_now_ms(cached->worker->service->loop))
        return REFUSE(problem, STATUS_DEADLINE_EXCEEDED, KEY_WORKER_WAITED_TOO_LONG);
    match_call_t call = {job->caller, job->request, batch->now_ms, &cached->worker->keys,
                         fresh_scratch(cached)};
    if (job->kind == JOB_READ) return run_read(cached, job, &call, problem);
    if (job->kind == JOB_COMMAND) {
        if (job->call)
            call.waited_ms = loop_now_ms(cached->worker->service->loop) - job->call->made_ms;
        status_t status = run_command(cached, job, &call, problem);
        /* Whoever is told that they are late closes the phase in the same commit. If it stayed
         * open, an outage that is only beginning could give time back, and a delayed try of the
         * refused command would then count. */
        if ((status == STATUS_OK || is_too_late(status, problem)) &&
            batch->due_work == DUE_WORK_NONE)
            batch->due_work = DUE_WORK_WANTED;
        /* The store has the last word on lateness: the time may be owed back for an outage. */
        if (status != STATUS_OK && batch->deadline_ms && batch->now_ms >= batch->deadline_ms)
            require_not_before(&batch->commit, batch->deadline_ms);
        return status;
    }
    if (!match_exists(cached->match))
        return REFUSE(problem, STATUS_NOT_FOUND, KEY_MATCH_LONG_GONE, .value = cached->id);
    if (job->kind == JOB_ADVANCE) batch->due_work = DUE_WORK_CLAIMED;
    return STATUS_OK;
}

/* Adds the entries that have fallen due, if they are this service's to add, and returns the stage
 * that the batch is then in. It closes one phase at most, so that a match of bots takes turns with
 * the other matches. */
static batch_stage_t run_due_work(cached_t *cached, bool may_close) {
    batch_t *batch = &cached->batch;
    while (!batch->pending && match_owner(cached->match) == cached->worker->service->kind) {
        entry_t *entry = due_next(cached->match, batch->now_ms, fresh_scratch(cached));
        bool closes = entry && is_close(entry->command_case);
        if (!entry || (closes && !may_close)) break;
        if ((closes && batch->close_count > 0) || batch->due_count == BATCH_DUE_MAX)
            return BATCH_CUT_SHORT;
        problem_t problem;
        status_t status = add_entry(cached, entry, NULL, &problem);
        if (status != STATUS_OK) {
            log_write(status == STATUS_UNAVAILABLE ? LOG_LEVEL_DEBUG : LOG_LEVEL_ERROR, cached->id,
                      NULL, "what fell due could not be done: %s", problem.text);
            break;
        }
        batch->due_count++;
    }
    return batch->pending ? BATCH_DUE_WORK : BATCH_DONE;
}

static job_t *next_job(cached_t *cached) {
    list_t *queue = list_is_empty(&cached->waiting) ? &cached->waiting_crowd : &cached->waiting;
    return list_is_empty(queue) ? NULL : CONTAINER_OF(queue->next, job_t, link);
}

static batch_stage_t run_jobs(cached_t *cached) {
    batch_t *batch = &cached->batch;
    /* A match that is only assumed not to exist is good for nothing but creating it. */
    unsigned limit = cached->freshness == COPY_ASSUMED_NEW ? 1 : BATCH_JOBS_MAX;
    for (job_t *job; !batch->pending && batch->job_count < limit && (job = next_job(cached));) {
        /* Bots whose time has only just come get their moves in before the host closes a phase. */
        if (job->kind == JOB_COMMAND && is_close(job->spec->command)) run_due_work(cached, false);
        if (batch->pending) break;
        /* This one waits for the next transaction, which begins by replaying the match. */
        if (job->kind == JOB_COMMAND && job->spec->command == COMMAND(REOPEN_PHASE) &&
            undo_is_missing(cached->match)) {
            cached->journal.needs_undo = true;
            break;
        }
        problem_t problem;
        job->status = run_job(cached, job, &problem);
        if (job->status != STATUS_OK) job_refuse(job, job->status, &problem);
        list_append(&cached->taken, &job->link);
        /* A Watch or a lookup has cost nothing yet, so any number share one look at the store. */
        batch->job_count += job->kind != JOB_WATCH && !job->is_lookup;
    }
    if (batch->pending) return BATCH_JOBS;
    service_kind_t owner = match_owner(cached->match);
    if (owner != cached->worker->service->kind) put_off_late_refusals(cached, owner);
    return batch->due_work == DUE_WORK_NONE ? BATCH_DONE : BATCH_DUE_WORK;
}

const subcall_t *batch_run(cached_t *cached) {
    batch_t *batch = &cached->batch;
    if (batch->stage == BATCH_JOBS) batch->stage = run_jobs(cached);
    if (batch->stage == BATCH_DUE_WORK) batch->stage = run_due_work(cached, true);
    return batch_subcall(cached);
}

const subcall_t *batch_subcall(const cached_t *cached) {
    return cached->batch.pending ? &cached->batch.pending->command.subcall : NULL;
}

static void drop_pending(batch_t *batch) {
    arena_t held = batch->pending->held;
    batch->pending = NULL;
    arena_fini(&held);
}

void batch_resume(cached_t *cached, const ProtobufCMessage *response) {
    pending_entry_t *pending = cached->batch.pending;
    fresh_scratch(cached);
    problem_t problem;
    if (match_resume_check(cached->match, &pending->command, response, &problem) != STATUS_OK) {
        log_write(LOG_LEVEL_ERROR, cached->id, NULL, "the %s service's answer is of no use: %s",
                  service_kind_name(pending->command.subcall.to), problem.text);
        batch_give_up(cached, BATCH_DONE);
        return;
    }
    apply_entry(cached, pending);
    drop_pending(&cached->batch);
}

void batch_give_up(cached_t *cached, batch_stage_t stage) {
    const pending_entry_t *pending = cached->batch.pending;
    if (pending->job) {
        problem_t problem;
        REFUSE(&problem, STATUS_UNAVAILABLE, KEY_WORKER_SERVICE_SILENT,
               .value = service_kind_name(pending->command.subcall.to));
        job_refuse(pending->job, STATUS_UNAVAILABLE, &problem);
    }
    put_off_late_refusals(cached, pending->command.subcall.to);
    drop_pending(&cached->batch);
    cached->batch.stage = stage;
}

bool batch_outage(cached_t *cached, int64_t from_ms, int64_t to_ms, int64_t now_ms) {
    batch_begin(cached, now_ms);
    entry_t *entry =
        due_outage(cached->match, from_ms, to_ms, cached->batch.now_ms, fresh_scratch(cached));
    if (!entry || add_entry(cached, entry, NULL, NULL) != STATUS_OK) return false;
    cached->batch.stage = BATCH_OUTAGE;
    cached->batch.commit.seen_ms = 0;
    log_write(LOG_LEVEL_INFO, cached->id, NULL, "giving back %lld ms lost in an outage",
              (long long)(to_ms - from_ms));
    return true;
}

bool batch_clock_step(cached_t *cached, int64_t now_ms) {
    const match_t *match = cached->match;
    /* A match that is ahead of the store's clock has been through a step that nobody saw. */
    bool is_ahead = match->now_ms - (now_ms - cached->shift_ms) > STORE_STEP_MS;
    int64_t by_ms = is_ahead ? now_ms - match->now_ms : cached->shift_ms;
    entry_t *entry = due_clock_step(match, by_ms, now_ms, fresh_scratch(cached));
    if (!entry && !is_ahead) return false;

    batch_t *batch = &cached->batch;
    batch_begin(cached, now_ms);
    if (entry && add_entry(cached, entry, NULL, NULL) != STATUS_OK) entry = NULL;
    batch->stage = BATCH_OUTAGE;
    batch->due_work = DUE_WORK_CLAIMED;
    batch->commit.seen_ms = cached->outages_seen_ms = 0;
    batch->commit.shift_ms = entry ? 0 : by_ms;
    batch->now_ms = now_ms - batch->commit.shift_ms;
    return true;
}
