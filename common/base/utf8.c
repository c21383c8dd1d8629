#include "common/base/utf8.h"

#include <string.h>

static size_t size_from_lead(uint8_t lead) {
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    return lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

size_t utf8_decode(const char *text, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    size_t needed = size ? size_from_lead(bytes[0]) : 0;
    if (needed == 0 || needed > size) return 0;
    uint32_t value = needed == 1 ? bytes[0] : bytes[0] & (0x7Fu >> needed);
    for (size_t i = 1; i < needed; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3Fu);
    }
    if (value < smallest[needed] || value > 0x10FFFF) return 0;
    if (value >= 0xD800 && value <= 0xDFFF) return 0;
    *character = value;
    return needed;
}

bool utf8_is_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t character;
        size_t step = (uint8_t)text[at] < 0x80 ? 1 : utf8_decode(text + at, size - at, &character);
        if (step == 0) return false;
        at += step;
    }
    return true;
}

size_t utf8_length(const char *text) {
    size_t length = 0;
    for (; *text; text++) length += ((uint8_t)*text & 0xC0) != 0x80;
    return length;
}

static bool is_cut_short(const char *text, size_t size) {
    return size_from_lead((uint8_t)text[0]) > size && utf8_length(text) == 1;
}

void utf8_make_printable(char *text) {
    size_t size = strlen(text);
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character;
        size_t step = utf8_decode(text + at, size - at, &character);
        if (step == 0) {
            if (is_cut_short(text + at, size - at)) break;
            text[kept++] = '?';
            step = 1;
        } else if (character < 0x20 || (character >= 0x7F && character < 0xA0)) {
            text[kept++] = ' ';
        } else {
            memmove(text + kept, text + at, step);
            kept += step;
        }
        at += step;
    }
    text[kept] = '\0';
}
