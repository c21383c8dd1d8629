#include "clients/cli/offline/scenario_file.h"

#include <stdlib.h>

#include "clients/cli/files/typed_file.h"
#include "common/json/json_file.h"

#define SCENARIO (&hap__v1__scenario__descriptor)

/* The camelCase name of the field that a key names, or "". */
static const char *field_name(const ProtobufCMessageDescriptor *type, const char *key) {
    const char *name = "";
    return json_file_field(type, key, &name) ? name : "";
}

static json_t *member(const ProtobufCMessageDescriptor *type, json_t *object, const char *name) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (strcmp(field_name(type, json_object_iter_key(at)), name) == 0)
            return json_object_iter_value(at);
    }
    return NULL;
}

/* Moves a printed position to `given`, and drops what was printed beside it. Returns where the
 * position was, or NULL if the tree holds none. */
static const char *gather_position(json_t *tree) {
    const ProtobufCMessageDescriptor *printed = &hap__v1__adjudication__descriptor;
    json_t *given = member(SCENARIO, tree, "given");
    json_t *position = json_incref(member(printed, given ? given : tree, "position"));
    if (given && position) {
        json_object_clear(given);
        json_object_update(given, position);
        json_decref(position);
        return "given.position";
    }
    if (given || (!position && !member(&hap__v1__position__descriptor, tree, "players")))
        return NULL;
    const char *path = position ? "position" : "";
    if (!position) position = json_object();
    for (void *at = json_object_iter(tree), *next; at; at = next) {
        next = json_object_iter_next(tree, at);
        const char *key = json_object_iter_key(at);
        bool is_of_position = !*path && *field_name(&hap__v1__position__descriptor, key);
        if (is_of_position) json_object_set(position, key, json_object_iter_value(at));
        if (is_of_position || *field_name(printed, key)) json_object_del(tree, key);
    }
    json_object_set_new(tree, "given", position);
    return path;
}

/* An order that is a line of text goes whole into `player`, where the game finds it. */
static bool wrap_order_lines(json_t *tree) {
    bool has_any = false;
    json_t *rounds = member(SCENARIO, tree, "rounds");
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        json_t *orders =
            member(&hap__v1__scenario_round__descriptor, json_array_get(rounds, i), "orders");
        for (size_t j = 0; j < json_array_size(orders); j++) {
            json_t *order = json_array_get(orders, j);
            if (!json_is_string(order)) continue;
            json_array_set_new(orders, j, json_pack("{sO}", "player", order));
            has_any = true;
        }
    }
    return has_any;
}

/* In a duel people speak of boards and calls. A number of boards is that of the whole duel. */
static bool rename_members(scenario_file_t *file, json_t *tree) {
    bool has_count = typed_file_rename(SCENARIO, tree, "boards", "scoredRounds");
    file->says_boards = typed_file_rename(SCENARIO, tree, "boards", "rounds");
    json_t *rounds = member(SCENARIO, tree, "rounds");
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        file->says_calls |= typed_file_rename(&hap__v1__scenario_round__descriptor,
                                              json_array_get(rounds, i), "calls", "answers");
    }
    return has_count || file->says_boards || file->says_calls;
}

status_t scenario_file_read(scenario_file_t *file, arena_t *arena, bytes_t contents,
                            problem_t *problem) {
    /* These fields are ignored, so that a file of tests/rules/cases can be played unchanged. */
    static const char *const case_fields[] = {"rules", "expect", NULL};
    json_t *tree = NULL;
    TRY(json_file_tree(contents, JSON_FILE_TRIMMED, &tree, problem));
    *file = (scenario_file_t){contents, .position_path = gather_position(tree)};
    bool is_renamed = rename_members(file, tree);
    char *changed = wrap_order_lines(tree) || is_renamed || file->position_path
                        ? json_dumps(tree, JSON_COMPACT)
                        : NULL;
    json_decref(tree);
    status_t status = typed_file_parse(arena, SCENARIO, changed ? text_bytes(changed) : contents,
                                       case_fields, &file->scenario, problem);
    /* The changed text is all on one line, so the line is looked up again in the file. */
    if (changed && status != STATUS_OK && strncmp(problem->text, "line 1: ", 8) == 0)
        problem_set(problem, status, "%s", scenario_file_locate(file, arena, problem->text + 8));
    free(changed);
    return status;
}

char *scenario_file_locate(const scenario_file_t *file, arena_t *arena, const char *text) {
    if (file->position_path && strncmp(text, "given.", 6) == 0)
        text = arena_printf(arena, "%s%s", file->position_path, text + 5 + !*file->position_path);
    if (strncmp(text, "rounds[", strlen("rounds[")) == 0) {
        const char *index = text + strlen("rounds"), *rest = index + strcspn(index, ".:");
        bool is_call = file->says_calls && strncmp(rest, ".answers", strlen(".answers")) == 0;
        text = arena_printf(arena, "%s%.*s%s%s", file->says_boards ? "boards" : "rounds",
                            (int)(rest - index), index, is_call ? ".calls" : "",
                            is_call ? rest + strlen(".answers") : rest);
    }
    char *path = arena_text(arena, text, strcspn(text, ":"));
    return arena_printf(arena, "line %u: %s", json_file_line(file->contents, path), text);
}
