/* Gyul! Hap!'s descriptor, with its command, and its set-up and prompt for `hap play`. */
#include "clients/cli/base/duration.h"
#include "clients/cli/games/gyul/gyul.h"

enum { COUNTDOWN_SECONDS = 8 };

static status_t print_answer_reply(command_run_t *run) {
    const Hap__V1__SubmitAnswerResponse *reply = run->reply;
    show_verdicts(reply->verdicts, reply->n_verdicts);
    return STATUS_OK;
}

static status_t fill_answer(command_run_t *run) {
    if (view_is_countdown(run->view))
        return problem_set(
            run->problem, STATUS_FAILED_PRECONDITION,
            "This is the break, and the next board is not shown yet. Nothing was sent.");
    ((Hap__V1__SubmitAnswerRequest *)run->request)->round = view_own_round(run->view);
    return STATUS_OK;
}

static const cli_command_t commands[] = {
    {"answer", "TEXT", "Answer in Gyul! Hap!: `3 5 2` or `gyul`", "GyulService/SubmitAnswer", NULL,
     1, WORDS_ANY, 1, .text_field = "text", .is_move = true, .fill = fill_answer,
     .print = print_answer_reply},
    {"hurry", "", "After your GYUL, have the bots finish at once", "GyulService/HurryBots",
     "The bots have given their answers."},
    {0},
};

const char *gyul_round_title(arena_t *arena, const Hap__V1__View *view, uint32_t round) {
    const Hap__V1__GyulRules *rules = view->settings ? view->settings->gyul_rules : NULL;
    if (rules ? round > rules->rounds : view->n_tiebreak > 0) return "A tiebreaker";
    if (round == 0) return "The test round";
    return round_title(arena, round, rules ? rules->rounds : 0);
}

static const char *phase_title(arena_t *arena, const Hap__V1__View *view) {
    return view_is_in(view, "window") ? window_title(arena, view)
                                      : gyul_round_title(arena, view, view->round);
}

/* In the REPL, the reply to an answer has already shown its verdicts. An answer that the host
 * entered has no such reply, so the sheet is shown instead. */
static bool show_answer_event(const Hap__V1__Event *event, event_context_t context) {
    const Hap__V1__Sheet *sheet = context.view->sheet;
    if (!context.in_repl) return false;
    if (strcmp(event->kind, "round-started") == 0) return true;
    if (strcmp(event->kind, "entered") != 0 || !sheet) return strcmp(event->kind, "answer") == 0;
    print_line(STYLE_WARNING, "* %s Your sheet:", event->text);
    show_verdicts(sheet->verdicts, sheet->n_verdicts);
    return true;
}

static status_t fill_entered(command_run_t *run) {
    Hap__V1__EnterSubmissionRequest *request = run->request;
    /* The host's view does not say which round of a window a player has reached. */
    words_t words = run->in_repl ? words_split(run->arena, run->words, " ") : run->words;
    bool names_round = words.count > 2 && strcmp(notation_word(words.at[0]).text, "round") == 0 &&
                       word_number(words.at[1], &request->round);
    if (run->view->window && !names_round)
        return problem_set(
            run->problem, STATUS_INVALID_ARGUMENT,
            "Name the round that the player has started, as in `enter Ann round 2 3 5 2`.");
    request->answer =
        names_round ? words_joined(run->arena, words, 2) : words_joined(run->arena, run->words, 0);
    return STATUS_OK;
}

static void configure(arena_t *arena, const play_settings_t *settings,
                      Hap__V1__CreateMatchRequest *request) {
    bool is_short = settings->seconds && settings->seconds < 10 * COUNTDOWN_SECONDS;
    request->phase_lengths = MESSAGE_NEW(arena, hap__v1__phase_lengths);
    request->phase_lengths->round = settings->seconds;
    request->phase_lengths->countdown = is_short ? 1 + settings->seconds / 12 : COUNTDOWN_SECONDS;
    request->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    request->gyul_rules->rounds = settings->rounds;
    request->gyul_rules->skip_test = settings->skips_test;
    request->gyul_rules->window_seconds = settings->window_seconds;
}

static const char *spell_symbol(arena_t *arena, const char *text) {
    static const char *const shapes[] = {"star", "moon", "sun"};
    if (face_from_words(notation_word(text).text, shapes) != CARD_NONE) return text;
    card_t symbol = spelling_face(arena, text, shapes);
    return symbol == CARD_NONE ? NULL : gyul_symbol_name(symbol);
}

static void show_schedule(arena_t *arena, const Hap__V1__View *view) {
    if (has_window(view)) {
        show_window_schedule(arena, view);
        return;
    }
    const Hap__V1__PhaseLengths *lengths = view->settings->phase_lengths;
    show_setting("The countdown before each round lasts %s.",
                 duration_text(arena, lengths->countdown));
    show_setting("Each round lasts %s.", duration_text(arena, lengths->round));
}

static const char *verdicts_text(const Hap__V1__View *view) {
    bool are_held_back = view->settings->gyul_rules->verdicts_at_end;
    if (has_window(view) && are_held_back)
        return "Verdicts come when the window closes, and a round runs its full time.";
    if (has_window(view)) return "Verdicts come at once, and a correct GYUL ends a player's round.";
    if (are_held_back) return "Verdicts come at the end of a round, which runs its full time.";
    if (view->settings->no_early_close)
        return "Verdicts come at once, and a round runs its full time.";
    return "Verdicts come at once, and a round ends early when everybody has rightly called GYUL.";
}

static void show_rules(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__CreateMatchRequest *request) {
    const Hap__V1__GyulRules *rules = view->settings->gyul_rules;
    if (!rules) return;
    show_setting("The match has %s, %s.", count_text(arena, rules->rounds, "scored round"),
                 rules->skip_test ? "and no test round" : "after a test round");
    show_setting("%s", verdicts_text(view));
    if (has_window(view))
        show_setting("Each player's boards are shuffled for them alone, and the fastest correct "
                     "GYUL gets the bonus.");
    if (rules->lock_chat)
        show_setting("While a %s is open, players can write only to the host.",
                     has_window(view) ? "window" : "round");
    if (request->n_gyul_boards) {
        show_setting("The file gives %s, to be played first%s. Any others are drawn.",
                     count_text(arena, request->n_gyul_boards, "board"),
                     rules->skip_test ? "" : ", from the test round on");
    } else {
        show_setting("The boards are drawn.");
    }
}

static const char *implied_command(arena_t *arena, const Hap__V1__View *view, const char *line) {
    (void)arena, (void)view;
    gyul_answers_t answers;
    bool is_answer =
        strpbrk(line, "0123456789") || gyul_answers_parse(line, &answers, NULL) == STATUS_OK;
    return is_answer ? "answer" : NULL;
}

static const char *hint(const Hap__V1__View *view) {
    if (view->window && !view->window->started) return window_hint(view);
    if (!view->window && !view_is_in(view, "round")) return NULL;
    return "Type a hap's three numbers, such as `3 5 2`. When none is left, type `gyul`.";
}

static status_t print_rules(command_run_t *run) {
    show_introduction(&cli_gyul);
    if (run->view && has_window(run->view))
        print_line(STYLE_PLAIN, "Start each round yourself before the window closes. The fastest "
                                "correct GYUL of a round gets 1 more.");
    else
        print_line(
            STYLE_PLAIN,
            "Everybody has a sheet of their own. The first correct GYUL of a round gets 1 more.");
    print_line(STYLE_PLAIN, "The most points wins. Tied leaders play up to three tiebreakers, and "
                            "then the seed decides.");
    return STATUS_OK;
}

const cli_game_t cli_gyul = {
    .name = "gyul-hap",
    .short_name = "gyul",
    .title = "Gyul! Hap!",
    .countdown_phase = "break",
    .commands =
        (const game_commands_t[]){
            {"ready", window_commands}, {"ready", commands}, {"export", sheet_commands}, {0}},
    .show_outcome = show_gyul_outcome,
    .phase_title = phase_title,
    .show_phase = show_gyul_phase,
    .show_event = show_answer_event,
    .show_changes = show_window_changes,
    .rounds_help = "3 in Gyul! Hap!",
    .seconds_help = "300 in Gyul! Hap!",
    .bot_count = 3,
    .introduction = {"Find every hap among nine symbols (+1 each, -1 for a wrong one), then call "
                     "GYUL (+3, or -2 if one is left)."},
    .configure = configure,
    .implied_command = implied_command,
    .hint = hint,
    .fill_entered = fill_entered,
    .rules_field = "gyulRules",
    .spellings = (const spelling_t[]){{"symbols", spell_symbol}, {0}},
    .aliases = (const setting_alias_t[]){{"boards", "gyulBoards"},
                                         {"boards", "rounds", "gyulRules"},
                                         {"window", "windowSeconds", "gyulRules"},
                                         {"windowlength", "windowSeconds", "gyulRules"},
                                         {0}},
    .print_rules = print_rules,
    .show_schedule = show_schedule,
    .has_own_clocks = has_window,
    .show_rules = show_rules,
    .adjudicate = adjudicate_gyul,
    .recognises = recognise_gyul,
    .bench_name = "gyul",
    .bench = &bench_gyul,
};
