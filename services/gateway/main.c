#include "services/gateway/gateway.h"

int main(int argc, char **argv) {
    static const service_spec_t spec = {
        .kind = SERVICE_GATEWAY,
        .summary = "Hap Hall's front door: Connect, the WebSocket and the web client.",
        .start = gateway_start,
        .drain = gateway_drain,
        .is_idle = gateway_is_idle,
        .stop = gateway_stop,
    };
    return service_main(&spec, argc, argv);
}
