/* The commands that read a match and change nothing. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/cli/match/show.h"
#include "common/base/memory.h"
#include "common/base/notation.h"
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

/* A report that is saved to a file is there to be posted, so a player's secrets stay out of it. */
static status_t print_report_reply(command_run_t *run) {
    Hap__V1__GetReportResponse *report = run->reply;
    print_text(report->text);
    if (report->n_yours == 0) return STATUS_OK;
    fflush(stdout);
    struct stat output;
    FILE *out = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) ? stderr : stdout;
    fputs("\nSecret, for you alone. Do not post this part:\n", out);
    for (size_t i = 0; i < report->n_yours; i++) {
        message_make_printable(&report->yours[i]->base);
        fprintf(out, "- %s\n", report->yours[i]->text);
    }
    return STATUS_OK;
}

/* Refuses a file name that promises another format than the file would hold. */
static status_t check_extension(const command_run_t *run, const char *format) {
    static char *const formats[] = {"avif", "bmp", "csv",  "doc",  "docx", "eps",  "gif", "gz",
                                    "heic", "ico", "jpeg", "jpg",  "json", "pdf",  "png", "svg",
                                    "svgz", "tif", "tiff", "webp", "xls",  "xlsx", "zip"};
    const char *dot = run->path ? strrchr(run->path, '.') : NULL;
    word_t given = notation_word(dot ? dot + 1 : NULL);
    word_t own = notation_word(format);
    if (strcmp(given.text, own.text) == 0 || !has_text(formats, COUNT_OF(formats), given.text))
        return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "This is saved only as %s, and not as %s. Name the file %.*s.%s.", format,
                       dot, (int)(dot - run->path), run->path, own.text);
}

/* The REPL cannot redirect output, so there the file gets a default name. */
static status_t choose_path(command_run_t *run, size_t word, const char *format) {
    if (run->words.count > word) {
        run->path = run->words.at[word];
    } else if (run->in_repl) {
        run->path = arena_printf(run->arena, "%s.%s", run->client->access.match_id,
                                 notation_word(format).text);
    }
    return check_extension(run, format);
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
    if (run->words.count < 2 || has_event) return choose_path(run, has_event, "SVG");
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
    return choose_path(run, 0, "JSON");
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
     .words_max = 1, .is_verbatim = true, .fill = fill_report, .print = print_report_reply,
     .more = "A player also gets their own secret lines, under a heading. `hap report > FILE`\n"
             "saves only what is public."},
    {"picture", "[EVENT] [FILE]", "Save the board, or cards shown, as an SVG",
     "MatchService/GetPicture", .words_max = 2, .is_verbatim = true, .fill = fill_picture,
     .print = print_picture_reply,
     .more = "EVENT is the number that `show` and `events` give for cards that were shown."},
    {"export", "[FILE]", "Save the finished match for `hap replay`", "MatchService/Export",
     .words_max = 1, .is_verbatim = true, .fill = fill_export, .print = print_export_reply},
    {0},
};
