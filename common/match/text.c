#include "common/match/text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "common/base/refusal.h"
#include "common/base/utf8.h"

static status_t check(const char *field, const char *text, size_t characters_max,
                      const char *allowed, problem_t *problem) {
    size_t characters = 0;
    for (size_t left = strlen(text); left > 0; characters++) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, left, &character);
        if (size == 0)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_TEXT_NOT_UTF8, .field = field);
        bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
        /* These turn round whatever follows them, which may not be the writer's own text. */
        bool reorders = (character >= 0x202A && character <= 0x202E) ||
                        (character >= 0x2066 && character <= 0x2069);
        if ((is_control && !strchr(allowed, *text)) || (reorders && !*allowed)) {
            char code[sizeof "U+0000"];
            snprintf(code, sizeof code, "U+%04X", (uint16_t)character);
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_TEXT_CONTROL_CHARACTER,
                          .field = field, .value = code);
        }
        text += size;
        left -= size;
    }
    if (characters <= characters_max) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_TEXT_TOO_LONG, .field = field,
                  .count = characters, .max = characters_max);
}

status_t text_check_line(const char *field, const char *text, size_t characters_max,
                         problem_t *problem) {
    return check(field, text, characters_max, "", problem);
}

status_t text_check_lines(const char *field, const char *text, size_t characters_max,
                          problem_t *problem) {
    return check(field, text, characters_max, "\n\r\t", problem);
}

char *text_hex(const uint8_t *bytes, size_t size, arena_t *arena) {
    return sodium_bin2hex(arena_alloc(arena, 2 * size + 1), 2 * size + 1, bytes, size);
}

char *text_hash(const char *text, arena_t *arena) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)text, strlen(text));
    return text_hex(hash, sizeof hash, arena);
}
