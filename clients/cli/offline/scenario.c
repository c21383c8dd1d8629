#include "clients/cli/offline/scenario.h"

#include <math.h>

#include "clients/cli/games/game.h"
#include "clients/cli/mail/mail.h"
#include "common/base/names.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/base/utf8.h"

enum { SCORE_MAX = 1000000 };

status_t adjudicate_scenario(const Hap__V1__Scenario *scenario, adjudication_t *output,
                             problem_t *problem) {
    word_t name = notation_word(scenario->game);
    const cli_game_t *game = *name.text ? CLI_GAME_FIND(name, name.text) : cli_games[0];
    if (!game) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "game: \"%.40s\" is not a game; write %s", scenario->game,
                           CLI_GAMES_TEXT(output->log.arena, name, ", ", " or "));
    }
    if (!scenario->given && !output->mail) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given: it is missing; give a position with players");
    }
    output->warnings.arena = output->log.arena;
    for (size_t i = 0; output->mail && scenario->given && i < scenario->given->n_players; i++)
        words_push(output->log.arena, &output->mail->names, scenario->given->players[i]->name);
    return game->adjudicate(scenario, output, problem);
}

/* A stored match may have names that a new one would not get, so these are taken as they are. */
status_t adjudicate_read_player(const Hap__V1__Player *given, char *const *names, size_t count,
                                arena_t *arena, char **name, problem_t *problem) {
    name_t read;
    TRY_FIELD(player_name_parse(given->name, read, problem), "name");
    for (size_t seat = 0; seat < count; seat++) {
        if (!player_name_matches(names[seat], read)) continue;
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "name: \"%s\" is another player's name; choose a different one", read);
    }
    if (!(fabs(given->score) <= SCORE_MAX) || given->score != round(given->score)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "score: %g is not a score; write a whole number from -%d to %d",
                           given->score, SCORE_MAX, SCORE_MAX);
    }
    *name = arena_string(arena, read);
    return STATUS_OK;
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

static const char *mail_setting_or(const mail_t *mail, setting_key_t key, const char *otherwise) {
    return mail && mail->settings[key].text ? mail->settings[key].text : otherwise;
}

void adjudicate_append_title(const Hap__V1__Scenario *scenario, adjudication_t *output) {
    char *title = arena_string(output->log.arena,
                               mail_setting_or(output->mail, SETTING_TITLE, scenario->title));
    utf8_make_printable(title);
    output->title = title;
    if (output->text && !notation_is_blank(title)) buffer_printf(output->text, "%s\n", title);
}

const char *adjudicate_seed(const Hap__V1__Scenario *scenario, const adjudication_t *output) {
    return mail_setting_or(output->mail, SETTING_SEED, scenario->seed);
}
