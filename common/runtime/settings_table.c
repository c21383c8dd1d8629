#include "common/runtime/settings_table.h"

#include "common/auth/keys.h"
#include "common/base/memory.h"

#define FIELD(name) offsetof(settings_t, name)

enum { PORT_MAX = 65535 };

const setting_t SETTINGS[] = {
    /* Every service. */
    {"HAP_SECRET", SETTING_TEXT, FIELD(secret), FOR_SERVICES, NULL,
     "The secret from which the keys for tokens, exports and links between services derive. The "
     "same for every copy; changing it voids every token.",
     .min = SECRET_LENGTH_MIN, .is_secret = true},
    {"HAP_LOG_LEVEL", SETTING_CHOICE, FIELD(log_level), FOR_SERVICES, "info",
     "The least that is logged. At debug, every call is.", .choices = "debug, info, warn, error"},
    {"HAP_DRAIN_SECONDS", SETTING_NUMBER, FIELD(drain_seconds), FOR_SERVICES, "8",
     "How long calls in progress may take to finish after SIGTERM.", .min = 0, .max = 600},
    {"HAP_ADMIN_HOST", SETTING_ADDRESS, FIELD(admin_host), FOR_SERVICES, "127.0.0.1",
     "Where /healthz, /readyz and /metrics are served. They need no token."},
    {"HAP_ADMIN_PORT", SETTING_NUMBER, FIELD(admin_port), FOR_SERVICES, "0",
     "Their port. 0 takes a free one, which `hap admin copies` shows.", .max = PORT_MAX},

    /* Between services. */
    {"HAP_RPC_HOST", SETTING_ADDRESS, FIELD(rpc_host), FOR_WORKERS, "127.0.0.1",
     "Where other services' calls are taken."},
    {"HAP_RPC_PORT", SETTING_NUMBER, FIELD(rpc_port), FOR_WORKERS, "0",
     "Their port. 0 takes a free one.", .max = PORT_MAX},
    {"HAP_ADVERTISE_HOST", SETTING_ADDRESS, FIELD(advertise_host), FOR_SERVICES, "",
     "The address at which others reach this copy. By default the one it listens on or, for "
     "0.0.0.0 and ::, the machine's first beyond loopback."},
    {"HAP_ADVERTISE_PORT", SETTING_NUMBER, FIELD(advertise_port), FOR_WORKERS, "0",
     "The port at which others reach this copy, behind a port mapping. 0 means its own.",
     .max = PORT_MAX},
    {"HAP_RPC_ENCRYPTION", SETTING_CHOICE, FIELD(rpc_encryption), FOR_WORKERS, "auto",
     "CURVE between services. With auto it is on unless HAP_RPC_HOST is a loopback address.",
     .choices = "auto, on"},

    /* The store. */
    {"HAP_REDIS_URL", SETTING_TEXT, FIELD(redis_url), FOR_SERVICES, "redis://127.0.0.1:6379",
     "redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE] or unix://PATH. Without it, `hap up` starts "
     "a Redis of its own.",
     .is_secret = true},
    {"HAP_WAIT_REPLICAS", SETTING_NUMBER, FIELD(wait_replicas), FOR_WORKERS, "0",
     "How many of a Redis primary's replicas must have a command before it is answered.",
     .max = 16},
    {"HAP_RETENTION_SECONDS", SETTING_NUMBER, FIELD(retention_seconds), FOR_TIMER, "2592000",
     "How long a finished match is kept. The default is 30 days.", .min = 1, .max = 3153600000},

    /* The gateway. */
    {"HAP_HOST", SETTING_ADDRESS, FIELD(host), FOR_GATEWAY, "127.0.0.1",
     "Where players and platforms connect."},
    {"HAP_PORT", SETTING_NUMBER, FIELD(port), FOR_GATEWAY, "8080", "Their port.", .max = PORT_MAX},
    {"HAP_REUSE_PORT", SETTING_SWITCH, FIELD(reuse_port), FOR_GATEWAY, "off",
     "Lets several gateways on one machine share the port. `hap up` turns it on."},
    {"HAP_API_KEY", SETTING_LIST, FIELD(api_keys), FOR_GATEWAY, "",
     "The keys with which platforms call. List the old and the new one while rotating.",
     .is_secret = true},
    {"HAP_GUESTS", SETTING_SWITCH, FIELD(guests), FOR_GATEWAY | FOR_LOBBY, "off",
     "Lets anybody play under a name of their choice. `hap up` turns it on unless it is set."},

    /* Matches. */
    {"HAP_CACHE_MEGABYTES", SETTING_NUMBER, FIELD(cache_megabytes), FOR_WORKERS, "128",
     "How much each copy keeps of recent matches. One that was dropped is read from Redis again.",
     .min = 1, .max = 1 << 20},

    /* Platforms. */

    /* `hap up`. */
    {"HAP_REDIS_SYNC", SETTING_CHOICE, FIELD(redis_sync), FOR_UP, "always",
     "The private Redis's appendfsync. Only always keeps every acknowledged command through a "
     "power cut.",
     .choices = "always, everysec, no"},
};

const size_t SETTING_COUNT = COUNT_OF(SETTINGS);
