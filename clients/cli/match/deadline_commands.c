/* The host's commands about deadlines. */
#include <strings.h>

#include "clients/cli/match/local_time.h"
#include "clients/cli/match/schedule_text.h"
#include "clients/cli/match/show.h"
#include "common/match/clock_rules.h"

static bool is_word(const command_run_t *run, const char *word) {
    return run->words.count == 1 && strcasecmp(run->words.at[0], word) == 0;
}

static status_t fill_deadline(command_run_t *run) {
    int64_t time_ms = 0;
    TRY(local_time_parse(words_joined(run->arena, run->words, 0), run->now_ms, &time_ms,
                         run->problem));
    ((Hap__V1__SetDeadlineRequest *)run->request)->deadline = timestamp_new(run->arena, time_ms);
    return STATUS_OK;
}

static status_t fill_schedule(command_run_t *run) {
    clock_choices_t *request = run->request;
    request->no_schedule = is_word(run, "off") || is_word(run, "none");
    if (request->no_schedule) return STATUS_OK;
    request->schedule = MESSAGE_NEW(run->arena, hap__v1__schedule);
    request->schedule->zone = local_zone_name(run->arena);
    const Hap__V1__Settings *settings = run->view->settings;
    if (settings && settings->schedule) *request->schedule = *settings->schedule;
    return schedule_text_read(run->arena, run->words, request->schedule, run->problem);
}

static status_t print_schedule(command_run_t *run) {
    const schedule_t *schedule = ((const clock_choices_t *)run->request)->schedule;
    if (schedule)
        print_line(STYLE_PLAIN, "From the next phase on, deadlines fall at %s.",
                   schedule_text(run->arena, schedule));
    else
        print_line(STYLE_PLAIN, "From the next phase on, each has its usual length.");
    print_line(STYLE_PLAIN, "The open phase keeps its deadline; `deadline TIME` moves it.");
    return STATUS_OK;
}

static status_t fill_early_close(command_run_t *run) {
    clock_choices_t *request = run->request;
    request->early_close_choice_case =
        HAP__V1__SET_CLOCK_RULES_REQUEST__EARLY_CLOSE_CHOICE_EARLY_CLOSE;
    request->early_close = is_word(run, "on") || is_word(run, "yes");
    if (request->early_close || is_word(run, "off") || is_word(run, "no")) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Write on or off.");
}

static status_t print_early_close(command_run_t *run) {
    print_line(STYLE_PLAIN, ((const clock_choices_t *)run->request)->early_close
                                ? "A phase now closes once everybody is ready."
                                : "Each phase now runs to its deadline.");
    return STATUS_OK;
}

static status_t fill_extensions(command_run_t *run) {
    clock_choices_t *request = run->request;
    request->extensions_choice_case =
        HAP__V1__SET_CLOCK_RULES_REQUEST__EXTENSIONS_CHOICE_EXTENSIONS;
    if (is_word(run, "none") || is_word(run, "off") ||
        word_number(run->words.at[0], &request->extensions))
        return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Write a number, or none.");
}

const cli_command_t deadline_commands[] = {
    {"deadline", "TIME", "Set the present deadline, earlier or later", "HostService/SetDeadline",
     NULL, 1, WORDS_ANY, .is_control = true, .fill = fill_deadline,
     .more = "TIME is in your own zone: 21:00, 9pm, tomorrow 21:00, friday 21:00 or\n"
             "2027-01-04 21:00. Without a day it is the next time that your clock shows it."},
    {"schedule", "TIME [ZONE]|off", "Have deadlines fall at a time of day",
     "HostService/SetClockRules", NULL, 1, WORDS_ANY, .is_control = true, .fill = fill_schedule,
     .print = print_schedule,
     .more = "`from DAY` and `skip DAYS` may follow, and what you leave out stays as it is:\n\n"
             "  schedule 21:00 America/New_York from 2027-01-04 skip sunday\n"
             "  schedule skip 2027-01-18     adds a day off\n"
             "  schedule skip none           clears the days off\n\n"
             "A new schedule without a zone is in your own. It holds from the next phase on."},
    {"early-close", "on|off", "Say whether a phase closes once all are ready",
     "HostService/SetClockRules", NULL, 1, 1, .is_control = true, .fill = fill_early_close,
     .print = print_early_close},
    {"extensions", "N|none", "Say how many extensions each player gets",
     "HostService/SetClockRules", "The number of extensions is set.", 1, 1, .is_control = true,
     .fill = fill_extensions, .more = "Those that a player has used already count."},
    {0},
};
