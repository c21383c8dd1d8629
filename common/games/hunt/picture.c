#include "common/games/hunt/picture.h"

#include "common/games/hunt/state.h"
#include "common/games/picture.h"

enum { LINE = 30, SHOWN_CARDS_MAX = 60 };

static const char *const hunt_shapes[] = {
    "M50 20 81 76H19Z",
    "M24 24H76V76H24Z",
    "M50 21a29 29 0 1 0 .01 0Z",
};

static void append_square(const hunt_t *game, square_t square, Hap__V1__SpaceInfo *const *spaces,
                          buffer_t *out) {
    int x = PICTURE_MARGIN + square % BOARD_SIDE * PICTURE_CELL;
    int y = PICTURE_TOP + square / BOARD_SIDE * PICTURE_CELL;
    unsigned space = game->space_at[square];
    if (game->board[square] != CARD_NONE) {
        picture_card(out, x, y, PICTURE_CELL, hunt_shapes, game->board[square],
                     card_name(game->board[square]));
    } else {
        buffer_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"92\" height=\"92\" rx=\"10\" %s/>\n",
                      x + 4, y + 4,
                      space ? "fill=\"#dcd0f2\" stroke=\"#6a4fb0\""
                            : "fill=\"none\" stroke=\"#999\" stroke-dasharray=\"4\"");
    }
    if (space) {
        const char number[] = {(char)('0' + space), '\0'};
        picture_text(out, x + 50, y + 58, 34, "text-anchor=\"middle\" font-weight=\"bold\"",
                     number);
        picture_text(out, x + 50, y + 82, 12, "text-anchor=\"middle\"", spaces[space - 1]->title);
    }
    unsigned standing = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (game->players[seat].at != square) continue;
        picture_badge(out, x + 20 + standing % 3 * 30, y + 20 + standing / 3 * 60, 'a' + seat);
        standing++;
    }
}

static void append_hunt_board(const hunt_t *game, const char *caption, arena_t *arena,
                              buffer_t *out) {
    int bottom = PICTURE_TOP + BOARD_SIDE * PICTURE_CELL;
    picture_begin(out, bottom + (game->player_count + 1) * LINE, caption);
    for (int i = 0; i < BOARD_SIDE; i++) {
        const char column[] = {(char)('A' + i), '\0'};
        const char row[] = {(char)('1' + i), '\0'};
        picture_text(out, PICTURE_MARGIN + i * PICTURE_CELL + 50, PICTURE_TOP - 6, 18,
                     "text-anchor=\"middle\"", column);
        picture_text(out, PICTURE_MARGIN / 2, PICTURE_TOP + i * PICTURE_CELL + 56, 18,
                     "text-anchor=\"middle\"", row);
    }
    size_t count = 0;
    Hap__V1__SpaceInfo **spaces = space_infos(arena, &count);
    for (unsigned square = 0; square < SQUARE_COUNT; square++)
        append_square(game, square, spaces, out);
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const hunt_player_t *player = &game->players[seat];
        int y = bottom + 24 + (int)seat * LINE;
        picture_badge(out, PICTURE_MARGIN + 18, y, 'a' + seat);
        bool is_placed = player->at != SQUARE_NONE;
        picture_text(out, PICTURE_MARGIN + 40, y + 6, 17, "",
                     arena_printf(arena, "%s%s%s%s", player->name, is_placed ? " on " : "",
                                  is_placed ? square_name(player->at) : "",
                                  player->tome ? ", with a tome" : ""));
    }
}

status_t hunt_picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    const hunt_t *game = &hunt_state(match)->game;
    if (game->phase < HUNT_PLACEMENT)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_CALL_NO_BOARD_YET);
    append_hunt_board(game, picture_caption(match, "Hap Hunt", match->phase, match->round, arena),
                      arena, out);
    buffer_append_text(out, PICTURE_END);
    return STATUS_OK;
}

bool hunt_event_picture(const match_t *match, const Hap__V1__Event *shown, arena_t *arena,
                        buffer_t *out) {
    if (strcmp(shown->kind, "shown") != 0) return false;
    enum { FIRST_Y = PICTURE_TOP - 20, ROW = PICTURE_CELL + 22 };
    int count = shown->n_cards < SHOWN_CARDS_MAX ? (int)shown->n_cards : SHOWN_CARDS_MAX;
    int bottom = FIRST_Y + (count + BOARD_SIDE - 1) / BOARD_SIDE * ROW;
    const char *more = (size_t)count < shown->n_cards ? ", and more," : "";
    picture_begin(out, bottom + 40,
                  arena_printf(arena, "%s held %s%s in round %u", shown->player,
                               count == 1 ? "this card" : "these cards", more, shown->round));
    for (int i = 0; i < count; i++) {
        card_t card = 0;
        if (card_parse(shown->cards[i], &card, NULL) != STATUS_OK) continue;
        int x = PICTURE_MARGIN + i % BOARD_SIDE * PICTURE_CELL;
        int y = FIRST_Y + i / BOARD_SIDE * ROW;
        picture_card(out, x, y, PICTURE_CELL, hunt_shapes, card, card_name(card));
        picture_text(out, x + 50, y + PICTURE_CELL + 13, 15, "text-anchor=\"middle\"",
                     card_name(card));
    }
    picture_text(out, PICTURE_MARGIN, bottom + 22, 14, "fill=\"#555\"",
                 arena_printf(arena, "Checked by the server in match %s.", match->id));
    buffer_append_text(out, PICTURE_END);
    return true;
}
