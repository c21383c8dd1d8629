/* The verbs that change nothing. */
#include <errno.h>
#include <stdio.h>
#include <strings.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/games/hunt/show.h"
#include "clients/cli/match/command.h"
#include "clients/cli/match/show.h"
#include "common/json/json.h"
#include "hap/v1/match.pb-c.h"

static status_t report_view(verb_use_t *use) {
    const session_t *session = use->session;
    if (session->as_json) {
        print_json(&session->view->base, JSON_INDENTED);
    } else {
        show_view(use->arena, session->view, session->now_ms,
                  session->is_watching ? SHOW_AGAIN : SHOW_ALL);
    }
    return STATUS_OK;
}

static status_t report_events(verb_use_t *use) {
    Hap__V1__ListEventsRequest request = HAP__V1__LIST_EVENTS_REQUEST__INIT;
    Hap__V1__ListEventsResponse *page;
    do {
        TRY(client_call(use->session->client, use->arena, "MatchService/ListEvents", &request,
                        &page, use->problem));
        message_make_printable(&page->base);
        for (size_t i = 0; i < page->n_events; i++) {
            if (use->session->as_json) {
                print_json(&page->events[i]->base, JSON_ONE_LINE);
            } else {
                show_event(use->arena, page->events[i], use->session->view);
            }
            request.after = page->events[i]->seq;
        }
    } while (page->more && page->n_events);
    return STATUS_OK;
}

static status_t report_rules(verb_use_t *use) {
    const char *topic = use->words.count ? use->words.at[0] : NULL;
    power_t power;
    if (topic && power_read(topic, &power)) {
        show_powers(use->arena, power_bit(power));
        return STATUS_OK;
    }
    bool wants_powers = !topic || strcasecmp(topic, "powers") == 0;
    bool wants_spaces = !topic || strcasecmp(topic, "spaces") == 0;
    if (!wants_powers && !wants_spaces) {
        return problem_set(use->problem, STATUS_INVALID_ARGUMENT,
                           "Ask for `powers`, `spaces`, or one power such as `card-1`.");
    }
    if (wants_powers) show_powers(use->arena, ALL_POWERS);
    size_t count = 0;
    Hap__V1__SpaceInfo **spaces = wants_spaces ? space_infos(use->arena, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        print_line(STYLE_PLAIN, "  (%u) %s%s:%s %s", spaces[i]->number, style(STYLE_BOLD),
                   spaces[i]->title, style(STYLE_PLAIN), spaces[i]->text);
    }
    return STATUS_OK;
}

static status_t fill_report(verb_use_t *use) {
    Hap__V1__GetReportRequest *request = use->request;
    request->round = 0;
    if (use->words.count == 0 || word_number(use->words.at[0], &request->round)) return STATUS_OK;
    return problem_set(use->problem, STATUS_INVALID_ARGUMENT, "Give a round's number, or none.");
}

static status_t report_report(verb_use_t *use) {
    print_text(((Hap__V1__GetReportResponse *)use->reply)->text);
    return STATUS_OK;
}

/* At the table there is no shell to redirect the output. */
static void choose_path(verb_use_t *use, size_t word, const char *extension) {
    if (use->words.count > word) {
        use->path = use->words.at[word];
    } else if (use->session->is_watching) {
        use->path =
            arena_printf(use->arena, "%s.%s", use->session->client->access.match_id, extension);
    }
}

static status_t save(const verb_use_t *use, const char *text) {
    FILE *file = fopen(use->path, "w");
    bool is_written = file && fprintf(file, "%s\n", text) >= 0;
    if ((file && fclose(file) != 0) || !is_written) {
        return problem_set(use->problem, STATUS_FAILED_PRECONDITION, "%s cannot be written: %s.",
                           use->path, strerror(errno));
    }
    printf("Saved %s\n", use->path);
    return STATUS_OK;
}

static status_t fill_picture(verb_use_t *use) {
    Hap__V1__GetPictureRequest *request = use->request;
    bool has_event = use->words.count && word_number(use->words.at[0], &request->shown_seq);
    choose_path(use, has_event, "svg");
    if (use->words.count < 2 || has_event) return STATUS_OK;
    return problem_set(use->problem, STATUS_INVALID_ARGUMENT,
                       "Write it as `picture [EVENT] [FILE]`.");
}

static status_t report_picture(verb_use_t *use) {
    const char *svg = ((Hap__V1__GetPictureResponse *)use->reply)->svg;
    if (use->path) return save(use, svg);
    print_text(svg);
    return STATUS_OK;
}

static status_t fill_export(verb_use_t *use) {
    choose_path(use, 0, "json");
    return STATUS_OK;
}

static status_t report_export(verb_use_t *use) {
    if (!use->path) {
        print_json(use->reply, JSON_INDENTED);
        return STATUS_OK;
    }
    buffer_t json = {0};
    json_write(use->reply, JSON_INDENTED, &json);
    status_t status = save(use, buffer_text(&json));
    buffer_fini(&json);
    return status;
}

const verb_t look_verbs[] = {
    {"view", "", "Show the match, your moves and what you owe", .report = report_view},
    {"events", "", "List all that has happened, chat included", .report = report_events},
    {"rules", "[powers|spaces|POWER]", "Explain Hap Hunt's powers and spaces", .words_max = 1,
     .report = report_rules},
    {"report", "[ROUND]", "Print a round's public report, ready to post", "MatchService/GetReport",
     .words_max = 1, .is_verbatim = true, .fill = fill_report, .report = report_report},
    {"picture", "[EVENT] [FILE]", "Save the board, or cards shown, as an SVG",
     "MatchService/GetPicture", .words_max = 2, .is_verbatim = true, .fill = fill_picture,
     .report = report_picture,
     .more = "EVENT is the number that `show` and `events` give for cards that were shown."},
    {"export", "[FILE]", "Save the finished match for `hap replay`", "MatchService/Export",
     .words_max = 1, .is_verbatim = true, .fill = fill_export, .report = report_export},
    {0},
};
