#include "common/base/notation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"

/* The size of the space that `text` starts with, or 0. Text pasted from a page or typed on a
 * Korean keyboard brings no-break and ideographic spaces. */
static size_t space_size(const char *text) {
    if (*text == ' ' || (*text >= '\t' && *text <= '\r')) return 1;
    if (strncmp(text, "\xc2\xa0", 2) == 0) return 2;
    return strncmp(text, "\xe3\x80\x80", 3) == 0 ? 3 : 0;
}

static const char *trim(const char *text, size_t *size) {
    *size = 0;
    if (!text) return "";
    while (space_size(text)) text += space_size(text);
    for (size_t at = 0; text[at];) {
        size_t space = space_size(text + at);
        at += space ? space : 1;
        if (!space) *size = at;
    }
    return text;
}

static char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

word_t notation_word(const char *text) {
    size_t size;
    text = trim(text, &size);
    if (size >= WORD_SIZE) return (word_t){"?"};
    word_t word = {0};
    for (size_t i = 0; i < size; i++) word.text[i] = lower(text[i]);
    return word;
}

bool notation_is_blank(const char *text) {
    if (!text || !*text) return true;
    size_t size;
    trim(text, &size);
    return size == 0;
}

word_t tenths_text(tenths_t tenths) {
    word_t word;
    int size = snprintf(word.text, sizeof word.text, "%s%d.%d", tenths < 0 ? "-" : "",
                        abs(tenths / POINT_TENTHS), abs(tenths % POINT_TENTHS));
    if (tenths % POINT_TENTHS == 0) word.text[size - 2] = '\0';
    return word;
}

static status_t refuse_length(problem_t *problem) {
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_LENGTH, .count = NAME_CHARACTERS_MAX,
                  .max = NAME_BYTES_MAX);
}

status_t player_name_copy(const char *text, char name[NAME_BYTES_MAX + 1], problem_t *problem) {
    size_t size;
    text = trim(text, &size);
    if (size == 0 || size > NAME_BYTES_MAX) return refuse_length(problem);
    memset(name, 0, NAME_BYTES_MAX + 1);
    memcpy(name, text, size);
    return STATUS_OK;
}

status_t player_name_parse(const char *text, char name[NAME_BYTES_MAX + 1], problem_t *problem) {
    char copy[NAME_BYTES_MAX + 1];
    TRY(player_name_copy(text, copy, problem));
    if (utf8_is_valid(copy, strlen(copy)) && utf8_length(copy) > NAME_CHARACTERS_MAX)
        return refuse_length(problem);
    char printable[sizeof copy];
    utf8_make_printable(memcpy(printable, copy, sizeof copy));
    if (strcmp(printable, copy) != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NAME_UNPRINTABLE);
    memcpy(name, copy, sizeof copy);
    return STATUS_OK;
}

bool player_name_matches(const char *name, const char *text) {
    size_t size;
    text = trim(text, &size);
    if (strlen(name) != size) return false;
    for (size_t i = 0; i < size; i++) {
        if (lower(name[i]) != lower(text[i])) return false;
    }
    return true;
}
