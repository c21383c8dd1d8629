#include "clients/cli/mail/scan.h"

bool scan_text(const char **at, const char *text) {
    if (strncasecmp(*at, text, strlen(text)) != 0) return false;
    *at += strlen(text);
    return true;
}

bool scan_word(const char **at, const char *words) {
    while (*words) {
        size_t size = strcspn(words, "|");
        if (strncasecmp(*at, words, size) == 0 && !is_letter((*at)[size])) {
            *at += size;
            return true;
        }
        words += size + (words[size] == '|');
    }
    return false;
}

bool scan_number(const char **at, size_t least, size_t most, int *number) {
    size_t size = strspn(*at, "0123456789");
    if (size < least || size > most) return false;
    for (*number = 0; size; size--) *number = *number * 10 + (*(*at)++ - '0');
    return true;
}

char *trimmed(arena_t *arena, const char *text, size_t size, const char *characters) {
    for (; size && strchr(characters, *text); size--) text++;
    while (size && strchr(characters, text[size - 1])) size--;
    return arena_text(arena, text, size);
}

bool has_no_words(const char *text) {
    return !text[strspn(text, " \t\n-=_*~#+|`:;,.\"")];
}

char *text_extended(arena_t *arena, const char *text, size_t *room, const char *joint,
                    const char *more) {
    size_t size = strlen(text);
    size_t needed = size + strlen(joint) + strlen(more) + 1;
    char *extended = (char *)text;
    if (needed > *room) extended = memcpy(arena_alloc(arena, *room = 2 * needed), text, size);
    stpcpy(stpcpy(extended + size, size ? joint : ""), more);
    return extended;
}
