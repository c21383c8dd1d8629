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

static status_t print_rules(command_run_t *run) {
    const cli_game_t *game = cli_game_named(run->arena, words_joined(run->arena, run->words, 0));
    if (game)
        run->words.count = 0;
    else
        game = run->view && run->words.count == 0 ? cli_game_of(run->view) : cli_games[0];
    if (game->print_rules) return game->print_rules(run);
    return problem_set(run->problem, STATUS_FAILED_PRECONDITION,
                       "This hap does not know the game's rules.");
}

static status_t fill_report(command_run_t *run) {
    Hap__V1__GetReportRequest *request = run->request;
    request->round = 0;
    if (run->words.count == 0 || word_number(run->words.at[0], &request->round)) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Give a round's number, or none.");
}

/* A report that is saved to a file is there to be posted, so a player's secrets stay out of it. A
 * host has everybody's, which also stay out of a pipe. */
static status_t print_report_reply(command_run_t *run) {
    Hap__V1__GetReportResponse *report = run->reply;
    print_text(report->text);
    if (report->n_yours == 0) return STATUS_OK;
    fflush(stdout);
    struct stat output;
    bool is_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    FILE *out = is_file || !run->view->you ? stderr : stdout;
    fputs("\nSecret, for you alone. Do not post this part:\n", out);
    for (size_t i = 0; i < report->n_yours; i++) {
        message_make_printable(&report->yours[i]->base);
        fprintf(out, "- %s\n", report->yours[i]->text);
    }
    return STATUS_OK;
}

/* In lower case, and empty if there is none. `path` may be NULL. */
static word_t extension(const char *path) {
    const char *dot = path ? strrchr(path, '.') : NULL;
    return notation_word(dot ? dot + 1 : NULL);
}

/* Refuses a file name that promises another format than the file would hold. `offered` names the
 * formats that the command has. */
static status_t check_extension(const command_run_t *run, const char *format, const char *offered) {
    static char *const formats[] = {"avif", "bmp", "csv",  "doc",  "docx", "eps",  "gif", "gz",
                                    "heic", "ico", "jpeg", "jpg",  "json", "pdf",  "png", "svg",
                                    "svgz", "tif", "tiff", "webp", "xls",  "xlsx", "zip"};
    const char *dot = run->path ? strrchr(run->path, '.') : NULL;
    word_t given = extension(run->path);
    word_t own = notation_word(format);
    if (strcmp(given.text, own.text) == 0 || !has_text(formats, COUNT_OF(formats), given.text))
        return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                       "This is saved only as %s, and not as %s. Name the file %.*s.%s.", offered,
                       dot, (int)(dot - run->path), run->path, own.text);
}

/* The REPL cannot redirect output, so there the file gets a default name. */
static void choose_path(command_run_t *run, size_t word, const char *format) {
    if (run->words.count > word) {
        run->path = run->words.at[word];
    } else if (run->in_repl) {
        run->path = arena_printf(run->arena, "%s.%s", run->client->access.match_id,
                                 notation_word(format).text);
    }
}

static status_t save(const command_run_t *run, bytes_t contents) {
    FILE *file = fopen(run->path, "w");
    bool is_written = file && fwrite(contents.data, 1, contents.size, file) == contents.size;
    if ((file && fclose(file) != 0) || !is_written) {
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "%s cannot be written: %s.",
                           run->path, strerror(errno));
    }
    printf("Saved %s\n", run->path);
    return STATUS_OK;
}

/* Reads which picture is meant, and returns how many words that took. */
static size_t read_which_picture(const words_t *words, Hap__V1__GetPictureRequest *request) {
    request->round = 0;
    if (words->count == 0) return 0;
    if (word_number(words->at[0], &request->shown_seq)) return 1;
    word_t first = notation_word(words->at[0]);
    if (strcmp(first.text, "revealed") == 0) request->phase = "draft";
    if (strcmp(first.text, "starts") == 0) request->phase = "placement";
    if (strcmp(first.text, "round") != 0) return notation_is_blank(request->phase) ? 0 : 1;
    request->phase = "round";
    return 2;
}

static status_t fill_picture(command_run_t *run) {
    Hap__V1__GetPictureRequest *request = run->request;
    size_t taken = read_which_picture(&run->words, request);
    if (run->words.count < taken || run->words.count > taken + 1 ||
        (taken == 2 && !word_number(run->words.at[1], &request->round))) {
        return problem_set(run->problem, STATUS_INVALID_ARGUMENT,
                           "Write it as `picture [round N | revealed | starts | EVENT] [FILE]`.");
    }
    choose_path(run, taken, "SVG");
    if (strcmp(extension(run->path).text, "png") != 0)
        return check_extension(run, "SVG", "SVG or PNG");
    request->format = "png";
    return STATUS_OK;
}

static status_t print_picture_reply(command_run_t *run) {
    const Hap__V1__GetPictureResponse *reply = run->reply;
    if (reply->png.len) return save(run, (bytes_t){reply->png.data, reply->png.len});
    const Hap__V1__GetPictureRequest *request = run->request;
    /* A server that gives no caption has ignored the format and the phase. */
    if (!*reply->caption && (*request->format || *request->phase)) {
        return problem_set(run->problem, STATUS_UNIMPLEMENTED,
                           "This server is too old for that. It draws only the present board and "
                           "shown cards, as SVG.");
    }
    if (run->path) return save(run, text_bytes(reply->svg));
    print_text(reply->svg);
    return STATUS_OK;
}

static status_t fill_export(command_run_t *run) {
    choose_path(run, 0, "JSON");
    return check_extension(run, "JSON", "JSON");
}

static status_t print_export_reply(command_run_t *run) {
    if (!run->path) {
        print_json(run->reply, JSON_INDENTED);
        return STATUS_OK;
    }
    buffer_t json = {0};
    json_write(run->reply, JSON_INDENTED, &json);
    buffer_append_text(&json, "\n");
    status_t status = save(run, buffer_bytes(&json));
    buffer_fini(&json);
    return status;
}

const cli_command_t view_commands[] = {
    {"view", "", "Show the match, your moves and what you owe", .print = print_view},
    {"events", "", "List all that has happened, chat included", .print = print_events},
    {"rules", "[GAME|TOPIC]", "Explain your match's game, or another", .words_max = WORDS_ANY,
     .is_offline = true, .print = print_rules,
     .more = "Without a match or a GAME it is Hap Hunt. A TOPIC is one of that game's: `powers`,\n"
             "`spaces`, or one power."},
    {"report", "[ROUND]", "Print the report of a round or a window, to post",
     "MatchService/GetReport", .words_max = 1, .is_verbatim = true, .fill = fill_report,
     .print = print_report_reply,
     .more = "A player also gets their own secret lines under a heading, and a host who sees all\n"
             "gets everybody's. `hap report > FILE` saves only what is public."},
    {"picture", "[WHICH] [FILE]", "Save a board, or cards shown, as a PNG or an SVG",
     "MatchService/GetPicture", .words_max = 3, .is_verbatim = true, .fill = fill_picture,
     .print = print_picture_reply,
     .more = "WHICH is `round N`, `revealed`, `starts`, or the number that `show` and `events`\n"
             "give for cards that were shown. Without it, you get the board as it is now.\n"
             "A FILE whose name ends in .png gets a PNG: `picture round 3 board.png`."},
    {"export", "[FILE]", "Save the finished match for `hap replay`", "MatchService/Export",
     .words_max = 1, .is_verbatim = true, .fill = fill_export, .print = print_export_reply},
    {0},
};
