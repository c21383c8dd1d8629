#include "clients/cli/base/text.h"

#include <stdlib.h>

#include "common/base/buffer.h"

void words_push(arena_t *arena, words_t *words, const char *word) {
    words->at = arena_grow(arena, words->at, words->count, sizeof *words->at);
    words->at[words->count++] = (char *)word;
}

char *word_read(arena_t *arena, const char **text) {
    char *word = arena_string(arena, *text);
    size_t length = 0;
    bool is_quoted = false;
    for (; **text && (is_quoted || **text != ' '); ++*text) {
        if (**text == '"') {
            is_quoted = !is_quoted;
        } else {
            word[length++] = **text;
        }
    }
    word[length] = '\0';
    *text += strspn(*text, " ");
    return word;
}

words_t words_read(arena_t *arena, const char *line, size_t text_from) {
    words_t words = {0};
    while (*line && words.count <= WORDS_ANY && words.count + 1 != text_from) {
        words_push(arena, &words, word_read(arena, &line));
    }
    if (*line && words.count + 1 == text_from) words_push(arena, &words, arena_string(arena, line));
    return words;
}

words_t words_split(arena_t *arena, words_t words, const char *separators) {
    words_t parts = {0};
    for (size_t i = 0; i < words.count; i++) {
        char *rest = arena_string(arena, words.at[i]);
        for (char *part; (part = strsep(&rest, separators));) {
            if (*part) words_push(arena, &parts, part);
        }
    }
    return parts;
}

char *words_joined(arena_t *arena, words_t words, size_t first) {
    return words.count > first ? list_text(arena, words.at + first, words.count - first, " ") : "";
}

bool word_number(const char *word, uint32_t *number) {
    size_t digits = strspn(word, "0123456789");
    if (digits == 0 || digits > 9 || word[digits]) return false;
    *number = (uint32_t)strtoul(word, NULL, 10);
    return true;
}

bool has_text(char *const *texts, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(texts[i], text) == 0) return true;
    }
    return false;
}

char *list_text(arena_t *arena, char *const *texts, size_t count, const char *separator) {
    buffer_t joined = {0};
    for (size_t i = 0; i < count; i++) buffer_printf(&joined, "%s%s", i ? separator : "", texts[i]);
    char *text = arena_string(arena, count ? buffer_text(&joined) : "none");
    buffer_fini(&joined);
    return text;
}

char *numbers_text(arena_t *arena, const uint32_t *numbers, size_t count, const char *separator) {
    words_t texts = {0};
    for (size_t i = 0; i < count; i++)
        words_push(arena, &texts, arena_printf(arena, "%u", numbers[i]));
    return list_text(arena, texts.at, count, separator);
}

char *count_text(arena_t *arena, size_t count, const char *noun) {
    return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

char *time_left_text(arena_t *arena, int64_t duration_ms) {
    long seconds = duration_ms < 0 ? 0 : (long)((duration_ms + 999) / 1000);
    long minutes = (seconds + 30) / 60;
    if (seconds < 100) return arena_printf(arena, "%ld s", seconds);
    if (seconds < 600) return arena_printf(arena, "%ld min %02ld s", seconds / 60, seconds % 60);
    if (minutes < 100) return arena_printf(arena, "%ld min", minutes);
    if (minutes >= 48 * 60) {
        return arena_printf(arena, "%ld d %ld h", minutes / (24 * 60), minutes / 60 % 24);
    }
    if (minutes % 60 == 0) return arena_printf(arena, "%ld h", minutes / 60);
    return arena_printf(arena, "%ld h %02ld min", minutes / 60, minutes % 60);
}
