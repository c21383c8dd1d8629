/* `hap admin`: an operator's view of a deployment. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/admin/remote.h"
#include "clients/cli/base/aof.h"
#include "clients/cli/client/readiness.h"
#include "clients/cli/subcommand.h"
#include "common/runtime/log.h"

enum { READY_MS = 3000 };

typedef struct {
    const char *name;
    const char *argument; /* What help calls it; "" for none. */
    const char *help;
    admin_action_fn *run;
    bool is_without_redis; /* It needs none, or connects by itself. */
} action_t;

static status_t admin_ready(admin_t *admin) {
    const settings_t *settings = &admin->settings;
    if (settings->admin_port == 0) {
        return problem_set(&admin->problem, STATUS_INVALID_ARGUMENT,
                           "set HAP_ADMIN_PORT to the port of the service to ask");
    }
    TRY(readiness_check(settings->admin_host, (int)settings->admin_port, READY_MS,
                        &admin->problem));
    puts("ready");
    return STATUS_OK;
}

static status_t admin_trim_aof(admin_t *admin) {
    if (access(admin->argument, X_OK) != 0) {
        return problem_set(&admin->problem, STATUS_NOT_FOUND, "cannot open %s: %s", admin->argument,
                           strerror(errno));
    }
    off_t dropped = 0;
    TRY(aof_trim(admin->argument, &dropped, &admin->problem));
    if (dropped)
        printf("Dropped the %jd bytes of a write that Redis had not finished.\n",
               (intmax_t)dropped);
    return STATUS_OK;
}

static const action_t ACTIONS[] = {
    {"doctor", "", "Say what is wrong and how to mend it; fails if anything is", admin_doctor,
     true},
    {"copies", "", "The live copies of each service, and their addresses", admin_copies},
    {"matches", "", "How many matches are in each phase; replays every log", admin_matches},
    {"running", "", "Each match that is not over, and its format; replays every log",
     admin_running},
    {"match", "ID", "One match's state; with --json, its public view", admin_match},
    {"overdue", "", "Matches whose deadline or other due work is waiting", admin_overdue},
    {"damaged", "", "Matches that were set aside, and why", admin_damaged},
    {"put-back", "ID", "Try a match that was set aside again", admin_put_back},
    {"backup", "DIR", "Copy everything into a new folder that `hap up` can run", admin_backup},
    {"restore", "DIR", "Write a backup into the Redis at HAP_REDIS_URL", admin_restore, true},
    {"trim-aof", "DIR", "Before Redis starts: drop a write that a crash cut short", admin_trim_aof,
     true},
    {"ready", "", "Ask the service at HAP_ADMIN_PORT; for health checks", admin_ready, true},
    {0},
};

static status_t run(admin_t *admin, int words, char **argv) {
    const action_t *action = ACTIONS;
    while (action->name && strcmp(action->name, argv[1]) != 0) action++;
    if (!action->name) {
        return problem_set(&admin->problem, STATUS_INVALID_ARGUMENT,
                           "there is no action \"%.40s\"; `hap admin --help` lists them", argv[1]);
    }
    if (words != (*action->argument ? 2 : 1)) {
        return problem_set(&admin->problem, STATUS_INVALID_ARGUMENT, "write: hap admin %s %s",
                           action->name, action->argument);
    }
    if (*action->argument) admin->argument = argv[2];
    TRY(settings_load(&admin->settings, environ, 0, &admin->problem));
    if (!action->is_without_redis) TRY(admin_connect(admin));
    return action->run(admin);
}

static int read_flags(admin_t *admin, int argc, char **argv) {
    const flag_t flags[] = {
        {"data", "DIR", "The folder of `hap up` (default ./data, unless HAP_REDIS_URL is set)",
         .text = &admin->data},
        {"replace", NULL, "Let restore delete the data that is there", .on = &admin->replaces},
        {"quick", NULL, "Have doctor replay no log", .on = &admin->is_quick},
        {"json", NULL, "Print JSON", .on = &admin->is_json},
        {0},
    };
    const char *about = arena_printf(
        &admin->arena,
        "These actions call a gateway with an API key or a moderator's key, and need no access to\n"
        "Redis. `hap admin ACTION --help` explains each, with its flags.\n%s\n\n"
        "These need access to the deployment's Redis, apart from `ready` and `trim-aof`, and no\n"
        "key. The flags below are theirs.\n",
        remote_help(&admin->arena));
    for (const action_t *action = ACTIONS; action->name; action++) {
        const char *usage = arena_printf(&admin->arena, "%s %s", action->name, action->argument);
        about = arena_printf(&admin->arena, "%s\n  %-13s %s", about, usage, action->help);
    }
    /* The words are counted once the action is known, so that a mistyped one is named first. */
    syntax_t syntax = {"admin ACTION [flags]", about, flags, .words_min = 1, .words_max = argc};
    return flags_parse(&syntax, argc, argv);
}

int admin_main(cli_t *cli) {
    int exit_code;
    if (remote_try(cli, &exit_code)) return exit_code;
    admin_t admin = {0};
    int words = read_flags(&admin, cli->argc, cli->argv);
    log_setup("admin", LOG_LEVEL_ERROR);
    signal(SIGPIPE, SIG_IGN);
    loop_init(&admin.loop);
    admin.rows = json_array();
    status_t status = run(&admin, words, cli->argv);
    json_decref(admin.rows);
    store_destroy(&admin.store);
    loop_fini(&admin.loop);
    settings_fini(&admin.settings);
    arena_fini(&admin.arena);
    *cli->problem = admin.problem;
    return exit_code_of(status);
}
