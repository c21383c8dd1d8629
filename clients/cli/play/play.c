/* `hap play`: starts a match against bots, or takes a seat at an existing one. */
#include <stdio.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/lobby/claim.h"
#include "clients/cli/match/show.h"
#include "clients/cli/play/repl.h"
#include "clients/cli/subcommand.h"
#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/base/notation.h"

enum { BOTS_MAX = 49, BOTS_UNSET };

typedef struct {
    const cli_game_t *game;
    const char *name;
    const char *bot;
    const char *seed;
    uint32_t bots;
    play_settings_t settings;
} options_t;

static void add_seats(arena_t *arena, Hap__V1__CreateMatchRequest *request,
                      const options_t *options, bool is_user) {
    static const char *const names[] = {"Birch", "Cedar", "Damson", "Elm", "Fig", "Gorse"};
    Hap__V1__SeatSpec *own = MESSAGE_NEW(arena, hap__v1__seat_spec);
    own->name = player_name_or_login(options->name);
    own->me = is_user;
    ARENA_PUSH(arena, request, seats, own);
    for (uint32_t i = 0; request->n_seats <= options->bots; i++) {
        Hap__V1__SeatSpec *seat = MESSAGE_NEW(arena, hap__v1__seat_spec);
        seat->name = i < COUNT_OF(names) ? (char *)names[i] : arena_printf(arena, "Bot %u", i + 1);
        seat->bot = (char *)options->bot;
        if (!player_name_matches(seat->name, own->name)) ARENA_PUSH(arena, request, seats, seat);
    }
}

static status_t create(client_t *client, arena_t *arena, const options_t *options,
                       problem_t *problem) {
    if (client->access.kind == ACCESS_NONE) {
        TRY(client_become_guest(client, arena, player_name_or_login(options->name), problem));
    }
    Hap__V1__CreateMatchRequest *request = MESSAGE_NEW(arena, hap__v1__create_match_request);
    request->game = (char *)options->game->name;
    if (options->seed) request->seed = (char *)options->seed;
    add_seats(arena, request, options, client->access.kind != ACCESS_API_KEY);
    options->game->configure(arena, &options->settings, request);
    Hap__V1__CreateMatchResponse *created;
    TRY(client_call(client, arena, "LobbyService/CreateMatch", request, &created, problem));
    message_make_printable(&created->base);
    if (!created->n_seats)
        return problem_set(problem, STATUS_DATA_LOSS, "The server gave no seat.");
    client->access.match_id = created->match_id;
    client->access.token = created->seats[0]->token;
    if (!options->game->skipped_phase) return STATUS_OK;

    Hap__V1__SetReadyRequest ready = HAP__V1__SET_READY_REQUEST__INIT;
    Hap__V1__SetReadyResponse *reply;
    ready.phase = (char *)options->game->skipped_phase;
    status_t status = client_call(client, arena, "TableService/SetReady", &ready, &reply, problem);
    return status == STATUS_FAILED_PRECONDITION ? STATUS_OK : status;
}

static status_t find_seat(client_t *client, arena_t *arena, const char *word, options_t *options,
                          problem_t *problem) {
    access_t *access = &client->access;
    const cli_game_t *named = word ? CLI_GAME_FIND(short_name, word) : NULL;
    if (word && !named) named = CLI_GAME_FIND(name, notation_word(word).text);
    if (word && !named) {
        if (!access_is_link(word) && !token_has_prefix(word)) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "\"%.40s\" is neither `%s`, a link nor a token.", word,
                               CLI_GAMES_TEXT(arena, short_name, "`, `", "`, `"));
        }
        access->token = word;
    }
    TRY(access_resolve(access, arena, !named, problem));
    if (access->kind == ACCESS_CLAIM || access->kind == ACCESS_JOIN) {
        ProtobufCMessage *reply;
        TRY(seat_take(client, arena, options->name, &reply, problem));
        printf("The seat is yours. Keep this secret link, the only way back to it:\n  %s\n",
               access_link(access, arena, "play", access->token));
        return STATUS_OK;
    }
    if (!named && (access->match_id || word)) return access_require_match(access, problem);
    options->game = named ? named : cli_games[0];
    if (options->bots == BOTS_UNSET) options->bots = options->game->bot_count;
    TRY(create(client, arena, options, problem));
    access->kind = ACCESS_TOKEN;
    show_introduction(options->game);
    return STATUS_OK;
}

static void print_farewell(const access_t *access, arena_t *arena, bool is_over) {
    if (access->kind == ACCESS_API_KEY) return;
    const char *link = access_link(access, arena, "play", access->token);
    printf(is_over ? "\nTo check a finished match, with every secret revealed:\n"
                     "  hap export '%s' | hap replay -\n"
                   : "\nThe match goes on. To come back to it:\n  hap play '%s'\n",
           link);
}

int play_main(cli_t *cli) {
    options_t options = {.bot = "greedy", .bots = BOTS_UNSET};
    arena_t *arena = cli->arena;
    const char *games = CLI_GAMES_TEXT(arena, short_name, " | ", " | ");
    const char *rounds = CLI_GAMES_TEXT(arena, rounds_help, ", ", ", ");
    const char *seconds = CLI_GAMES_TEXT(arena, seconds_help, "; ", "; ");
    const char *window = NULL;
    const flag_t flags[] = {
        {"name", "NAME", "Your name (your login name)", .text = &options.name},
        {"bots", "N", "How many bots (3)", .number = &options.bots, .max = BOTS_MAX},
        {"bot", "KIND", "`random` (easy), `greedy` (the default) or `expert`",
         .text = &options.bot},
        {"rounds", "N", arena_printf(arena, "How many rounds (%s)", rounds),
         .number = &options.settings.rounds, .min = 1, .max = 1000},
        {"seconds", "N", arena_printf(arena, "How long a round may take (%s)", seconds),
         .number = &options.settings.seconds, .min = 1, .max = UINT32_MAX},
        {"window", "TIME", "Play Gyul! Hap! on your own clock, within such as `1h`",
         .text = &window},
        {"skip-test", NULL, "Leave out Gyul! Hap!'s test round",
         .on = &options.settings.skips_test},
        {"seed", "TEXT", "Fix every random draw", .text = &options.seed},
        {0},
    };
    const syntax_t syntax = {
        .usage = arena_printf(arena, "play [%s | LINK] [flags]", games),
        .about = "Plays a new match against bots, or sits down at the one that a link, --token or\n"
                 "HAP_TOKEN names. It needs a server: see `hap up`. At the table, type `help`.",
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, arena),
        .words_max = 1,
    };
    const char *word = flags_parse(&syntax, cli->argc, cli->argv) ? cli->argv[1] : NULL;
    bool is_over = false;
    if (window &&
        duration_parse(window, &options.settings.window_seconds, cli->problem) != STATUS_OK)
        return EXIT_USAGE;
    status_t status = find_seat(cli->client, arena, word, &options, cli->problem);
    if (status == STATUS_OK) status = repl_run(cli->client, &is_over, cli->problem);
    if (status == STATUS_OK) print_farewell(&cli->client->access, arena, is_over);
    return exit_code_of(status);
}
