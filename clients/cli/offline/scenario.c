#include "clients/cli/offline/scenario.h"

#include "clients/cli/games/game.h"
#include "common/base/notation.h"
#include "common/base/utf8.h"

status_t adjudicate_scenario(const Hap__V1__Scenario *scenario, adjudication_t *output,
                             problem_t *problem) {
    word_t name = notation_word(scenario->game);
    const cli_game_t *game = *name.text ? CLI_GAME_FIND(name, name.text) : cli_games[0];
    if (!game) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "game: \"%.40s\" is not a game; write %s", scenario->game,
                           CLI_GAMES_TEXT(output->log.arena, name, ", ", " or "));
    }
    if (!scenario->given) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given: it is missing; give a position with players");
    }
    if (output->text && !notation_is_blank(scenario->title)) {
        char *title = arena_string(output->log.arena, scenario->title);
        utf8_make_printable(title);
        buffer_printf(output->text, "%s\n", title);
    }
    return game->adjudicate(scenario, output, problem);
}

void adjudicate_append_secrets(const adjudication_t *output, size_t first, const char *player) {
    buffer_printf(output->text, "\nPrivate, for %s\n", player);
    for (size_t i = first; i < output->log.n_lines; i++) {
        const Hap__V1__LogLine *line = output->log.lines[i];
        if (line->secret && strcmp(line->player, player) == 0) {
            buffer_printf(output->text, "- %s\n", line->text);
        }
    }
}
