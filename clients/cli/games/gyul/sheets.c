/* `hap sheets`: every player's answers in a match that is over. */
#include <stdio.h>

#include "clients/cli/games/gyul/gyul.h"
#include "clients/cli/match/local_time.h"
#include "common/match/match.h"

static void show_sheet(const command_run_t *run, const Hap__V1__PlayerSheet *sheet) {
    bool is_timed = has_window(run->view);
    const char *start =
        !is_timed ? ""
        : !sheet->started
            ? " did not play it"
            : arena_printf(run->arena, ", from %s%s",
                           local_time_text(run->arena, timestamp_ms(sheet->started), run->now_ms),
                           sheet->replay
                               ? ", in a replay with no bonus (the void attempt is not listed)"
                               : "");
    print_line(STYLE_PLAIN, "%s%s", sheet->name, start);
    show_symbols(run->arena, sheet->symbols, sheet->n_symbols);
    for (size_t i = 0; i < sheet->n_verdicts; i++) {
        const Hap__V1__Verdict *verdict = sheet->verdicts[i];
        const char *words = verdict_words(verdict->result, false);
        if (is_timed) printf("%9.3f s", verdict->after_ms / (double)SECOND_MS);
        print_line(STYLE_OF_POINTS(verdict->points), "  %s: %s (%+d)", verdict->answer,
                   words ? words : verdict->result, verdict->points);
    }
}

static void show_round(const command_run_t *run, const Hap__V1__GetHistoryResponse *history) {
    if (!history->result) return;
    print_line(STYLE_BOLD, "%s", gyul_round_title(run->arena, run->view, history->result->round));
    if (!has_window(run->view))
        show_symbols(run->arena, history->result->symbols, history->result->n_symbols);
    for (size_t i = 0; i < history->n_sheets; i++) show_sheet(run, history->sheets[i]);
}

static status_t fill_sheets(command_run_t *run) {
    Hap__V1__GetHistoryRequest *request = run->request;
    const Hap__V1__GyulRules *rules = run->view->settings ? run->view->settings->gyul_rules : NULL;
    if (cli_game_of(run->view) != &cli_gyul || !rules)
        return problem_set(run->problem, STATUS_FAILED_PRECONDITION, "Only Gyul! Hap! has sheets.");
    request->round = rules->skip_test ? 1 : 0;
    if (run->words.count == 0 || word_number(run->words.at[0], &request->round)) return STATUS_OK;
    return problem_set(run->problem, STATUS_INVALID_ARGUMENT, "Give a round's number, or none.");
}

static status_t print_sheets(command_run_t *run) {
    Hap__V1__GetHistoryRequest *request = run->request;
    Hap__V1__GetHistoryResponse *history = run->reply;
    show_round(run, history);
    while (run->words.count == 0 && request->round++ < history->rounds) {
        TRY(client_call(run->client, run->arena, run->method, request, &history, run->problem));
        message_make_printable(&history->base);
        putchar('\n');
        show_round(run, history);
    }
    return STATUS_OK;
}

const cli_command_t sheet_commands[] = {
    {"sheets", "[ROUND]", "After Gyul! Hap!, list everybody's answers", "MatchService/GetHistory",
     .words_max = 1, .fill = fill_sheets, .print = print_sheets,
     .more =
         "On everybody's own clock, each sheet has its player's board, and each answer its time\n"
         "from their start. Answers in a void attempt count for nothing, and are left out."},
    {0},
};
