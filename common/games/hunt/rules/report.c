#include "common/games/hunt/rules/report.h"

#include <stdio.h>
#include <string.h>

/* What lies on the square, then a letter for each player there. */
static word_t cell_text(const hunt_t *game, square_t square) {
    word_t cell = {" . "};
    if (game->space_at[square]) {
        snprintf(cell.text, sizeof cell.text, "[%u]", game->space_at[square]);
    } else if (game->board[square] != CARD_NONE) {
        snprintf(cell.text, sizeof cell.text, "%s", card_name(game->board[square]));
    }
    char *end = cell.text + 3;
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        if (game->players[seat].at != square) continue;
        if (end == cell.text + 3) *end++ = '<';
        *end++ = (char)('a' + seat);
    }
    return cell;
}

static void append_key(const hunt_t *game, buffer_t *out) {
    for (unsigned seat = 0; seat < game->player_count; seat++) {
        const hunt_player_t *player = &game->players[seat];
        if (player->at == SQUARE_NONE) continue;
        buffer_printf(out, "<%c %s on %s%s", 'a' + seat, player->name, square_name(player->at),
                      player->tome ? ", with a tome" : "");
        if (player->frozen) buffer_append_text(out, ", frozen");
        if (game->phase == HUNT_ROUND && hunt_origin(game, seat) != player->at) {
            buffer_printf(out, ", teleports to %s", square_name(hunt_origin(game, seat)));
        }
        buffer_append_text(out, "\n");
    }
}

void hunt_board_text(const hunt_t *game, buffer_t *out) {
    if (game->phase < HUNT_PLACEMENT) return;
    int width = 5;
    for (int square = 0; square < SQUARE_COUNT; square++) {
        int size = (int)strlen(cell_text(game, square).text);
        if (size > width) width = size;
    }
    buffer_append_text(out, "    A");
    for (int column = 1; column < BOARD_SIDE; column++)
        buffer_printf(out, " %*c", width, 'A' + column);
    for (int square = 0; square < SQUARE_COUNT; square++) {
        int column = square % BOARD_SIDE;
        if (column == 0) buffer_printf(out, "\n%d ", square / BOARD_SIDE + 1);
        buffer_printf(out, " %-*s", column + 1 < BOARD_SIDE ? width : 0,
                      cell_text(game, square).text);
    }
    buffer_append_text(out, "\n\n");
    append_key(game, out);
    buffer_append_text(out, "[1] to [9] are the special spaces.\n");
}

void hunt_report_text(const hunt_t *game, const char *heading, Hap__V1__LogLine *const *lines,
                      size_t count, buffer_t *out) {
    buffer_printf(out, "%s\n", heading);
    for (size_t i = 0; i < count; i++) {
        if (!lines[i]->secret) buffer_printf(out, "- %s\n", lines[i]->text);
    }
    if (!game || game->phase < HUNT_PLACEMENT) return;
    buffer_append_text(out, "```\n");
    hunt_board_text(game, out);
    buffer_append_text(out, "```\n");
}
