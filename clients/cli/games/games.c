/* The list of games. */
#include <strings.h>

#include "clients/cli/games/game.h"
#include "common/base/memory.h"

extern const cli_game_t cli_hunt, cli_gyul, cli_duel, cli_unknown_game;
const cli_game_t *const cli_games[] = {&cli_hunt, &cli_gyul, &cli_duel, NULL};

static const char *text_field(const cli_game_t *game, size_t offset) {
    return *(const char *const *)((const char *)game + offset);
}

const cli_game_t *cli_game_find(size_t field_offset, const char *value) {
    for (const cli_game_t *const *game = cli_games; *game; game++) {
        const char *text = text_field(*game, field_offset);
        if (text && strcasecmp(text, value) == 0) return *game;
    }
    return NULL;
}

const cli_game_t *cli_game_named(arena_t *arena, const char *text) {
    const char *letters = spelling_letters(arena, text);
    for (const cli_game_t *const *game = cli_games; *game; game++) {
        const char *names[] = {(*game)->name, (*game)->short_name, (*game)->title};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (strcmp(letters, spelling_letters(arena, names[i])) == 0) return *game;
        }
    }
    return NULL;
}

char *cli_games_text(arena_t *arena, size_t field_offset, const char *separator,
                     const char *last_separator) {
    words_t texts = {0};
    for (const cli_game_t *const *game = cli_games; *game; game++) {
        const char *text = text_field(*game, field_offset);
        if (text) words_push(arena, &texts, text);
    }
    if (texts.count < 2) return words_joined(arena, texts, 0);
    return arena_printf(arena, "%s%s%s", list_text(arena, texts.at, texts.count - 1, separator),
                        last_separator, texts.at[texts.count - 1]);
}

const cli_game_t *cli_game_of(const Hap__V1__View *view) {
    const cli_game_t *game = CLI_GAME_FIND(name, view->game);
    return game ? game : &cli_unknown_game;
}
