/* Scoring: the haps of every Hap Hunt update, and all of Gyul! Hap!. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "services/scoring/ratings.h"

typedef struct {
    worker_t *worker;
    ledger_t ledger;
} scoring_t;

static void score_round(rpc_call_t *call, void *context) {
    (void)context;
    Hap__Internal__V1__ScoreRoundResponse *response;
    problem_t problem;
    status_t status = match_score_round(call->request, &call->arena, &response, &problem);
    if (status == STATUS_OK) {
        rpc_reply(call, &response->base);
    } else {
        rpc_fail(call, status, problem.text);
    }
}

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    scoring_t *scoring = memory_new(sizeof *scoring);
    scoring->worker = worker_new(service);
    worker_serve_service(scoring->worker, &hap__v1__gyul_service__descriptor);
    worker_serve_game(scoring->worker);
    rpc_server_handle(service->server, RPC_METHOD(hap__internal__v1__scoring_service, "ScoreRound"),
                      score_round, NULL);
    ratings_serve(&scoring->ledger, service, scoring->worker);
    *state = scoring;
    return STATUS_OK;
}

static bool is_idle(void *state) {
    const scoring_t *scoring = state;
    return worker_is_idle(scoring->worker);
}

static void stop(void *state) {
    scoring_t *scoring = state;
    worker_destroy(&scoring->worker);
    free(scoring);
}

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_SCORING,
        .summary = "Scores Hap Hunt's hands, runs Gyul! Hap! and keeps the ratings.",
        .start = start,
        .is_idle = is_idle,
        .stop = stop,
    };
    return service_main(&spec, argc, argv);
}
