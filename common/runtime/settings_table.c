#include "common/runtime/settings_table.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "common/auth/jwt.h"
#include "common/auth/webhook_secret.h"
#include "common/base/memory.h"
#include "common/match/webhook_types.h"

#define FIELD(name) offsetof(settings_t, name)

enum { PORT_MAX = 65535, MODERATOR_KEY_LENGTH_MIN = 16 };

static const char host_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:[]";

/* An origin goes into response headers, and must be just what a browser sends. */
static status_t check_origin(const char *value, problem_t *problem) {
    const char *scheme_end = value + strspn(value, "abcdefghijklmnopqrstuvwxyz-");
    const char *host =
        scheme_end > value && strncmp(scheme_end, "://", 3) == 0 ? scheme_end + 3 : "";
    if (strcmp(value, "*") == 0 || (*host && host[strspn(host, host_characters)] == '\0')) {
        return STATUS_OK;
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write each origin as https://example.com or http://localhost:3000, with no "
                       "path or last slash, or * for all");
}

/* Links are made by adding to this address, and it goes into JSON as it is. */
static status_t check_public_url(const char *value, problem_t *problem) {
    const char *host = strncmp(value, "https://", 8) == 0  ? value + 8
                       : strncmp(value, "http://", 7) == 0 ? value + 7
                                                           : "";
    const char *rest = host + strspn(host, host_characters);
    while (*rest == '/') rest += 1 + strspn(rest + 1, host_characters);
    if (*host && !strchr("/:", *host) && *rest == '\0') return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write it as https://hap.example.com or http://192.0.2.7:8080/hap, in ASCII "
                       "and with no user, query or fragment");
}

static status_t check_moderator_key(const char *value, problem_t *problem) {
    if (strlen(value) >= MODERATOR_KEY_LENGTH_MIN) return STATUS_OK;
    return problem_set(
        problem, STATUS_INVALID_ARGUMENT,
        "each key must have at least %d characters; make one with `openssl rand -hex 32`",
        MODERATOR_KEY_LENGTH_MIN);
}

static status_t check_webhook_host(const char *value, problem_t *problem) {
    const char *host = value + (strncmp(value, "*.", 2) == 0 ? 2 : 0);
    if (*host && host[strspn(host, host_characters)] == '\0') return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write each host as example.com, localhost:3000 or *.example.com, with no "
                       "scheme or path");
}

static status_t check_webhook_url(const char *value, problem_t *problem) {
    const char *host = strncmp(value, "https://", 8) == 0  ? value + 8
                       : strncmp(value, "http://", 7) == 0 ? value + 7
                                                           : "";
    const char *end = host;
    while (*end > ' ' && *end <= '~') end++;
    if (*host && !strchr("/:?#", *host) && *end == '\0') return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write it as https://example.com/hooks, in ASCII and with no space");
}

static status_t check_webhook_secret(const char *value, problem_t *problem) {
    if (webhook_secret_parse(value, &(webhook_key_t){0})) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write each secret as whsec_ and %d to %d random bytes in base64, as `echo "
                       "whsec_$(openssl rand -base64 32)` does",
                       WEBHOOK_KEY_SIZE_MIN, WEBHOOK_KEY_SIZE_MAX);
}

static status_t check_webhook_type(const char *value, problem_t *problem) {
    arena_t arena = {0};
    status_t status = webhook_types_check("type", (char *[]){(char *)value}, 1, WEBHOOK_TYPES_ALL,
                                          &arena, problem);
    arena_fini(&arena);
    return status;
}

static bool is_loopback(const char *authority, size_t length) {
    if (strncmp(authority, "[::1]", strlen("[::1]")) == 0) return true;
    char host[INET_ADDRSTRLEN + 1];
    size_t host_length = strcspn(authority, ":");
    snprintf(host, sizeof host, "%.*s", (int)(host_length < length ? host_length : length),
             authority);
    uint8_t address[sizeof(struct in_addr)];
    return strcmp(host, "localhost") == 0 ||
           (inet_pton(AF_INET, host, address) == 1 && address[0] == IN_LOOPBACKNET);
}

/* Whoever can change the keys on their way can sign in as anybody. */
static status_t check_jwks_url(const char *value, problem_t *problem) {
    bool is_secure = strncmp(value, "https://", 8) == 0;
    const char *authority = is_secure                           ? value + 8
                            : strncmp(value, "http://", 7) == 0 ? value + 7
                                                                : "";
    size_t length = strspn(authority, host_characters);
    if (length > 0 && strchr("/?", authority[length]) &&
        (is_secure || is_loopback(authority, length))) {
        return STATUS_OK;
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "write it as https://login.example.com/jwks, with no user; http:// is taken "
                       "only for localhost, 127.0.0.1 and [::1]");
}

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
     "redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], rediss:// for TLS, "
     "redis+sentinel://HOST:PORT,HOST:PORT/NAME or unix://PATH. Without it, `hap up` starts a "
     "Redis of its own.",
     .is_secret = true},
    {"HAP_REDIS_CA_FILE", SETTING_TEXT, FIELD(redis_ca_file), FOR_SERVICES, "",
     "A PEM file of the authorities that may sign Redis's certificate. By default the system's."},
    {"HAP_REDIS_CERT_FILE", SETTING_TEXT, FIELD(redis_cert_file), FOR_SERVICES, "",
     "A PEM file of the client certificate and its chain, for a Redis that asks for one."},
    {"HAP_REDIS_KEY_FILE", SETTING_TEXT, FIELD(redis_key_file), FOR_SERVICES, "",
     "That certificate's unencrypted private key, unless it is in the same file."},
    {"HAP_NAMESPACE", SETTING_TEXT, FIELD(redis_namespace), FOR_SERVICES, "",
     "Keeps deployments that share a Redis apart: every key begins with it. At most 32 letters, "
     "digits, hyphens, underscores and dots."},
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
    {"HAP_PUBLIC_URL", SETTING_TEXT, FIELD(public_url), FOR_GATEWAY | FOR_TIMER, "",
     "The address that players open, such as https://hap.example.com. The links that `hap` prints "
     "and the web client shows begin with it; by default, with the address that they called. "
     "Without it, posts to Discord have no link.",
     .check = check_public_url},
    {"HAP_API_KEY", SETTING_LIST, FIELD(api_keys), FOR_GATEWAY, "",
     "The keys with which platforms call. List the old and the new one while rotating.",
     .is_secret = true},
    {"HAP_MODERATOR_KEY", SETTING_LIST, FIELD(moderator_keys), FOR_GATEWAY, "",
     "Keys that can only read and moderate. Each has at least 16 characters, and none may be an "
     "API key too.",
     .is_secret = true, .check = check_moderator_key},
    {"HAP_GUESTS", SETTING_SWITCH, FIELD(guests), FOR_GATEWAY | FOR_LOBBY, "off",
     "Lets anybody play under a name of their choice. Unless it is set, `hap up` turns it on where "
     "there is no identity provider."},
    {"HAP_JWT_SECRET", SETTING_TEXT, FIELD(jwt_secret), FOR_GATEWAY, "",
     "The secret with which a platform signs its users' JWTs (HS256). While rotating, list the new "
     "and the old one with a comma.",
     .min = JWT_SECRET_LENGTH_MIN, .is_secret = true},
    {"HAP_JWKS_URL", SETTING_TEXT, FIELD(jwks_url), FOR_GATEWAY, "",
     "Where an identity provider publishes the keys of its RS256 and ES256 tokens: https://, or "
     "http:// on loopback.",
     .check = check_jwks_url},
    {"HAP_JWKS_FILE", SETTING_TEXT, FIELD(jwks_file), FOR_GATEWAY, "",
     "A file of those keys, in place of the URL."},
    {"HAP_JWKS_CA_FILE", SETTING_TEXT, FIELD(jwks_ca_file), FOR_GATEWAY, "",
     "A PEM file of private authorities that may sign the certificate of HAP_JWKS_URL."},
    {"HAP_JWKS_REFRESH_SECONDS", SETTING_NUMBER, FIELD(jwks_refresh_seconds), FOR_GATEWAY, "300",
     "How often the keys are read again, so that a withdrawn one stops working.", .min = 1,
     .max = 86400},
    {"HAP_JWT_ISSUER", SETTING_TEXT, FIELD(jwt_issuer), FOR_GATEWAY, "",
     "The exact `iss` of the provider's tokens. Required with a provider."},
    {"HAP_JWT_AUDIENCE", SETTING_LIST, FIELD(jwt_audiences), FOR_GATEWAY, "",
     "A JWT's `aud` must hold one of these. Required with a provider, and optional for HS256."},
    {"HAP_JWT_NAME_CLAIM", SETTING_LIST, FIELD(jwt_name_claims), FOR_GATEWAY, "name",
     "The claims that may hold a user's name. The first that a token has is used."},
    {"HAP_ALLOWED_ORIGINS", SETTING_LIST, FIELD(allowed_origins), FOR_GATEWAY, "",
     "Other sites whose pages may call the API or frame the web client, such as "
     "https://example.com, or * for all.",
     .check = check_origin},
    {"HAP_TRUSTED_PROXIES", SETTING_NUMBER, FIELD(trusted_proxies), FOR_GATEWAY, "0",
     "How many proxies in front of the gateway add to X-Forwarded-For. With 0 it is ignored.",
     .max = 8},
    {"HAP_WEB_DIR", SETTING_TEXT, FIELD(web_dir), FOR_GATEWAY, "",
     "The web client's files, read at the start. By default ../share/hap-hall/web from the "
     "program."},
    {"HAP_CONNECTIONS_MAX", SETTING_NUMBER, FIELD(connections_max), FOR_GATEWAY, "100000",
     "Connections to each gateway; fewer if the limit on open files is lower.", .min = 1,
     .max = 1000000},
    {"HAP_BATCH_MS", SETTING_NUMBER, FIELD(batch_ms), FOR_GATEWAY, "10",
     "How long the gateway may hold a Hap Hunt order or a message of chat, to pass it on with "
     "others, which saves CPU. It holds one only if another match has just had one. An answer or a "
     "duel's call never waits. 0 holds nothing.",
     .min = 0, .max = 100},
    {"HAP_BUFFER_MEGABYTES", SETTING_NUMBER, FIELD(buffer_megabytes), FOR_GATEWAY, "256",
     "Unread input and unsent output that each gateway holds before it drops the slowest clients.",
     .min = 1, .max = 1 << 16},
    {"HAP_SLOW_CLIENT_SECONDS", SETTING_NUMBER, FIELD(slow_client_seconds), FOR_GATEWAY, "10",
     "How long a client may take to send a request or a socket's token, or leave output unread.",
     .min = 1, .max = 600},
    {"HAP_IDLE_SECONDS", SETTING_NUMBER, FIELD(idle_seconds), FOR_GATEWAY, "75",
     "How long a connection is kept between requests. Keep it above the time for which a load "
     "balancer keeps its own.",
     .min = 1, .max = 86400},
    {"HAP_KEEPALIVE_SECONDS", SETTING_NUMBER, FIELD(keepalive_seconds), FOR_GATEWAY, "25",
     "A silent stream or socket gets an empty message this often. Keep it below proxies' timeouts.",
     .min = 1, .max = 3600},
    {"HAP_TOKEN_CALLS_PER_SECOND", SETTING_NUMBER, FIELD(token_calls_per_second), FOR_GATEWAY,
     "1000",
     "Calls for one seat, host or user, at each gateway. Five seconds' worth may come at once.",
     .min = 10, .max = 1000000},
    {"HAP_KEY_CALLS_PER_SECOND", SETTING_NUMBER, FIELD(key_calls_per_second), FOR_GATEWAY, "50000",
     "The same for the API keys together.", .min = 10, .max = 1000000},
    {"HAP_TOKEN_STREAMS_MAX", SETTING_NUMBER, FIELD(token_streams_max), FOR_GATEWAY, "32",
     "Open streams for one seat or host, at each gateway.", .min = 1, .max = 10000},
    {"HAP_GUESTS_PER_MINUTE", SETTING_NUMBER, FIELD(guests_per_minute), FOR_GATEWAY, "300",
     "Guest sign-ins from one IPv4 address or IPv6 /64, at each gateway.", .min = 1,
     .max = 1000000},

    /* Matches. */
    {"HAP_CACHE_MEGABYTES", SETTING_NUMBER, FIELD(cache_megabytes), FOR_WORKERS, "128",
     "How much each copy keeps of recent matches. One that was dropped is read from Redis again.",
     .min = 1, .max = 1 << 20},
    {"HAP_CHAT", SETTING_CHOICE, FIELD(chat), FOR_WORKERS, "on",
     "The chat that a new match has by default, and the most that it may ask for. With table there "
     "are no private messages, not even to a host.",
     .choices = "on, table, off"},

    /* Platforms. */
    {"HAP_WEBHOOK_URL", SETTING_TEXT, FIELD(webhook_url), FOR_WORKERS, "",
     "The deployment's webhook, which hears of every match.", .is_secret = true,
     .check = check_webhook_url},
    {"HAP_WEBHOOK_SECRET", SETTING_LIST, FIELD(webhook_secrets), FOR_TIMER, "",
     "What that webhook is signed with: whsec_ and base64. To rotate it, list the new one beside "
     "the old.",
     .is_secret = true, .check = check_webhook_secret},
    {"HAP_WEBHOOK_TYPES", SETTING_LIST, FIELD(webhook_types), FOR_TIMER, "",
     "The types that it is sent, such as match.finished. By default, all.",
     .check = check_webhook_type},
    {"HAP_WEBHOOK_HOSTS", SETTING_LIST, FIELD(webhook_hosts), FOR_LOBBY | FOR_TIMER, "",
     "Where a match's own webhook may go: each item is HOST, HOST:PORT or *.DOMAIN. With none, a "
     "match cannot have one.",
     .check = check_webhook_host},
    {"HAP_DISCORD_HOSTS", SETTING_LIST, FIELD(discord_hosts), FOR_WORKERS, "",
     "Where hosts and players may have a match post in Discord's format, written as in "
     "HAP_WEBHOOK_HOSTS. Set it to discord.com to allow that; with none, they cannot.",
     .check = check_webhook_host},
    {"HAP_WEBHOOK_CA_FILE", SETTING_TEXT, FIELD(webhook_ca_file), FOR_TIMER, "",
     "A PEM file of authorities that may sign a webhook's certificate, besides the system's."},
    {"HAP_GUEST_MATCHES", SETTING_NUMBER, FIELD(guest_matches), FOR_LOBBY, "20",
     "How many unfinished matches one guest may have made.", .min = 0, .max = 100000},
    {"HAP_USER_MATCHES", SETTING_NUMBER, FIELD(user_matches), FOR_LOBBY, "",
     "The same for every user, guests included. By default there is no limit. With 0, only the "
     "API key makes matches.",
     .min = 0, .max = 100000},
    {"HAP_QUICK_MATCH", SETTING_CHOICE, FIELD(quick_match), FOR_LOBBY, "auto",
     "Whether users may call QuickMatch. With auto they may, unless HAP_USER_MATCHES is 0.",
     .choices = "auto, on, off"},
    {"HAP_REMATCH", SETTING_CHOICE, FIELD(rematch), FOR_LOBBY, "auto", "The same for Rematch.",
     .choices = "auto, on, off"},
    {"HAP_FIXED_NAMES", SETTING_SWITCH, FIELD(fixed_names),
     FOR_GATEWAY | FOR_LOBBY | FOR_RESOLVER | FOR_SCORING, "off",
     "A platform's user always plays under the name in their token."},
    {"HAP_LEADERBOARD_GUESTS", SETTING_SWITCH, FIELD(leaderboard_guests), FOR_SCORING, "on",
     "Shows guests on the leaderboards. They are rated either way."},
    {"HAP_QUEUE_SECONDS", SETTING_NUMBER, FIELD(queue_seconds), FOR_LOBBY, "30",
     "How long a live quick match waits for players before bots take its free seats.", .min = 1,
     .max = 3600},

    /* `hap up`. */
    {"HAP_REDIS_SYNC", SETTING_CHOICE, FIELD(redis_sync), FOR_UP, "always",
     "The private Redis's appendfsync. Only always keeps every acknowledged command through a "
     "power cut.",
     .choices = "always, everysec, no"},
    {"HAP_WATCHDOG_SECONDS", SETTING_NUMBER, FIELD(watchdog_seconds), FOR_UP, "10",
     "A process of `hap up` that answers nothing for this long is killed and started again. 0 "
     "turns that off, as for a debugger.",
     .max = 3600},
};

const size_t SETTING_COUNT = COUNT_OF(SETTINGS);
