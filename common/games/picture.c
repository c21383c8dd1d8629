#include "common/games/picture.h"

#include "common/base/utf8.h"
#include "common/match/phase.h"

char *picture_caption(const match_t *match, const char *game_title, const phase_t *phase,
                      uint32_t round, arena_t *arena) {
    const char *title = match->settings.title ? match->settings.title : game_title;
    return arena_printf(arena, "%s: %s", title, phase_text(phase, round, arena));
}

static void append_escaped(buffer_t *out, const char *text) {
    for (; *text; text++) {
        /* U+FFFE and U+FFFF are valid UTF-8, but not valid XML. */
        if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0)
            text += 2;
        else if (strchr("&<>\"'", *text))
            buffer_printf(out, "&#%d;", *text);
        else
            buffer_append(out, text, 1);
    }
}

void picture_text(buffer_t *out, int x, int y, int size, const char *attributes, const char *text) {
    buffer_printf(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" %s>", x, y, size, attributes);
    append_escaped(out, text);
    buffer_append_text(out, "</text>\n");
}

void picture_begin(buffer_t *out, int height, const char *caption) {
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" "
                  "fill=\"#1d1d1f\">\n<title>",
                  PICTURE_WIDTH, height, PICTURE_WIDTH, height);
    append_escaped(out, caption);
    buffer_append_text(
        out, "</title>\n<defs>"
             "<pattern id=\"blue\" width=\"9\" height=\"9\" patternUnits=\"userSpaceOnUse\">"
             "<path d=\"M0 0H9V9H0Z\" fill=\"#1f6fe0\"/><path d=\"M0 0H9V3H0Z\" fill=\"#fff\"/>"
             "</pattern>"
             "<pattern id=\"green\" width=\"10\" height=\"10\" patternUnits=\"userSpaceOnUse\">"
             "<path d=\"M0 0H10V10H0Z\" fill=\"#12924a\"/>"
             "<circle cx=\"5\" cy=\"5\" r=\"2.2\" fill=\"#fff\"/></pattern></defs>\n"
             "<rect width=\"100%\" height=\"100%\" fill=\"#f4efe4\"/>\n");
    /* Small enough that wide letters fit too. */
    int size = (PICTURE_WIDTH - 2 * PICTURE_MARGIN) * 10 / 7 / ((int)utf8_length(caption) + 1);
    picture_text(out, PICTURE_MARGIN, 38, size < 22 ? size : 22, "font-weight=\"bold\"", caption);
}

void picture_card(buffer_t *out, int x, int y, int size, const char *const shapes[3], card_t card,
                  const char *name) {
    static const char *const fills[] = {"#e5322d", "url(#blue)", "url(#green)"};
    static const char *const edges[] = {"#e5322d", "#1f6fe0", "#12924a"};
    static const char *const backgrounds[] = {"#16161a", "#b4b4b8", "#fff"};
    card_t face = card_face(card);
    buffer_printf(out,
                  "<g transform=\"translate(%d %d) scale(%d)\"><title>%s</title>"
                  "<rect x=\"4\" y=\"4\" width=\"92\" height=\"92\" rx=\"10\" fill=\"%s\" "
                  "stroke=\"#555\"/><path d=\"%s\" fill=\"%s\" stroke=\"%s\" stroke-width=\"4\" "
                  "stroke-linejoin=\"round\"/>",
                  x, y, size / PICTURE_CELL, name, backgrounds[face % 3], shapes[face / 9],
                  fills[face / 3 % 3], edges[face / 3 % 3]);
    if (card_is_marked(card))
        picture_text(out, 79, 30, 28, face % 3 == 0 ? "fill=\"#fff\"" : "", "*");
    buffer_append_text(out, "</g>\n");
}

void picture_badge(buffer_t *out, int x, int y, unsigned character) {
    buffer_printf(out,
                  "<circle cx=\"%d\" cy=\"%d\" r=\"13\" fill=\"#ffd23f\" stroke=\"#1d1d1f\" "
                  "stroke-width=\"2\"/><text x=\"%d\" y=\"%d\" font-size=\"17\" "
                  "font-weight=\"bold\" text-anchor=\"middle\">%c</text>\n",
                  x, y, x, y + 6, character);
}
