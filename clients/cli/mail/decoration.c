#include "clients/cli/mail/decoration.h"

#include "clients/cli/mail/scan.h"
#include "common/base/memory.h"

/* Removes each pair of the mark that opens at the start of a word. */
static void remove_pairs(char *text, const char *mark) {
    size_t size = strlen(mark);
    for (char *open = text; (open = strstr(open, mark));) {
        char *inside = open + size;
        char *close = strstr(inside, mark);
        if (!close) return;
        if (close == inside || *inside == ' ' || (open > text && !strchr(" \t\n,;:", open[-1]))) {
            open++;
            continue;
        }
        memmove(close, close + size, strlen(close + size) + 1);
        memmove(open, inside, strlen(inside) + 1);
    }
}

char *without_decoration(arena_t *arena, const char *text, bool *is_edited) {
    static const char *const notes[] = {"(edited)", "(수정됨)", "<This message was edited>"};
    static const char *const marks[] = {"**", "||", "`"};
    size_t size = strlen(text);
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        size_t length = strlen(notes[i]);
        if (size < length || strncasecmp(text + size - length, notes[i], length) != 0) continue;
        size -= length;
        *is_edited = true;
    }
    char *plain = trimmed(arena, text, size, " \t\n");
    for (size_t i = 0; i < COUNT_OF(marks); i++) remove_pairs(plain, marks[i]);
    return plain;
}
