#include "common/worker/lookups.h"

#include "common/record/history_reads.h"
#include "common/worker/batch.h"
#include "common/worker/recall.h"
#include "common/worker/transaction.h"

static status_t find_reply(job_t *job, buffer_t *reply, problem_t *problem) {
    size_t index;
    if (batch_find_entry(job->cached, job, &index) != RESEND_SAME)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_WATCH_LOG_REPLACED);
    const history_t *history = NULL;
    TRY(recall_history(job->cached, HISTORY_REPLIES, &job->turn, &history, problem));
    bytes_t found = history ? history_reply(history, index) : (bytes_t){0};
    buffer_append(reply, found.data, found.size);
    return STATUS_OK;
}

static status_t read_past(job_t *job, buffer_t *reply, problem_t *problem) {
    cached_t *cached = job->cached;
    match_call_t call = {job->caller, job->request, cached->match->now_ms, &cached->worker->keys,
                         job->arena};
    read_t read;
    unsigned parts = 0;
    TRY(history_read_begin(cached->match, &call, &read, &parts, problem));
    const history_t *history = NULL;
    if (parts) TRY(recall_history(cached, parts, &job->turn, &history, problem));
    return parts && !history ? STATUS_OK : history_read_answer(&read, history, reply, problem);
}

static void try_to_answer(rpc_turn_t *turn) {
    job_t *job = CONTAINER_OF(turn, job_t, turn);
    cached_t *cached = job->cached;
    if (!recall_copy(cached, turn)) return;
    problem_t problem;
    buffer_t reply = {0};
    if (job->deadline_ms <= loop_now_ms(cached->worker->service->loop))
        job->status = REFUSE(&problem, STATUS_DEADLINE_EXCEEDED, KEY_WORKER_WAITED_TOO_LONG);
    else if (!job->call || rpc_call_take_turn(job->call, turn))
        job->status = job->kind == JOB_COMMAND ? find_reply(job, &reply, &problem)
                                               : read_past(job, &reply, &problem);
    /* A turn that is in a queue has been left to wait, for room or for the history. */
    if (list_is_empty(&turn->link)) {
        job->problem = &problem;
        job->reply = buffer_bytes(&reply);
        transaction_finish_job(cached, job);
    }
    buffer_fini(&reply);
}

void lookups_add(cached_t *cached, job_t *job) {
    job->cached = cached;
    job->turn.run = try_to_answer;
    list_init(&job->turn.link);
    list_append(&cached->lookups, &job->link);
    try_to_answer(&job->turn);
}

void lookups_refuse(cached_t *cached, status_t status, const problem_t *problem) {
    while (!list_is_empty(&cached->lookups)) {
        job_t *job = CONTAINER_OF(cached->lookups.next, job_t, link);
        list_remove(&job->turn.link);
        job_refuse(job, status, problem);
        transaction_finish_job(cached, job);
    }
}
