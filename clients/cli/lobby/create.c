/* `hap create`: makes a match from a settings file, says back what it made, and prints its links.
 */
#include <stdio.h>
#include <string.h>

#include "clients/cli/files/typed_file.h"
#include "clients/cli/lobby/clock_flags.h"
#include "clients/cli/lobby/summary.h"
#include "clients/cli/lobby/trial.h"
#include "clients/cli/match/show.h"
#include "clients/cli/subcommand.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "common/match/limits.h"

/* The name under which a host with no key or token signs in. */
static const char GUEST_NAME[] = "host";

typedef struct {
    const char *name;
    buffer_t contents;
    Hap__V1__CreateMatchRequest *request;
} settings_file_t;

/* The refusal of a setting starts with the path of its field. This adds the file and the line, and
 * returns the exit code. */
static int fail(const settings_file_t *file, status_t status, problem_t *problem) {
    if (status != STATUS_INVALID_ARGUMENT) return EXIT_FAILED;
    char field[PROBLEM_SIZE];
    size_t length = strcspn(problem->text, ": ");
    snprintf(field, sizeof field, "%.*s", (int)length, problem->text);
    if (problem->text[length] == ':') {
        problem_prefix(problem, status, "line %u",
                       json_file_line(buffer_bytes(&file->contents), field));
    }
    problem_prefix(problem, status, "%s", file->name);
    return EXIT_USAGE;
}

/* The match exists by now, so a failure here must not keep its links from the host. */
static void show_summary(cli_t *cli, Hap__V1__CreateMatchRequest *request, const char *host_token) {
    const Hap__V1__View *view;
    problem_t problem;
    cli->client->access.token = host_token;
    cli->client->access.kind = ACCESS_TOKEN;
    if (client_get_view(cli->client, cli->arena, &view, &(int64_t){0}, &problem) == STATUS_OK) {
        message_make_printable(&request->base);
        summary_show(cli->arena, view, request);
    } else {
        fprintf(stderr, "hap create: The settings could not be read back: %s\n", problem.text);
    }
}

static void show_created(cli_t *cli, Hap__V1__CreateMatchRequest *request,
                         const Hap__V1__CreateMatchResponse *created) {
    const access_t *access = &cli->client->access;
    print_line(STYLE_BOLD, "Match %s is made.", created->match_id);
    show_summary(cli, request, created->host_token);
    show_links(access, cli->arena, created->seats, created->n_seats, created->spectator_token,
               created->invitation);
    printf("\nYour link as the host. Keep it to yourself; it also serves as --token:\n  %s\n",
           access_link(access, cli->arena, "host", created->host_token));
    if (*created->webhook_secret) printf("\nWebhook secret:\n  %s\n", created->webhook_secret);
}

static int create(cli_t *cli, const settings_file_t *file, bool as_json) {
    client_t *client = cli->client;
    if (client->access.kind == ACCESS_NONE &&
        client_become_guest(client, cli->arena, GUEST_NAME, cli->problem) != STATUS_OK) {
        return EXIT_FAILED;
    }
    Hap__V1__CreateMatchResponse *created;
    file->request->links = client->access.kind == ACCESS_API_KEY;
    status_t status = client_call(client, cli->arena, "LobbyService/CreateMatch", file->request,
                                  &created, cli->problem);
    if (status != STATUS_OK) return fail(file, status, cli->problem);
    message_make_printable(&created->base);
    client->access.match_id = created->match_id;
    if (!as_json) {
        show_created(cli, file->request, created);
        return 0;
    }
    for (size_t i = 0; i < created->n_seats; i++) {
        Hap__V1__SeatAccess *seat = created->seats[i];
        if (*seat->link)
            seat->link = access_link(&client->access, cli->arena, "claim", seat->claim_code);
    }
    print_json(&created->base, JSON_INDENTED);
    return 0;
}

static int check(cli_t *cli, const settings_file_t *file, bool as_json) {
    access_kind_t kind = cli->client->access.kind;
    Hap__V1__CreateMatchRequest request = *file->request;
    Hap__V1__View *view;
    request.links = true;
    status_t status =
        trial_create(cli->arena, &request, kind == ACCESS_API_KEY, GUEST_NAME, &view, cli->problem);
    /* A file that only a platform may send can still be checked where the key is not at hand. */
    bool needs_key = status == STATUS_PERMISSION_DENIED && kind == ACCESS_NONE;
    if (needs_key) status = trial_create(cli->arena, &request, true, NULL, &view, cli->problem);
    if (status != STATUS_OK) return fail(file, status, cli->problem);
    if (as_json) {
        print_json(&file->request->base, JSON_INDENTED);
        return 0;
    }
    message_make_printable(&view->base);
    message_make_printable(&request.base);
    summary_show(cli->arena, view, &request);
    printf("\nThe file is in order%s. No match was made.\n",
           needs_key ? ", but it takes an API key" : "");
    return 0;
}

static status_t read_settings(cli_t *cli, const char *path, settings_file_t *file) {
    TRY(json_file_load(path, &file->contents, cli->problem));
    file->name = strcmp(path, "-") == 0 ? "standard input" : path;
    status_t status =
        typed_file_parse(cli->arena, &hap__v1__create_match_request__descriptor,
                         buffer_bytes(&file->contents), NULL, &file->request, cli->problem);
    return status == STATUS_OK ? status : problem_prefix(cli->problem, status, "%s", file->name);
}

int create_main(cli_t *cli) {
    bool as_json = false;
    bool only_checks = false;
    clock_flags_t clock = {.extensions = EXTENSIONS_NOT_GIVEN};
    const char *host_sees = NULL;
    const flag_t flags[] = {
        {"check", NULL, "Only say back the settings; this needs no server", .on = &only_checks},
        {"host-sees", "all", "Let the host see every hand, score, order and trade",
         .text = &host_sees},
        {"json", NULL, "Print the reply as JSON; with --check, the request", .on = &as_json},
        {"at", "TIME", "Deadlines fall at this time of day, such as 21:00", .text = &clock.at},
        {"zone", "ZONE", "In this zone, such as Asia/Seoul, and not your own", .text = &clock.zone},
        {"first-day", "DAY", "No deadline falls before this day", .text = &clock.first_day},
        {"skip", "DAYS", "Days without one, such as sunday,2027-01-18", .text = &clock.skip},
        {"no-early-close", NULL, "Each phase runs to its deadline", .on = &clock.no_early_close},
        {"extensions", "N", "How many each player gets; 0 for none", .number = &clock.extensions,
         .max = PLAYER_EXTENSIONS_MAX},
        {"preset", "trading", "Live phases with time to trade", .text = &clock.preset},
        {0},
    };
    const syntax_t syntax = {
        .usage = "create FILE [flags]",
        .about =
            "Makes a match from a settings file (`-` reads standard input), and says back its\n"
            "seats, schedule and rules. Then it prints a link for each seat that can be claimed\n"
            "once, the spectators' link and the host's. docs/examples/ has files to start from.\n"
            "A short one is:\n\n"
            "  {\"game\": \"Hap Hunt\", \"seats\": [\"Ann\", \"Bob\"], \"round\": \"5 min\"}",
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, cli->arena),
        .words_min = 1,
        .words_max = 1,
    };
    flags_parse(&syntax, cli->argc, cli->argv);
    settings_file_t file = {0};
    int exit_code = EXIT_USAGE;
    if (read_settings(cli, cli->argv[1], &file) == STATUS_OK &&
        access_resolve(&cli->client->access, cli->arena, false, cli->problem) == STATUS_OK) {
        clock_flags_apply(&clock, file.request, cli->arena);
        if (host_sees) file.request->host_sees = (char *)host_sees;
        exit_code = (only_checks ? check : create)(cli, &file, as_json);
    }
    buffer_fini(&file.contents);
    return exit_code;
}
