#include "common/base/phrase.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/catalogue.h"
#include "common/base/memory.h"

char *phrase_key_name(phrase_key_t key) {
    return (char *)catalogue[key].key;
}

static int compare_key(const void *key, const void *row) {
    return strcmp(key, ((const catalogue_row_t *)row)->key);
}

static phrase_key_t key_named(const char *name) {
    const catalogue_row_t *row = bsearch(name, catalogue, KEY_COUNT, sizeof *row, compare_key);
    return row ? (phrase_key_t)(row - catalogue) : KEY_NONE;
}

static phrase_t *phrase_copy(arena_t *arena, const phrase_t *phrase) {
    if (!phrase) return NULL;
    phrase_t *copy = arena_copy(arena, phrase, sizeof *phrase);
    if (phrase->params) copy->params = params_copy(arena, phrase->params);
    return copy;
}

static phrase_t **list_copy(arena_t *arena, phrase_t *const *phrases, size_t count) {
    phrase_t **copy = count ? ARENA_ARRAY(arena, phrase_t *, count) : NULL;
    for (size_t i = 0; i < count; i++) copy[i] = phrase_copy(arena, phrases[i]);
    return copy;
}

params_t *params_copy(arena_t *arena, const params_t *params) {
    params_t *copy = arena_copy(arena, params, sizeof *params);
    const char **texts[] = {&copy->player, &copy->other_player, &copy->card,  &copy->other_card,
                            &copy->square, &copy->other_square, &copy->power, &copy->direction,
                            &copy->field,  &copy->value,        &copy->text};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (*texts[i]) *texts[i] = arena_string(arena, *texts[i]);
    copy->cause = phrase_copy(arena, params->cause);
    copy->phase = phrase_copy(arena, params->phase);
    copy->other_phase = phrase_copy(arena, params->other_phase);
    copy->parts = list_copy(arena, params->parts, params->n_parts);
    copy->other_parts = list_copy(arena, params->other_parts, params->n_other_parts);
    return copy;
}

phrase_t *phrase_new(arena_t *arena, phrase_key_t key, const params_t *params) {
    phrase_t phrase = HAP__V1__PHRASE__INIT;
    phrase.key = phrase_key_name(key);
    phrase.params = (params_t *)params;
    return phrase_copy(arena, &phrase);
}

static void put_count(uint32_t count, buffer_t *out) {
    if (count >= 10) put_count(count / 10, out);
    buffer_append(out, &"0123456789"[count % 10], 1);
}

/* Scores are exact tenths. */
static void put_points(double points, buffer_t *out) {
    uint32_t tenths = (uint32_t)lround(fabs(points) * 10);
    if (points < 0) buffer_append_text(out, "-");
    put_count(tenths / 10, out);
    if (tenths % 10 == 0) return;
    buffer_append_text(out, ".");
    put_count(tenths % 10, out);
}

/* Uses the largest unit that is exact, or of which there are enough for rounding not to matter. */
static void put_duration(uint32_t seconds, buffer_t *out) {
    static const struct {
        uint32_t seconds;
        phrase_key_t key;
    } units[] = {{24 * 3600, KEY_DURATION_DAYS},
                 {3600, KEY_DURATION_HOURS},
                 {60, KEY_DURATION_MINUTES},
                 {1, KEY_DURATION_SECONDS}};
    size_t unit = 0;
    while (units[unit].seconds > 1 && seconds < 5 * units[unit].seconds &&
           (seconds == 0 || seconds % units[unit].seconds != 0))
        unit++;
    uint32_t count = (seconds + (uint64_t)units[unit].seconds / 2) / units[unit].seconds;
    phrase_render(units[unit].key, PARAMS(.count = count), out);
}

/* Writes the item at `index` of an array of the field's type. */
static void put_item(const ProtobufCFieldDescriptor *field, const void *items, size_t index,
                     buffer_t *out) {
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *text = ((const char *const *)items)[index];
        if (text) buffer_append_text(out, text);
    } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const phrase_t *phrase = ((const phrase_t *const *)items)[index];
        if (phrase) phrase_render(key_named(phrase->key), phrase->params, out);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        put_points(((const double *)items)[index], out);
    } else {
        put_count(((const uint32_t *)items)[index], out);
    }
}

static void put_list(const ProtobufCFieldDescriptor *field, const void *items, size_t count,
                     phrase_style_t style, buffer_t *out) {
    phrase_key_t between = style == PHRASE_STYLE_SPACE ? KEY_LIST_SPACE : KEY_LIST_COMMA;
    phrase_key_t before_last = between;
    if (style == PHRASE_STYLE_PLAIN) before_last = KEY_LIST_AND;
    if (style == PHRASE_STYLE_OR) before_last = KEY_LIST_OR;
    if (count == 0 && style == PHRASE_STYLE_PLAIN) phrase_render(KEY_LIST_NOTHING, NULL, out);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) phrase_render(i + 1 == count ? before_last : between, NULL, out);
        put_item(field, items, i, out);
    }
}

static void put_param(const params_t *params, const catalogue_piece_t *piece, buffer_t *out) {
    const ProtobufCFieldDescriptor *field = &hap__v1__params__descriptor.fields[piece->param];
    const void *member = (const char *)params + field->offset;
    size_t start = out->size;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t count = *(const size_t *)((const char *)params + field->quantifier_offset);
        put_list(field, *(const void *const *)member, count, piece->style, out);
    } else if (piece->style == PHRASE_STYLE_DURATION) {
        put_duration(*(const uint32_t *)member, out);
    } else {
        put_item(field, member, 0, out);
    }
    if (out->size == start) return;
    if (piece->style == PHRASE_STYLE_CAPITAL) out->data[start] = (uint8_t)toupper(out->data[start]);
    if (piece->style == PHRASE_STYLE_BRIEF) {
        const uint8_t *advice = memchr(out->data + start, ';', out->size - start);
        if (advice) out->size = (size_t)(advice - out->data);
    }
}

void phrase_render(phrase_key_t key, const params_t *params, buffer_t *out) {
    static const params_t none;
    if (!params) params = &none;
    const catalogue_row_t *row = &catalogue[key];
    const catalogue_piece_t *piece =
        row->singular && params->count == 1 ? row->singular : row->pieces;
    for (; piece; piece++) {
        buffer_append(out, piece->text, piece->size);
        if (piece->param == CATALOGUE_END) return;
        put_param(params, piece, out);
    }
}

char *phrase_text(arena_t *arena, phrase_key_t key, const params_t *params) {
    buffer_t text = {0};
    phrase_render(key, params, &text);
    char *copy = arena_string(arena, buffer_text(&text));
    buffer_fini(&text);
    return copy;
}

char *phrase_text_of(arena_t *arena, const phrase_t *phrase) {
    return phrase_text(arena, key_named(phrase->key), phrase->params);
}

void phrases_add(phrases_t *list, phrase_key_t key, const params_t *params) {
    list->phrases = arena_grow(list->arena, list->phrases, list->count, sizeof *list->phrases);
    list->texts = arena_grow(list->arena, list->texts, list->count, sizeof *list->texts);
    list->phrases[list->count] = phrase_new(list->arena, key, params);
    list->texts[list->count++] = phrase_text(list->arena, key, params);
}
