#include "clients/cli/mail/decode.h"

#include <unicode/uchar.h>
#include <unicode/ucnv.h>

#include "clients/cli/mail/mail.h"
#include "clients/cli/mail/scan.h"
#include "common/base/utf8.h"

enum { START_BYTES = 64 * 1024, END_OF_FILE_MARK = 0x1a, FULL_WIDTH_SHIFT = 0xff01 - '!' };

/* What a spreadsheet on Windows writes, unless it is told to write UTF-8. */
#define WESTERN "windows-1252"

/* The encoding that the file's first bytes show, or NULL. */
static const char *marked_encoding(bytes_t contents) {
    if (contents.size < 2) return NULL;
    const char *name = ucnv_detectUnicodeSignature((const char *)contents.data,
                                                   (int32_t)contents.size, NULL, &(UErrorCode){0});
    if (name && strncmp(name, "UTF-", 4) == 0 && strcmp(name, "UTF-7") != 0) return name;
    return !contents.data[0] ? "UTF-16BE" : !contents.data[1] ? "UTF-16LE" : NULL;
}

/* The character to write in place of this one, or 0 for none. */
static uint32_t plain_form(uint32_t character) {
    if (character >= 0xff01 && character <= 0xff5e) return character - FULL_WIDTH_SHIFT;
    if (character == '\r' || character == '\f' || character == 0x85 || character == 0x2028 ||
        character == 0x2029)
        return '\n';
    if (character == END_OF_FILE_MARK || character == 0xfeff || character == 0x200b) return 0;
    UChar32 code = (UChar32)character;
    if (u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL)) return 0;
    if (u_charType(code) == U_SPACE_SEPARATOR || character == 0xb7 || character == 0x2022)
        return ' ';
    return (character >= 0x2010 && character <= 0x2015) || character == 0x2212 ? '-' : character;
}

/* Returns NULL if there is a NUL in it, as no text has one. */
static char *plain_text(bytes_t contents, const char *encoding, arena_t *arena) {
    int32_t room = 3 * (int32_t)contents.size + 4;
    char *text = arena_alloc(arena, (size_t)room + 1);
    if (contents.size == 0) return text;
    size_t size = (size_t)ucnv_convert("UTF-8", encoding, text, room, (const char *)contents.data,
                                       (int32_t)contents.size, &(UErrorCode){0});
    if (strlen(text) != size) return NULL;
    char *end = text;
    for (size_t at = 0, width = 0; at < size; at += width) {
        uint32_t character = 0;
        width = utf8_decode(text + at, size - at, &character);
        character = character == '\r' && text[at + 1] == '\n' ? 0 : plain_form(character);
        if (character >= 0x80) end = (char *)memmove(end, text + at, width) + width;
        if (character && character < 0x80) *end++ = (char)character;
    }
    *end = '\0';
    return text;
}

static const char *after_comments(const char *at) {
    for (;;) {
        scan_any(&at, " \t\n");
        if (scan_text(&at, "/*") && strstr(at, "*/")) {
            at = strstr(at, "*/") + 2;
        } else if (scan_text(&at, "//") || scan_text(&at, "#") || scan_text(&at, "```")) {
            at += strcspn(at, "\n");
        } else {
            return at;
        }
    }
}

bool looks_like_json(bytes_t contents) {
    if (contents.size > START_BYTES) contents.size = START_BYTES;
    arena_t arena = {0};
    const char *encoding = marked_encoding(contents);
    const char *at = plain_text(contents, encoding ? encoding : "UTF-8", &arena);
    at = at ? after_comments(at) : "";
    if (scan_text(&at, "[")) scan_any(&at, " \t\n");
    bool is_json = *at == '{';
    arena_fini(&arena);
    return is_json;
}

status_t mail_decode(bytes_t contents, warnings_t *warnings, const char **text,
                     problem_t *problem) {
    if (contents.size > MAIL_BYTES_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "a file of mail may be at most %d MiB",
                           MAIL_BYTES_MAX >> 20);
    }
    const char *encoding = marked_encoding(contents);
    if (!encoding && !utf8_is_valid((const char *)contents.data, contents.size)) {
        encoding = WESTERN;
        WARN(warnings, AT_LINE(1),
             "the file is not UTF-8, so it is read as Western European text. If names look wrong, "
             "save it as UTF-8.");
    }
    *text = plain_text(contents, encoding ? encoding : "UTF-8", warnings->arena);
    if (*text) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "this is not text; save a spreadsheet as CSV, and a document as plain text");
}
