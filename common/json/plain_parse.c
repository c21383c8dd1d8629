#include "common/json/plain_parse.h"

#include <stdbool.h>
#include <string.h>

enum { DEPTH_MAX = 16, DIGITS_MAX = 15 };

typedef struct {
    const char *at;
    const char *end;
} cursor_t;

static json_t *take_value(cursor_t *cursor, unsigned depth);

static inline bool take(cursor_t *cursor, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < size || memcmp(cursor->at, word, size) != 0)
        return false;
    cursor->at += size;
    return true;
}

/* After its opening quote. NULL if it is not plain. */
static const char *take_text(cursor_t *cursor, size_t *size) {
    const char *start = cursor->at;
    const char *at = start;
    while (at < cursor->end && *at >= ' ' && *at <= '~' && *at != '"' && *at != '\\') at++;
    *size = (size_t)(at - start);
    cursor->at = at;
    return take(cursor, "\"") ? start : NULL;
}

static json_t *take_number(cursor_t *cursor) {
    if (take(cursor, "0")) return json_integer(0);
    json_int_t number = 0;
    for (int i = 0; i < DIGITS_MAX && cursor->at < cursor->end; i++, cursor->at++) {
        if (*cursor->at < '0' || *cursor->at > '9') break;
        number = number * 10 + (*cursor->at - '0');
    }
    return number ? json_integer(number) : NULL;
}

static bool take_members(cursor_t *cursor, json_t *object, unsigned depth) {
    if (take(cursor, "}")) return true;
    do {
        size_t count = json_object_size(object);
        size_t size = 0;
        const char *key = take(cursor, "\"") ? take_text(cursor, &size) : NULL;
        if (!key || !take(cursor, ":")) return false;
        json_object_setn_new_nocheck(object, key, size, take_value(cursor, depth));
        /* There was no value, or the key came twice. */
        if (json_object_size(object) == count) return false;
    } while (take(cursor, ","));
    return take(cursor, "}");
}

static bool take_items(cursor_t *cursor, json_t *array, unsigned depth) {
    if (take(cursor, "]")) return true;
    do {
        if (json_array_append_new(array, take_value(cursor, depth)) != 0) return false;
    } while (take(cursor, ","));
    return take(cursor, "]");
}

static json_t *take_value(cursor_t *cursor, unsigned depth) {
    if (take(cursor, "\"")) {
        size_t size = 0;
        const char *text = take_text(cursor, &size);
        return text ? json_stringn_nocheck(text, size) : NULL;
    }
    bool is_object = take(cursor, "{");
    if (is_object || take(cursor, "[")) {
        json_t *whole = is_object ? json_object() : json_array();
        if (depth < DEPTH_MAX && (is_object ? take_members : take_items)(cursor, whole, depth + 1))
            return whole;
        json_decref(whole);
        return NULL;
    }
    if (take(cursor, "true")) return json_true();
    return take(cursor, "false") ? json_false() : take_number(cursor);
}

json_t *plain_parse(bytes_t text) {
    if (text.size == 0) return NULL;
    cursor_t cursor = {(const char *)text.data, (const char *)text.data + text.size};
    json_t *tree = take_value(&cursor, 0);
    if (cursor.at == cursor.end) return tree;
    json_decref(tree);
    return NULL;
}
