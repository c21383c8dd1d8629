#include "common/games/gyul/rules/answers.h"

#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"

/* Some systems store a Hangul syllable as its letters (NFD). It looks the same. */
#define HAP_IN_LETTERS "\u1112\u1161\u11b8"
#define GYUL_IN_LETTERS "\u1100\u1167\u11af"

#define DIGITS "0123456789"
#define SPACES " \t"
#define LINE_ENDS "\r\n"
#define SEPARATORS SPACES ",;:.!-/[](){}"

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

/* "2:15" is a time and not the start of an answer. `run` is the digits before the colon. */
static status_t check_no_colon(const reader_t *reader, const char *run, size_t size) {
    const char *colon = run + size + strspn(run + size, SPACES);
    if (*colon != ':') return STATUS_OK;
    const char *after = colon + 1 + strspn(colon + 1, SPACES);
    size_t size_after = strspn(after, DIGITS);
    if (size_after == 0) return STATUS_OK;
    size = (size_t)(after - run) + size_after;
    return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_COLON,
                  .text = excerpt(run, size < WORD_SIZE ? size : WORD_SIZE).text);
}

/* Digits that were typed in threes are answers already, so no earlier answer may borrow one. */
static status_t read_run(reader_t *reader, const char *run, size_t size) {
    TRY(check_no_colon(reader, run, size));
    if (size % 3 == 0) TRY(check_no_digits_left(reader));
    for (size_t i = 0; i < size; i++) TRY(read_digit(reader, run[i]));
    return STATUS_OK;
}

/* Reads up to the end of the line. */
static status_t read_parts(reader_t *reader, const char *text) {
    while (!strchr(LINE_ENDS, *(text += strspn(text, SEPARATORS)))) {
        size_t word_size = strcspn(text, LINE_ENDS SEPARATORS DIGITS);
        size_t run_size = strspn(text, DIGITS);
        TRY(word_size ? read_word(reader, text, word_size) : read_run(reader, text, run_size));
        text += word_size + run_size;
    }
    return STATUS_OK;
}

/* What follows a list's marker, such as "1. " or "10) ", or NULL if the line has none. */
static const char *after_marker(const char *line) {
    line += strspn(line, SPACES);
    size_t size = strspn(line, DIGITS);
    if (size < 1 || size > 2 || (line[size] != '.' && line[size] != ')')) return NULL;
    return strspn(line + size + 1, SPACES) ? line + size + 1 : NULL;
}

static status_t read_line(reader_t *reader, const char *line) {
    const char *rest = after_marker(line);
    if (!rest) return read_parts(reader, line);

    reader_t item = {reader->answers, .problem = reader->problem};
    status_t status = read_parts(&item, rest);
    if (status == STATUS_OK) status = check_no_digits_left(&item);
    if (status == STATUS_OK && item.answers.count > reader->answers.count) {
        TRY(check_no_digits_left(reader));
        reader->answers = item.answers;
        return STATUS_OK;
    }
    /* It may be no list, as in "3. 5. 2". If that fails too, the item's fault is the likelier. */
    problem_t *problem = reader->problem;
    if (status != STATUS_OK) reader->problem = NULL;
    status = read_parts(reader, line);
    reader->problem = problem;
    return status;
}

static status_t read_answers(reader_t *reader, const char *text) {
    char broken[sizeof reader->digits] = ""; /* The first answer that a line end cut in two. */
    while (*text) {
        TRY(read_line(reader, text));
        if (!broken[0]) memcpy(broken, reader->digits, sizeof broken);
        text += strcspn(text, LINE_ENDS);
        text += strspn(text, LINE_ENDS);
    }
    if (!broken[0] || (reader->answers.count == 1 && !reader->digits[0])) return STATUS_OK;
    return REFUSE(reader->problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_LEFT_OVER,
                  .text = broken);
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

bool gyul_answer_read_stored(const char *text, gyul_answer_t *answer) {
    *answer = GYUL_CALL;
    if (strcmp(text, "GYUL") == 0) return true;
    if (strlen(text) != 3 || text[0] < '1' || text[1] <= text[0] || text[2] <= text[1] ||
        text[2] > '9')
        return false;
    for (int i = 0; i < 3; i++) *answer |= 1U << (text[i] - '1');
    return true;
}
