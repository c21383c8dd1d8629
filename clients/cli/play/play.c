/* `hap play`: starts a match against bots, or takes a seat at an existing one. */
#include <stdio.h>
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/lobby/claim.h"
#include "clients/cli/play/repl.h"
#include "clients/cli/subcommand.h"
#include "common/auth/token.h"
#include "common/base/memory.h"
#include "common/rules/notation.h"

/* Bots never keep a player waiting, so nothing need hurry one who is reading the powers. */
enum { UNHURRIED_SECONDS = 24 * 3600, COUNTDOWN_SECONDS = 8, BOTS_MAX = 49 };

typedef struct {
    game_kind_t game;
    const char *name;
    const char *bot;
    const char *seed;
    uint32_t bots;
    uint32_t rounds;
    uint32_t seconds;
    bool skips_test;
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
    request->game = (char *)game_name(options->game);
    if (options->seed) request->seed = (char *)options->seed;
    add_seats(arena, request, options, client->access.kind != ACCESS_API_KEY);
    if (options->game == GAME_HUNT) {
        request->phase_seconds = options->seconds ? options->seconds : UNHURRIED_SECONDS;
        request->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
        request->house_rules->rounds = options->rounds;
    } else {
        request->phase_lengths = MESSAGE_NEW(arena, hap__v1__phase_lengths);
        request->phase_lengths->round = options->seconds;
        bool is_brisk = options->seconds && options->seconds < 10 * COUNTDOWN_SECONDS;
        request->phase_lengths->countdown =
            is_brisk ? 1 + options->seconds / 12 : COUNTDOWN_SECONDS;
        request->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
        request->gyul_rules->rounds = options->rounds;
        request->gyul_rules->skip_test = options->skips_test;
    }
    Hap__V1__CreateMatchResponse *created;
    TRY(client_call(client, arena, "LobbyService/CreateMatch", request, &created, problem));
    message_make_printable(&created->base);
    if (!created->n_seats)
        return problem_set(problem, STATUS_DATA_LOSS, "The server gave no seat.");
    client->access.match_id = created->match_id;
    client->access.token = created->seats[0]->token;
    if (options->game == GAME_GYUL) return STATUS_OK;

    /* Without tomes there is nothing to do in the pregame. */
    Hap__V1__SetReadyRequest ready = HAP__V1__SET_READY_REQUEST__INIT;
    Hap__V1__SetReadyResponse *reply;
    ready.phase = "pregame";
    status_t status = client_call(client, arena, "TableService/SetReady", &ready, &reply, problem);
    return status == STATUS_FAILED_PRECONDITION ? STATUS_OK : status;
}

static void print_introduction(game_kind_t game) {
    print_line(STYLE_PLAIN,
               "A hap is three cards whose shapes, colours and backgrounds are each all "
               "the same or all different.");
    if (game == GAME_GYUL) {
        print_line(STYLE_PLAIN,
                   "Find every hap among nine symbols (+1 each, -1 for a wrong one), then "
                   "call GYUL (+3, or -2 if one is left).");
        return;
    }
    print_line(
        STYLE_PLAIN,
        "SRB is a Square, Red, on Black: shapes are Triangle, Square and Circle; colours Red, "
        "Blue and Green; backgrounds Black, Grey and White.");
    print_line(
        STYLE_PLAIN,
        "First you draft two powers. Then, each round, everybody moves at once, in a direction "
        "on their cardinal card and as far as one move card. Land alone on a card to take it. "
        "Each hap in your hand scores a point.");
}

static bool read_game(const char *word, game_kind_t *game) {
    if (game_parse(word, game)) return true;
    *game = strcasecmp(word, "gyul") == 0 ? GAME_GYUL : GAME_HUNT;
    return *game == GAME_GYUL || strcasecmp(word, "hunt") == 0;
}

static status_t find_seat(client_t *client, arena_t *arena, const char *word, options_t *options,
                          problem_t *problem) {
    access_t *access = &client->access;
    bool names_game = word && read_game(word, &options->game);
    if (word && !names_game) {
        if (!access_is_link(word) && !token_has_prefix(word)) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "\"%.40s\" is neither `hunt`, `gyul`, a link nor a token.", word);
        }
        access->token = word;
    }
    TRY(access_resolve(access, arena, !names_game, problem));
    if (access->kind == ACCESS_CLAIM || access->kind == ACCESS_JOIN) {
        ProtobufCMessage *reply;
        TRY(seat_take(client, arena, options->name, &reply, problem));
        printf("The seat is yours. Keep this secret link, the only way back to it:\n  %s\n",
               access_link(access, arena, "play", access->token));
        return STATUS_OK;
    }
    if (!names_game && (access->match_id || word)) return access_require_match(access, problem);
    TRY(create(client, arena, options, problem));
    access->kind = ACCESS_TOKEN;
    print_introduction(options->game);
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
    options_t options = {.game = GAME_HUNT, .bot = "greedy", .bots = 3};
    const flag_t flags[] = {
        {"name", "NAME", "Your name (your login name)", .text = &options.name},
        {"bots", "N", "How many bots (3)", .number = &options.bots, .max = BOTS_MAX},
        {"bot", "KIND", "`greedy` (the default) or `random`", .text = &options.bot},
        {"rounds", "N", "How many rounds (20 in Hap Hunt, 3 in Gyul! Hap!)",
         .number = &options.rounds, .min = 1, .max = 1000},
        {"seconds", "N", "How long a round may take (a day; 300 in Gyul! Hap!)",
         .number = &options.seconds, .min = 1, .max = UINT32_MAX},
        {"skip-test", NULL, "Leave out Gyul! Hap!'s test round", .on = &options.skips_test},
        {"seed", "TEXT", "Fix every random draw", .text = &options.seed},
        {0},
    };
    const syntax_t syntax = {
        .usage = "play [hunt | gyul | LINK] [flags]",
        .about = "Plays a new match against bots, or sits down at the one that a link, --token or\n"
                 "HAP_TOKEN names. It needs a server: see `hap up`. At the table, type `help`.",
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, cli->arena),
        .words_max = 1,
    };
    const char *word = flags_parse(&syntax, cli->argc, cli->argv) ? cli->argv[1] : NULL;
    bool is_over = false;
    status_t status = find_seat(cli->client, cli->arena, word, &options, cli->problem);
    if (status == STATUS_OK) status = repl_run(cli->client, &is_over, cli->problem);
    if (status == STATUS_OK) print_farewell(&cli->client->access, cli->arena, is_over);
    return exit_code_of(status);
}
