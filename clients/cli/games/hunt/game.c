/* Hap Hunt's descriptor, with its set-up and its prompt for `hap play`. */
#include "clients/cli/base/duration.h"
#include "clients/cli/games/hunt/hunt.h"
#include "clients/cli/games/hunt/spellings.h"

/* Bots move at once, so a long deadline costs nothing and gives a new player time to read. */
enum { DEFAULT_PHASE_SECONDS = 24 * 3600 };

static const char *phase_title(arena_t *arena, const Hap__V1__View *view) {
    if (view_is_in(view, "pregame")) return "Pregame";
    if (view_is_in(view, "draft")) return arena_printf(arena, "Draft, round %u", view->round);
    if (view_is_in(view, "placement")) return "Placement";
    const Hap__V1__HouseRules *rules = view->settings ? view->settings->house_rules : NULL;
    return round_title(arena, view->round, rules ? rules->rounds : 0);
}

static void configure(arena_t *arena, const play_settings_t *settings,
                      Hap__V1__CreateMatchRequest *request) {
    request->phase_seconds = settings->seconds ? settings->seconds : DEFAULT_PHASE_SECONDS;
    request->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
    request->house_rules->rounds = settings->rounds;
}

static void show_schedule(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__PhaseLengths *lengths = view->settings->phase_lengths;
    show_setting("The pregame lasts %s.", duration_text(arena, lengths->pregame));
    show_setting("Each round of the draft lasts %s.", duration_text(arena, lengths->draft));
    show_setting("Placement lasts %s.", duration_text(arena, lengths->placement));
    show_setting("Each round lasts %s.", duration_text(arena, lengths->round));
}

static void show_rules(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__CreateMatchRequest *request) {
    const Hap__V1__HouseRules *rules = view->settings->house_rules;
    if (!rules) return;
    show_setting("The match has %s.", count_text(arena, rules->rounds, "round"));
    show_setting("A hand of move cards that may not be spent is %s.",
                 rules->refill_dead_hand ? "replaced" : "not replaced");
    show_setting("%s may take a Challenge Tome in the pregame.",
                 rules->open_tomes ? "Anybody" : "Nobody");
    words_t spaces = {0};
    for (size_t i = 0; i < request->n_spaces; i++) {
        const Hap__V1__Space *space = request->spaces[i];
        words_push(arena, &spaces, arena_printf(arena, "%u on %s", space->number, space->at));
    }
    show_setting("The special spaces are %s.", spaces.count
                                                   ? list_text(arena, spaces.at, spaces.count, ", ")
                                                   : "in their standard places");
    if (request->n_board) {
        show_setting("The file places %s on the board, and any others are shuffled.",
                     count_text(arena, request->n_board, "Hap Card"));
    } else {
        show_setting("The Hap Cards on the board are shuffled.");
    }
}

static const char *implied_command(arena_t *arena, const Hap__V1__View *view, const char *line) {
    words_t words = words_read(arena, line, 0);
    const char *first = words.at[0];
    square_t square;
    if (view_is_in(view, "draft")) {
        words_t picks = spell_words(arena, spell_power, words);
        bool is_power = picks.count && spell_power(arena, picks.at[0]);
        return is_power || strpbrk(first, "0123456789") ? "pick" : NULL;
    }
    if (view_is_in(view, "placement")) {
        return square_parse(first, &square, NULL) == STATUS_OK ? "start" : NULL;
    }
    if (!order_begins_with(first)) return NULL;
    typed_order_t typed;
    bool is_extras_alone =
        order_read(arena, view, words, &typed, NULL) == STATUS_OK && !order_has_move(typed.order);
    return is_extras_alone ? "amend" : "order";
}

static const char *hint(const Hap__V1__View *view) {
    if (view_is_in(view, "draft") && view->you->picks_owed) {
        return view->you->picks_owed > 1
                   ? "Type two numbers from different categories, such as `1 15`. A power that "
                     "several players pick goes to nobody. `rules 15` tells a power's catch."
                   : "Type one power's number. `rules 15` explains one, and `rules` all.";
    }
    if (view_is_in(view, "placement")) {
        return "Type a square that holds a card, such as `C2`. You do not get that card.";
    }
    if (!view_is_in(view, "round")) return NULL;
    return view->you->n_choices
               ? "Type a move's number, and any extras after it on the same line; or `help`."
               : "Type a move's number, a direction and a move card (`E 2`), or `help`.";
}

const cli_game_t cli_hunt = {
    .name = "hap-hunt",
    .short_name = "hunt",
    .title = "Hap Hunt",
    .commands = (const game_commands_t[]){{"ready", hunt_move_commands},
                                          {"leave", hunt_tome_commands},
                                          {"say", hunt_trade_commands},
                                          {"links", hunt_host_commands},
                                          {"freeze", hunt_adjust_commands},
                                          {0}},
    .show_outcome = show_hunt_outcome,
    .phase_title = phase_title,
    .show_phase = show_hunt_phase,
    .show_offers = show_hunt_offers,
    .show_event = show_hunt_event,
    .show_changes = show_hunt_changes,
    .rounds_help = "20 in Hap Hunt",
    .seconds_help = "a day",
    .bot_count = 3,
    .skipped_phase = "pregame", /* Without tomes there is nothing to do in it. */
    .introduction = {"SRB is a Square, Red, on Black: shapes are Triangle, Square and Circle; "
                     "colours Red, Blue and Green; backgrounds Black, Grey and White.",
                     "First you draft two powers. Then, each round, everybody moves at once, in a "
                     "direction on their cardinal card and as far as one move card. Land alone on "
                     "a card to take it. Each hap in your hand scores a point."},
    .configure = configure,
    .implied_command = implied_command,
    .hint = hint,
    .fill_entered = fill_hunt_entered,
    .print_rules = print_hunt_rules,
    .rules_field = "houseRules",
    .spellings = hunt_spellings,
    .show_schedule = show_schedule,
    .show_rules = show_rules,
    .adjudicate = adjudicate_hunt,
    .bench_name = "hunt",
    .bench = &bench_hunt,
};
