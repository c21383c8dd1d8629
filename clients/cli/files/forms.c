#include "clients/cli/files/forms.h"

#include <ctype.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/games/game.h"
#include "clients/cli/match/local_time.h"
#include "common/base/memory.h"
#include "common/json/json_file.h"
#include "common/match/seats.h"

/* Longer text is no name of a thing and no short list, so the strict reader gets it as it is. */
enum { TEXT_BYTES_MAX = 4096 };

#define IS_AMONG(word, words) has_text(words, COUNT_OF(words), word)

/* A string or a whole number as text. NULL for anything else. */
static char *text_of(const place_t *place, const json_t *value) {
    if (json_is_integer(value))
        return arena_printf(place->arena, "%lld", (long long)json_integer_value(value));
    const char *text = json_string_value(value);
    bool fits = text && json_string_length(value) <= TEXT_BYTES_MAX;
    return fits && strlen(text) == json_string_length(value) ? (char *)text : NULL;
}

static bool is_field(const place_t *place, const char *name) {
    return strcmp(place->name, name) == 0;
}

static bool holds(const place_t *place, const ProtobufCMessageDescriptor *type) {
    return place->field->descriptor == type;
}

static spell_fn *spell_of(const place_t *place) {
    if (place->field->type != PROTOBUF_C_TYPE_STRING) return NULL;
    if (place->owner == &hap__v1__schedule__descriptor)
        return is_field(place, "at")     ? spell_time_of_day
               : is_field(place, "zone") ? NULL
                                         : spell_day;
    for (const cli_game_t *const *game = cli_games; *game; game++) {
        for (const spelling_t *row = (*game)->spellings; row && row->field; row++) {
            if (is_field(place, row->field)) return row->spell;
        }
    }
    return NULL;
}

/* Returns true or false, which need no releasing, or NULL. */
static json_t *read_switch(const place_t *place, json_t *value) {
    static char *const yes[] = {"true", "yes", "y", "on", "1"};
    static char *const no[] = {"false", "no", "n", "off", "0"};
    if (json_is_boolean(value)) return value;
    word_t word = notation_word(text_of(place, value));
    return IS_AMONG(word.text, yes) ? json_true() : IS_AMONG(word.text, no) ? json_false() : NULL;
}

static bool read_count(const char *text, uint32_t *count) {
    static const char *const names[] = {"zero", "one",   "two",   "three", "four", "five",
                                        "six",  "seven", "eight", "nine",  "ten"};
    word_t word = notation_word(text);
    for (*count = 0; *count < COUNT_OF(names); ++*count) {
        if (strcmp(word.text, names[*count]) == 0) return true;
    }
    return word_number(word.text, count);
}

/* The strict reader takes a number in quotes too, and with an exponent, so it is asked. Any field
 * of this type would do for that. */
static bool is_strict_number(const place_t *place, json_t *value) {
    json_t *sample = json_pack("{sO}", "round", value);
    Hap__V1__PhaseLengths *read;
    status_t status = json_file_read_tree(place->arena, &hap__v1__phase_lengths__descriptor,
                                          text_bytes(""), JSON_FILE_TRIMMED, sample, &read, NULL);
    json_decref(sample);
    return status == STATUS_OK;
}

/* The strict reader would name the range of the type, which is not the range that the rules allow.
 */
static status_t refuse_number(const place_t *place, const char *text) {
    const char *found =
        text ? arena_printf(place->arena, "\"%s\"", excerpt(text, 40).text) : "this";
    bool is_too_large = text && *text && !text[strspn(text, "0123456789")];
    if (is_too_large)
        return problem_set(place->problem, STATUS_INVALID_ARGUMENT, "%s is too large.", found);
    return problem_set(
        place->problem, STATUS_INVALID_ARGUMENT, "%s cannot be read as a whole number. Write %s.",
        found,
        is_field(place, "replaceAfterMissed")
            ? "the number of missed rounds after which a bot takes the seat, or \"never\""
            : "it in digits alone, with no sign or fraction");
}

static status_t form_of_number(const place_t *place, json_t *value, json_t **strict) {
    static char *const noughts[] = {"never", "none"};
    if ((is_field(place, "replaceAfterMissed") || is_field(place, "extensions")) &&
        (json_is_false(read_switch(place, value)) ||
         IS_AMONG(notation_word(text_of(place, value)).text, noughts))) {
        *strict = json_integer(0);
        return STATUS_OK;
    }
    if (is_strict_number(place, value)) return STATUS_OK;
    const char *text = json_is_real(value)
                           ? arena_printf(place->arena, "%.15g", json_real_value(value))
                           : text_of(place, value);
    uint32_t number = 0;
    if (text && (place->owner == &hap__v1__phase_lengths__descriptor ||
                 is_field(place, "phaseSeconds") || is_field(place, "windowSeconds"))) {
        TRY(duration_parse(text, &number, place->problem));
    } else if (!text || !read_count(text, &number)) {
        return refuse_number(place, text);
    }
    *strict = json_integer(number);
    return STATUS_OK;
}

/* A label must stay as it was typed, and the parser has by now turned 1.10 into 1.1. */
static status_t form_of_label_text(const place_t *place, const json_t *value, json_t **strict) {
    if (json_is_integer(value)) *strict = json_string(text_of(place, value));
    if (*strict || json_is_string(value)) return STATUS_OK;
    return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                       "a label holds only text. Put it in quotes.");
}

static json_t *form_of_text(const place_t *place, json_t *value) {
    json_t *wants_chat = is_field(place, "chat") ? read_switch(place, value) : NULL;
    if (wants_chat) return json_string(json_is_true(wants_chat) ? "on" : "off");
    json_t *wants_bot = is_field(place, "bot") ? read_switch(place, value) : NULL;
    if (wants_bot) return json_string(json_is_true(wants_bot) ? seats_bot_name(BOT_GREEDY) : "");
    const char *text = text_of(place, value);
    if (!text) return NULL;
    const cli_game_t *game = is_field(place, "game") ? cli_game_named(place->arena, text) : NULL;
    spell_fn *spell = spell_of(place);
    const char *spelt = game ? game->name : spell ? spell(place->arena, text) : NULL;
    return spelt ? json_string(spelt) : NULL;
}

/* Refuses a bare value among the seats that might be meant as something else than a name. */
static status_t check_seat_name(const place_t *place, const json_t *value) {
    static char *const others[] = {"bot",   "greedybot", "randombot", "expertbot",
                                   "free",  "freeseat",  "open",      "openseat",
                                   "empty", "anybody",   "anyone",    "me"};
    const char *text = text_of(place, value);
    const char *letters = spelling_letters(place->arena, text ? text : "");
    if (!json_is_integer(value) && !IS_AMONG(letters, others) &&
        seats_read_bot(letters, &(bot_kind_t){0}, NULL) != STATUS_OK) {
        return STATUS_OK;
    }
    excerpt_t name = excerpt(text, 40);
    return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" may not be meant as a name. Write {\"name\": \"%s\"} for a player, "
                       "{\"bot\": \"greedy\"} or {\"bot\": \"random\"} for a bot, or {} for a free "
                       "seat.",
                       name.text, name.text);
}

/* The field that a bare value stands for, where an object belongs. NULL if there is none. */
static const char *main_field(const place_t *place) {
    if (holds(place, &hap__v1__seat_spec__descriptor)) return "name";
    if (holds(place, &hap__v1__player__descriptor)) return "name";
    if (holds(place, &hap__v1__schedule__descriptor)) return "at";
    if (holds(place, &hap__v1__webhook__descriptor)) return "url";
    const ProtobufCMessageDescriptor *type = place->field->descriptor;
    return type->n_fields == 1 ? type->fields[0].name : NULL;
}

/* Reads a line such as "Ann: 1 2 4". */
static status_t form_of_answer_line(const place_t *place, const json_t *value, json_t **strict) {
    const char *line = text_of(place, value);
    const char *colon = line ? strchr(line, ':') : NULL;
    if (!colon) {
        return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                           "write a name, a colon and the answer, as in \"Ann: 1 2 4\".");
    }
    *strict = json_pack("{ss% ss}", "player", line, (size_t)(colon - line), "text", colon + 1);
    return STATUS_OK;
}

static status_t form_of_message(const place_t *place, json_t *value, json_t **strict) {
    if (holds(place, &hap__v1__seat_spec__descriptor)) TRY(check_seat_name(place, value));
    if (holds(place, &hap__v1__scenario_answer__descriptor) && json_is_string(value))
        return form_of_answer_line(place, value, strict);
    const char *field = main_field(place);
    bool is_bare = json_is_string(value) || json_is_array(value);
    if (field && is_bare) *strict = json_pack("{sO}", field, value);
    return STATUS_OK;
}

status_t form_of_item(const place_t *place, json_t *value, json_t **strict) {
    switch (place->field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return form_of_message(place, value, strict);
    case PROTOBUF_C_TYPE_STRING:
        if (place->owner == &hap__v1__label__descriptor)
            return form_of_label_text(place, value, strict);
        *strict = form_of_text(place, value);
        return STATUS_OK;
    case PROTOBUF_C_TYPE_BOOL:
        *strict = read_switch(place, value);
        return STATUS_OK;
    case PROTOBUF_C_TYPE_UINT32:
        return form_of_number(place, value, strict);
    default:
        return STATUS_OK;
    }
}

static status_t make_free_seats(const place_t *place, uint32_t count, json_t **strict) {
    if (count > MATCH_SEATS_MAX) {
        return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                           "%u is too many; no game has more than %d seats.", count,
                           MATCH_SEATS_MAX);
    }
    for (*strict = json_array(); count; count--) json_array_append_new(*strict, json_object());
    return STATUS_OK;
}

/* One text in place of a list of people is one name only if it is one word. */
static status_t check_lone_name(const place_t *place, const char *text) {
    word_t word = notation_word(text);
    if (isalpha((unsigned char)*word.text) || (*word.text & 0x80)) {
        if (!strpbrk(word.text, " ,;&/+")) return STATUS_OK;
    }
    return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" could be one player or several. Write a list with each name in its "
                       "own quotes, as in [\"Ann\", \"Bob\"].",
                       excerpt(text, 40).text);
}

/* A list's only name may be a whole list in one pair of quotes. */
static status_t check_only_name(const place_t *place, const char *text) {
    if (!text || !(strpbrk(text, ",;") || strstr(text, " and ") || strstr(text, " & ")))
        return STATUS_OK;
    return problem_set(place->problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" could be one player or several. Give each name its own quotes, as "
                       "in [\"Ann\", \"Bob\"], or write [{\"name\": ...}] for one player.",
                       excerpt(text, 40).text);
}

/* Splits text that holds several numbers or several of a game's things. Otherwise returns NULL. */
static json_t *split_text(const place_t *place, char *text) {
    spell_fn *spell = spell_of(place);
    words_t items = {&text, 1};
    if (place->field->type == PROTOBUF_C_TYPE_UINT32) {
        items = words_split(place->arena, items, ",;+ ");
    } else if (spell && !spell(place->arena, text)) {
        items = spell_words(place->arena, spell, items);
        bool are_known = true;
        for (size_t i = 0; i < items.count; i++)
            are_known &= spell(place->arena, items.at[i]) != NULL;
        /* The refusal should quote a whole item, and not one of its words. */
        if (!are_known) items = words_split(place->arena, (words_t){&text, 1}, ",;");
    } else {
        return NULL;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < items.count; i++) json_array_append_new(list, json_string(items.at[i]));
    return list;
}

/* Turns {"cup": "winter"} into a list of labels. {"key": ..., "value": ...} is one label. */
static json_t *list_labels(const place_t *place, json_t *object) {
    json_t *labels = json_array();
    size_t field_count = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        field_count += json_file_field(place->field->descriptor, key, NULL) != NULL;
        json_array_append_new(labels, json_pack("{ss sO}", "key", key, "value", value));
    }
    if (field_count != 2 || json_object_size(object) != 2) return labels;
    json_decref(labels);
    return json_pack("[O]", object);
}

status_t form_of_list(const place_t *place, json_t *value, json_t **strict) {
    if (holds(place, &hap__v1__label__descriptor) && json_is_object(value)) {
        *strict = list_labels(place, value);
        return STATUS_OK;
    }
    bool is_message = place->field->type == PROTOBUF_C_TYPE_MESSAGE;
    const char *field = is_message ? main_field(place) : NULL;
    bool are_people = field && strcmp(field, "name") == 0;
    if (json_is_array(value)) {
        if (are_people && json_array_size(value) == 1)
            TRY(check_only_name(place, text_of(place, json_array_get(value, 0))));
        /* Where each item is itself a list, as a board is, a list of texts is one item. */
        if (field && !are_people && json_is_string(json_array_get(value, 0)))
            *strict = json_pack("[O]", value);
        return STATUS_OK;
    }
    char *text = text_of(place, value);
    uint32_t count = 0;
    if (text && holds(place, &hap__v1__seat_spec__descriptor) && read_count(text, &count))
        return make_free_seats(place, count, strict);
    if (are_people && json_is_string(value) && text) TRY(check_lone_name(place, text));
    if (text) *strict = split_text(place, text);
    if (!*strict) *strict = json_pack("[O]", value);
    return STATUS_OK;
}
