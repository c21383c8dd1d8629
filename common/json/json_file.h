/* JSON files as people save them: with a byte-order mark or none, in UTF-8 or UTF-16, with any line
 * ends, keys in any letter case, and stray spaces around keys and strings. */
#pragma once

#include <jansson.h>

#include "common/base/message.h"

enum { JSON_FILE_SIZE_MAX = 128 * 1024 * 1024 };

typedef enum {
    /* For what people write. Spaces around strings are dropped, and comments, trailing commas and
     * single or curly quotes are allowed. */
    JSON_FILE_TRIMMED,
    /* For what programs write, or what is signed. It must be JSON, and strings stay as they are. */
    JSON_FILE_VERBATIM
} json_file_mode_t;

/* Reads the file, or standard input for "-", into a new message in `arena`; `message` is the
 * address of a pointer to that type. A problem gives the file, the line, the field and the cause.
 */
MUST_CHECK status_t json_file_read(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                                   const char *path, json_file_mode_t mode, void *message,
                                   problem_t *problem);

/* The two steps of json_file_read(). The first appends the file's bytes to `contents`. The problems
 * of the second begin with the line, and name no file. */
MUST_CHECK status_t json_file_load(const char *path, buffer_t *contents, problem_t *problem);
MUST_CHECK status_t json_file_parse(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                                    bytes_t contents, json_file_mode_t mode, void *message,
                                    problem_t *problem);

/* The two steps of json_file_parse(), for a caller who changes the tree between them. The caller
 * releases the tree with json_decref(). */
MUST_CHECK status_t json_file_tree(bytes_t contents, json_file_mode_t mode, json_t **tree,
                                   problem_t *problem);
MUST_CHECK status_t json_file_read_tree(arena_t *arena,
                                        const ProtobufCMessageDescriptor *descriptor,
                                        bytes_t contents, json_file_mode_t mode, json_t *tree,
                                        void *message, problem_t *problem);

/* The field that a key in a file names, or NULL. `json_name`, if given, gets its camelCase name. */
const ProtobufCFieldDescriptor *json_file_field(const ProtobufCMessageDescriptor *descriptor,
                                                const char *key, const char **json_name);

/* The line on which the value at `path`, such as "players[2].hand", begins; where that is absent,
 * the line of the nearest value around it. For problems that are found after reading. */
unsigned json_file_line(bytes_t contents, const char *path);
