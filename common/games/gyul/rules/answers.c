#include "common/games/gyul/rules/answers.h"

#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"

/* Some systems store a Hangul syllable as its letters (NFD). It looks the same. */
#define HAP_IN_LETTERS "\u1112\u1161\u11b8"
#define GYUL_IN_LETTERS "\u1100\u1167\u11af"

typedef struct {
    gyul_answers_t answers;
    char digits[4]; /* Of the triple being read. */
    problem_t *problem;
} reader_t;

/* Turns full-width forms into ASCII, and other scripts' spaces, commas and dashes into a space. */
static uint32_t plain_form(uint32_t character) {
    if (character >= 0xff01 && character <= 0xff5e) return character - 0xff01 + '!';
    bool separates = character == 0xa0 || (character >= 0x2000 && character <= 0x2015) ||
                     (character >= 0x3000 && character <= 0x3002) || character == 0xfeff;
    return separates ? ' ' : character;
}

/* `plain` must be as large as `text`, which is valid UTF-8. */
static void make_plain(const char *text, size_t size, char *plain) {
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        size_t width = utf8_decode(text + at, size - at, &character);
        character = plain_form(character);
        if (character < 0x80) {
            *plain++ = (char)character;
        } else {
            plain = mempcpy(plain, text + at, width);
        }
        at += width;
    }
    *plain = '\0';
}

static status_t add_answer(reader_t *reader, gyul_answer_t answer) {
    if (reader->answers.count == GYUL_ANSWERS_MAX)
        return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_TOO_MANY,
                      .max = GYUL_ANSWERS_MAX);
    reader->answers.answers[reader->answers.count++] = answer;
    return STATUS_OK;
}

static status_t read_digit(reader_t *reader, char digit) {
    if (digit == '0')
        return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_SYMBOL_ZERO);
    if (strchr(reader->digits, digit))
        return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_SYMBOL_TWICE,
                      .text = (char[]){digit, 0});
    size_t count = strlen(reader->digits);
    reader->digits[count] = digit;
    if (count < 2) return STATUS_OK;
    gyul_triple_t triple = 0;
    for (int i = 0; i < 3; i++) triple |= 1U << (reader->digits[i] - '1');
    memset(reader->digits, 0, sizeof reader->digits);
    return add_answer(reader, triple);
}

static status_t check_no_digits_left(const reader_t *reader) {
    if (!reader->digits[0]) return STATUS_OK;
    return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_LEFT_OVER,
                  .text = reader->digits);
}

static status_t read_word(reader_t *reader, const char *text, size_t size) {
    char typed[WORD_SIZE] = {0};
    memcpy(typed, text, size < WORD_SIZE ? size : WORD_SIZE - 1);
    word_t word = notation_word(typed);
    bool is_hap = strcmp(word.text, "hap") == 0 || strcmp(word.text, "합") == 0 ||
                  strcmp(word.text, HAP_IN_LETTERS) == 0;
    bool is_gyul = strcmp(word.text, "gyul") == 0 || strcmp(word.text, "gyeol") == 0 ||
                   strcmp(word.text, "결") == 0 || strcmp(word.text, GYUL_IN_LETTERS) == 0;
    if (!is_hap && !is_gyul)
        return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_UNKNOWN_WORD,
                      .text = excerpt(typed, WORD_SIZE).text);
    TRY(check_no_digits_left(reader));
    return is_gyul ? add_answer(reader, GYUL_CALL) : STATUS_OK;
}

static status_t read_answers(reader_t *reader, const char *text) {
#define SEPARATORS " \t\r\n,;:.!-/[](){}"
    while (*(text += strspn(text, SEPARATORS))) {
        size_t word_size = strcspn(text, SEPARATORS "0123456789");
        TRY(word_size ? read_word(reader, text, word_size) : read_digit(reader, *text));
        text += word_size ? word_size : 1;
    }
    return check_no_digits_left(reader);
}

status_t gyul_answers_parse(const char *text, gyul_answers_t *answers, problem_t *problem) {
    size_t size = strlen(text);
    if (size > GYUL_MESSAGE_BYTES_MAX || !utf8_is_valid(text, size))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_BAD_TEXT,
                      .max = GYUL_MESSAGE_BYTES_MAX);
    char plain[GYUL_MESSAGE_BYTES_MAX + 1];
    make_plain(text, size, plain);
    reader_t reader = {.problem = problem};
    TRY(read_answers(&reader, plain));
    if (reader.answers.count == 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_NONE);
    *answers = reader.answers;
    return STATUS_OK;
}

word_t gyul_answer_text(gyul_answer_t answer) {
    return answer == GYUL_CALL ? (word_t){"GYUL"} : gyul_triple_text(answer);
}
