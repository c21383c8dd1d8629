/* The screens of a game that has none here: only what every game shares is shown. */
#include "clients/cli/games/game.h"

static void show_nothing(arena_t *arena, const Hap__V1__View *view) {
    (void)arena, (void)view;
}

static const char *phase_title(arena_t *arena, const Hap__V1__View *view) {
    return arena_printf(arena, "%s, %s %u", view->game, view->phase, view->round);
}

static bool show_event(const Hap__V1__Event *event, event_context_t context) {
    (void)event, (void)context;
    return false;
}

static const char *implied_command(arena_t *arena, const Hap__V1__View *view, const char *line) {
    (void)arena, (void)view, (void)line;
    return NULL;
}

static const char *hint(const Hap__V1__View *view) {
    (void)view;
    return "This hap has no commands for the game; `hap call` can send any.";
}

const cli_game_t cli_unknown_game = {
    .title = "Match",
    .commands = (const game_commands_t[]){{0}},
    .show_outcome = show_nothing,
    .phase_title = phase_title,
    .show_phase = show_nothing,
    .show_event = show_event,
    .implied_command = implied_command,
    .hint = hint,
};
