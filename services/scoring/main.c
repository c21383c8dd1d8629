/* Scoring: the haps of every Hap Hunt update, and the Gyul! Hap! games. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/hunt/score_call.h"
#include "common/record/format1/haps.h"
#include "services/scoring/guest_search.h"
#include "services/scoring/ratings.h"

typedef struct {
    worker_t *worker;
    ratings_t ratings;
    guest_search_t *guest_search;
} scoring_t;

static void score_round(rpc_call_t *call, void *context) {
    (void)context;
    const score_request_t *request = call->request;
    /* A resolver of format 1 stores no haps, and its replays must come to the same ones. */
    haps_choose_fn *choose = request->is_stored ? haps_choose : format1_haps_choose;
    score_response_t *response;
    problem_t problem;
    status_t status = score_call_answer(request, choose, &call->arena, &response, &problem);
    if (status == STATUS_OK) {
        rpc_reply(call, &response->base);
    } else {
        rpc_refuse(call, status, &problem);
    }
}

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    scoring_t *scoring = memory_new(sizeof *scoring);
    scoring->worker = worker_new(service);
    rpc_server_handle(service->server, RPC_METHOD(hap__internal__v1__scoring_service, "ScoreRound"),
                      score_round, NULL);
    ratings_serve(&scoring->ratings, service, scoring->worker);
    scoring->guest_search = guest_search_new(&scoring->ratings);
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
    guest_search_destroy(&scoring->guest_search);
    free(scoring);
}

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_SCORING,
        .summary = "Scores Hap Hunt's hands, runs the Gyul! Hap! games and keeps the ratings.",
        .start = start,
        .is_idle = is_idle,
        .stop = stop,
    };
    return service_main(&spec, argc, argv);
}
