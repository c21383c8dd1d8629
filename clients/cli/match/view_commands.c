/* The commands that read a match and change nothing. */
#include <errno.h>
#include <stdio.h>

#include "clients/cli/match/show.h"
#include "common/json/json.h"

static status_t print_view(command_run_t *run) {
    if (run->as_json) {
        print_json(&run->view->base, JSON_INDENTED);
    } else {
        show_view(run->arena, run->view, run->now_ms, !run->in_repl);
    }
    return STATUS_OK;
}

static status_t print_events(command_run_t *run) {
    Hap__V1__ListEventsRequest request = HAP__V1__LIST_EVENTS_REQUEST__INIT;
    Hap__V1__ListEventsResponse *page;
    do {
        TRY(client_call(run->client, run->arena, "MatchService/ListEvents", &request, &page,
                        run->problem));
        message_make_printable(&page->base);
        for (size_t i = 0; i < page->n_events; i++) {
            if (run->as_json) {
                print_json(&page->events[i]->base, JSON_ONE_LINE);
            } else {
                show_event(page->events[i], (event_context_t){run->arena, run->view});
            }
            request.after = page->events[i]->seq;
        }
    } while (page->more && page->n_events);
    return STATUS_OK;
}

static status_t fill_report(command_run_t *run) {
    Hap__V1__GetReportRequest *request = run->request;
    request->round = 0;
    if (run->words.count == 0 || word_number(run->words.at[0], &request->round)) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Give a round's number, or none.");
}

static status_t print_report_reply(command_run_t *run) {
    print_text(((Hap__V1__GetReportResponse *)run->reply)->text);
    return STATUS_OK;
}

/* The REPL cannot redirect output, so there the file gets a default name. */
static void choose_path(command_run_t *run, size_t word, const char *extension) {
    if (run->words.count > word) {
        run->path = run->words.at[word];
    } else if (run->in_repl) {
        run->path = arena_printf(run->arena, "%s.%s", run->client->access.match_id, extension);
    }
}

static status_t save(const command_run_t *run, const char *text) {
    FILE *file = fopen(run->path, "w");
    bool is_written = file && fprintf(file, "%s\n", text) >= 0;
    if ((file && fclose(file) != 0) || !is_written) {
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "%s cannot be written: %s.",
                           run->path, strerror(errno));
    }
    printf("Saved %s\n", run->path);
    return STATUS_OK;
}

static status_t fill_picture(command_run_t *run) {
    Hap__V1__GetPictureRequest *request = run->request;
    bool has_event = run->words.count && word_number(run->words.at[0], &request->shown_seq);
    choose_path(run, has_event, "svg");
    if (run->words.count < 2 || has_event) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "Write it as `picture [EVENT] [FILE]`.");
}

static status_t print_picture_reply(command_run_t *run) {
    const char *svg = ((Hap__V1__GetPictureResponse *)run->reply)->svg;
    if (run->path) return save(run, svg);
    print_text(svg);
    return STATUS_OK;
}

static status_t fill_export(command_run_t *run) {
    choose_path(run, 0, "json");
    return STATUS_OK;
}

static status_t print_export_reply(command_run_t *run) {
    if (!run->path) {
        print_json(run->reply, JSON_INDENTED);
        return STATUS_OK;
    }
    buffer_t json = {0};
    json_write(run->reply, JSON_INDENTED, &json);
    status_t status = save(run, buffer_text(&json));
    buffer_fini(&json);
    return status;
}

const cli_command_t view_commands[] = {
    {"view", "", "Show the match, your moves and what you owe", .print = print_view},
    {"events", "", "List all that has happened, chat included", .print = print_events},
    {"report", "[ROUND]", "Print a round's public report, ready to post", "MatchService/GetReport",
     .words_max = 1, .is_verbatim = true, .fill = fill_report, .print = print_report_reply},
    {"picture", "[EVENT] [FILE]", "Save the board, or cards shown, as an SVG",
     "MatchService/GetPicture", .words_max = 2, .is_verbatim = true, .fill = fill_picture,
     .print = print_picture_reply,
     .more = "EVENT is the number that `show` and `events` give for cards that were shown."},
    {"export", "[FILE]", "Save the finished match for `hap replay`", "MatchService/Export",
     .words_max = 1, .is_verbatim = true, .fill = fill_export, .print = print_export_reply},
    {0},
};
