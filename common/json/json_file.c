#include "common/json/json_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/json/reader.h"
#include "common/json/saved_text.h"
#include "common/json/shape.h"
#include "common/json/typed_text.h"

enum { READ_SIZE = 64 * 1024 };

static const char spaces[] = " \n";

/* jansson's trees keep no positions, so the functions below scan the NUL-terminated text again to
 * find the line of a value. */

static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++) at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

/* From within an item of a list or an object to the start of the next; NULL after the last. */
static const char *next_item(const char *at) {
    for (size_t depth = 0; *at;) {
        if (*at == ',' && depth == 0) return at + 1 + strspn(at + 1, spaces);
        if (*at == '{' || *at == '[') depth++;
        if (*at == '}' || *at == ']') {
            if (depth == 0) return NULL;
            depth--;
        }
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    return NULL;
}

/* The value within the one at `at` that the first step of `path` names, or NULL. */
static const char *take_step(const char *at, const char **path) {
    if (**path == '[' && *at != '[') { /* One value stands for a list. */
        *path += strcspn(*path, "]");
        *path += **path == ']';
        return at;
    }
    if (**path != '[' && *at != '{') return NULL;
    at += 1 + strspn(at + 1, spaces);
    if (**path == '[') {
        char *end = NULL;
        for (size_t left = strtoul(*path + 1, &end, 10); at && left; left--) at = next_item(at);
        *path = end + (*end == ']');
        return at && *at != ']' ? at : NULL;
    }
    const char *name = *path + (**path == '.');
    size_t length = strcspn(name, ".[");
    *path = name + length;
    for (; at && *at == '"'; at = next_item(at)) {
        const char *end = skip_string(at);
        if (end - at >= 2 && shape_names_agree(at + 1, (size_t)(end - at) - 2, name, length)) {
            return end + strspn(end, " \n:");
        }
    }
    return NULL;
}

/* Moves `*value` as far along the path as it goes, and returns whether that is to its end. */
static bool follow(const char **value, const char *path) {
    while (*path) {
        const char *inner = take_step(*value, &path);
        if (!inner) return false;
        *value = inner;
    }
    return true;
}

static void decode(bytes_t contents, json_file_mode_t mode, buffer_t *text) {
    buffer_t saved = {0};
    saved_text_decode(contents, &saved);
    (mode == JSON_FILE_TRIMMED ? typed_text_mend : saved_text_tidy)(&saved, text);
    buffer_fini(&saved);
}

unsigned json_file_line(bytes_t contents, const char *path) {
    buffer_t decoded = {0};
    decode(contents, JSON_FILE_TRIMMED, &decoded);
    const char *text = buffer_text(&decoded);
    const char *value = text + strspn(text, spaces);
    /* A setting such as "houseRules.rounds" may have been written outside its group. */
    const char *outside = value, *rest = path + strcspn(path, ".[");
    if (!follow(&value, path) && *rest == '.' && follow(&outside, rest)) value = outside;
    unsigned line = 1;
    for (const char *at = text; at < value; at++) line += *at == '\n';
    buffer_fini(&decoded);
    return line;
}

/* Advice on what people type, for a file that must be strict JSON. NULL if there is none. */
static const char *strict_advice(const char *text, const json_error_t *error) {
    const char *end = text + error->position;
    if (strstr(error->text, "near '\xe2\x80") || strstr(error->text, "near '''")) {
        return "Use straight double quotes.";
    }
    if (strstr(error->text, "near '/'") || strstr(error->text, "near '#'")) {
        return "JSON has no comments.";
    }
    if (strstr(error->text, "near '`'")) return "Remove the ``` lines around the JSON.";
    if (end > text && (end[-1] == '}' || end[-1] == ']')) {
        for (end--; end > text && strchr(spaces, end[-1]);) end--;
        if (end > text && end[-1] == ',') return "Remove the comma after the last item.";
    }
    return NULL;
}

/* Advice on what typed_text_mend() could not mend. NULL if there is none. */
static const char *typed_advice(const char *text, const json_error_t *error) {
    const char *end = text + error->position;
    if (strstr(error->text, "unexpected newline")) {
        return "A closing quote is missing, or it is not clear which quote closes the text. Put "
               "the text on one line in straight double quotes, with \\\" for any inside it.";
    }
    if (strstr(error->text, "invalid escape")) return "Write a backslash as \\\\.";
    if (end > text && end[-1] == '/' && *end == '*') return "Close the comment with */.";
    if (strstr(error->text, "invalid token")) return "Put text in double quotes.";
    return NULL;
}

/* Gives advice on common mistakes, which the parser reports only as unexpected tokens. */
static const char *advice_for(const char *text, json_file_mode_t mode, const json_error_t *error) {
    if (json_error_code(error) == json_error_invalid_utf8) return "Save the file as UTF-8.";
    if (json_error_code(error) == json_error_duplicate_key) return "Give each field once.";
    if (json_error_code(error) == json_error_premature_end_of_input) {
        return "The file is cut short, or a closing quote or bracket is missing.";
    }
    const char *advice = (mode == JSON_FILE_TRIMMED ? typed_advice : strict_advice)(text, error);
    if (advice) return advice;
    return "The file must hold one JSON object; look for a missing comma, quote or bracket.";
}

/* Where a value follows another, the parser says that it expected the closing bracket. This gives
 * that value as the parser quotes it, or NULL if the error is of another kind. */
static const char *value_without_comma(const json_error_t *error) {
    static const char expected[] = "' expected near ";
    const char *text = error->text;
    if (text[0] != '\'' || !text[1] || !strchr("}]", text[1]) ||
        strncmp(text + 2, expected, strlen(expected)) != 0)
        return NULL;
    const char *value = text + 2 + strlen(expected);
    bool is_value = *value == '\'' && value[1] && strchr("\"{[0123456789", value[1]);
    return is_value ? value : NULL;
}

status_t json_file_tree(bytes_t contents, json_file_mode_t mode, json_t **tree,
                        problem_t *problem) {
    buffer_t decoded = {0};
    decode(contents, mode, &decoded);
    const char *text = buffer_text(&decoded);
    json_error_t error;
    *tree = reader_parse(buffer_bytes(&decoded), &error);
    if (!*tree && strspn(text, spaces) == decoded.size) {
        problem_set(problem, STATUS_INVALID_ARGUMENT,
                    "line 1: the file is empty; it must hold one JSON object.");
    } else if (!*tree && value_without_comma(&error)) {
        problem_set(problem, STATUS_INVALID_ARGUMENT,
                    "line %d: there is a missing comma, or a missing bracket, before %s.",
                    error.line, value_without_comma(&error));
    } else if (!*tree) {
        problem_set(problem, STATUS_INVALID_ARGUMENT, "line %d: %s. %s", error.line,
                    reader_parse_cause(&error), advice_for(text, mode, &error));
    }
    buffer_fini(&decoded);
    return *tree ? STATUS_OK : STATUS_INVALID_ARGUMENT;
}

status_t json_file_read_tree(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                             bytes_t contents, json_file_mode_t mode, json_t *tree, void *message,
                             problem_t *problem) {
    buffer_t failed_at = {0};
    reader_t reader = {.arena = arena,
                       .problem = problem,
                       .loose_keys = true,
                       .loose_values = mode == JSON_FILE_TRIMMED,
                       .failed_at = &failed_at};
    status_t status = reader_read(&reader, descriptor, tree, message);
    if (status != STATUS_OK) {
        problem_prefix(problem, status, "line %u",
                       json_file_line(contents, buffer_text(&failed_at)));
    }
    buffer_fini(&failed_at);
    return status;
}

const ProtobufCFieldDescriptor *json_file_field(const ProtobufCMessageDescriptor *descriptor,
                                                const char *key, const char **json_name) {
    const shape_t *shape = shape_of(descriptor);
    for (size_t i = 0; i < shape->field_count; i++) {
        const shape_field_t *field = &shape->fields[i];
        if (!shape_names_agree(key, strlen(key), field->name, strlen(field->name))) continue;
        if (json_name) *json_name = field->name;
        return field->descriptor;
    }
    return NULL;
}

status_t json_file_parse(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                         bytes_t contents, json_file_mode_t mode, void *message,
                         problem_t *problem) {
    json_t *tree = NULL;
    TRY(json_file_tree(contents, mode, &tree, problem));
    status_t status =
        json_file_read_tree(arena, descriptor, contents, mode, tree, message, problem);
    json_decref(tree);
    return status;
}

static const char *display_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

status_t json_file_load(const char *path, buffer_t *contents, problem_t *problem) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file) {
        return problem_set(problem, errno == ENOENT ? STATUS_NOT_FOUND : STATUS_INVALID_ARGUMENT,
                           "%s: cannot be opened: %s.", path, strerror(errno));
    }
    while (!feof(file) && !ferror(file) && contents->size <= JSON_FILE_SIZE_MAX) {
        uint8_t *end = buffer_reserve(contents, READ_SIZE);
        contents->size += fread(end, 1, READ_SIZE, file);
    }
    status_t status = STATUS_OK;
    if (ferror(file)) {
        status = problem_set(problem, STATUS_INVALID_ARGUMENT, "%s: cannot be read: %s.",
                             display_name(path), strerror(errno));
    } else if (contents->size > JSON_FILE_SIZE_MAX) {
        status =
            problem_set(problem, STATUS_RESOURCE_EXHAUSTED, "%s: a file may be at most %d MiB.",
                        display_name(path), JSON_FILE_SIZE_MAX >> 20);
    }
    if (file != stdin) fclose(file);
    return status;
}

status_t json_file_read(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                        const char *path, json_file_mode_t mode, void *message,
                        problem_t *problem) {
    buffer_t contents = {0};
    status_t status = json_file_load(path, &contents, problem);
    if (status == STATUS_OK) {
        status =
            json_file_parse(arena, descriptor, buffer_bytes(&contents), mode, message, problem);
        if (status != STATUS_OK) problem_prefix(problem, status, "%s", display_name(path));
    }
    buffer_fini(&contents);
    return status;
}
