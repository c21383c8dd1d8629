#include "clients/cli/lobby/seats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/match/show.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "hap/v1/lobby.pb-c.h"

char *player_name_or_login(const char *name) {
    if (!name) name = getenv("USER");
    return name && *name ? (char *)name : "player";
}

/* The server's sentence begins with the field's path; a file's writer wants the line too. */
static void locate(problem_t *problem, const char *path, bytes_t contents) {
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
                  bool as_json) {
    problem_t problem;
    Hap__V1__CreateMatchRequest *request;
    Hap__V1__CreateMatchResponse *created;
    status_t status = json_file_parse(arena, &hap__v1__create_match_request__descriptor, contents,
                                      JSON_FILE_TRIMMED, &request, &problem);
    if (status != STATUS_OK) {
        problem_prefix(&problem, status, "%s", path);
        return print_failure("create", &problem, EXIT_USAGE);
    }
    if (client->access.kind == ACCESS_NONE) {
        status = client_become_guest(client, arena, "host", &problem);
    }
    if (status != STATUS_OK) return print_failure("create", &problem, EXIT_FAILED);

    request->links = client->access.kind == ACCESS_API_KEY;
    status = client_call(client, arena, "LobbyService/CreateMatch", request, &created, &problem);
    if (status == STATUS_INVALID_ARGUMENT) {
        locate(&problem, path, contents);
        return print_failure("create", &problem, EXIT_USAGE);
    }
    if (status != STATUS_OK) return print_failure("create", &problem, EXIT_FAILED);
    message_make_printable(&created->base);
    client->access.match_id = created->match_id;
    if (!as_json) {
        print_created(&client->access, arena, created);
        return 0;
    }
    for (size_t i = 0; i < created->n_seats; i++) {
        Hap__V1__SeatAccess *seat = created->seats[i];
        if (*seat->link) seat->link = arena_printf(arena, "%s%s", client->access.url, seat->link);
    }
    print_json(&created->base, JSON_INDENTED);
    return 0;
}

int create_main(int argc, char **argv) {
    client_t client = {0};
    bool as_json = false;
    flag_t shared[ACCESS_FLAG_COUNT];
    const flag_t flags[] = {{"json", NULL, "Print the reply as JSON", .on = &as_json}, {0}};
    const syntax_t syntax = {
        .usage = "create FILE [flags]",
        .about =
            "Makes a match from a settings file (`-` reads standard input), and prints a link\n"
            "for each seat that can be claimed once, the spectators' link and the host's.\n"
            "docs/examples/ has files to start from. The least is:\n\n"
            "  {\"game\": \"hap-hunt\", \"seats\": [{\"name\": \"Ann\"}, {\"name\": \"Bob\"}]}",
        .flags = flags,
        .more_flags = access_flags(&client.access, shared),
        .words_min = 1,
        .words_max = 1,
    };
    flags_parse(&syntax, argc, argv);
    arena_t arena = {0};
    buffer_t contents = {0};
    problem_t problem;
    status_t status = json_file_load(argv[1], &contents, &problem);
    if (status == STATUS_OK) status = access_resolve(&client.access, &arena, false, &problem);
    int exit_code = status == STATUS_OK
                        ? create(&client, &arena, argv[1], buffer_bytes(&contents), as_json)
                        : print_failure(argv[0], &problem, EXIT_USAGE);
    buffer_fini(&contents);
    client_fini(&client);
    arena_fini(&arena);
    return exit_code;
}

status_t seat_take(client_t *client, arena_t *arena, const char *name, ProtobufCMessage **reply,
                   problem_t *problem) {
    if (client->access.kind == ACCESS_CLAIM) {
        Hap__V1__ClaimSeatRequest claim = HAP__V1__CLAIM_SEAT_REQUEST__INIT;
        TRY(client_call(client, arena, "LobbyService/ClaimSeat", &claim, reply, problem));
    } else if (client->access.kind == ACCESS_JOIN) {
        Hap__V1__JoinMatchRequest join = HAP__V1__JOIN_MATCH_REQUEST__INIT;
        join.invitation = (char *)client->access.token;
        TRY(client_become_guest(client, arena, player_name_or_login(name), problem));
        TRY(client_call(client, arena, "LobbyService/JoinMatch", &join, reply, problem));
    } else {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "That is no seat link or invitation: they hold /#/claim/ or /#/join/.");
    }
    message_make_printable(*reply);
    client->access.token = *(char **)message_field(*reply, "token");
    client->access.kind = ACCESS_TOKEN;
    return STATUS_OK;
}

int claim_main(int argc, char **argv) {
    client_t client = {0};
    bool as_json = false;
    const char *name = NULL;
    const flag_t flags[] = {
        {"name", "NAME", "The name to join under, with an invitation", .text = &name},
        {"url", "URL", "The server, unless the link names it (HAP_URL)",
         .text = &client.access.url},
        {"json", NULL, "Print the reply as JSON", .on = &as_json},
        {0},
    };
    const syntax_t syntax = {
        .usage = "claim LINK [flags]",
        .about =
            "Takes the seat that a link from the host offers, and prints your own link to it.\n"
            "A seat link works once, so keep what this prints.",
        .flags = flags,
        .words_min = 1,
        .words_max = 1,
    };
    flags_parse(&syntax, argc, argv);
    client.access.token = argv[1];
    arena_t arena = {0};
    problem_t problem;
    ProtobufCMessage *reply = NULL;
    status_t status = access_resolve(&client.access, &arena, true, &problem);
    if (status == STATUS_OK) status = seat_take(&client, &arena, name, &reply, &problem);
    if (status == STATUS_OK && as_json) {
        print_json(reply, JSON_INDENTED);
    } else if (status == STATUS_OK) {
        print_line(STYLE_BOLD, "The seat of %s is yours.", *(char **)message_field(reply, "name"));
        printf("Keep this link secret, and do not lose it. It opens in a browser too:\n\n"
               "  export HAP_TOKEN='%s'\n\n"
               "Then `hap play` sits down at the table, and `hap view` takes a look.\n",
               access_link(&client.access, &arena, "play", client.access.token));
    }
    client_fini(&client);
    arena_fini(&arena);
    if (status == STATUS_OK) return 0;
    return print_failure(argv[0], &problem,
                         status == STATUS_INVALID_ARGUMENT ? EXIT_USAGE : EXIT_FAILED);
}
