/* Prints Hap Hunt's board. */
#include <ctype.h>
#include <stdio.h>

#include "clients/cli/games/hunt/hunt.h"

enum { CELL_WIDTH = 7, YOU = '@' };

static const char *card_at(const Hap__V1__View *view, const char *at) {
    for (size_t i = 0; i < view->n_board; i++) {
        if (strcmp(view->board[i]->at, at) == 0) return view->board[i]->card;
    }
    return NULL;
}

static unsigned space_at(const Hap__V1__View *view, const char *at) {
    for (size_t i = 0; i < view->n_spaces; i++) {
        if (strcmp(view->spaces[i]->at, at) == 0) return view->spaces[i]->number;
    }
    return 0;
}

const char *square_contents(arena_t *arena, const Hap__V1__View *view, const char *at) {
    if (card_at(view, at)) return card_at(view, at);
    return space_at(view, at) ? arena_printf(arena, "space %u", space_at(view, at)) : "empty";
}

/* Gives each seat a different letter, taken from its name where possible. */
static void choose_tags(arena_t *arena, const Hap__V1__View *view, char *tags) {
    for (size_t i = 0; i < view->n_seats && i < HUNT_PLAYERS_MAX; i++) {
        const char *name = view->seats[i]->name;
        const char *letter = arena_printf(arena, "%sabcdef", name);
        while (!isalpha((unsigned char)*letter) || strchr(tags, tolower(*letter))) letter++;
        tags[i] = view->you && strcmp(view->you->name, name) == 0 ? YOU : (char)tolower(*letter);
    }
}

static void print_contents(arena_t *arena, const Hap__V1__View *view, const char *at) {
    const char *card = card_at(view, at);
    if (card) {
        printf(terminal_has_colour() ? " %s" : "   %s  ", card_tile(arena, card));
    } else if (space_at(view, at)) {
        printf("   %s(%u)%s  ", style(STYLE_WARNING), space_at(view, at), style(STYLE_PLAIN));
    } else {
        printf("    %s.%s   ", style(STYLE_FAINT), style(STYLE_PLAIN));
    }
}

/* Prints the marks below a square: who stands there, and the first move that ends there. */
static void print_marks(const Hap__V1__View *view, const char *at, const char *tags) {
    char players[HUNT_PLAYERS_MAX + 1] = "";
    int width = 0;
    for (size_t i = 0; tags[i]; i++) {
        if (strcmp(view->seats[i]->at, at) == 0) players[width++] = tags[i];
    }
    char move[24] = "";
    for (size_t i = view->you ? view->you->n_legal_moves : 0; i > 0; i--) {
        if (strcmp(view->you->legal_moves[i - 1]->to, at) != 0) continue;
        snprintf(move, sizeof move, "%s%zu", width ? " " : "", i);
    }
    if (1 + width + strlen(move) > CELL_WIDTH) *move = '\0';
    width += 1 + (int)strlen(move);
    int before = (CELL_WIDTH - width) / 2;
    printf(" %*s%s%s%s%s%s%s%*s", before, "", style(STYLE_BOLD), width > 1 ? "^" : " ", players,
           style(STYLE_ACCENT), move, style(STYLE_PLAIN), CELL_WIDTH - width - before, "");
}

void show_board(arena_t *arena, const Hap__V1__View *view) {
    if (!view->n_spaces) return;
    char tags[HUNT_PLAYERS_MAX + 1] = "";
    choose_tags(arena, view, tags);
    size_t space_count;
    Hap__V1__SpaceInfo **spaces = space_infos(arena, &space_count);

    printf("  ");
    for (int column = 0; column < BOARD_SIDE; column++) printf("    %c   ", 'A' + column);
    putchar('\n');
    for (unsigned line = 0; line < 2 * BOARD_SIDE; line++) {
        printf(line % 2 ? "  " : " %u", line / 2 + 1);
        for (unsigned column = 0; column < BOARD_SIDE; column++) {
            const char *at = square_name((square_t)(line / 2 * BOARD_SIDE + column));
            if (line % 2) {
                print_marks(view, at, tags);
            } else {
                print_contents(arena, view, at);
            }
        }
        if (line < space_count) {
            printf("  %s(%u) %s%s", style(STYLE_FAINT), spaces[line]->number, spaces[line]->title,
                   style(STYLE_PLAIN));
        } else if (line == space_count + 1 && view->you && view->you->n_legal_moves) {
            printf("  %s^1  move 1 ends there%s", style(STYLE_FAINT), style(STYLE_PLAIN));
        }
        putchar('\n');
    }
    char *key[HUNT_PLAYERS_MAX];
    size_t placed = 0;
    for (size_t i = 0; tags[i]; i++) {
        const Hap__V1__Seat *seat = view->seats[i];
        if (!*seat->at) continue;
        key[placed++] =
            arena_printf(arena, "%s%c%s %s %s", style(STYLE_BOLD), tags[i], style(STYLE_PLAIN),
                         tags[i] == YOU ? "you" : seat->name, seat->at);
    }
    if (placed) print_line(STYLE_PLAIN, "   %s", list_text(arena, key, placed, "   "));
}
