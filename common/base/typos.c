#include "common/base/typos.h"

#include <ctype.h>
#include <string.h>

static bool is_same(char a, char b) {
    return toupper((unsigned char)a) == toupper((unsigned char)b);
}

bool is_within_edits(const char *a, const char *b, int edits) {
    while (*a && is_same(*a, *b)) a++, b++;
    if (!*a || !*b) return (int)(strlen(a) + strlen(b)) <= edits;
    if (edits == 0) return false;
    bool is_swap = is_same(a[0], b[1]) && is_same(a[1], b[0]);
    return (is_swap && is_within_edits(a + 2, b + 2, edits - 1)) ||
           is_within_edits(a + 1, b, edits - 1) || is_within_edits(a, b + 1, edits - 1) ||
           is_within_edits(a + 1, b + 1, edits - 1);
}
