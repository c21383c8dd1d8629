#include "common/worker/job.h"

#include "common/base/message.h"
#include "common/worker/resident.h"
#include "common/worker/turn.h"

status_t worker_match_id(const worker_t *worker, const rpc_caller_t *caller,
                         const Hap__V1__CreateMatchRequest *request, char id[MATCH_ID_SIZE],
                         problem_t *problem) {
    game_kind_t game;
    if (!game_parse(request->game, &game)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "game: \"%.40s\" is not a game; say hap-hunt or gyul-hap",
                           request->game);
    }
    if (request->request_id[0] == '\0') {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "requestId: a new match needs one, as its id derives from it");
    }
    match_id_derive(id, game, worker->keys.match_id, caller->user_id, request->request_id);
    return STATUS_OK;
}

status_t job_queue(worker_t *worker, const char *id, job_t *job, problem_t *problem) {
    if (!match_id_is_valid(id)) {
        return problem_set(
            problem, id[0] ? STATUS_NOT_FOUND : STATUS_INVALID_ARGUMENT,
            "matchId: \"%.40s\" is not a match's id; use the one that CreateMatch gave", id);
    }
    if (worker->is_stopping) {
        return problem_set(problem, STATUS_UNAVAILABLE, "the service is stopping; try again");
    }
    const resident_t *resident = resident_find(worker, id);
    if (resident && resident->job_count >= WORKER_WAITING_MAX) {
        return problem_set(problem, STATUS_RESOURCE_EXHAUSTED,
                           "%d calls are waiting for this match; try again shortly",
                           WORKER_WAITING_MAX);
    }
    turn_add_job(worker, id, job);
    return STATUS_OK;
}

status_t job_submit(worker_t *worker, job_t *job, problem_t *problem) {
    const ProtobufCMessageDescriptor *type = job->request->descriptor;
    job->kind = match_is_command(type) ? JOB_COMMAND : JOB_READ;
    job->request_id = message_string(job->request, "request_id");
    if (type != &hap__v1__create_match_request__descriptor) {
        return job_queue(worker, message_string(job->request, "match_id"), job, problem);
    }
    char id[MATCH_ID_SIZE];
    TRY(worker_match_id(worker, job->caller, (const void *)job->request, id, problem));
    return job_queue(worker, id, job, problem);
}
