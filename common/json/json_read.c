#include "common/json/json.h"
#include "common/json/reader.h"

status_t json_parse(bytes_t text, json_t **tree, problem_t *problem) {
    json_error_t error;
    *tree = reader_parse(text, &error);
    if (*tree) return STATUS_OK;
    if (text.size == 0) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "The JSON is empty. Send one object, if only {}.");
    }
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "The JSON cannot be read at line %d, column %d: %s. Send one JSON object.",
                       error.line, error.column, reader_parse_cause(&error));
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
