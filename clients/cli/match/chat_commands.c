/* The commands for chat. */
#include <stdio.h>

#include "clients/cli/match/show.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/json/json.h"

static bool is_host(const char *name) {
    return strcmp(notation_word(name).text, "host") == 0;
}

/* Whether the list of names goes on in this word, as it does in `Ann, Bob`. */
static bool continues_list(const command_run_t *run, size_t index) {
    const char *before = run->words.at[index - 1];
    words_t next = words_split(run->arena, (words_t){run->words.at + index, 1}, ",");
    return before[0] && before[strlen(before) - 1] == ',' && next.count > 0 &&
           (is_host(next.at[0]) || view_has_player(run->view, next.at[0]));
}

static status_t fill_tell(command_run_t *run) {
    words_t names = {run->words.at, 1};
    while (names.count + 1 < run->words.count && continues_list(run, names.count)) names.count++;
    char *text = words_joined(run->arena, run->words, names.count);
    /* Commas divide the names, unless the whole is one player's name. */
    if (!view_has_player(run->view, names.at[0])) names = words_split(run->arena, names, ",");
    if (names.count == 0 || notation_is_blank(names.at[0]))
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Name the player to tell.");
    Hap__V1__SendPrivateChatRequest *request = run->request;
    request->text = text;
    for (size_t i = 0; i < names.count; i++) {
        if (is_host(names.at[i])) {
            request->host = true;
        } else {
            ARENA_PUSH(run->arena, request, players, names.at[i]);
        }
    }
    if (!run->view->you || request->host || names.count > 1) return STATUS_OK;
    /* It means the same, and a server of release 0.1.0 knows it too. */
    Hap__V1__SendChatRequest *to_one = cli_command_set_method(run, "TableService/SendChat");
    to_one->to = names.at[0];
    to_one->text = text;
    return STATUS_OK;
}

typedef struct {
    Hap__V1__Event **items; /* The oldest first, made printable. */
    size_t n_items;
} messages_t;

static status_t fetch_messages(command_run_t *run, messages_t *messages) {
    Hap__V1__ListEventsRequest request = HAP__V1__LIST_EVENTS_REQUEST__INIT;
    Hap__V1__ListEventsResponse *page;
    do {
        TRY(client_call(run->client, run->arena, "MatchService/ListEvents", &request, &page,
                        run->problem));
        message_make_printable(&page->base);
        for (size_t i = 0; i < page->n_events; i++) {
            Hap__V1__Event *event = page->events[i];
            if (event_is_message(event)) ARENA_PUSH(run->arena, messages, items, event);
            request.after = event->seq;
        }
    } while (page->more && page->n_events);
    return STATUS_OK;
}

static status_t print_messages(command_run_t *run) {
    messages_t messages = {0};
    TRY(fetch_messages(run, &messages));
    for (size_t i = 0; i < messages.n_items; i++) {
        if (run->as_json) {
            print_json(&messages.items[i]->base, JSON_ONE_LINE);
            continue;
        }
        printf("%4u  ", messages.items[i]->seq);
        show_event(messages.items[i], (event_context_t){run->arena, run->view});
    }
    if (messages.n_items == 0 && !run->as_json) print_line(STYLE_PLAIN, "Nobody has written yet.");
    return STATUS_OK;
}

/* A message's number is that of the caller's event, which is shorter to type than its id. */
static status_t fill_report(command_run_t *run) {
    Hap__V1__ReportMessageRequest *request = run->request;
    messages_t messages = {0};
    uint32_t number = 0;
    if (word_number(run->words.at[0], &number)) TRY(fetch_messages(run, &messages));
    request->reason = words_joined(run->arena, run->words, 1);
    for (size_t i = 0; i < messages.n_items; i++) {
        if (messages.items[i]->seq != number) continue;
        request->message_id = messages.items[i]->message_id;
        return STATUS_OK;
    }
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" is not the number of a message. `messages` lists them.",
                       excerpt(run->words.at[0], 40).text);
}

/* A report makes no event, so this is said in the REPL too. */
static status_t print_reported(command_run_t *run) {
    (void)run;
    print_line(STYLE_PLAIN, "Reported to the moderators. No other player is told.");
    return STATUS_OK;
}

const cli_command_t chat_commands[] = {
    {"say", "TEXT", "Write to the table", "TableService/SendChat", "Sent.", 1, WORDS_ANY, 1,
     .text_field = "text"},
    {"tell", "WHO TEXT", "Write in private to players, or to the host",
     "TableService/SendPrivateChat", "Sent.", 2, WORDS_ANY, 2, .names_player = true,
     .fill = fill_tell,
     .more =
         "WHO is a player's name, `host`, or several of them with commas: `tell Bob,Cy Hello`."},
    {"mute", "PLAYER", "Stop a player's messages to you", "TableService/Mute", "Muted.", 1,
     WORDS_ANY, .text_field = "player"},
    {"unmute", "PLAYER", "Get them again", "TableService/Mute", "No longer muted.", 1, WORDS_ANY,
     .text_field = "player", .true_field = "unmute"},
    {"messages", "", "List the chat, with a number for each message", .print = print_messages},
    {"report-message", "NUMBER [REASON]", "Report that message to the moderators",
     "TableService/ReportMessage", NULL, 1, WORDS_ANY, 2, .fill = fill_report,
     .print = print_reported},
    {0},
};
