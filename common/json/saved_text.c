#include "common/json/saved_text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    HIGH_SURROGATE = 0xd800,
    LOW_SURROGATE = 0xdc00,
    SURROGATE_BITS = 10,
    END_OF_FILE_MARK = 0x1a,
    NEVER_UTF8 = 0xff,
};

static bool starts_with(bytes_t text, size_t at, const char *prefix) {
    return text.size - at >= strlen(prefix) && memcmp(text.data + at, prefix, strlen(prefix)) == 0;
}

static void append_character(buffer_t *out, uint32_t character) {
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)(leads[more] | character >> (6 * more))};
    for (int i = 1; i <= more; i++) bytes[i] = 0x80 | ((character >> (6 * (more - i))) & 0x3f);
    buffer_append(out, bytes, (size_t)more + 1);
}

static uint32_t unit_at(bytes_t text, size_t at, bool big_endian) {
    return (uint32_t)text.data[at + !big_endian] << 8 | text.data[at + big_endian];
}

/* A lone surrogate comes out as bytes that the parser refuses, on the right line. */
static void append_utf16(bytes_t text, bool big_endian, buffer_t *out) {
    for (size_t at = 0; at + 1 < text.size; at += 2) {
        uint32_t character = unit_at(text, at, big_endian);
        uint32_t next = at + 3 < text.size ? unit_at(text, at + 2, big_endian) : 0;
        if (character >> SURROGATE_BITS == HIGH_SURROGATE >> SURROGATE_BITS &&
            next >> SURROGATE_BITS == LOW_SURROGATE >> SURROGATE_BITS) {
            character =
                0x10000 + ((character - HIGH_SURROGATE) << SURROGATE_BITS) + (next - LOW_SURROGATE);
            at += 2;
        }
        append_character(out, character);
    }
    if (text.size % 2) buffer_append(out, &(uint8_t){NEVER_UTF8}, 1);
}

size_t saved_text_odd_space(const char *at) {
    static const char *const spaces[] = {"\xc2\xa0", "\xef\xbb\xbf", "\xe2\x80\x8b",
                                         "\xe3\x80\x80"};
    if (*at == END_OF_FILE_MARK) return 1;
    for (size_t i = 0; (uint8_t)*at >= 0x80 && i < sizeof spaces / sizeof spaces[0]; i++) {
        if (strncmp(at, spaces[i], strlen(spaces[i])) == 0) return strlen(spaces[i]);
    }
    return 0;
}

void saved_text_tidy(buffer_t *text, buffer_t *out) {
    const char *at = buffer_text(text);
    uint8_t *end = buffer_reserve(out, text->size);
    bool in_string = false;
    bool escaped = false;
    for (const char *stop = at + text->size; at < stop; at++) {
        uint8_t byte = (uint8_t)*at;
        size_t space_size = in_string ? 0 : saved_text_odd_space(at);
        if (space_size) {
            at += space_size - 1;
            byte = ' ';
        } else if (!in_string) {
            byte = (uint8_t)tolower(byte);
        }
        if (byte == '"' && !escaped) in_string = !in_string;
        escaped = in_string && byte == '\\' && !escaped;
        *end++ = byte;
    }
    out->size = (size_t)(end - out->data);
}

static void append_lines(bytes_t text, buffer_t *out) {
    uint8_t *end = buffer_reserve(out, text.size);
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        if (byte == '\r') {
            at += starts_with(text, at, "\r\n");
            byte = '\n';
        }
        /* JSON allows no tab in a string, where it can only be a stray one. */
        *end++ = byte == '\t' ? ' ' : byte;
    }
    out->size = (size_t)(end - out->data);
}

void saved_text_decode(bytes_t contents, buffer_t *out) {
    /* JSON begins with ASCII, so even without a byte-order mark a zero byte means UTF-16. */
    bool long_enough = contents.size >= 2;
    bool big_endian = long_enough && (starts_with(contents, 0, "\xfe\xff") || !contents.data[0]);
    bool little_endian = long_enough && (starts_with(contents, 0, "\xff\xfe") || !contents.data[1]);
    buffer_t converted = {0};
    if (big_endian || little_endian) {
        append_utf16(contents, big_endian, &converted);
        contents = buffer_bytes(&converted);
    }
    append_lines(contents, out);
    buffer_fini(&converted);
}
