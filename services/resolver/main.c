/* The resolver: Hap Hunt from placement to the end, and its views, streams and exports. */
#include "common/games/hunt/rules/hunt.h"
#include "common/worker/worker.h"

static void get_rules(rpc_call_t *call, void *context) {
    (void)context;
    Hap__V1__GetRulesResponse response = HAP__V1__GET_RULES_RESPONSE__INIT;
    response.powers = power_infos(&call->arena, &response.n_powers);
    response.spaces = space_infos(&call->arena, &response.n_spaces);
    rpc_reply(call, &response.base);
}

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    worker_t *worker = worker_new(service);
    rpc_server_handle(service->server, RPC_METHOD(hap__v1__match_service, "GetRules"), get_rules,
                      NULL);
    *state = worker;
    return STATUS_OK;
}

static bool is_idle(void *worker) {
    return worker_is_idle(worker);
}

static void stop(void *state) {
    worker_t *worker = state;
    worker_destroy(&worker);
}

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_RESOLVER,
        .summary = "Runs Hap Hunt's board: placement, orders, trades and each round's update.",
        .start = start,
        .is_idle = is_idle,
        .stop = stop,
    };
    return service_main(&spec, argc, argv);
}
