/* The resolver: Hap Hunt from placement to the end, and its views, streams and exports. */
#include "common/worker/worker.h"

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    worker_t *worker = worker_new(service);
    worker_serve_service(worker, &hap__v1__hunt_service__descriptor);
    worker_serve_game(worker);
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
