#include "clients/cli/call/call.h"

#include <string.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/client/client.h"
#include "common/base/table.h"
#include "common/json/json.h"
#include "common/json/json_file.h"
#include "hap/v1/match.pb-c.h"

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

int call_main(int argc, char **argv) {
    client_t client = {0};
    flag_t shared[ACCESS_FLAG_COUNT];
    const syntax_t syntax = {
        .usage = "call SERVICE/METHOD [JSON | FILE | -] [flags]",
        .about =
            "Calls any method and prints the reply as JSON. `requestId` is filled in, and so is\n"
            "`matchId` where the token or --match names one.\n\n"
            "  hap call DirectoryService/ListMatches '{\"game\": \"hap-hunt\"}'",
        .flags = access_flags(&client.access, shared),
        .words_min = 1,
        .words_max = 2,
    };
    int count = flags_parse(&syntax, argc, argv);
    arena_t arena = {0};
    problem_t problem;
    ProtobufCMessage *request = NULL;
    ProtobufCMessage *reply = NULL;
    int exit_code = 0;
    status_t status = read_request(&arena, argv[1], count > 1 ? argv[2] : "{}", &request, &problem);
    if (status == STATUS_OK) status = access_resolve(&client.access, &arena, true, &problem);
    if (status != STATUS_OK) {
        exit_code = print_failure(argv[0], &problem, EXIT_USAGE);
    } else {
        status = client_call(&client, &arena, argv[1], request, &reply, &problem);
        if (status == STATUS_OK) {
            print_json(reply, JSON_INDENTED);
        } else {
            problem_prefix(&problem, status, "%s", status_name(status));
            exit_code = print_failure(argv[0], &problem, EXIT_FAILED);
        }
    }
    client_fini(&client);
    arena_fini(&arena);
    return exit_code;
}
