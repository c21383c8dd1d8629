#include "common/games/picture.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/base/utf8.h"

#define ESCAPED "&<>\"'"

enum { CARD_SIDE = 48, CARD_GAP = 4, TEXT_SIZE_MIN = 17 };

static void append_escaped(buffer_t *out, const char *text) {
    for (; *text; text++) {
        /* U+FFFE and U+FFFF are valid UTF-8, but not valid XML. */
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0)
            text += 2;
        else if (strchr(ESCAPED, *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_append(out, text, 1);
    }
}

char *picture_caption(const char *svg, arena_t *arena) {
    const char *start = strstr(svg, "<title>") + strlen("<title>");
    char *caption = arena_text(arena, start, strcspn(start, "<"));
    char *to = caption;
    for (char *from = caption; *from; from++) {
        char character = *from;
        if (character == '&') character = (char)strtol(from + strlen("&#"), &from, 10);
        *to++ = character;
    }
    *to = '\0';
    return caption;
}

void picture_group(buffer_t *out, const char *name) {
    buffer_append_text(out, "<g><title>");
    append_escaped(out, name);
    buffer_append_text(out, "</title>");
}

void picture_text(buffer_t *out, int x, int y, int size, const char *attributes, const char *text) {
    buffer_printf(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" %s>", x, y, size, attributes);
    append_escaped(out, text);
    buffer_append_text(out, "</text>\n");
}

/* In hundredths of the text's size. Whoever shows the SVG picks the font, so this is a guess, on
 * the wide side of DejaVu Sans. */
static int character_width(uint32_t character) {
    if (character >= 0x1100) return 105;
    if (character >= 0x80) return 80;
    if (strchr("MWmw@%#&<>+=~^", (int)character)) return 100;
    if (strchr(" .,:;!'Ifijlrt", (int)character)) return 42;
    return isupper((int)character) ? 79 : 64;
}

/* How many bytes of the text fit into the width. */
static size_t fitting_size(const char *text, int size, int width) {
    size_t at = 0, length = strlen(text);
    for (int used = 0; at < length;) {
        uint32_t character = 0;
        size_t step = utf8_decode(text + at, length - at, &character);
        used += character_width(character) * size;
        if (step == 0 || used > width * 100) break;
        at += step;
    }
    return at;
}

void picture_fitted_text(buffer_t *out, int x, int y, int size, int width, const char *attributes,
                         const char *text) {
    while (size > TEXT_SIZE_MIN && text[fitting_size(text, size, width)]) size--;
    bool is_cut = text[fitting_size(text, size, width)] != '\0';
    buffer_t shown = {0};
    buffer_append(&shown, text, fitting_size(text, size, is_cut ? width - size : width));
    if (is_cut) buffer_append_text(&shown, "…");
    picture_text(out, x, y, size, attributes, buffer_text(&shown));
    buffer_fini(&shown);
}

void picture_begin(buffer_t *out, int height, const char *caption) {
    /* It is shown at one and a half times its units, which keeps a PNG sharp on a phone. */
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"DejaVu Sans, sans-serif\" "
                  "fill=\"#22252d\">\n<title>",
                  PICTURE_WIDTH * 3 / 2, height * 3 / 2, PICTURE_WIDTH, height);
    append_escaped(out, caption);
    buffer_append_text(
        out, "</title>\n<defs>"
             "<pattern id=\"blue\" width=\"6\" height=\"6\" patternUnits=\"userSpaceOnUse\">"
             "<path d=\"M0 0H6V6H0Z\" fill=\"#1662e8\"/>"
             "<path d=\"M0 1H6V2.6H0Z\" fill=\"#dce7fc\"/></pattern>"
             "<pattern id=\"green\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
             "<path d=\"M0 0H8V8H0Z\" fill=\"#0f9d4a\"/><g fill=\"#dbf0e4\">"
             "<circle cx=\"2\" cy=\"2\" r=\"1.2\"/><circle cx=\"6\" cy=\"6\" r=\"1.2\"/></g>"
             "</pattern></defs>\n"
             "<rect width=\"100%\" height=\"100%\" fill=\"#f4f2ed\"/>\n");
}

void picture_heading(buffer_t *out, const char *heading, const char *subheading) {
    /* Bold letters are up to a fifth wider than character_width() says. */
    picture_fitted_text(out, PICTURE_MARGIN, 42, 28, 5 * PICTURE_CELL, PICTURE_BOLD, heading);
    picture_fitted_text(out, PICTURE_MARGIN, 73, 22, 6 * PICTURE_CELL, PICTURE_SOFT, subheading);
}

void picture_begin_board(buffer_t *out, int height, const char *title, const char *subject,
                         arena_t *arena) {
    picture_begin(out, height, arena_printf(arena, "%s: %s", title, subject));
    picture_heading(out, arena_printf(arena, "%c%s", toupper((unsigned char)*subject), subject + 1),
                    title);
}

void picture_box(buffer_t *out, int x, int y, int width, int height, const char *colour) {
    buffer_printf(out,
                  "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"12\" fill=\"%s\"/>\n", x,
                  y, width, height, colour);
}

const char *picture_ink(card_t card) {
    return card_face(card) % 3 == 0 ? "#f2f3f5" : "#14161a";
}

void picture_card(buffer_t *out, int x, int y, int size, const picture_shape_t shapes[3],
                  card_t card, const char *name) {
    static const char *const fills[] = {"#e62e3b", "url(#blue)", "url(#green)"};
    static const char *const colours[] = {"#e62e3b", "#1662e8", "#0f9d4a"};
    static const char *const backgrounds[] = {"#111216", "#a3a7ae", "#fff"};
    card_t face = card_face(card);
    const picture_shape_t *shape = &shapes[face / 9];
    int percent = (size - 2 * CARD_GAP) * 100 / CARD_SIDE;
    buffer_printf(out,
                  "<g transform=\"translate(%d %d) scale(%d.%02d)\" stroke=\"%s\" "
                  "stroke-width=\".9\" stroke-linejoin=\"round\"><title>%s</title>"
                  "<rect width=\"48\" height=\"48\" rx=\"6\" fill=\"%s\" stroke=\"#000\" "
                  "stroke-opacity=\".3\" stroke-width=\".6\"/><path d=\"%s\" fill=\"%s\"/>",
                  x + CARD_GAP, y + CARD_GAP, percent / 100, percent % 100, picture_ink(card), name,
                  backgrounds[face % 3], shape->outline, fills[face / 3 % 3]);
    if (shape->trim)
        buffer_printf(out, "<path d=\"%s\" fill=\"%s\"/>", shape->trim, colours[face / 3 % 3]);
    if (card_is_marked(card))
        buffer_append_text(out, "<path d=\"M31 0H42a6 6 0 0 1 6 6V17Z\" fill=\"#f5a90b\"/>");
    buffer_append_text(out, "</g>\n");
}
