#include "common/match/picture.h"

#include <string.h>

#include "common/base/utf8.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"
#include "common/match/phase.h"

/* Every picture is a caption above a grid of cells. A card is drawn in a box of 100 by 100. */
enum {
    CELL = 100,
    MARGIN = 36,
    TOP = 76,
    WIDTH = 2 * MARGIN + BOARD_SIDE * CELL,
    LINE = 30,
    SHOWN_CARDS_MAX = 60,
};

static const char *const hunt_shapes[] = {
    "M50 20 81 76H19Z",
    "M24 24H76V76H24Z",
    "M50 21a29 29 0 1 0 .01 0Z",
};

static const char *const gyul_shapes[] = {
    "M50 17 59 39 83 41 64 57 70 80 50 67 30 80 36 57 17 41 41 39Z",
    "M68 23A32 32 0 1 0 76 70 27 27 0 0 1 68 23Z",
    ("M50 15 55 28 66 20 66 34 80 34 72 45 85 50 72 55 80 66 66 66 66 80 55 72 50 85 45 72 34 80 "
     "34 "
     "66 20 66 28 55 15 50 28 45 20 34 34 34 34 20 45 28Z"),
};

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

static void append_text(buffer_t *out, int x, int y, int size, const char *attributes,
                        const char *text) {
    buffer_printf(out, "<text x=\"%d\" y=\"%d\" font-size=\"%d\" %s>", x, y, size, attributes);
    append_escaped(out, text);
    buffer_append_text(out, "</text>\n");
}

static void begin(buffer_t *out, int height, const char *caption) {
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" "
                  "fill=\"#1d1d1f\">\n<title>",
                  WIDTH, height, WIDTH, height);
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
    int size = (WIDTH - 2 * MARGIN) * 10 / 7 / ((int)utf8_length(caption) + 1);
    append_text(out, MARGIN, 38, size < 22 ? size : 22, "font-weight=\"bold\"", caption);
}

static void append_card(buffer_t *out, int x, int y, int size, const char *const shapes[3],
                        card_t card, const char *name) {
    static const char *const fills[] = {"#e5322d", "url(#blue)", "url(#green)"};
    static const char *const edges[] = {"#e5322d", "#1f6fe0", "#12924a"};
    static const char *const backgrounds[] = {"#16161a", "#b4b4b8", "#fff"};
    card_t face = card_face(card);
    buffer_printf(out,
                  "<g transform=\"translate(%d %d) scale(%d)\"><title>%s</title>"
                  "<rect x=\"4\" y=\"4\" width=\"92\" height=\"92\" rx=\"10\" fill=\"%s\" "
                  "stroke=\"#555\"/><path d=\"%s\" fill=\"%s\" stroke=\"%s\" stroke-width=\"4\" "
                  "stroke-linejoin=\"round\"/>",
                  x, y, size / CELL, name, backgrounds[face % 3], shapes[face / 9],
                  fills[face / 3 % 3], edges[face / 3 % 3]);
    if (card_is_marked(card))
        append_text(out, 79, 30, 28, face % 3 == 0 ? "fill=\"#fff\"" : "", "*");
    buffer_append_text(out, "</g>\n");
}

/* A player has the letter that reports give them, and a symbol its number. */
static void append_badge(buffer_t *out, int x, int y, unsigned character) {
    buffer_printf(out,
                  "<circle cx=\"%d\" cy=\"%d\" r=\"13\" fill=\"#ffd23f\" stroke=\"#1d1d1f\" "
                  "stroke-width=\"2\"/><text x=\"%d\" y=\"%d\" font-size=\"17\" "
                  "font-weight=\"bold\" text-anchor=\"middle\">%c</text>\n",
                  x, y, x, y + 6, character);
}

static void append_square(const hunt_t *game, square_t square, Hap__V1__SpaceInfo *const *spaces,
                          buffer_t *out) {
    int x = MARGIN + square % BOARD_SIDE * CELL;
    int y = TOP + square / BOARD_SIDE * CELL;
    unsigned space = game->space_at[square];
    if (game->board[square] != CARD_NONE) {
        append_card(out, x, y, CELL, hunt_shapes, game->board[square],
                    card_name(game->board[square]));
    } else {
        buffer_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"92\" height=\"92\" rx=\"10\" %s/>\n",
                      x + 4, y + 4,
                      space ? "fill=\"#dcd0f2\" stroke=\"#6a4fb0\""
                            : "fill=\"none\" stroke=\"#999\" stroke-dasharray=\"4\"");
    }
    if (space) {
        const char number[] = {(char)('0' + space), '\0'};
        append_text(out, x + 50, y + 58, 34, "text-anchor=\"middle\" font-weight=\"bold\"", number);
        append_text(out, x + 50, y + 82, 12, "text-anchor=\"middle\"", spaces[space - 1]->title);
    }
    unsigned standing = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (game->players[seat].at != square) continue;
        append_badge(out, x + 20 + standing % 3 * 30, y + 20 + standing / 3 * 60, 'a' + seat);
        standing++;
    }
}

static void append_hunt_board(const hunt_t *game, const char *caption, arena_t *arena,
                              buffer_t *out) {
    int bottom = TOP + BOARD_SIDE * CELL;
    begin(out, bottom + (game->player_count + 1) * LINE, caption);
    for (int i = 0; i < BOARD_SIDE; i++) {
        const char column[] = {(char)('A' + i), '\0'};
        const char row[] = {(char)('1' + i), '\0'};
        append_text(out, MARGIN + i * CELL + 50, TOP - 6, 18, "text-anchor=\"middle\"", column);
        append_text(out, MARGIN / 2, TOP + i * CELL + 56, 18, "text-anchor=\"middle\"", row);
    }
    size_t count = 0;
    Hap__V1__SpaceInfo **spaces = space_infos(arena, &count);
    for (unsigned square = 0; square < SQUARE_COUNT; square++)
        append_square(game, square, spaces, out);
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const hunt_player_t *player = &game->players[seat];
        int y = bottom + 24 + (int)seat * LINE;
        append_badge(out, MARGIN + 18, y, 'a' + seat);
        bool is_placed = player->at != SQUARE_NONE;
        append_text(out, MARGIN + 40, y + 6, 17, "",
                    arena_printf(arena, "%s%s%s%s", player->name, is_placed ? " on " : "",
                                 is_placed ? square_name(player->at) : "",
                                 player->tome ? ", with a tome" : ""));
    }
}

static void append_gyul_board(const gyul_board_t *board, const char *caption, buffer_t *out) {
    enum { SIDE = 3, SIZE = 2 * CELL, FIRST_Y = TOP - 20 };
    begin(out, FIRST_Y + SIDE * SIZE + MARGIN, caption);
    for (int i = 0; i < GYUL_SYMBOLS; i++) {
        int x = MARGIN + i % SIDE * SIZE;
        int y = FIRST_Y + i / SIDE * SIZE;
        append_card(out, x, y, SIZE, gyul_shapes, board->symbols[i],
                    gyul_symbol_name(board->symbols[i]));
        append_badge(out, x + 30, y + 30, '1' + i);
    }
}

status_t picture_of_board(const match_t *match, buffer_t *out, problem_t *problem) {
    const gyul_round_t *round = NULL;
    if (match->gyul)
        round = match->phase == PHASE_ROUND ? &match->gyul->present : &match->gyul->last;
    if (round ? !round->players : !match->hunt || match->hunt->game.phase < HUNT_PLACEMENT)
        return problem_set(problem, STATUS_FAILED_PRECONDITION,
                           "there is no board to show until %s",
                           round ? "the first round opens" : "the draft has ended");
    arena_t arena = {0};
    const char *title = match->settings.title;
    word_t moment =
        round ? phase_text(PHASE_ROUND, round->number) : phase_text(match->phase, match->round);
    const char *caption = arena_printf(
        &arena, "%s: %s", title ? title : (round ? "Gyul! Hap!" : "Hap Hunt"), moment.text);
    if (round)
        append_gyul_board(&round->board, caption, out);
    else
        append_hunt_board(&match->hunt->game, caption, &arena, out);
    buffer_append_text(out, "</svg>\n");
    arena_fini(&arena);
    return STATUS_OK;
}

void picture_of_shown(const match_t *match, const Hap__V1__Event *shown, buffer_t *out) {
    enum { FIRST_Y = TOP - 20, ROW = CELL + 22 };
    arena_t arena = {0};
    int count = shown->n_cards < SHOWN_CARDS_MAX ? (int)shown->n_cards : SHOWN_CARDS_MAX;
    int bottom = FIRST_Y + (count + BOARD_SIDE - 1) / BOARD_SIDE * ROW;
    const char *more = (size_t)count < shown->n_cards ? ", and more," : "";
    begin(out, bottom + 40,
          arena_printf(&arena, "%s held %s%s in round %u", shown->player,
                       count == 1 ? "this card" : "these cards", more, shown->round));
    for (int i = 0; i < count; i++) {
        card_t card = 0;
        if (card_parse(shown->cards[i], &card, NULL) != STATUS_OK) continue;
        int x = MARGIN + i % BOARD_SIDE * CELL;
        int y = FIRST_Y + i / BOARD_SIDE * ROW;
        append_card(out, x, y, CELL, hunt_shapes, card, card_name(card));
        append_text(out, x + 50, y + CELL + 13, 15, "text-anchor=\"middle\"", card_name(card));
    }
    append_text(out, MARGIN, bottom + 22, 14, "fill=\"#555\"",
                arena_printf(&arena, "Checked by the server in match %s.", match->id));
    buffer_append_text(out, "</svg>\n");
    arena_fini(&arena);
}
