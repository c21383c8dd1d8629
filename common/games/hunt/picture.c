#include "common/games/hunt/picture.h"

#include <ctype.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "common/base/utf8.h"
#include "common/games/hunt/state.h"
#include "common/games/picture.h"

enum {
    GRID_X = PICTURE_MARGIN + 8,
    GRID_Y = PICTURE_TOP + 28,
    GRID_SIZE = BOARD_SIDE * PICTURE_CELL,
    LINE = 44,
    SHOWN_CARDS_MAX = 60,
};

static const picture_shape_t hunt_shapes[] = {
    {.outline = "M24 8L41 38H7Z"},
    {.outline = "M10.5 10.5h27v27h-27Z"},
    {.outline = "M24 9a15 15 0 1 0 0 30a15 15 0 1 0 0-30Z"},
};

/* As in the web client: the number that ends a name, as a bot's does, or else its first letter. */
static const char *initial(const char *name, arena_t *arena) {
    size_t length = strlen(name), digits = 0;
    while (digits < 2 && digits < length && isdigit((unsigned char)name[length - 1 - digits]))
        digits++;
    if (digits) return name + length - digits;
    uint32_t first = 0;
    utf8_decode(name, length, &first);
    uint8_t letter[U8_MAX_LENGTH];
    size_t size = 0;
    U8_APPEND_UNSAFE(letter, size, u_toupper((UChar32)first));
    return arena_text(arena, (const char *)letter, size);
}

/* One corner is pointed, so that no pawn is taken for a circle card. A frozen seat's is hollow. */
static void append_pawn(const match_t *match, unsigned seat, int x, int y, int size, arena_t *arena,
                        buffer_t *out) {
    static const char *const colours[HUNT_PLAYERS_MAX] = {"#6d3fc4", "#0b7580", "#b8297a",
                                                          "#a8500d", "#44546e", "#5f6b12"};
    bool is_frozen = match->seats[seat].is_frozen;
    int radius = size / 2;
    buffer_printf(out, "<path d=\"M%d %dh%da%d %d 0 1 1 -%d %dZ\" stroke-linejoin=\"round\" ",
                  x - radius, y - radius, radius, radius, radius, radius, radius);
    if (is_frozen)
        buffer_append_text(out, "fill=\"#f1efe9\" stroke=\"#5c606b\" stroke-dasharray=\"4 3\"");
    else
        buffer_printf(out, "fill=\"%s\" stroke=\"#fff\"", colours[seat]);
    buffer_append_text(out, " stroke-width=\"2.5\"/>");
    picture_text(out, x, y + size / 5, size * 14 / 25,
                 is_frozen ? PICTURE_CENTRED " " PICTURE_SOFT
                           : PICTURE_CENTRED " " PICTURE_BOLD " fill=\"#fff\"",
                 initial(match->seats[seat].name, arena));
}

/* Pawns keep to a square's edges, so that even six leave its card or its number in sight. */
static void append_pawns(const match_t *match, square_t square, int x, int y, arena_t *arena,
                         buffer_t *out) {
    /* Across and down from the middle, in steps to the edge. */
    static const int8_t places[HUNT_PLAYERS_MAX][2] = {{1, -1}, {-1, -1}, {1, 1},
                                                       {-1, 1}, {1, 0},   {-1, 0}};
    const hunt_t *game = &hunt_state(match)->game;
    unsigned seats[HUNT_PLAYERS_MAX], count = 0;
    for (unsigned seat = 0; seat < game->player_count; seat++)
        if (game->players[seat].at == square) seats[count++] = seat;
    bool is_bare = game->board[square] == CARD_NONE && !game->space_at[square];
    if (count == 1 && is_bare) {
        append_pawn(match, seats[0], x, y, 60, arena, out);
        return;
    }
    int size = count == 1 ? 44 : count <= 4 ? 38 : 32;
    int step = (PICTURE_CELL - size) / 2 - 1;
    for (unsigned i = 0; i < count; i++)
        append_pawn(match, seats[i], x + places[i][0] * step, y + places[i][1] * step, size, arena,
                    out);
}

static void append_square(const match_t *match, square_t square, Hap__V1__SpaceInfo *const *spaces,
                          arena_t *arena, buffer_t *out) {
    const hunt_t *game = &hunt_state(match)->game;
    int x = GRID_X + square % BOARD_SIDE * PICTURE_CELL;
    int y = GRID_Y + square / BOARD_SIDE * PICTURE_CELL;
    unsigned space = game->space_at[square];
    card_t card = game->board[square];
    if (card != CARD_NONE)
        picture_card(out, x, y, PICTURE_CELL, hunt_shapes, card, card_name(card));
    else
        picture_box(out, x + 4, y + 4, 92, 92, space ? "#efe6d0" : "#cbc1ab");
    if (space) {
        picture_text(out, x + 50, y + 60, 38, PICTURE_CENTRED " " PICTURE_BOLD,
                     arena_printf(arena, "%u", space));
        picture_text(out, x + 50, y + 84, 16, PICTURE_CENTRED, spaces[space - 1]->title);
    }
    append_pawns(match, square, x + 50, y + 50, arena, out);
}

static void append_grid(const match_t *match, arena_t *arena, buffer_t *out) {
    picture_box(out, 8, PICTURE_TOP, PICTURE_WIDTH - 16, GRID_Y - PICTURE_TOP + GRID_SIZE + 8,
                PICTURE_FELT);
    for (int i = 0; i < BOARD_SIDE; i++) {
        const char column[] = {(char)('A' + i), '\0'};
        const char row[] = {(char)('1' + i), '\0'};
        picture_text(out, GRID_X + i * PICTURE_CELL + 50, GRID_Y - 4, 22,
                     PICTURE_CENTRED " " PICTURE_BOLD, column);
        picture_text(out, GRID_X - 11, GRID_Y + i * PICTURE_CELL + 58, 22,
                     PICTURE_CENTRED " " PICTURE_BOLD, row);
    }
    size_t count = 0;
    Hap__V1__SpaceInfo **spaces = space_infos(arena, &count);
    for (unsigned square = 0; square < SQUARE_COUNT; square++)
        append_square(match, square, spaces, arena, out);
}

/* A line under the board: the pawn, its square, the name, and what else everybody knows. */
static void append_player(const match_t *match, unsigned seat, int y, arena_t *arena,
                          buffer_t *out) {
    const hunt_player_t *player = &hunt_state(match)->game.players[seat];
    bool is_placed = player->at != SQUARE_NONE, is_frozen = match->seats[seat].is_frozen;
    const char *square = is_placed ? square_name(player->at) : "";
    picture_group(out,
                  arena_printf(arena, "%s%s%s%s%s", player->name, is_placed ? " on " : "", square,
                               player->tome ? ", with a tome" : "", is_frozen ? ", frozen" : ""));
    append_pawn(match, seat, PICTURE_MARGIN + 18, y, 36, arena, out);
    if (is_placed) picture_text(out, PICTURE_MARGIN + 48, y + 9, 24, PICTURE_BOLD, square);
    const char *note = player->tome ? "tome" : "";
    if (is_frozen) note = player->tome ? "frozen, tome" : "frozen";
    int name_x = PICTURE_MARGIN + (is_placed ? 98 : 48), right = PICTURE_WIDTH - PICTURE_MARGIN;
    picture_fitted_text(out, name_x, y + 9, 24, right - name_x - 15 * (int)strlen(note),
                        is_frozen ? PICTURE_SOFT : "", player->name);
    if (*note) picture_text(out, right, y + 9, 21, "text-anchor=\"end\" " PICTURE_SOFT, note);
    buffer_append_text(out, "</g>\n");
}

/* The board shows the last phase that closed, and not the one that is open. */
static const char *subject(const match_t *match, arena_t *arena) {
    bool is_final = match_is_over(match);
    if (match->reported_phase == &HUNT_PHASE_ROUND)
        return arena_printf(arena, "%safter round %u", is_final ? "the final board, " : "",
                            match->reported_round);
    if (is_final) return "the final board";
    return match->reported_phase == &HUNT_PHASE_PLACEMENT ? "the starts" : "the board is revealed";
}

status_t hunt_picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    const hunt_t *game = &hunt_state(match)->game;
    if (game->phase < HUNT_PLACEMENT)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_HUNT_CALL_NO_BOARD_YET);
    int bottom = GRID_Y + GRID_SIZE + 18;
    picture_begin_board(out, bottom + game->player_count * LINE + 12,
                        match->settings.title ? match->settings.title : "Hap Hunt",
                        subject(match, arena), arena);
    append_grid(match, arena, out);
    for (unsigned seat = 0; seat < game->player_count; seat++)
        append_player(match, seat, bottom + LINE / 2 + (int)seat * LINE, arena, out);
    buffer_append_text(out, PICTURE_END);
    return STATUS_OK;
}

bool hunt_event_picture(const match_t *match, const Hap__V1__Event *shown, arena_t *arena,
                        buffer_t *out) {
    if (strcmp(shown->kind, "shown") != 0) return false;
    enum { ROW = PICTURE_CELL + 32 };
    int count = shown->n_cards < SHOWN_CARDS_MAX ? (int)shown->n_cards : SHOWN_CARDS_MAX;
    int bottom = PICTURE_TOP + (count + BOARD_SIDE - 1) / BOARD_SIDE * ROW;
    const char *held =
        arena_printf(arena, "held %s%s in round %u", count == 1 ? "this card" : "these cards",
                     (size_t)count < shown->n_cards ? ", and more," : "", shown->round);
    picture_begin(out, bottom + 46, arena_printf(arena, "%s %s", shown->player, held));
    picture_heading(out, shown->player, held);
    for (int i = 0; i < count; i++) {
        card_t card = 0;
        if (card_parse(shown->cards[i], &card, NULL) != STATUS_OK) continue;
        int x = PICTURE_MARGIN + i % BOARD_SIDE * PICTURE_CELL;
        int y = PICTURE_TOP + i / BOARD_SIDE * ROW;
        picture_card(out, x, y, PICTURE_CELL, hunt_shapes, card, card_name(card));
        picture_text(out, x + 50, y + PICTURE_CELL + 19, 20, PICTURE_CENTRED, card_name(card));
    }
    picture_text(out, PICTURE_MARGIN, bottom + 26, 19, PICTURE_SOFT,
                 arena_printf(arena, "Checked by the server in match %s.", match->id));
    buffer_append_text(out, PICTURE_END);
    return true;
}
