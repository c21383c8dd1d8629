/* The host's commands. */
#include <ctype.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/match/show.h"
#include "common/auth/token.h"
#include "common/games/games.h"
#include "common/match/seats.h"
#include "common/match/text.h"

static status_t fill_extend(command_run_t *run) {
    Hap__V1__ExtendPhaseRequest *request = run->request;
    return duration_parse(words_joined(run->arena, run->words, 0), &request->seconds, run->problem);
}

static status_t print_extend_reply(command_run_t *run) {
    uint32_t number;
    if (run->words.count == 1 && word_number(run->words.at[0], &number))
        print_line(STYLE_WARNING, "Added %u seconds. For hours, write %uh.", number, number);
    return STATUS_OK;
}

static status_t print_close_reply(command_run_t *run) {
    const Hap__V1__ClosePhaseResponse *reply = run->reply;
    Hap__V1__View next = *run->view;
    next.phase = reply->phase;
    next.round = reply->round;
    next.window = NULL; /* It is the one that has closed. */
    if (!run->in_repl) printf("Closed. Now: %s.\n", view_title(run->arena, &next));
    return STATUS_OK;
}

static status_t fill_enter(command_run_t *run) {
    const cli_game_t *game = cli_game_of(run->view);
    if (!game->fill_entered) {
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION,
                           "This hap cannot enter a submission in this game.");
    }
    ((Hap__V1__EnterSubmissionRequest *)run->request)->player = run->words.at[0];
    run->words = (words_t){run->words.at + 1, run->words.count - 1};
    return game->fill_entered(run);
}

/* The last submission closes the phase, and a `close` after it would close the next one. */
static status_t print_enter_reply(command_run_t *run) {
    const Hap__V1__EnterSubmissionResponse *reply = run->reply;
    if (reply->unchanged)
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "%s",
                           list_text(run->arena, reply->warnings, reply->n_warnings, " "));
    if (run->in_repl) return STATUS_OK;
    puts("It is entered, and the player is told.");
    Hap__V1__GetViewRequest request = HAP__V1__GET_VIEW_REQUEST__INIT;
    Hap__V1__GetViewResponse *now;
    status_t status = client_call(run->client, run->arena, "MatchService/GetView", &request, &now,
                                  &(problem_t){0});
    if (status == STATUS_OK && now->view && now->view->step != run->view->step) {
        message_make_printable(&now->base);
        printf("The phase has closed. Now: %s.\n", view_title(run->arena, now->view));
    }
    return STATUS_OK;
}

/* Reads such as `placement`, `round 3` or `draft round 2`. Returns the rest of the words, or NULL
 * if they do not begin so. */
static char *read_phase(const command_run_t *run, char **name, uint32_t *round) {
    const phase_t *phase = game_find_phase(all_games, run->words.at[0]);
    if (!phase) return NULL;
    char *rest = words_joined(run->arena, run->words, 1);
    *name = (char *)phase->name;
    *round = 0;
    if (!phase->is_numbered) return rest;
    if (strncasecmp(rest, "round ", strlen("round ")) == 0) rest += strlen("round ");
    if (!isdigit((unsigned char)*rest)) return NULL;
    *round = (uint32_t)strtoul(rest, &rest, 10);
    return rest + strspn(rest, " ");
}

static status_t fill_close(command_run_t *run) {
    Hap__V1__ClosePhaseRequest *request = run->request;
    char *rest = run->words.count ? read_phase(run, &request->phase, &request->round) : "";
    if (rest && !*rest) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "Write `close`, or name the open phase, as in `close round 3`.");
}

/* The host names the phase, so that giving the command twice does not go back by two. */
static status_t fill_reopen(command_run_t *run) {
    Hap__V1__ReopenPhaseRequest *request = run->request;
    request->reason = read_phase(run, &request->phase, &request->round);
    if (request->reason) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "Name the phase and say why, as in `reopen round 3 closed by mistake`.");
}

static status_t fill_replace(command_run_t *run) {
    Hap__V1__ReplacePlayerRequest *request = run->request;
    request->player = run->words.at[0];
    char *other = words_joined(run->arena, run->words, 1);
    bot_kind_t kind;
    if (strcasecmp(other, "bot") == 0) {
        request->bot = seats_bot_name(BOT_GREEDY);
    } else if (seats_read_bot(other, &kind, NULL) == STATUS_OK) {
        request->bot = seats_bot_name(kind);
    } else {
        request->name = other;
    }
    return STATUS_OK;
}

static status_t print_replace_reply(command_run_t *run) {
    const Hap__V1__SeatAccess *seat = ((Hap__V1__ReplacePlayerResponse *)run->reply)->seat;
    const access_t *access = &run->client->access;
    if (!seat || (!*seat->link && !*seat->token)) return STATUS_OK;
    printf("Send %s this link, in private:\n  %s\n", seat->name,
           *seat->link ? access_link(access, run->arena, "claim", seat->claim_code)
                       : access_link(access, run->arena, "play", seat->token));
    return STATUS_OK;
}

static status_t fill_freeze(command_run_t *run) {
    Hap__V1__FreezeSeatRequest *request = run->request;
    request->player = run->words.at[0];
    size_t first = 1 + (strcasecmp(run->words.at[1], "because") == 0);
    request->reason = words_joined(run->arena, run->words, first);
    return STATUS_OK;
}

/* Prints nothing for a caller who is using that link already. */
static void print_host_link(const command_run_t *run) {
    const char *token = ((const Hap__V1__GetLinksResponse *)run->reply)->host_token;
    const access_t *access = &run->client->access;
    if (!*token || strcmp(token, access->token) == 0) return;
    printf("\nFor the host alone:\n  %s\n", access_link(access, run->arena, "host", token));
}

static void print_cohost_link(const command_run_t *run, const Hap__V1__CohostAccess *cohost) {
    printf("\nFor co-host %s alone:\n  %s\n", cohost->name,
           access_link(&run->client->access, run->arena, "host", cohost->token));
}

static void print_cohost_links(const command_run_t *run) {
    const Hap__V1__GetLinksResponse *links = run->reply;
    for (size_t i = 0; i < links->n_cohosts; i++) print_cohost_link(run, links->cohosts[i]);
}

/* Adds the co-host, and leaves the command's own call to fetch their link. */
static status_t fill_add_cohost(command_run_t *run) {
    Hap__V1__AddCohostRequest request = HAP__V1__ADD_COHOST_REQUEST__INIT;
    request.name = words_joined(run->arena, run->words, 0);
    Hap__V1__AddCohostResponse *reply;
    return client_call(run->client, run->arena, "HostService/AddCohost", &request, &reply,
                       run->problem);
}

static status_t print_add_cohost_reply(command_run_t *run) {
    const Hap__V1__GetLinksResponse *links = run->reply;
    if (links->n_cohosts) print_cohost_link(run, links->cohosts[links->n_cohosts - 1]);
    return STATUS_OK;
}

static status_t print_links_reply(command_run_t *run) {
    const Hap__V1__GetLinksResponse *links = run->reply;
    show_links(&run->client->access, run->arena, links->seats, links->n_seats,
               links->spectator_token, links->invitation);
    print_cohost_links(run);
    print_host_link(run);
    return STATUS_OK;
}

static bool is_host_token(const char *token) {
    claims_t claims;
    return token_peek(token, &claims) && claims.role == HAP__V1__ROLE__ROLE_HOST;
}

/* Revokes the links, and leaves the command's own call to fetch the new ones. */
static status_t fill_reissue(command_run_t *run) {
    const char *which = run->words.at[0];
    bool is_both = strcasecmp(which, "both") == 0;
    Hap__V1__ReissueLinksRequest request = HAP__V1__REISSUE_LINKS_REQUEST__INIT;
    request.host = is_both || strcasecmp(which, "host") == 0;
    request.spectators = is_both || strcasecmp(which, "spectators") == 0;
    if (!request.host && !request.spectators) {
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                           "\"%.40s\" is no link to reissue. Write host, spectators or both.",
                           which);
    }
    if (request.host && is_host_token(run->client->access.token)) {
        uint8_t bytes[16];
        randombytes_buf(bytes, sizeof bytes);
        request.secret = text_hex(bytes, sizeof bytes, run->arena);
        ((Hap__V1__GetLinksRequest *)run->request)->secret = request.secret;
        fprintf(stderr, "If no new link follows, run `hap links %s` with the old one.\n",
                request.secret);
    }
    Hap__V1__ReissueLinksResponse *reply;
    return client_call(run->client, run->arena, "HostService/ReissueLinks", &request, &reply,
                       run->problem);
}

static status_t print_reissue_reply(command_run_t *run) {
    const Hap__V1__GetLinksResponse *links = run->reply;
    client_t *client = run->client;
    const char *which = run->words.at[0];
    if (strcasecmp(which, "host") != 0) {
        printf("For spectators:\n  %s\n",
               access_link(&client->access, run->arena, "watch", links->spectator_token));
    }
    if (strcasecmp(which, "spectators") != 0) {
        print_cohost_links(run);
        print_host_link(run);
        fputs("The old link could read the invitation and any unclaimed seat links, which stay "
              "valid. `hap links` lists them.\n",
              stderr);
    }
    if (*links->host_token && is_host_token(client->access.token)) {
        snprintf(client->reissued_token, sizeof client->reissued_token, "%s", links->host_token);
        client->access.token = client->reissued_token;
    }
    return STATUS_OK;
}

const cli_command_t host_commands[] = {
    {"links", "[SECRET]", "Print the links that are not yet claimed", "HostService/GetLinks", NULL,
     0, 1, .text_field = "secret", .needs_no_view = true, .print = print_links_reply,
     .more = "SECRET is what an interrupted `hap reissue` printed. With it, the host's link that\n"
             "was revoked gets the new one."},
    {"reissue", "host|spectators|both", "Revoke a leaked link, and print its new one",
     "HostService/GetLinks", NULL, 1, 1, .fill = fill_reissue, .print = print_reissue_reply,
     .more = "Whoever uses the old link is cut off at once. For a player's link, use `replace`."},
    {"add-cohost", "NAME", "Give somebody a host's link of their own", "HostService/GetLinks", NULL,
     1, WORDS_ANY, .fill = fill_add_cohost, .print = print_add_cohost_reply,
     .more = "A co-host uses the controls and sees what the host sees. Everybody is told."},
    {"remove-cohost", "NAME", "Revoke a co-host's link", "HostService/RemoveCohost",
     "The co-host's link is revoked.", 1, WORDS_ANY, .text_field = "name"},
    {"begin", "[random|greedy|expert]", "Start now, with any free seats left to bots",
     "LobbyService/StartMatch", "The match has begun.", 0, 1, .text_field = "fill_with",
     .more = "Without a kind of bot, the free seats are dropped."},
    {"remove", "PLAYER", "Free a seat before the match starts", "HostService/RemovePlayer",
     "The seat is free.", 1, WORDS_ANY, .text_field = "player",
     .more = "A user who is removed cannot join this match again."},
    {"extend", "TIME", "Move the deadline: 90s, 15m, 1h30m, 2d", "HostService/ExtendPhase", NULL, 1,
     WORDS_ANY, .is_control = true, .fill = fill_extend, .print = print_extend_reply},
    {"pause", "", "Stop the clock", "HostService/PauseMatch", "The match is paused.",
     .is_control = true},
    {"resume", "", "Start the clock again", "HostService/ResumeMatch", .is_control = true},
    {"close", "[PHASE]", "Close this phase now", "HostService/ClosePhase", NULL, 0, WORDS_ANY,
     .is_control = true, .fill = fill_close, .print = print_close_reply,
     .more = "With PHASE, such as `round 3`, it is refused if that one has closed already."},
    {"enter", "PLAYER SUBMISSION", "Enter what a player sent you by message",
     "HostService/EnterSubmission", NULL, 2, WORDS_ANY, .print = print_enter_reply,
     .names_player = true, .fill = fill_enter,
     .more = "Write the whole of it as the player would: `enter Ann E 2 attack=Bob` in a round,\n"
             "`enter Ann card-2 bonus-1` in the draft, `enter Ann C2` in placement, and\n"
             "`enter Ann 3 5 2` in Gyul! Hap!, or `enter Ann round 2 3 5 2` in its window.\n"
             "The match becomes unrated."},
    {"reopen", "PHASE REASON", "Open the last closed phase again", "HostService/ReopenPhase",
     "It is open again, with its submissions.", 2, WORDS_ANY, 2, .is_control = true,
     .fill = fill_reopen,
     .more =
         "PHASE is such as `round 3`, `draft 2` or `placement`. Everybody sees the reason. All\n"
         "that was played since is undone, and the match is unrated."},
    {"replace", "PLAYER [NAME|bot]", "Seat a substitute or a bot", "HostService/ReplacePlayer",
     "The seat's old token is revoked.", 1, WORDS_ANY, .is_control = true, .names_player = true,
     .fill = fill_replace, .print = print_replace_reply,
     .more = "`bot` is `greedy`; `random` or `expert` may be named too. With neither a name nor a "
             "bot, the\n"
             "player gets a new link, as after losing theirs. The seat's Discord channel ends."},
    {"freeze", "PLAYER REASON", "Take a drop-out's seat out of play", "HostService/FreezeSeat",
     "The seat is frozen.", 2, WORDS_ANY, 2, .is_control = true, .names_player = true,
     .fill = fill_freeze,
     .more = "The seat makes no move, takes no award and is last. Everybody sees the reason.\n"
             "`replace` puts it back in play."},
    {"abort", "[REASON]", "End the match with no result", "HostService/AbortMatch",
     "The match is aborted.", 0, WORDS_ANY, 1, .text_field = "reason", .is_control = true},
    {0},
};
