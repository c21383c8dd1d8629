/* `hap bench`: plays real matches through a gateway, and reports what they cost. */
#include <curl/curl.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/bench/own_server.h"
#include "clients/cli/bench/phases.h"
#include "clients/cli/subcommand.h"
#include "common/base/memory.h"
#include "common/runtime/settings.h"

enum { MATCHES_MAX = 100000, SPARE_FILES = 200, CHAT_MAX = 10 };

typedef struct {
    access_t access; /* Of an operator's deployment. */
    server_options_t server;
    const char *game;
    const char *frames;
    const char *views;
    const char *users;
    const char *pings;
    const char *only;
    uint32_t idle_matches;
    bool as_json;
    bench_t bench;
} options_t;

static bool has_own_server(const options_t *options) {
    return !options->access.url && !options->access.data;
}

static status_t find_address(network_t *network, arena_t *arena, const char *url,
                             problem_t *problem) {
    CURLU *parts = curl_url();
    char *host = NULL;
    char *port = NULL;
    struct addrinfo *found = NULL;
    bool is_plain = strncmp(url, "http://", 7) == 0 &&
                    !curl_url_set(parts, CURLUPART_URL, url, 0) &&
                    !curl_url_get(parts, CURLUPART_HOST, &host, 0) &&
                    !curl_url_get(parts, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT);
    status_t status = STATUS_OK;
    if (!is_plain) {
        status = problem_set(problem, STATUS_INVALID_ARGUMENT,
                             "The load generator speaks no TLS. Give the http:// address of a "
                             "gateway, or of the proxy in front of them.");
    } else if (getaddrinfo(*host == '['
                               ? arena_printf(arena, "%.*s", (int)strlen(host) - 2, host + 1)
                               : host,
                           port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0) {
        status = problem_set(problem, STATUS_FAILED_PRECONDITION, "The host %s is unknown.", host);
    } else {
        memcpy(&network->address, found->ai_addr, found->ai_addrlen);
        network->host = arena_printf(arena, "%s:%s", host, port);
        freeaddrinfo(found);
    }
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(parts);
    return status;
}

/* With --data, that folder's address and key are used, even if the environment names others. */
static status_t find_server(access_t *access, meter_t *meter, arena_t *arena, problem_t *problem) {
    if (access->data) {
        TRY(meter_open(meter, access->data, problem));
        char *value = NULL;
        TRY(settings_read_file(arena, arena_printf(arena, "%s/url", access->data), &value,
                               problem));
        if (!access->url) access->url = value;
        const char *key_file = arena_printf(arena, "%s/api-key", access->data);
        if (!access->token && settings_read_file(arena, key_file, &value, NULL) == STATUS_OK) {
            access->token = value;
        }
    }
    TRY(access_resolve(access, arena, false, problem));
    if (access->kind == ACCESS_API_KEY) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "It takes the deployment's API key, in HAP_API_KEY or as --token.");
}

static status_t run_phase(arena_t *arena, const options_t *options, bench_t bench,
                          bool (*phase)(const bench_t *bench), problem_t *problem) {
    own_server_t server = {0};
    meter_t meter = {0};
    access_t access = options->access;
    uv_loop_t loop;
    uv_loop_init(&loop);
    network_t *network = memory_new(sizeof *network);
    network->loop = &loop;
    network->is_json = strcmp(options->frames, "json") == 0;

    status_t status = STATUS_OK;
    if (has_own_server(options)) {
        status = own_server_start(&server, &options->server, problem);
        access = (access_t){.data = server.data};
    }
    if (status == STATUS_OK) status = find_server(&access, &meter, arena, problem);
    if (status == STATUS_OK) status = find_address(network, arena, access.url, problem);
    bench.network = network;
    bench.access = &access;
    bench.meter = &meter;
    bench.plan.api_key = access.token;
    if (status == STATUS_OK && !phase(&bench)) {
        status = problem_set(problem, STATUS_ABORTED, "%s", network->failure.text);
    }
    own_server_stop(&server);
    network_fini(network);
    free(network);
    uv_loop_close(&loop);
    return status;
}

static status_t check_choice(const char *flag, const char *value, const char *choices,
                             problem_t *problem) {
    for (const char *at = choices; *at; at += strspn(at, "| ")) {
        size_t length = strcspn(at, "| ");
        if (strlen(value) == length && strncmp(at, value, length) == 0) return STATUS_OK;
        at += length;
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "--%s takes %s, not \"%.40s\".", flag,
                       choices, value);
}

static status_t raise_file_limit(uint32_t matches, problem_t *problem) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    rlim_t needed = (rlim_t)matches * BENCH_SEATS + SPARE_FILES;
    if (files.rlim_max >= needed) return STATUS_OK;
    return problem_set(
        problem, STATUS_INVALID_ARGUMENT,
        "%u matches need %lu open files, and the limit (ulimit -Hn) is %lu. Raise it, "
        "or run several load generators with --url.",
        matches, (unsigned long)needed, (unsigned long)files.rlim_max);
}

static status_t check_options(arena_t *arena, const options_t *options, problem_t *problem) {
    TRY(check_choice("game", options->game, CLI_GAMES_TEXT(arena, bench_name, " | ", " | "),
                     problem));
    TRY(check_choice("frames", options->frames, "binary | json", problem));
    TRY(check_choice("views", options->views, "patches | whole", problem));
    TRY(check_choice("users", options->users, "on | off | auto", problem));
    TRY(check_choice("pings", options->pings, "on | off | auto", problem));
    TRY(check_choice("fsync", options->server.fsync, "everysec | always | no", problem));
    TRY(check_choice("only", options->only, "load | idle | load,idle | idle,load", problem));
    if (options->bench.rate && !strstr(options->only, "load")) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "--rate paces the load phase, which --only idle leaves out.");
    }
    if (!options->bench.chat || options->bench.rate) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "--chat needs --rate, since messages are paced between the orders.");
}

static bool is_on(const char *choice, bool is_paced) {
    return strcmp(choice, "auto") == 0 ? is_paced : strcmp(choice, "on") == 0;
}

static void plan_players(options_t *options, bool is_paced) {
    wave_plan_t *plan = &options->bench.plan;
    plan->has_users = is_on(options->users, is_paced);
    plan->has_pings = is_on(options->pings, is_paced);
    plan->wants_patches = strcmp(options->views, "patches") == 0;
}

static status_t run(arena_t *arena, options_t *options, results_t *results, problem_t *problem) {
    bench_t *bench = &options->bench;
    TRY(check_options(arena, options, problem));
    bool has_load = strstr(options->only, "load");
    bool has_idle = strstr(options->only, "idle");
    if (has_load) TRY(raise_file_limit(bench->plan.match_count, problem));
    if (has_idle) TRY(raise_file_limit(options->idle_matches, problem));
    bench->plan.game = CLI_GAME_FIND(bench_name, options->game);
    bench->plan.label = isatty(STDERR_FILENO) ? "Idle" : NULL;
    bench->results = results;

    results_note(results, "peer", "hap-hall");
    results_note(results, "version", HAP_VERSION);
    results_note(results, "game", bench->plan.game->name);
    results_note(results, "frames", options->frames);
    results_note(results, "views", options->views);
    if (has_own_server(options)) {
        const server_options_t *server = &options->server;
        results_note(results, "fsync", server->fsync);
        results_note(results, "curve", server->curve ? "on" : "off");
        results_add(results, "replicas", NULL, 0, server->replicas);
        results_heading(results, "%s, %s frames, appendfsync %s, CURVE %s, %u of each service",
                        bench->plan.game->name, options->frames, server->fsync,
                        server->curve ? "on" : "off", server->replicas);
    }
    plan_players(options, bench->rate != 0);
    if (has_load) TRY(run_phase(arena, options, *bench, bench_load, problem));
    bench->plan.match_count = options->idle_matches;
    bench->plan.rounds = 0;
    plan_players(options, false);
    if (has_idle) TRY(run_phase(arena, options, *bench, bench_idle, problem));
    results_print(results, options->as_json);
    return STATUS_OK;
}

static void read_flags(options_t *options, cli_t *cli) {
    const char *games = CLI_GAMES_TEXT(cli->arena, bench_name, "`, `", "` or `");
    bench_t *bench = &options->bench;
    const flag_t flags[] = {
        {"json", NULL, "Print one line of JSON", .on = &options->as_json},
        {"only", "PHASES", "`load`, `idle` or both (load,idle)", .text = &options->only},
        {"game", "GAME", arena_printf(cli->arena, "`%s` (%s)", games, options->game),
         .text = &options->game},
        {"frames", "FORM", "`binary` or `json` (binary)", .text = &options->frames},
        {"views", "FORM", "`patches` or `whole` (patches)", .text = &options->views},
        {"users", "WHEN", "Tie seats to users: `on`, `off`, or `auto` for paced play (auto)",
         .text = &options->users},
        {"pings", "WHEN", "Ping as the SDK does: the same choices (auto)", .text = &options->pings},
        {"matches", "N", "Matches at a time (150)", .number = &bench->plan.match_count, .min = 1,
         .max = MATCHES_MAX},
        {"seconds", "N", "Begin waves of them, or pace orders, for this long (8)",
         .number = &bench->seconds, .min = 1, .max = 86400},
        {"warm-up", "N", "Seconds of waves before that (4)", .number = &bench->warm_up_seconds,
         .max = 600},
        {"rate", "N", "Pace N orders a second in all, in place of a closed loop",
         .number = &bench->rate, .min = 1, .max = 10000000},
        {"chat", "N", "With --rate: messages to the table for each order (0)",
         .number = &bench->chat, .max = CHAT_MAX},
        {"rounds", "N", "Rounds a match (the game's own)", .number = &bench->plan.rounds, .min = 1,
         .max = HUNT_ROUNDS_MAX},
        {"idle-matches", "N", "Matches to hold idle (1000)", .number = &options->idle_matches,
         .min = 1, .max = MATCHES_MAX},
        {"replicas", "N", "Copies of each service (1)", .number = &options->server.replicas,
         .min = 1, .max = 16},
        {"fsync", "WHEN", "Redis's appendfsync: everysec, always or no (everysec)",
         .text = &options->server.fsync},
        {"curve", NULL, "Encrypt between the services", .on = &options->server.curve},
        {"url", "URL", "Load this deployment of yours; start none", .text = &options->access.url},
        {"token", "KEY", "Its API key (HAP_API_KEY)", .text = &options->access.token},
        {"data", "DIR", "Load and meter the `hap up` that runs in DIR",
         .text = &options->access.data},
        {0},
    };
    const syntax_t syntax = {
        .usage = "bench [flags]",
        .about = "Plays real six-player matches through the gateway, a WebSocket for each player, "
                 "checks\n"
                 "that each finishes, and reports latency, CPU and memory. It starts a server of "
                 "its own\n"
                 "unless --url or --data names one. Matches made there stay until they expire.",
        .flags = flags,
    };
    flags_parse(&syntax, cli->argc, cli->argv);
}

int bench_main(cli_t *cli) {
    options_t options = {
        .server = {.replicas = 1, .fsync = "everysec"},
        .game = cli_games[0]->bench_name,
        .frames = "binary",
        .views = "patches",
        .users = "auto",
        .pings = "auto",
        .only = "load,idle",
        .idle_matches = 1000,
        .bench = {.plan.match_count = 150, .seconds = 8, .warm_up_seconds = 4},
    };
    read_flags(&options, cli);
    signal(SIGPIPE, SIG_IGN);
    catch_interrupts(0);
    results_t results = {0};
    status_t status = run(cli->arena, &options, &results, cli->problem);
    results_fini(&results);
    return exit_code_of(status);
}
