/* Prints the parts of a match that all games share, and asks the match's game for the rest. Every
 * message given here must have passed message_make_printable(). */
#pragma once

#include "clients/cli/base/terminal.h"
#include "clients/cli/games/game.h"

/* What a player is told of a match that has `hostSees`. */
#define HOST_SEES_ALL                                                                              \
    "The host sees every hand, score, order and trade, but not the players' private messages."

/* `now_ms` is by the server's clock. `with_outcome` adds what the last round brought. */
void show_view(arena_t *arena, const Hap__V1__View *view, int64_t now_ms, bool with_outcome);
void show_event(const Hap__V1__Event *event, event_context_t context);
void show_seats(arena_t *arena, const Hap__V1__View *view);
void show_standings(arena_t *arena, const Hap__V1__View *view);
void show_warnings(char *const *warnings, size_t count);

/* Prints what the viewer still has to do, except for answering offers. */
void show_duties(const Hap__V1__View *view);

/* Tells a player what to type in this phase. */
void show_hint(const Hap__V1__View *view);

/* Prints the links that a host hands out. */
void show_links(const access_t *access, arena_t *arena, Hap__V1__SeatAccess *const *seats,
                size_t count, const char *spectator_token, const char *invitation);

/* Both return a text such as "Round 3 of 20". `round_count` is 0 if it is unknown. */
const char *view_title(arena_t *arena, const Hap__V1__View *view);
const char *round_title(arena_t *arena, uint32_t round, uint32_t round_count);

static inline bool view_is_in(const Hap__V1__View *view, const char *phase) {
    return strcmp(view->phase, phase) == 0;
}

/* The round that the viewer's moves are for. In a window each player has their own. */
static inline uint32_t view_own_round(const Hap__V1__View *view) {
    return view->window ? view->window->round : view->round;
}

bool view_is_countdown(const Hap__V1__View *view);
bool view_is_over(const Hap__V1__View *view);

/* Prints one sentence in the account of a match's settings. */
#define show_setting(...) print_line(STYLE_PLAIN, "- " __VA_ARGS__)

/* "rated.", or "not rated." and the reason. */
const char *rating_text(arena_t *arena, const Hap__V1__Settings *settings);

/* Whether somebody wrote it: to the table, or in private. */
bool event_is_message(const Hap__V1__Event *event);

/* Whether a seat has this name, in any letter case. */
bool view_has_player(const Hap__V1__View *view, const char *name);

/* Prints a game's rules in a few sentences. */
void show_introduction(const cli_game_t *game);
