#include "common/json/typed_text.h"

#include <ctype.h>
#include <stdbool.h>
#include <strings.h>

#include "common/json/saved_text.h"

/* Word processors differ in which way round they put quotes, so any of a kind may close a string
 * that another has opened. */
static const char *const double_quotes[] = {"\"", "“", "”", "„", "«", "»", NULL};
static const char *const single_quotes[] = {"'", "‘", "’", "‚", NULL};

static bool starts_with(const char *at, const char *prefix) {
    return strncmp(at, prefix, strlen(prefix)) == 0;
}

static bool is_among(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

/* The size of the quote at `at`, or 0 if there is none of that kind. */
static size_t quote_size(const char *at, const char *const *kind) {
    while (*kind && !starts_with(at, *kind)) kind++;
    return *kind ? strlen(*kind) : 0;
}

static const char *skip_spaces(const char *at) {
    for (size_t size; (size = *at == ' ' ? 1 : saved_text_odd_space(at));) at += size;
    return at;
}

static bool is_line_comment(const char *at) {
    return *at == '#' || starts_with(at, "//");
}

static bool may_follow_value(const char *at) {
    return !*at || is_among(*at, ",:]}\n") || starts_with(at, "/*");
}

/* The quote that ends a string by the rules of JSON, if what comes next fits. Otherwise NULL. */
static const char *strict_end(const char *at) {
    while (*at && *at != '"' && *at != '\n') at += 1 + (at[0] == '\\' && at[1] && at[1] != '\n');
    if (*at != '"') return NULL;
    const char *next = skip_spaces(at + 1);
    return may_follow_value(next) || is_line_comment(next) ? at : NULL;
}

/* The quote that ends a string which may hold apostrophes and quotations: the first that pairs
 * with none inside, and comes where a value can end. NULL if its line has none, or if there are two
 * ways to read it, as with 'the boys' #1 cup'. */
static const char *loose_end(const char *start, const char *const *kind) {
    const char *before_comment = NULL;
    size_t depth = 0;
    for (const char *at = start; *at && *at != '\n'; at++) {
        size_t size = quote_size(at, kind);
        if (at[0] == '\\' && at[1] && at[1] != '\n') at++;
        if (!size) continue;
        const char *next = skip_spaces(at + size);
        bool begins_word = (at == start || is_among(at[-1], " (,:[{")) && next == at + size;
        if (begins_word && !may_follow_value(next)) {
            depth++;
        } else if (depth) {
            depth--;
        } else if (may_follow_value(next) || quote_size(next, kind)) {
            return before_comment ? NULL : at;
        } else if (is_line_comment(next) && !before_comment) {
            before_comment = at;
        }
    }
    return before_comment;
}

static void append_inside(const char *at, const char *end, buffer_t *out) {
    for (; at < end; at++) {
        bool is_escaped = *at == '\\' && at + 1 < end;
        at += is_escaped;
        if (is_escaped ? *at != '\'' : *at == '"') buffer_append_text(out, "\\");
        buffer_append(out, at, 1);
    }
}

/* Each of the functions below appends what begins at `at`, and returns where that ends. */

static const char *append_string(const char *at, const char *const *kind, buffer_t *out) {
    const char *start = at + quote_size(at, kind);
    const char *end = *at == '"' ? strict_end(start) : NULL;
    if (!end) end = loose_end(start, kind);
    const char *stop = end ? end : start + strcspn(start, "\n");
    buffer_append_text(out, "\"");
    append_inside(start, stop, out);
    /* The parser refuses a line end in a string, which gives the missing quote its line. */
    buffer_append_text(out, end ? "\"" : "\n");
    return end ? end + quote_size(end, kind) : stop + (*stop == '\n');
}

static const char *append_block_comment(const char *at, buffer_t *out) {
    const char *end = strstr(at + 2, "*/");
    if (!end) {
        buffer_append_text(out, at);
        return at + strlen(at);
    }
    for (; at < end + 2; at++) buffer_append_text(out, *at == '\n' ? "\n" : " ");
    return at;
}

/* Other bare words stay refused, since nobody can tell where such a title or name ends. */
static bool is_bare_value(const char *word, size_t size) {
    static const char *const switches[] = {"yes", "no", "on", "off", NULL};
    for (const char *const *known = switches; *known; known++) {
        if (strlen(*known) == size && strncasecmp(word, *known, size) == 0) return true;
    }
    return isdigit((unsigned char)*word) && strspn(word, "0123456789.eE+- ") < size;
}

static const char *append_bare_words(const char *at, buffer_t *out) {
    const char *end = at;
    while (isalnum((unsigned char)*end) || is_among(*end, "_-+. ")) end++;
    while (end[-1] == ' ') end--;
    bool is_name = isalpha((unsigned char)*at) && *skip_spaces(end) == ':';
    if (is_name || is_bare_value(at, (size_t)(end - at))) {
        buffer_printf(out, "\"%.*s\"", (int)(end - at), at);
        return end;
    }
    for (; at < end; at++) buffer_append(out, &(char){(char)tolower((unsigned char)*at)}, 1);
    return end;
}

/* The size of the text without the blanks at the end of its first `size` bytes. */
static size_t size_to_last_mark(const buffer_t *text, size_t size) {
    while (size && is_among((char)text->data[size - 1], " \n")) size--;
    return size;
}

static void drop_trailing_comma(buffer_t *out) {
    size_t comma = size_to_last_mark(out, out->size);
    if (!comma || out->data[comma - 1] != ',') return;
    size_t item = size_to_last_mark(out, comma - 1);
    if (item && !is_among((char)out->data[item - 1], "[{,")) out->data[comma - 1] = ' ';
}

static const char *append_next(const char *at, buffer_t *out) {
    if (quote_size(at, double_quotes)) return append_string(at, double_quotes, out);
    if (quote_size(at, single_quotes)) return append_string(at, single_quotes, out);
    if (starts_with(at, "/*")) return append_block_comment(at, out);
    if (is_line_comment(at)) return at + strcspn(at, "\n");
    if (starts_with(at, "```")) return at + strcspn(at, "{\n");
    if (isalnum((unsigned char)*at)) return append_bare_words(at, out);
    if (*at == ']' || *at == '}') drop_trailing_comma(out);
    size_t space_size = saved_text_odd_space(at);
    buffer_append(out, space_size ? " " : at, 1);
    return at + (space_size ? space_size : 1);
}

void typed_text_mend(buffer_t *text, buffer_t *out) {
    const char *at = buffer_text(text);
    for (const char *end = at + text->size; at < end;) at = append_next(at, out);
}
