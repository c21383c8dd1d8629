#include "common/worker/attempt.h"

#include <sodium.h>

#include "common/base/message.h"
#include "common/runtime/log.h"
#include "common/worker/resident.h"
#include "common/worker/watchers.h"

/* The answer to the last score request, good for the next entry alone; and the request, if the
 * next entry turns out to need one. */
typedef struct {
    const scores_t *scores;
    const score_request_t *request;
} scoring_t;

void job_refuse(job_t *job, status_t status, const char *problem) {
    job->status = status;
    job->problem = arena_string(job->arena, problem);
}

service_kind_t attempt_owner(const resident_t *resident) {
    return match_owner(resident->match) == OWNER_LOBBY ? SERVICE_LOBBY
                                                       : service_of_game(resident->id);
}

void attempt_begin(resident_t *resident, int64_t now_ms) {
    int64_t last_ms = resident->journal.last_ms;
    resident->attempt = (attempt_t){
        .now_ms = now_ms > last_ms ? now_ms : last_ms,
        .clock = match_clock(resident->match),
        .may_step = resident->wants_step,
    };
}

static void require_not_before(attempt_t *attempt, int64_t time_ms) {
    if (time_ms > attempt->not_before_ms) attempt->not_before_ms = time_ms;
}

static void note_effects(attempt_t *attempt, const match_effects_t *effects) {
    require_not_before(attempt, effects->not_before_ms);
    if (effects->not_after_ms &&
        (!attempt->not_after_ms || effects->not_after_ms < attempt->not_after_ms)) {
        attempt->not_after_ms = effects->not_after_ms;
    }
    attempt->marks_outbox |= effects->marks_outbox;
    attempt->is_urgent |= effects->is_urgent;
}

/* Does nothing but set `scoring->request` if the entry needs scores that are not here. */
static status_t apply_entry(resident_t *resident, Hap__V1__Entry *entry, job_t *job,
                            scoring_t *scoring, problem_t *problem) {
    worker_t *worker = resident->worker;
    match_effects_t effects = {
        .arena = &worker->scratch,
        .keys = &worker->keys,
        .scores = scoring->scores,
        .wants_reply = job != NULL,
        .wants_events = resident->watcher_count > 0,
    };
    scoring->scores = NULL;
    if (!effects.scores) {
        scoring->request = match_score_request(resident->match, entry, effects.arena);
        if (scoring->request) return STATUS_OK;
    }
    TRY(match_apply(resident->match, entry, &effects, problem));
    journal_add(&resident->journal, entry);
    watchers_add_events(resident, &effects);
    note_effects(&resident->attempt, &effects);
    resident->attempt.has_closed |= entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSED ||
                                    entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSE_PHASE;
    if (job) job->reply = message_encode(job->arena, effects.reply);
    return STATUS_OK;
}

static void keep_reply(void *context, const match_effects_t *effects) {
    job_t *job = context;
    if (effects->reply) job->reply = message_encode(job->arena, effects->reply);
}

/* A reply follows from the log alone, so a resend's is found by replaying up to its entry. */
static void repeat_reply(const resident_t *resident, job_t *job, size_t index) {
    replay_t replay = {
        .count = index + 1, .wants_last_reply = true, .visit = keep_reply, .context = job};
    match_t *replayed = resident_replay(resident, &replay);
    match_destroy(&replayed);
}

static match_call_t call_of(resident_t *resident, const job_t *job) {
    return (match_call_t){
        .caller = job->caller,
        .request = job->request,
        .now_ms = resident->attempt.now_ms,
        .keys = &resident->worker->keys,
        .arena = &resident->worker->scratch,
    };
}

static status_t run_command(resident_t *resident, job_t *job, scoring_t *scoring,
                            problem_t *problem) {
    match_call_t call = call_of(resident, job);
    digest_t digest;
    bool has_digest = job->request_id[0] != '\0';
    if (has_digest) {
        digest = digest_of(call.keys, job->caller, job->request_id, job->request);
        size_t index;
        resend_t resend = journal_find(&resident->journal, &digest, &index);
        if (resend == RESEND_SAME) {
            repeat_reply(resident, job, index);
            return STATUS_OK;
        }
        if (resend == RESEND_OTHER_BODY) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "this requestId was used for another request; resend that one "
                               "unchanged, or give this one a new id");
        }
    }
    uint8_t entropy[MATCH_ENTROPY_SIZE];
    if (!match_exists(resident->match)) {
        randombytes_buf(entropy, sizeof entropy);
        call.entropy = entropy;
    }
    Hap__V1__Entry *entry;
    TRY(match_admit(resident->match, &call, &entry, problem));
    if (has_digest)
        entry->request_digest = (ProtobufCBinaryData){sizeof digest, (uint8_t *)&digest};
    status_t status = apply_entry(resident, entry, job, scoring, problem);
    entry->request_digest = (ProtobufCBinaryData){0};
    return status;
}

static status_t run_read(resident_t *resident, job_t *job, problem_t *problem) {
    match_call_t call = call_of(resident, job);
    if (match_read_needs_log(job->request->descriptor)) {
        entries_t entries = journal_entries(&resident->journal, call.arena);
        call.log = entries.items;
        call.log_count = entries.count;
    }
    ProtobufCMessage *reply;
    TRY(match_read(resident->match, &call, &reply, problem));
    job->reply = message_encode(job->arena, reply);
    return STATUS_OK;
}

static status_t run_job(resident_t *resident, job_t *job, scoring_t *scoring, problem_t *problem) {
    attempt_t *attempt = &resident->attempt;
    if (job->deadline_ms <= loop_now_ms(resident->worker->service->loop)) {
        scoring->scores = NULL;
        return problem_set(problem, STATUS_DEADLINE_EXCEEDED,
                           "the call's time ran out while it waited; send it again");
    }
    if (job->kind == JOB_READ) return run_read(resident, job, problem);
    if (job->kind == JOB_COMMAND) {
        status_t status = run_command(resident, job, scoring, problem);
        attempt->may_step |= status == STATUS_OK;
        /* The store has the last word on lateness: the time may be owed back for an outage. */
        bool seems_late =
            attempt->clock.deadline_ms && attempt->now_ms >= attempt->clock.deadline_ms;
        if (status != STATUS_OK && seems_late)
            require_not_before(attempt, attempt->clock.deadline_ms);
        return status;
    }
    if (!match_exists(resident->match)) {
        return problem_set(problem, STATUS_NOT_FOUND,
                           "there is no match %s; it may have ended long ago", resident->id);
    }
    if (job->kind == JOB_ADVANCE) attempt->may_step = attempt->must_set_due = true;
    return STATUS_OK;
}

/* Closes one phase at most, so that a match of bots takes turns with the others; with no `scoring`,
 * none. */
static void run_steps(resident_t *resident, scoring_t *scoring) {
    attempt_t *attempt = &resident->attempt;
    worker_t *worker = resident->worker;
    scoring_t unused = {0};
    bool may_close = scoring != NULL;
    if (!scoring) scoring = &unused;
    while (match_exists(resident->match) && attempt_owner(resident) == worker->service->kind) {
        arena_reset(&worker->scratch);
        Hap__V1__Entry *entry = match_next(resident->match, attempt->now_ms, &worker->scratch);
        if (!entry) return;
        bool closes = entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSED;
        if (closes && !may_close) return;
        if ((closes && attempt->has_closed) || attempt->step_count == ATTEMPT_STEPS_MAX) {
            attempt->has_more = true;
            return;
        }
        problem_t problem;
        if (apply_entry(resident, entry, NULL, scoring, &problem) != STATUS_OK) {
            log_write(LOG_LEVEL_ERROR, resident->id, NULL, "a due step failed: %s", problem.text);
            return;
        }
        if (scoring->request) return;
        attempt->step_count++;
    }
}

static bool is_close(const job_t *job) {
    return job->request && job->request->descriptor == &hap__v1__close_phase_request__descriptor;
}

static void run_jobs(resident_t *resident, scoring_t *scoring) {
    attempt_t *attempt = &resident->attempt;
    /* An unloaded match is only guessed not to exist, which is good enough for creating it. */
    unsigned limit = resident->is_stale && resident->version.count == 0 ? 1 : ATTEMPT_JOBS_MAX;
    while (!list_is_empty(&resident->waiting) && attempt->job_count < limit) {
        job_t *job = CONTAINER_OF(resident->waiting.next, job_t, link);
        /* Bots whose turn has only just come get it before the host closes the phase. */
        if (is_close(job) && !scoring->scores) run_steps(resident, NULL);
        arena_reset(&resident->worker->scratch);
        problem_t problem;
        job->status = run_job(resident, job, scoring, &problem);
        if (scoring->request) return;
        if (job->status != STATUS_OK) job_refuse(job, job->status, problem.text);
        list_append(&resident->taken, &job->link);
        attempt->job_count++;
    }
    attempt->has_run_jobs = true;
}

const score_request_t *attempt_run(resident_t *resident, const scores_t *scores) {
    scoring_t scoring = {.scores = scores};
    if (!resident->attempt.has_run_jobs) run_jobs(resident, &scoring);
    if (!scoring.request && resident->attempt.may_step) run_steps(resident, &scoring);
    return scoring.request;
}

void attempt_skip_update(resident_t *resident, const char *problem) {
    attempt_t *attempt = &resident->attempt;
    if (attempt->has_run_jobs) return;
    job_t *job = CONTAINER_OF(resident->waiting.next, job_t, link);
    job_refuse(job, STATUS_UNAVAILABLE, problem);
    list_append(&resident->taken, &job->link);
}

bool attempt_outage(resident_t *resident, int64_t from_ms, int64_t to_ms, int64_t now_ms) {
    attempt_begin(resident, now_ms);
    arena_t *arena = &resident->worker->scratch;
    arena_reset(arena);
    Hap__V1__Entry *entry =
        match_outage(resident->match, from_ms, to_ms, resident->attempt.now_ms, arena);
    if (!entry || apply_entry(resident, entry, NULL, &(scoring_t){0}, NULL) != STATUS_OK) {
        return false;
    }
    resident->attempt.only_outage = true;
    resident->attempt.has_more = resident->wants_step;
    log_write(LOG_LEVEL_INFO, resident->id, NULL, "giving back %lld ms lost in an outage",
              (long long)(to_ms - from_ms));
    return true;
}
