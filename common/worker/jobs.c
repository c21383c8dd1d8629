#include "common/worker/jobs.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/games.h"
#include "common/worker/cache.h"
#include "common/worker/transaction.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

status_t worker_match_id(const worker_t *worker, const rpc_caller_t *caller,
                         const Hap__V1__CreateMatchRequest *request, char id[MATCH_ID_SIZE],
                         problem_t *problem) {
    const game_t *game;
    TRY(game_parse(all_games, request->game, KEY_CREATE_UNKNOWN_GAME, &game, problem));
    if (request->request_id[0] == '\0')
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CREATE_NEEDS_REQUEST_ID,
                      .field = "requestId");
    match_id_derive(id, game->service, worker->keys.match_id, caller->user_id, request->request_id);
    return STATUS_OK;
}

/* The crowd is whoever looks on in numbers: spectators, users without a seat, and the streams that
 * a platform opens for its own audience. */
static bool is_of_the_crowd(const job_t *job) {
    Hap__V1__Role role = job->caller->role;
    if (role == HAP__V1__ROLE__ROLE_PLATFORM) return job->kind == JOB_WATCH;
    return job->kind != JOB_COMMAND && role != HAP__V1__ROLE__ROLE_SEAT &&
           role != HAP__V1__ROLE__ROLE_HOST;
}

/* Sorts a job by its request, and queues it on its match. */
static status_t submit(worker_t *worker, job_t *job, problem_t *problem) {
    job->spec = method_of_request(job->request->descriptor);
    job->kind = job->spec->command ? JOB_COMMAND : job->spec->is_stream ? JOB_WATCH : JOB_READ;
    job->turn.priority = is_of_the_crowd(job) ? RPC_PRIORITY_SECOND : RPC_PRIORITY_FIRST;
    job->request_id = message_string(job->request, "request_id");
    if (job->spec->command != COMMAND(CREATED))
        return transaction_add_job(worker, message_string(job->request, "match_id"), job, problem);
    char id[MATCH_ID_SIZE];
    TRY(worker_match_id(worker, job->caller, (const void *)job->request, id, problem));
    return transaction_add_job(worker, id, job, problem);
}

/* --- Jobs that come as RPC calls ------------------------------------------------------------ */

static void answer(job_t *job, cached_t *cached) {
    if (job->status != STATUS_OK)
        rpc_refuse(job->call, job->status, job->problem);
    else if (job->kind == JOB_WATCH)
        watchers_accept(cached, job->call, job->turn.priority);
    else if (job->then)
        job->then(job->call, (bytes_t){arena_copy(job->arena, job->reply.data, job->reply.size),
                                       job->reply.size});
    else
        rpc_reply_bytes(job->call, job->reply);
}

static job_t *job_of(rpc_call_t *call) {
    job_t *job = ARENA_ARRAY(&call->arena, job_t, 1);
    *job = (job_t){.arena = &call->arena,
                   .call = call,
                   .caller = call->caller,
                   .request = call->request,
                   .deadline_ms = call->deadline_ms,
                   .finish = answer};
    return job;
}

void worker_take_call_then(worker_t *worker, rpc_call_t *call, worker_then_fn *then) {
    job_t *job = job_of(call);
    job->then = then;
    problem_t problem;
    status_t status = submit(worker, job, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

void worker_take_call(worker_t *worker, rpc_call_t *call) {
    worker_take_call_then(worker, call, NULL);
}

void jobs_take_advance(rpc_call_t *call, void *worker) {
    const Hap__Internal__V1__AdvanceRequest *request = call->request;
    if (request->only_if_watched) {
        cached_t *cached = cache_find(worker, request->match_id);
        if (cached) transaction_refresh(cached);
        if (!request->waits_for_watchers || !cached || cached->watcher_count == 0) {
            rpc_reply(call, NULL);
            return;
        }
    }
    job_t *job = job_of(call);
    job->kind = request->only_if_watched ? JOB_INSPECT : JOB_ADVANCE;
    problem_t problem;
    status_t status = transaction_add_job(worker, request->match_id, job, &problem);
    if (status != STATUS_OK) rpc_refuse(call, status, &problem);
}

/* --- Jobs that the service's own code asks for ---------------------------------------------- */

typedef struct {
    job_t job;
    arena_t arena;
    bool wants_entries;
    worker_done_fn *done;
    void *context;
} local_t;

static void finish_local(job_t *job, cached_t *cached) {
    local_t *local = CONTAINER_OF(job, local_t, job);
    worker_result_t result = {
        .status = job->status, .problem = job->problem, .reply = job->reply, .arena = job->arena};
    if (job->status == STATUS_OK && job->kind == JOB_INSPECT) {
        result.match = cached->match;
        result.version = cached->version;
        result.record_format = cached->journal.stored_format;
        if (local->wants_entries) result.entries = journal_entries(&cached->journal, job->arena);
    }
    local->done(local->context, &result);
    arena_fini(&local->arena);
    free(local);
}

static local_t *local_new(const worker_t *worker, worker_done_fn *done, void *context) {
    local_t *local = memory_new(sizeof *local);
    local->done = done;
    local->context = context;
    local->job = (job_t){.arena = &local->arena,
                         .deadline_ms = loop_now_ms(worker->service->loop) + RPC_TIMEOUT_MS,
                         .finish = finish_local};
    list_init(&local->job.link);
    return local;
}

/* The callback must not come from within the call, so the refusal waits for the next flush. */
static void refuse_later(worker_t *worker, job_t *job, status_t status, const problem_t *problem) {
    job_refuse(job, status, problem);
    list_append(&worker->refused, &job->link);
    flush_request(worker->service->loop, &worker->answer_refused);
}

void jobs_answer_refused(flush_t *flush) {
    worker_t *worker = CONTAINER_OF(flush, worker_t, answer_refused);
    while (!list_is_empty(&worker->refused)) {
        job_t *job = CONTAINER_OF(worker->refused.next, job_t, link);
        list_remove(&job->link);
        finish_local(job, NULL);
    }
}

void worker_call(worker_t *worker, const rpc_caller_t *caller, const ProtobufCMessage *request,
                 worker_done_fn *done, void *context) {
    job_t *job = &local_new(worker, done, context)->job;
    job->caller = message_copy(job->arena, &caller->base);
    job->request = message_copy(job->arena, request);
    problem_t problem;
    status_t status = submit(worker, job, &problem);
    if (status != STATUS_OK) refuse_later(worker, job, status, &problem);
}

void worker_inspect(worker_t *worker, const char *id, bool wants_entries, worker_done_fn *done,
                    void *context) {
    local_t *local = local_new(worker, done, context);
    local->job.kind = JOB_INSPECT;
    local->wants_entries = wants_entries;
    problem_t problem;
    status_t status = transaction_add_job(worker, id, &local->job, &problem);
    if (status != STATUS_OK) refuse_later(worker, &local->job, status, &problem);
}

void worker_drop_copy(worker_t *worker, const char *id) {
    cache_find(worker, id)->is_unwanted = true;
}

void worker_expect_change(worker_t *worker, const char *id) {
    cached_t *cached = cache_find(worker, id);
    /* The owner of the phase has made the change itself. */
    if (cached && cached->state == TRANSACTION_IDLE && cached->match &&
        match_owner(cached->match) != worker->service->kind)
        transaction_refresh(cached);
}
