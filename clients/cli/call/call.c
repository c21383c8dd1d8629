/* `hap call`: calls any method of the API, in JSON. */
#include <string.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/subcommand.h"
#include "common/base/hash_map.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

static status_t read_request(arena_t *arena, const char *name, const char *json,
                             ProtobufCMessage **request, problem_t *problem) {
    api_method_t found;
    TRY(api_method_find(name, &found, problem));
    const ProtobufCMessageDescriptor *type = found.method->input;
    if (type == &hap__v1__watch_request__descriptor) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "Watch is a stream: use `hap watch --json`.");
    }
    if (json[strspn(json, " \t\r\n")] == '{') {
        return json_read(arena, type, text_bytes(json), request, problem);
    }
    return json_file_read(arena, type, json, JSON_FILE_VERBATIM, request, problem);
}

int call_main(cli_t *cli) {
    const syntax_t syntax = {
        .usage = "call SERVICE/METHOD [JSON | FILE | -] [flags]",
        .about =
            "Calls any method and prints the reply as JSON. `requestId` is filled in, and so is\n"
            "`matchId` where the token or --match names one.\n\n"
            "  hap call DirectoryService/ListMatches '{\"game\": \"hap-hunt\"}'",
        .flags = access_flags(&cli->client->access, cli->arena),
        .words_min = 1,
        .words_max = 2,
    };
    int count = flags_parse(&syntax, cli->argc, cli->argv);
    const char *method = cli->argv[1], *json = count > 1 ? cli->argv[2] : "{}";
    ProtobufCMessage *request = NULL, *reply = NULL;
    cli->client->access.takes_moderator_key = true;
    status_t status = read_request(cli->arena, method, json, &request, cli->problem);
    if (status == STATUS_OK)
        status = access_resolve(&cli->client->access, cli->arena, true, cli->problem);
    if (status != STATUS_OK) return EXIT_USAGE;
    status = client_call(cli->client, cli->arena, method, request, &reply, cli->problem);
    if (status != STATUS_OK) {
        problem_prefix(cli->problem, status, "%s", status_name(status));
        return EXIT_FAILED;
    }
    print_json(reply, JSON_INDENTED);
    return 0;
}
