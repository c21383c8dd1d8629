#include "common/base/markdown.h"

#include <ctype.h>
#include <stdbool.h>

#define FENCE "```"

static const char *const STAND_INS[] = {
    ['`'] = "ˋ",  ['@'] = "＠", ['*'] = "∗", ['_'] = "ˍ", ['~'] = "∼", ['|'] = "∣",
    ['['] = "［", ['<'] = "‹",  ['>'] = "›", ['#'] = "♯", ['-'] = "‐", ['\\'] = "∖",
};

static bool is_fence(const char *line, size_t length) {
    return length == strlen(FENCE) && strncmp(line, FENCE, length) == 0;
}

static void append_byte(char byte, bool is_replaced, buffer_t *out) {
    if (is_replaced)
        buffer_append_text(out, STAND_INS[(uint8_t)byte]);
    else
        buffer_append(out, &byte, 1);
}

/* Whether the byte at `at` could begin or end some markup. Ordinary names such as "mary_jane" and
 * "Ann #2" are left as they are. */
static bool is_markup(const char *text, size_t at) {
    if (text[at] == '_')
        return at == 0 || !isalnum((uint8_t)text[at - 1]) || !isalnum((uint8_t)text[at + 1]);
    if (text[at] == '<') return text[at + 1] == '#' || strchr(text + at, ':');
    return strchr(at == 0 ? "`@\\*~|[#>-" : "`@\\*~|[", text[at]) != NULL;
}

/* The longest of `texts` that `line` starts with, or NULL. */
static const char *text_at(const char *line, char *const *texts, size_t count) {
    const char *longest = NULL;
    for (size_t i = 0; i < count; i++) {
        if (texts[i][0] != line[0] || strncmp(line, texts[i], strlen(texts[i])) != 0) continue;
        if (!longest || strlen(texts[i]) > strlen(longest)) longest = texts[i];
    }
    return longest;
}

static void append_line(const char *line, size_t length, char *const *texts, size_t count,
                        buffer_t *out) {
    for (size_t at = 0; at < length;) {
        const char *text = text_at(line + at, texts, count);
        if (!text) append_byte(line[at], line[at] == '`' || line[at] == '@', out);
        for (size_t i = 0; text && text[i]; i++) append_byte(text[i], is_markup(text, i), out);
        at += text ? strlen(text) : 1;
    }
}

void markdown_append_report(const char *report, char *const *texts, size_t count, buffer_t *out) {
    while (*report) {
        size_t length = strcspn(report, "\n");
        if (is_fence(report, length))
            buffer_append_text(out, FENCE);
        else
            append_line(report, length, texts, count, out);
        report += length;
        if (*report) buffer_append(out, report++, 1);
    }
}

void markdown_append_as_code(const char *report, buffer_t *out) {
    while (*report) {
        size_t length = strcspn(report, "\n");
        if (!is_fence(report, length)) {
            for (size_t i = 0; i < length; i++) append_byte(report[i], report[i] == '`', out);
            buffer_append_text(out, "\n");
        }
        report += length + (report[length] == '\n');
    }
}
