/* `hap create`: makes a match from a settings file, and prints its links. */
#include <stdio.h>
#include <string.h>

#include "clients/cli/files/typed_file.h"
#include "clients/cli/match/show.h"
#include "clients/cli/subcommand.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

/* The server's message starts with the path of the bad field. This adds its file and line. */
static void add_location(problem_t *problem, const char *path, bytes_t contents) {
    char field[PROBLEM_SIZE];
    size_t length = strcspn(problem->text, ": ");
    snprintf(field, sizeof field, "%.*s", (int)length, problem->text);
    if (problem->text[length] == ':') {
        problem_prefix(problem, STATUS_INVALID_ARGUMENT, "line %u",
                       json_file_line(contents, field));
    }
    problem_prefix(problem, STATUS_INVALID_ARGUMENT, "%s", path);
}

static void print_created(const access_t *access, arena_t *arena,
                          const Hap__V1__CreateMatchResponse *created) {
    print_line(STYLE_BOLD, "Match %s is made.", created->match_id);
    show_links(access, arena, created->seats, created->n_seats, created->spectator_token,
               created->invitation);
    printf("\nYour link as the host. Keep it to yourself; it also serves as --token:\n  %s\n",
           access_link(access, arena, "host", created->host_token));
    if (*created->webhook_secret) printf("\nWebhook secret:\n  %s\n", created->webhook_secret);
}

static int create(client_t *client, arena_t *arena, const char *path, bytes_t contents,
                  bool as_json, problem_t *problem) {
    Hap__V1__CreateMatchRequest *request;
    Hap__V1__CreateMatchResponse *created;
    status_t status = typed_file_parse(arena, &hap__v1__create_match_request__descriptor, contents,
                                       NULL, &request, problem);
    if (status != STATUS_OK) {
        problem_prefix(problem, status, "%s", path);
        return EXIT_USAGE;
    }
    if (client->access.kind == ACCESS_NONE) {
        status = client_become_guest(client, arena, "host", problem);
    }
    if (status != STATUS_OK) return EXIT_FAILED;

    request->links = client->access.kind == ACCESS_API_KEY;
    status = client_call(client, arena, "LobbyService/CreateMatch", request, &created, problem);
    if (status == STATUS_INVALID_ARGUMENT) {
        add_location(problem, path, contents);
        return EXIT_USAGE;
    }
    if (status != STATUS_OK) return EXIT_FAILED;
    message_make_printable(&created->base);
    client->access.match_id = created->match_id;
    if (!as_json) {
        print_created(&client->access, arena, created);
        return 0;
    }
    for (size_t i = 0; i < created->n_seats; i++) {
        Hap__V1__SeatAccess *seat = created->seats[i];
        if (*seat->link)
            seat->link = access_link(&client->access, arena, "claim", seat->claim_code);
    }
    print_json(&created->base, JSON_INDENTED);
    return 0;
}

int create_main(cli_t *cli) {
    bool as_json = false;
    const flag_t flags[] = {{"json", NULL, "Print the reply as JSON", .on = &as_json}, {0}};
    const syntax_t syntax = {
        .usage = "create FILE [flags]",
        .about =
            "Makes a match from a settings file (`-` reads standard input), and prints a link\n"
            "for each seat that can be claimed once, the spectators' link and the host's.\n"
            "docs/examples/ has files to start from. The least is:\n\n"
            "  {\"game\": \"hap-hunt\", \"seats\": [{\"name\": \"Ann\"}, {\"name\": \"Bob\"}]}",
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, cli->arena),
        .words_min = 1,
        .words_max = 1,
    };
    flags_parse(&syntax, cli->argc, cli->argv);
    const char *path = cli->argv[1];
    buffer_t contents = {0};
    int exit_code = EXIT_USAGE;
    if (json_file_load(path, &contents, cli->problem) == STATUS_OK &&
        access_resolve(&cli->client->access, cli->arena, false, cli->problem) == STATUS_OK) {
        exit_code =
            create(cli->client, cli->arena, path, buffer_bytes(&contents), as_json, cli->problem);
    }
    buffer_fini(&contents);
    return exit_code;
}
