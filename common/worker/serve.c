/* Jobs that come as RPC calls. */
#include "common/worker/serve.h"

#include "common/worker/job.h"
#include "common/worker/resident.h"
#include "common/worker/turn.h"
#include "common/worker/watchers.h"
#include "hap/internal/v1/worker.pb-c.h"

static void answer(job_t *job, resident_t *resident) {
    rpc_call_t *call = job->context;
    if (job->status != STATUS_OK) {
        rpc_fail(call, job->status, job->problem);
    } else if (job->kind == JOB_WATCH) {
        watchers_accept(resident, call);
    } else {
        rpc_reply_bytes(call, job->reply);
    }
}

static job_t *job_of(rpc_call_t *call, job_kind_t kind) {
    job_t *job = ARENA_ARRAY(&call->arena, job_t, 1);
    *job = (job_t){
        .kind = kind,
        .arena = &call->arena,
        .caller = call->caller,
        .request = call->request,
        .request_id = "",
        .deadline_ms = call->deadline_ms,
        .finish = answer,
        .context = call,
    };
    return job;
}

static status_t answer_without_match(rpc_call_t *call, problem_t *problem) {
    match_call_t read = {.caller = call->caller, .request = call->request, .arena = &call->arena};
    ProtobufCMessage *reply;
    TRY(match_read(NULL, &read, &reply, problem));
    rpc_reply(call, reply);
    return STATUS_OK;
}

static status_t take(worker_t *worker, rpc_call_t *call, problem_t *problem) {
    const ProtobufCMessageDescriptor *type = call->method.descriptor->input;
    if (type == &hap__v1__get_rules_request__descriptor) return answer_without_match(call, problem);
    if (type == &hap__v1__watch_request__descriptor) {
        const Hap__V1__WatchRequest *request = call->request;
        return job_queue(worker, request->match_id, job_of(call, JOB_WATCH), problem);
    }
    return job_submit(worker, job_of(call, JOB_READ), problem);
}

void worker_take_call(worker_t *worker, rpc_call_t *call) {
    problem_t problem;
    status_t status = take(worker, call, &problem);
    if (status != STATUS_OK) rpc_fail(call, status, problem.text);
}

static void on_call(rpc_call_t *call, void *worker) {
    worker_take_call(worker, call);
}

void worker_serve(worker_t *worker, rpc_method_t method) {
    rpc_server_handle(worker->service->server, method, on_call, worker);
}

void worker_serve_service(worker_t *worker, const ProtobufCServiceDescriptor *service) {
    rpc_server_handle_service(worker->service->server, service, on_call, worker);
}

void worker_serve_table(worker_t *worker) {
    worker_serve_service(worker, &hap__v1__table_service__descriptor);
    worker_serve_service(worker, &hap__v1__host_service__descriptor);
}

void worker_serve_game(worker_t *worker) {
    worker_serve_table(worker);
    worker_serve_service(worker, &hap__v1__match_service__descriptor);
}

void serve_advance(rpc_call_t *call, void *worker) {
    const Hap__Internal__V1__AdvanceRequest *request = call->request;
    resident_t *resident = resident_find(worker, request->match_id);
    if (request->only_if_watched) {
        if (resident) turn_refresh(resident);
        rpc_reply(call, NULL);
        return;
    }
    problem_t problem;
    status_t status = job_queue(worker, request->match_id, job_of(call, JOB_ADVANCE), &problem);
    if (status != STATUS_OK) rpc_fail(call, status, problem.text);
}
