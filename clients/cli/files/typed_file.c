#include "clients/cli/files/typed_file.h"

#include <stdio.h>

#include "clients/cli/files/forms.h"
#include "clients/cli/games/game.h"
#include "clients/cli/mail/decode.h"
#include "common/base/memory.h"
#include "common/base/notation.h"
#include "common/json/json.h"
#include "common/json/json_file.h"

/* No game has more rounds than this. */
enum { ROUNDS_MAX = 100 };

/* One reading of a file. After a refusal, `path` names the value at fault. */
typedef struct {
    arena_t scratch;
    problem_t *problem;
    buffer_t path;
    unsigned depth;
} walk_t;

static status_t mend_object(walk_t *walk, const ProtobufCMessageDescriptor *type, json_t *object);

/* Sets `*strict` as form_of_item() does, and mends whatever lies within the item. */
static status_t mend_item(walk_t *walk, const place_t *place, json_t *item, json_t **strict) {
    arena_reset(&walk->scratch);
    TRY(form_of_item(place, item, strict));
    if (place->field->type != PROTOBUF_C_TYPE_MESSAGE) return STATUS_OK;
    return mend_object(walk, place->field->descriptor, *strict ? *strict : item);
}

static status_t mend_list(walk_t *walk, const place_t *place, json_t *list, json_t **strict) {
    TRY(form_of_list(place, list, strict));
    if (*strict) list = *strict;
    size_t path_size = walk->path.size;
    for (size_t i = 0; i < json_array_size(list); i++) {
        walk->path.size = path_size;
        buffer_printf(&walk->path, "[%zu]", i);
        json_t *item = NULL;
        status_t status = mend_item(walk, place, json_array_get(list, i), &item);
        if (item) json_array_set_new(list, i, item);
        TRY(status);
    }
    return STATUS_OK;
}

static status_t mend_object(walk_t *walk, const ProtobufCMessageDescriptor *type, json_t *object) {
    if (walk->depth == MESSAGE_DEPTH_MAX) return STATUS_OK; /* The strict reader refuses it. */
    walk->depth++;
    size_t path_size = walk->path.size;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        place_t place = {&walk->scratch, walk->problem, type};
        place.field = json_file_field(type, json_object_iter_key(at), &place.name);
        json_t *value = json_object_iter_value(at);
        if (!place.field || json_is_null(value)) continue;
        walk->path.size = path_size;
        buffer_printf(&walk->path, "%s%s", path_size ? "." : "", place.name);
        json_t *strict = NULL;
        bool is_list = place.field->label == PROTOBUF_C_LABEL_REPEATED;
        status_t status = (is_list ? mend_list : mend_item)(walk, &place, value, &strict);
        if (strict) json_object_iter_set_new(object, at, strict);
        TRY(status);
    }
    walk->depth--;
    return STATUS_OK;
}

/* The value that an object gives a field, however it spells the name. NULL if it gives none. */
static json_t *value_of(const ProtobufCMessageDescriptor *type, json_t *object, const char *name) {
    const ProtobufCFieldDescriptor *field = json_file_field(type, name, NULL);
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (json_file_field(type, json_object_iter_key(at), NULL) == field)
            return json_object_iter_value(at);
    }
    return NULL;
}

bool typed_file_rename(const ProtobufCMessageDescriptor *type, json_t *object, const char *written,
                       const char *name) {
    if (value_of(type, object, name)) return false;
    bool is_list = json_file_field(type, name, NULL)->label == PROTOBUF_C_LABEL_REPEATED;
    arena_t arena = {0};
    void *at = json_object_iter(object);
    while (at && (strcmp(spelling_letters(&arena, json_object_iter_key(at)), written) != 0 ||
                  json_is_array(json_object_iter_value(at)) != is_list))
        at = json_object_iter_next(object, at);
    if (at) {
        const char *key = arena_string(&arena, json_object_iter_key(at));
        json_object_set(object, name, json_object_iter_value(at));
        json_object_del(object, key);
    }
    arena_fini(&arena);
    return at != NULL;
}

static status_t check_loose_setting(walk_t *walk, const ProtobufCMessageDescriptor *type,
                                    json_t *group, const char *name, const json_t *value) {
    if (value_of(type, group, name)) {
        return problem_set(walk->problem, STATUS_INVALID_ARGUMENT, "given twice; give it once.");
    }
    word_t word = notation_word(json_string_value(value));
    if (json_is_number(value))
        snprintf(word.text, sizeof word.text, "%.15g", json_number_value(value));
    bool is_number = *word.text && !word.text[strspn(word.text, "0123456789+-.e")];
    if (strcmp(name, "round") != 0 || !is_number) return STATUS_OK;
    uint32_t count = 0;
    if (!word_number(word.text, &count) || count < 1 || count > ROUNDS_MAX) {
        return problem_set(walk->problem, STATUS_INVALID_ARGUMENT,
                           "%s has no unit, and is no number of rounds. Write a length such as "
                           "\"round\": \"90s\" or \"24h\", or leave it out for the usual one.",
                           word.text);
    }
    return problem_set(walk->problem, STATUS_INVALID_ARGUMENT,
                       "%s could be a round's length or the number of rounds. Write \"round\": "
                       "\"%ss\" or \"%sh\", or \"rounds\": %s.",
                       word.text, word.text, word.text, word.text);
}

/* Moves the settings that belong in a group, such as "phaseLengths", from beside it into it. */
static status_t gather_group(walk_t *walk, json_t *settings, const char *group_name) {
    const ProtobufCMessageDescriptor *request = &hap__v1__create_match_request__descriptor;
    const ProtobufCMessageDescriptor *type = json_file_field(request, group_name, NULL)->descriptor;
    json_t *group = value_of(request, settings, group_name);
    if (group && !json_is_object(group)) return STATUS_OK;
    for (void *at = json_object_iter(settings), *next; at; at = next) {
        next = json_object_iter_next(settings, at);
        const char *key = json_object_iter_key(at), *name = NULL;
        if (json_file_field(request, key, NULL) || !json_file_field(type, key, &name)) continue;
        walk->path.size = 0;
        buffer_append_text(&walk->path, name);
        TRY(check_loose_setting(walk, type, group, name, json_object_iter_value(at)));
        if (!group) json_object_set_new(settings, group_name, group = json_object());
        json_object_set(group, name, json_object_iter_value(at));
        json_object_del(settings, key);
    }
    walk->path.size = 0;
    return STATUS_OK;
}

/* Nothing says which seat a seat's setting is meant for if it stands among the match's. */
static status_t check_seat_settings(walk_t *walk, json_t *settings) {
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        const char *name = NULL;
        if (!json_file_field(&hap__v1__seat_spec__descriptor, json_object_iter_key(at), &name) ||
            strcmp(name, "name") == 0) {
            continue;
        }
        buffer_append_text(&walk->path, name);
        return problem_set(walk->problem, STATUS_INVALID_ARGUMENT,
                           "this belongs to one seat. Put it there, as in \"seats\": [{\"name\": "
                           "\"Ann\", \"%s\": ...}].",
                           name);
    }
    return STATUS_OK;
}

/* A scenario has "players", so people expect the same of a settings file. */
static status_t check_for_players(walk_t *walk, json_t *settings) {
    static char *const names[] = {"players", "houseguests", "participants", "names"};
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        const char *key = json_object_iter_key(at);
        if (!has_text(names, COUNT_OF(names), notation_word(key).text)) continue;
        buffer_append_text(&walk->path, key);
        return problem_set(walk->problem, STATUS_INVALID_ARGUMENT,
                           "there is no such setting; did you mean \"seats\"?");
    }
    return STATUS_OK;
}

/* People write "rated": "no" where the API has "unrated": true. */
static status_t invert_rated(walk_t *walk, json_t *settings) {
    place_t place = {&walk->scratch, walk->problem, &hap__v1__create_match_request__descriptor};
    place.field = json_file_field(place.owner, "unrated", &place.name);
    for (void *at = json_object_iter(settings); at; at = json_object_iter_next(settings, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(notation_word(key).text, "rated") != 0) continue;
        json_t *is_rated = NULL;
        TRY(form_of_item(&place, json_object_iter_value(at), &is_rated));
        if (!is_rated || value_of(place.owner, settings, place.name)) {
            buffer_append_text(&walk->path, "rated");
            return problem_set(walk->problem, STATUS_INVALID_ARGUMENT,
                               "give yes or no, and leave out \"unrated\".");
        }
        json_object_del(settings, key);
        json_object_set_new(settings, place.name, json_boolean(json_is_false(is_rated)));
        break;
    }
    return STATUS_OK;
}

/* Renames the settings for which people have other words, inside their group and beside it. */
static void apply_aliases(const cli_game_t *game, json_t *settings) {
    const ProtobufCMessageDescriptor *request = &hap__v1__create_match_request__descriptor;
    for (const setting_alias_t *alias = game->aliases; alias && alias->written; alias++) {
        const ProtobufCMessageDescriptor *type =
            alias->group ? json_file_field(request, alias->group, NULL)->descriptor : request;
        typed_file_rename(type, settings, alias->written, alias->name);
        if (!alias->group) continue;
        typed_file_rename(type, value_of(request, settings, alias->group), alias->written,
                          alias->name);
    }
}

static status_t gather_settings(walk_t *walk, json_t *settings) {
    json_t *name = value_of(&hap__v1__create_match_request__descriptor, settings, "game");
    const cli_game_t *game =
        json_is_string(name) ? cli_game_named(&walk->scratch, json_string_value(name)) : NULL;
    if (game) apply_aliases(game, settings);
    TRY(gather_group(walk, settings, "phaseLengths"));
    /* If the game is unknown, that should be the refusal, so any game's rules are let through. */
    for (const cli_game_t *const *each = cli_games; *each; each++) {
        if (!game || game == *each) TRY(gather_group(walk, settings, (*each)->rules_field));
    }
    TRY(invert_rated(walk, settings));
    TRY(check_for_players(walk, settings));
    return check_seat_settings(walk, settings);
}

/* The parser's advice on a missing comma is of no use for a file in another format. */
static status_t read_tree(bytes_t contents, bool is_settings, json_t **tree, problem_t *problem) {
    status_t status = json_file_tree(contents, JSON_FILE_TRIMMED, tree, problem);
    if (status == STATUS_OK || !is_settings || looks_like_json(contents)) return status;
    return problem_set(problem, status,
                       "line 1: the file is empty or is not JSON. It must hold one JSON object, in "
                       "braces, such as {\"game\": \"Hap Hunt\", \"seats\": [\"Ann\", \"Bob\"]}.");
}

status_t typed_file_parse(arena_t *arena, const ProtobufCMessageDescriptor *descriptor,
                          bytes_t contents, const char *const *skipped, void *message,
                          problem_t *problem) {
    json_t *tree = NULL;
    bool is_settings = descriptor == &hap__v1__create_match_request__descriptor;
    TRY(read_tree(contents, is_settings, &tree, problem));
    for (; skipped && *skipped; skipped++) json_object_del(tree, *skipped);
    walk_t walk = {.problem = problem};
    status_t status = is_settings ? gather_settings(&walk, tree) : STATUS_OK;
    if (status == STATUS_OK) status = mend_object(&walk, descriptor, tree);
    if (status == STATUS_OK) {
        status = json_file_read_tree(arena, descriptor, contents, JSON_FILE_TRIMMED, tree, message,
                                     problem);
    } else {
        const char *path = buffer_text(&walk.path);
        problem_prefix(problem, status, "line %u: %s", json_file_line(contents, path), path);
    }
    buffer_fini(&walk.path);
    arena_fini(&walk.scratch);
    json_decref(tree);
    return status;
}
