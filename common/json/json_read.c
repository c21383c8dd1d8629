#include "common/base/refusal.h"
#include "common/json/json.h"
#include "common/json/reader.h"

status_t json_parse(bytes_t text, json_t **tree, problem_t *problem) {
    json_error_t error;
    *tree = reader_parse(text, &error);
    if (*tree) return STATUS_OK;
    if (text.size == 0) {
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_JSON_EMPTY);
    }
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_JSON_UNREADABLE, .line = error.line,
                  .column = error.column,
                  .text = excerpt(reader_parse_cause(&error), EXCERPT_SIZE).text);
}

status_t json_read_tree(arena_t *arena, const ProtobufCMessageDescriptor *descriptor, json_t *tree,
                        void *message, problem_t *problem) {
    return reader_read(&(reader_t){.arena = arena, .problem = problem}, descriptor, tree, message);
}

status_t json_read(arena_t *arena, const ProtobufCMessageDescriptor *descriptor, bytes_t text,
                   void *message, problem_t *problem) {
    json_t *tree = NULL;
    TRY(json_parse(text, &tree, problem));
    status_t status = json_read_tree(arena, descriptor, tree, message, problem);
    json_decref(tree);
    return status;
}
