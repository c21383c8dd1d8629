/* The lobby: making and finding matches, the pregame and the draft. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "services/lobby/lobby.h"

static status_t start(service_t *service, void **state, problem_t *problem) {
    (void)problem;
    lobby_t *lobby = memory_new(sizeof *lobby);
    lobby->worker = worker_new(service);
    lobby->service = service;
    lobby_serve(lobby);
    *state = lobby;
    return STATUS_OK;
}

static bool is_idle(void *state) {
    const lobby_t *lobby = state;
    return worker_is_idle(lobby->worker);
}

static void stop(void *state) {
    lobby_t *lobby = state;
    worker_destroy(&lobby->worker);
    free(lobby);
}

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_LOBBY,
        .summary = "Makes and lists matches, and runs the pregame and the draft.",
        .start = start,
        .is_idle = is_idle,
        .stop = stop,
    };
    return service_main(&spec, argc, argv);
}
