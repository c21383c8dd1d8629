#include "common/match/text.h"

#include <sodium.h>
#include <string.h>

#include "common/base/utf8.h"

static status_t check(const char *field, const char *text, size_t characters_max,
                      const char *allowed, problem_t *problem) {
    size_t characters = 0;
    for (size_t left = strlen(text); left > 0; characters++) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, left, &character);
        if (size == 0)
            return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s: this is not valid UTF-8",
                               field);
        bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        if (is_control && !strchr(allowed, *text))
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "%s: leave out the control character U+%04X", field, character);
        text += size;
        left -= size;
    }
    if (characters <= characters_max) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "%s: this has %zu characters; the most is %zu", field, characters,
                       characters_max);
}

status_t text_check_line(const char *field, const char *text, size_t characters_max,
                         problem_t *problem) {
    return check(field, text, characters_max, "", problem);
}

status_t text_check_lines(const char *field, const char *text, size_t characters_max,
                          problem_t *problem) {
    return check(field, text, characters_max, "\n\r\t", problem);
}

status_t in_field(const char *field, status_t status, problem_t *problem) {
    return status == STATUS_OK ? status : problem_prefix(problem, status, "%s", field);
}

char *text_hex(const uint8_t *bytes, size_t size, arena_t *arena) {
    return sodium_bin2hex(arena_alloc(arena, 2 * size + 1), 2 * size + 1, bytes, size);
}
