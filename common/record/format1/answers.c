/* It runs every digit together in threes, so it reads "1. 357 2. 468" as 135, 247 and a leftover.
 * That is how those matches were scored, so it must not be corrected here. */
#include "common/record/format1/answers.h"

#include <strings.h>

#include "common/base/message.h"
#include "common/base/utf8.h"

#define SEPARATORS " \t\r\n,;:.!-/[](){}"
enum { MESSAGE_BYTES_MAX = 2000, ANSWERS_MAX = 100, WORD_BYTES_MAX = 31 };

/* Full-width forms become ASCII, and other scripts' spaces, commas and dashes become a space. */
static char *plain_form(const char *text, size_t size, arena_t *arena) {
    char *plain = arena_alloc(arena, size + 1);
    char *end = plain;
    for (size_t at = 0, width = 0; at < size; at += width) {
        uint32_t code = 0;
        width = utf8_decode(text + at, size - at, &code);
        if (code >= 0xff01 && code <= 0xff5e)
            *end++ = (char)(code - 0xff01 + '!');
        else if (code == 0xa0 || code == 0xfeff || (code >= 0x2000 && code <= 0x2015) ||
                 (code >= 0x3000 && code <= 0x3002))
            *end++ = ' ';
        else
            end = mempcpy(end, text + at, width);
    }
    return plain;
}

/* Vertical tabs and form feeds do not separate words, but are ignored around one. */
static bool is_one_of(const char *word, size_t size, const char *const *forms) {
    if (size > WORD_BYTES_MAX) size = WORD_BYTES_MAX;
    for (; size && strchr("\v\f", *word); size--) word++;
    while (size && strchr("\v\f", word[size - 1])) size--;
    for (; *forms; forms++)
        if (strlen(*forms) == size && strncasecmp(word, *forms, size) == 0) return true;
    return false;
}

static char *triple_text(unsigned digits, arena_t *arena) {
    char *text = arena_alloc(arena, 4);
    for (unsigned digit = 1, length = 0; digit <= 9; digit++)
        if (digits >> digit & 1) text[length++] = (char)('0' + digit);
    return text;
}

Hap__V1__Decisions *format1_read_answers(const char *text, arena_t *arena) {
    static const char *const hap[] = {"hap", "합", "\u1112\u1161\u11b8", NULL};
    static const char *const gyul[] = {"gyul", "gyeol", "결", "\u1100\u1167\u11af", NULL};
    size_t size = strlen(text);
    if (size > MESSAGE_BYTES_MAX || !utf8_is_valid(text, size)) return NULL;
    text = plain_form(text, size, arena);

    Hap__V1__Decisions *read = MESSAGE_NEW(arena, hap__v1__decisions);
    unsigned digits = 0; /* Of the answer being read, one bit for each. */
    while (*(text += strspn(text, SEPARATORS))) {
        size_t word_size = strcspn(text, SEPARATORS "0123456789");
        if (word_size) {
            bool is_gyul = is_one_of(text, word_size, gyul);
            if (digits || (!is_gyul && !is_one_of(text, word_size, hap))) return NULL;
            if (is_gyul) ARENA_PUSH(arena, read, answers, "GYUL");
            text += word_size;
            continue;
        }
        unsigned bit = 1U << (*text++ - '0');
        if (bit == 1 || (digits & bit)) return NULL;
        digits |= bit;
        if (__builtin_popcount(digits) < 3) continue;
        ARENA_PUSH(arena, read, answers, triple_text(digits, arena));
        digits = 0;
    }
    return digits || read->n_answers == 0 || read->n_answers > ANSWERS_MAX ? NULL : read;
}
