/* What the CLI needs to know of a game. Each game fills in one descriptor in its own folder, and
 * games.c lists them. Every field is required unless it says that it is optional. */
#pragma once

#include "clients/cli/files/spelling.h"
#include "clients/cli/match/command.h"
#include "clients/cli/offline/scenario.h"

/* The flags of `hap play` that a game turns into settings. A number is 0 if it was not given. */
typedef struct {
    uint32_t rounds;
    uint32_t seconds;
    uint32_t window_seconds;
    bool skips_test;
} play_settings_t;

/* Where an event is about to be printed. */
typedef struct {
    arena_t *arena;
    const Hap__V1__View *view;
    bool in_repl;        /* The replies to the player's own commands are on the screen too. */
    bool is_below_board; /* The view that came with the event has just been printed. */
} event_context_t;

typedef void show_fn(arena_t *arena, const Hap__V1__View *view);

typedef struct {
    const char *listed_before;     /* The shared command above which help lists these. */
    const cli_command_t *commands; /* Ends with {0}. */
} game_commands_t;

/* Another word that people write for a setting. */
typedef struct {
    const char *written; /* In lower case, without spaces. */
    const char *name;    /* The setting's. */
    const char *group;   /* Such as "phaseLengths", or NULL if it is in none. */
} setting_alias_t;

typedef struct {
    const char *name;                /* In the API: "hap-hunt". */
    const char *short_name;          /* On the command line: "hunt". */
    const char *title;               /* For people: "Hap Hunt". */
    const char *countdown_phase;     /* Optional: the phase that only counts down to a round. */
    const game_commands_t *commands; /* Ends with {0}. */

    /* The parts of a view, from the top. `phase_title` and `show_phase` are not called once the
     * match is over, nor `phase_title` while it is open. `show_offers` is optional. */
    show_fn *show_outcome;
    const char *(*phase_title)(arena_t *arena, const Hap__V1__View *view);
    show_fn *show_phase;
    show_fn *show_offers;
    /* Prints an event or leaves it out. Returns false to have it printed as plain text. */
    bool (*show_event)(const Hap__V1__Event *event, event_context_t context);
    /* Optional: prints what the events of an update changed, when the phase stays the same. */
    void (*show_changes)(arena_t *arena, const Hap__V1__View *view,
                         const Hap__V1__WatchResponse *update);

    /* Setting up `hap play`'s match against bots. */
    const char *rounds_help;   /* The default of --rounds, in the words of the help. */
    const char *seconds_help;  /* The same for --seconds. */
    uint32_t bot_count;        /* The default of --bots. */
    const char *skipped_phase; /* Optional: a first phase in which the player has nothing to do. */
    const char *introduction[2]; /* The rules, in one or two paragraphs. */
    void (*configure)(arena_t *arena, const play_settings_t *settings,
                      Hap__V1__CreateMatchRequest *request);

    /* `hap play`'s prompt, for a viewer who has a seat. The first returns the command that a line
     * stands for when it names none, and the second says what to type. Both may return NULL. */
    const char *(*implied_command)(arena_t *arena, const Hap__V1__View *view, const char *line);
    const char *(*hint)(const Hap__V1__View *view);

    /* Optional: completes the EnterSubmissionRequest of `hap enter` from the words after the
     * player's name. */
    status_t (*fill_entered)(command_run_t *run);

    /* Reading the files that people write. */
    const char *rules_field;        /* The setting that groups its optional rules: "houseRules". */
    const spelling_t *spellings;    /* Optional: the fields that hold its notation. */
    const setting_alias_t *aliases; /* Optional. Ends with {0}. */

    /* Optional: prints `hap rules`. Only the default game is given a topic, as the run's words. */
    status_t (*print_rules)(command_run_t *run);

    /* `hap create`'s account of a new match, in lines of show_setting(): how long the game's phases
     * last, and its optional rules. The view is the host's, and has the defaults filled in. */
    show_fn *show_schedule;
    /* Optional: whether each player plays when they like, so that nobody is waited for. */
    bool (*has_own_clocks)(const Hap__V1__View *view);
    void (*show_rules)(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__CreateMatchRequest *request);

    /* `hap adjudicate`, for a scenario that has a `given` or mail. See adjudicate_scenario(). */
    adjudicate_fn *adjudicate;
    /* Optional: whether a printed position, or mail with no position, can only be this game's. */
    bool (*recognises)(const Hap__V1__Scenario *scenario);

    /* Optional, together: the word for `hap bench --game`, and how the benchmark plays. */
    const char *bench_name;
    const struct bench_game *bench;
} cli_game_t;

/* Ends with NULL. The first game is the default. */
extern const cli_game_t *const cli_games[];

/* Finds the game in which a text field has that value, ignoring letter case, or returns NULL. */
#define CLI_GAME_FIND(field, value) cli_game_find(offsetof(cli_game_t, field), value)
const cli_game_t *cli_game_find(size_t field_offset, const char *value);

/* Finds a game by its name, short name or title, whatever the spaces and punctuation. */
const cli_game_t *cli_game_named(arena_t *arena, const char *text);

/* Lists a text field of every game that sets it: CLI_GAMES_TEXT(arena, title, ", ", " and "). */
#define CLI_GAMES_TEXT(arena, field, ...)                                                          \
    cli_games_text(arena, offsetof(cli_game_t, field), __VA_ARGS__)
char *cli_games_text(arena_t *arena, size_t field_offset, const char *separator,
                     const char *last_separator);

/* Returns the view's game, or plain screens if this release does not know it. */
const cli_game_t *cli_game_of(const Hap__V1__View *view);
