/* The duel's descriptor, with its command, and its set-up and prompt for `hap play`. */
#include "clients/cli/base/duration.h"
#include "clients/cli/games/duel/duel.h"
#include "common/games/duel/rules/call.h"

/* In the REPL, the call's own event shows its verdict. */
static status_t print_call_reply(command_run_t *run) {
    const Hap__V1__SubmitAnswerResponse *reply = run->reply;
    for (size_t i = 0; i < reply->n_verdicts && !run->in_repl && run->view->you; i++)
        show_duel_call(run->view->you->name, reply->verdicts[i]);
    return STATUS_OK;
}

static const cli_command_t commands[] = {
    {"answer", "TEXT", "Call in the duel: `3 5 2`, `gyul` or `pass`", "GyulService/SubmitAnswer",
     NULL, 1, WORDS_ANY, 1, .text_field = "text", .is_move = true, .print = print_call_reply},
    {0},
};

static const char *phase_title(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__GyulRules *rules = view->settings ? view->settings->gyul_rules : NULL;
    if (rules ? view->round > rules->rounds : view->n_tiebreak > 0)
        return arena_printf(arena, "Board %u, a tiebreaker", view->round);
    return rules ? arena_printf(arena, "Board %u of %u", view->round, rules->rounds)
                 : arena_printf(arena, "Board %u", view->round);
}

static status_t fill_entered(command_run_t *run) {
    Hap__V1__EnterSubmissionRequest *request = run->request;
    request->answer = words_joined(run->arena, run->words, 0);
    return STATUS_OK;
}

static void configure(arena_t *arena, const play_settings_t *settings,
                      Hap__V1__CreateMatchRequest *request) {
    request->phase_lengths = MESSAGE_NEW(arena, hap__v1__phase_lengths);
    request->phase_lengths->turn = settings->seconds;
    request->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    request->gyul_rules->rounds = settings->rounds;
    request->gyul_rules->window_seconds = settings->window_seconds; /* For the server to refuse. */
}

static void show_schedule(arena_t *arena, const Hap__V1__View *view) {
    show_setting("Each turn lasts %s.", duration_text(arena, view->settings->phase_lengths->turn));
    show_setting("After a hap, its caller has 5 seconds to call GYUL or pass.");
}

static void show_rules(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__CreateMatchRequest *request) {
    const Hap__V1__GyulRules *rules = view->settings->gyul_rules;
    if (!rules) return;
    show_setting("The duel has %s, and up to three more after a tie.",
                 count_text(arena, rules->rounds, "board"));
    if (request->n_gyul_boards) {
        show_setting("The file gives %s, to be played first. Any others are drawn.",
                     count_text(arena, request->n_gyul_boards, "board"));
    } else {
        show_setting("The boards are drawn.");
    }
}

static const char *implied_command(arena_t *arena, const Hap__V1__View *view, const char *line) {
    (void)arena, (void)view;
    duel_call_t call;
    bool is_call = strpbrk(line, "0123456789") || duel_call_parse(line, &call, NULL) == STATUS_OK;
    return is_call ? "answer" : NULL;
}

static const char *hint(const Hap__V1__View *view) {
    if (!view_is_in(view, "round")) return NULL;
    return "On your turn, type a hap's three numbers, such as `3 5 2`, or `gyul`, or `pass`.";
}

static status_t print_rules(command_run_t *run) {
    (void)run;
    show_introduction(&cli_duel);
    print_line(STYLE_PLAIN, "A hap that was called already is a wrong call. A pass, or no call in "
                            "time, costs nothing.");
    print_line(STYLE_PLAIN, "The most points wins. On a tie up to three more boards are played; "
                            "then fewer wrong calls wins, and then the seed decides.");
    return STATUS_OK;
}

const cli_game_t cli_duel = {
    .name = "gyul-duel",
    .short_name = "duel",
    .title = "Gyul! Hap! duel",
    .countdown_phase = "break",
    .commands = (const game_commands_t[]){{"ready", commands}, {0}},
    .show_outcome = show_duel_outcome,
    .phase_title = phase_title,
    .show_phase = show_duel_phase,
    .show_event = show_duel_event,
    .rounds_help = "10 boards in the duel",
    .seconds_help = "15 for a turn of the duel",
    .bot_count = 1,
    .introduction = {"Take turns to call a hap among nine symbols (+1). When none is left, call "
                     "GYUL (+3). A wrong call costs 1.",
                     "After your hap you have 5 seconds to call GYUL. Six turns without a correct "
                     "call end the board."},
    .configure = configure,
    .implied_command = implied_command,
    .hint = hint,
    .fill_entered = fill_entered,
    .rules_field = "gyulRules",
    .aliases = (const setting_alias_t[]){{"boards", "gyulBoards"},
                                         {"boards", "rounds", "gyulRules"},
                                         {"turnseconds", "turn", "phaseLengths"},
                                         {"turnlength", "turn", "phaseLengths"},
                                         {0}},
    .print_rules = print_rules,
    .show_schedule = show_schedule,
    .show_rules = show_rules,
    .adjudicate = adjudicate_duel,
};
