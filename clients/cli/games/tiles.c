#include "clients/cli/games/tiles.h"

#include "clients/cli/base/terminal.h"

const char *tile_style(arena_t *arena, card_t face) {
    /* These are indexes into the 256-colour palette, chosen to be legible on each background. */
    static const int backgrounds[3] = {233, 247, 231};
    static const int colours[3][3] = {{203, 75, 77}, {124, 19, 22}, {160, 21, 28}};
    if (!terminal_has_colour()) return "";
    return arena_printf(arena, "\033[0;1;38;5;%d;48;5;%dm", colours[face % 3][face / 3 % 3],
                        backgrounds[face % 3]);
}

const char *card_tile(arena_t *arena, const char *name) {
    static const char *const shapes[3] = {"▲", "■", "●"};
    card_t card;
    if (!terminal_has_colour() || card_parse(name, &card, NULL) != STATUS_OK) return name;
    card_t face = card_face(card);
    /* A space that does not break keeps a tile on one line. */
    return arena_printf(arena, "%s\u00a0%s\u00a0%s%s%s", tile_style(arena, face), shapes[face / 9],
                        card_name(card), card_is_marked(card) ? "" : "\u00a0", STYLE_PLAIN);
}

char *cards_text(arena_t *arena, char *const *names, size_t count) {
    char **tiles = ARENA_ARRAY(arena, char *, count + 1);
    for (size_t i = 0; i < count; i++) tiles[i] = (char *)card_tile(arena, names[i]);
    return list_text(arena, tiles, count, " ");
}
