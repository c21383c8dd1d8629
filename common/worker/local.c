/* Jobs that the service's own code asks for. */
#include "common/worker/local.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/worker/attempt.h"
#include "common/worker/job.h"

typedef struct {
    job_t job;
    arena_t arena;
    bool wants_log;
    worker_done_fn *done;
} local_t;

static void finish(job_t *job, resident_t *resident) {
    local_t *local = CONTAINER_OF(job, local_t, job);
    worker_result_t result = {
        .status = job->status, .problem = job->problem, .reply = job->reply, .arena = job->arena};
    if (job->status == STATUS_OK && job->kind == JOB_INSPECT) {
        result.match = resident->match;
        result.version = resident->version;
        if (local->wants_log) {
            entries_t entries = journal_entries(&resident->journal, job->arena);
            result.log = entries.items;
            result.log_count = entries.count;
        }
    }
    local->done(job->context, &result);
    arena_fini(&local->arena);
    free(local);
}

static local_t *local_new(const worker_t *worker, worker_done_fn *done, void *context) {
    local_t *local = memory_new(sizeof *local);
    local->done = done;
    local->job = (job_t){
        .arena = &local->arena,
        .request_id = "",
        .deadline_ms = loop_now_ms(worker->service->loop) + RPC_TIMEOUT_MS,
        .finish = finish,
        .context = context,
    };
    list_init(&local->job.link);
    return local;
}

static void refuse_later(worker_t *worker, job_t *job, status_t status, const problem_t *problem) {
    job_refuse(job, status, problem->text);
    list_append(&worker->refused, &job->link);
    flush_request(worker->service->loop, &worker->answer_refused);
}

void local_answer_refused(flush_t *flush) {
    worker_t *worker = CONTAINER_OF(flush, worker_t, answer_refused);
    while (!list_is_empty(&worker->refused)) {
        job_t *job = CONTAINER_OF(worker->refused.next, job_t, link);
        list_remove(&job->link);
        finish(job, NULL);
    }
}

void worker_call(worker_t *worker, const rpc_caller_t *caller, const ProtobufCMessage *request,
                 worker_done_fn *done, void *context) {
    job_t *job = &local_new(worker, done, context)->job;
    job->caller = message_copy(job->arena, &caller->base);
    job->request = message_copy(job->arena, request);
    problem_t problem;
    status_t status = job_submit(worker, job, &problem);
    if (status != STATUS_OK) refuse_later(worker, job, status, &problem);
}

void worker_inspect(worker_t *worker, const char *id, bool wants_log, worker_done_fn *done,
                    void *context) {
    local_t *local = local_new(worker, done, context);
    local->job.kind = JOB_INSPECT;
    local->wants_log = wants_log;
    problem_t problem;
    status_t status = job_queue(worker, id, &local->job, &problem);
    if (status != STATUS_OK) refuse_later(worker, &local->job, status, &problem);
}
