#include "clients/cli/lobby/claim.h"

#include <stdio.h>
#include <stdlib.h>

#include "clients/cli/match/show.h"
#include "clients/cli/subcommand.h"
#include "common/json/json.h"
#include "hap/v1/lobby.pb-c.h"

char *player_name_or_login(const char *name) {
    if (!name) name = getenv("USER");
    return name && *name ? (char *)name : "player";
}

/* Tells the player, before they sit down, if the host will see their secrets. */
static status_t warn_of_oversight(client_t *client, arena_t *arena, const char *invitation,
                                  problem_t *problem) {
    Hap__V1__PreviewLinkRequest request = HAP__V1__PREVIEW_LINK_REQUEST__INIT;
    request.invitation = (char *)invitation;
    Hap__V1__PreviewLinkResponse *preview;
    status_t status =
        client_call(client, arena, "LobbyService/PreviewLink", &request, &preview, problem);
    if (status == STATUS_UNIMPLEMENTED) return STATUS_OK; /* Such a server has no oversight. */
    TRY(status);
    if (!preview->match || !*preview->match->host_sees) return STATUS_OK;
    return terminal_confirm(HOST_SEES_ALL, true, problem);
}

status_t seat_take(client_t *client, arena_t *arena, const char *name, ProtobufCMessage **reply,
                   problem_t *problem) {
    if (client->access.kind == ACCESS_CLAIM) {
        Hap__V1__ClaimSeatRequest claim = HAP__V1__CLAIM_SEAT_REQUEST__INIT;
        TRY(warn_of_oversight(client, arena, "", problem));
        TRY(client_call(client, arena, "LobbyService/ClaimSeat", &claim, reply, problem));
    } else if (client->access.kind == ACCESS_JOIN) {
        Hap__V1__JoinMatchRequest join = HAP__V1__JOIN_MATCH_REQUEST__INIT;
        join.invitation = (char *)client->access.token;
        TRY(client_become_guest(client, arena, player_name_or_login(name), problem));
        TRY(warn_of_oversight(client, arena, join.invitation, problem));
        TRY(client_call(client, arena, "LobbyService/JoinMatch", &join, reply, problem));
    } else {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "That is no seat link or invitation: they hold /#/claim/ or /#/join/.");
    }
    message_make_printable(*reply);
    client->access.token = message_string(*reply, "token");
    client->access.kind = ACCESS_TOKEN;
    return STATUS_OK;
}

int claim_main(cli_t *cli) {
    access_t *access = &cli->client->access;
    bool as_json = false;
    const char *name = NULL;
    const flag_t flags[] = {
        {"name", "NAME", "The name to join under, with an invitation", .text = &name},
        {"url", "URL", "The server, unless the link names it (HAP_URL)", .text = &access->url},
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
    flags_parse(&syntax, cli->argc, cli->argv);
    access->token = cli->argv[1];
    ProtobufCMessage *reply = NULL;
    status_t status = access_resolve(access, cli->arena, true, cli->problem);
    if (status == STATUS_OK)
        status = seat_take(cli->client, cli->arena, name, &reply, cli->problem);
    if (status != STATUS_OK) return exit_code_of(status);
    if (as_json) {
        print_json(reply, JSON_INDENTED);
        return 0;
    }
    print_line(STYLE_BOLD, "The seat of %s is yours.", message_string(reply, "name"));
    printf("Keep this link secret, and do not lose it. It opens in a browser too:\n\n"
           "  export HAP_TOKEN='%s'\n\n"
           "Then `hap play` sits down at the table, and `hap view` takes a look.\n",
           access_link(access, cli->arena, "play", access->token));
    return 0;
}
