/* The actions for reports, and for the talk in one match. */
#include <stdio.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/admin/remote.h"
#include "clients/cli/base/terminal.h"
#include "common/base/refusal.h"
#include "common/json/json.h"
#include "common/service/paging.h"

/* A report does not name its match, so its line of JSON gets that too. */
static void list_report(remote_t *remote, const char *match_id,
                        const Hap__V1__AbuseReport *report) {
    if (remote->is_json) {
        buffer_t text = {0};
        json_write(&report->base, JSON_ONE_LINE, &text);
        json_t *line = json_pack("{ss}", "matchId", match_id);
        json_object_update_new(line, json_loadb((const char *)text.data, text.size, 0, NULL));
        admin_print_json(line);
        buffer_fini(&text);
        return;
    }
    json_array_append_new(remote->rows, json_pack("{ss sI ss ss ss ss ss}", "match", match_id,
                                                  "report", (json_int_t)report->report_id, "state",
                                                  report->closed ? "closed" : "open", "made",
                                                  remote_time(remote, report->at), "by",
                                                  remote_person(remote, report->reporter),
                                                  "against", remote_person(remote, report->author),
                                                  "reason", report->reason));
}

static status_t list_reports_of(remote_t *remote, char *match_id, bool with_closed) {
    Hap__V1__ListReportsRequest request = HAP__V1__LIST_REPORTS_REQUEST__INIT;
    Hap__V1__ListReportsResponse *page;
    request.match_id = match_id;
    do {
        TRY(remote_call(remote, "ListReports", &request, &page));
        for (size_t i = 0; i < page->n_reports; i++) {
            if (with_closed || !page->reports[i]->closed)
                list_report(remote, match_id, page->reports[i]);
            request.after = page->reports[i]->report_id;
        }
    } while (page->more && page->n_reports);
    return STATUS_OK;
}

static status_t list_open_reports(remote_t *remote) {
    Hap__V1__SearchMatchesRequest request = HAP__V1__SEARCH_MATCHES_REQUEST__INIT;
    request.reported = true;
    request.page_size = PAGE_SIZE_MAX;
    do {
        Hap__V1__SearchMatchesResponse *page;
        TRY(remote_call(remote, "SearchMatches", &request, &page));
        for (size_t i = 0; i < page->n_matches; i++) {
            status_t status = list_reports_of(remote, page->matches[i]->match_id, false);
            if (status != STATUS_NOT_FOUND) TRY(status); /* It may have expired just now. */
        }
        request.page_token = page->next_page_token;
    } while (*request.page_token);
    return STATUS_OK;
}

static status_t reports(remote_t *remote) {
    bool has_match = remote->words.count > 0;
    TRY(has_match ? list_reports_of(remote, remote->words.at[0], true) : list_open_reports(remote));
    remote_end_list(remote, has_match ? "That match has no report." : "No report is open.");
    return STATUS_OK;
}

static status_t read_report_id(const remote_t *remote, uint32_t *id) {
    if (word_number(remote->words.at[1], id)) return STATUS_OK;
    return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                       "\"%s\" is no report's number; `hap admin reports` lists them.",
                       excerpt(remote->words.at[1], 40).text);
}

/* A message has a line to itself, behind a bar, so that it cannot pose as anything else. */
static void show_line(const remote_t *remote, const Hap__V1__ChatLine *line) {
    printf("\n%s%s %s  message %s  %s%s%s", style(line->reported ? STYLE_BAD : STYLE_FAINT),
           line->reported ? ">" : " ", remote_time(remote, line->at), line->message_id,
           remote_person(remote, line->author), *line->to ? " to " : "", line->to);
    for (size_t i = 0; i < line->n_members; i++)
        printf("%s%s", i ? ", " : ", in private among ", line->members[i]);
    if (line->with_host) printf(" and the host");
    if (*line->cohost) printf(", written by co-host %s", line->cohost);
    printf("%s\n", style(STYLE_PLAIN));
    printf(line->deleted ? "    (deleted)%s\n" : "    | %s\n", line->text);
}

/* The text as one word of a POSIX shell. Players choose their names, so it may hold anything. */
static const char *shell_word(arena_t *arena, const char *text) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (*text && !text[strspn(text, PLAIN)]) return text;
    const char *word = "'";
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
        word = arena_printf(arena, "%s%.*s'\\''", word, (int)(quote - text), text);
    return arena_printf(arena, "%s%s'", word, text);
}

/* The same, for an argument that must not be taken for a flag. */
static const char *shell_argument(arena_t *arena, const char *text) {
    return arena_printf(arena, "%s%s", *text == '-' ? "-- " : "", shell_word(arena, text));
}

/* How a command that is to reach the same server begins. A key is never printed. */
static const char *command_start(const remote_t *remote) {
    arena_t *arena = remote->cli->arena;
    const char *start = "  hap admin";
    if (remote->url)
        start = arena_printf(arena, "%s --url %s", start, shell_word(arena, remote->url));
    if (remote->data)
        start = arena_printf(arena, "%s --data %s", start, shell_word(arena, remote->data));
    return start;
}

/* An id is preferred to a name, which somebody else may have taken since. */
static void show_next_commands(const remote_t *remote, const Hap__V1__AbuseReport *report) {
    arena_t *arena = remote->cli->arena;
    const char *start = command_start(remote);
    const char *match = shell_word(arena, remote->words.at[0]);
    const Hap__V1__Person *author = report->author;
    printf("\nWhat you can do next:\n%s delete-message %s %s\n", start, match,
           shell_word(arena, report->message_id));
    if (author && *author->user_id) {
        printf("%s silence %s --user %s\n", start, match, shell_word(arena, author->user_id));
        printf("%s ban %s 1d\n", start, shell_argument(arena, author->user_id));
    } else if (author) {
        printf("%s silence %s %s\n", start, match,
               *author->name ? shell_argument(arena, author->name) : "--host");
        if (*author->player_id)
            printf("%s ban --player-id %s 1d\n", start, shell_word(arena, author->player_id));
    }
    if (!report->closed) printf("%s close-report %s %u\n", start, match, report->report_id);
}

static status_t read_report(remote_t *remote) {
    Hap__V1__ReadReportRequest request = HAP__V1__READ_REPORT_REQUEST__INIT;
    Hap__V1__ReadReportResponse *reply;
    request.match_id = remote->words.at[0];
    TRY(read_report_id(remote, &request.report_id));
    TRY(remote_call(remote, "ReadReport", &request, &reply));
    const Hap__V1__AbuseReport *report = reply->report;
    if (remote->is_json || !report) {
        print_json(&reply->base, JSON_ONE_LINE);
        return STATUS_OK;
    }
    message_make_printable(&reply->base);
    printf("Report %u is %s.\nMade:    %s\nBy:      %s\nAgainst: %s\nMessage: %s\nReason:  %s\n",
           report->report_id, report->closed ? "closed" : "open", remote_time(remote, report->at),
           remote_person(remote, report->reporter), remote_person(remote, report->author),
           report->message_id, *report->reason ? report->reason : "-");
    for (size_t i = 0; i < reply->n_lines; i++) show_line(remote, reply->lines[i]);
    show_next_commands(remote, report);
    return STATUS_OK;
}

static status_t close_report(remote_t *remote) {
    Hap__V1__CloseReportRequest request = HAP__V1__CLOSE_REPORT_REQUEST__INIT;
    ProtobufCMessage *reply;
    request.match_id = remote->words.at[0];
    TRY(read_report_id(remote, &request.report_id));
    TRY(remote_call(remote, "CloseReport", &request, &reply));
    remote_say(remote, reply, "Report %u is closed.", request.report_id);
    return STATUS_OK;
}

static status_t delete_message(remote_t *remote) {
    Hap__V1__DeleteMessageRequest request = HAP__V1__DELETE_MESSAGE_REQUEST__INIT;
    ProtobufCMessage *reply;
    request.match_id = remote->words.at[0];
    request.message_id = remote->words.at[1];
    TRY(remote_call(remote, "DeleteMessage", &request, &reply));
    remote_say(remote, reply, "The message is deleted, and any report of it is closed.");
    return STATUS_OK;
}

static status_t set_silence(remote_t *remote, bool undo) {
    if (remote->is_host + (remote->user != NULL) + (remote->words.count > 1) != 1) {
        return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                           "After the match, give one of a player's name, --user and --host.");
    }
    Hap__V1__SilenceSeatRequest request = HAP__V1__SILENCE_SEAT_REQUEST__INIT;
    Hap__V1__SilenceSeatResponse *reply;
    request.match_id = remote->words.at[0];
    request.player = words_joined(remote->cli->arena, remote->words, 1);
    request.host = remote->is_host;
    if (remote->user) request.user_id = (char *)remote->user;
    request.undo = undo;
    TRY(remote_call(remote, "SilenceSeat", &request, &reply));
    const char *who = request.host ? "The host" : request.player;
    if (remote->user) who = arena_printf(remote->cli->arena, "User %s", remote->user);
    if (reply->changed) {
        remote_say(remote, &reply->base, "%s %s in that match.", who,
                   undo ? "may write again" : "is silenced");
    } else {
        remote_say(remote, &reply->base,
                   "%s was %s silenced in that match, so nothing has changed.", who,
                   undo ? "not" : "already");
    }
    return STATUS_OK;
}

static status_t silence(remote_t *remote) {
    return set_silence(remote, false);
}

static status_t unsilence(remote_t *remote) {
    return set_silence(remote, true);
}

const remote_action_t moderation_actions[] = {
    {"reports", "[MATCH]", "Every open report, or all those of one match", reports, 0, 1},
    {"report", "MATCH NUMBER", "Read a reported message and the talk around it", read_report, 2, 2},
    {"close-report", "MATCH NUMBER", "Mark a report as dealt with", close_report, 2, 2},
    {"delete-message", "MATCH MESSAGE", "Remove a message's text for good", delete_message, 2, 2,
     .more = "MESSAGE is the id that `hap admin report` shows."},
    {"silence", "MATCH PLAYER", "Stop a player from writing in a match", silence, 1, WORDS_ANY,
     "user host ", "PLAYER may have left. --user or --host stands in place of the name."},
    {"unsilence", "MATCH PLAYER", "Let them write again", unsilence, 1, WORDS_ANY, "user host "},
    {0},
};
