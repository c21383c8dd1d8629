#include "clients/cli/lobby/summary.h"

#include <stdio.h>
#include <time.h>

#include "clients/cli/base/duration.h"
#include "clients/cli/match/local_time.h"
#include "clients/cli/match/schedule_text.h"
#include "clients/cli/match/show.h"
#include "common/base/memory.h"
#include "common/match/seats.h"

enum {
    HOUR_SECONDS = 3600,
    /* A phase that is shorter than these was more likely meant in minutes or hours. */
    BRIEF_LIVE_SECONDS = 10,
    BRIEF_SLOW_SECONDS = 600,
};

typedef Hap__V1__CreateMatchRequest request_t;

static void show_heading(const char *heading) {
    putchar('\n');
    print_line(STYLE_BOLD, "%s", heading);
}

static void show_each_seat(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    size_t free_count = 0;
    for (size_t i = 0; i < view->n_seats && i < request->n_seats; i++) {
        const Hap__V1__Seat *seat = view->seats[i];
        const Hap__V1__SeatSpec *spec = request->seats[i];
        const char *tome = spec->tome ? ", with a Challenge Tome" : "";
        if (*seat->bot) {
            show_setting("%s, a %s bot%s", seat->name, seat->bot, tome);
        } else if (*seat->name || spec->tome) {
            show_setting("%s%s%s", *seat->name ? seat->name : "A free seat",
                         spec->me ? " (you)" : "", tome);
        } else {
            free_count++;
        }
    }
    if (free_count) show_setting("%s", count_text(arena, free_count, "free seat"));
}

static const char *fate_of_free_seats(arena_t *arena, const request_t *request) {
    fill_t fill = FILL_NEVER;
    if (seats_read_fill(request->fill_with, &fill, NULL) != STATUS_OK || fill == FILL_NEVER)
        return "the match expires";
    const char *fate = fill == FILL_NOBODY ? "the match starts without them"
                                           : arena_printf(arena, "%s bots take them",
                                                          notation_word(request->fill_with).text);
    if (request->min_players > 1) {
        return arena_printf(arena, "%s, provided that at least %u people are seated", fate,
                            request->min_players);
    }
    return arena_printf(arena, "%s, provided that %s seated", fate,
                        fill == FILL_NOBODY ? "enough are" : "somebody is");
}

static void show_set_start(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    time_t start = view->settings->starts_at->seconds;
    char when[sizeof "2001-02-03 04:05:06"];
    strftime(when, sizeof when, "%F %T", gmtime_r(&start, &(struct tm){0}));
    show_setting("The match starts at %s UTC, which is in %s.", when,
                 time_left_text(arena, (start - time(NULL)) * SECOND_MS));
    bool has_free_seats = false;
    for (size_t i = 0; i < view->n_seats; i++) has_free_seats |= !*view->seats[i]->name;
    if (has_free_seats)
        show_setting("If seats are still free then, %s.", fate_of_free_seats(arena, request));
}

static bool has_own_clocks(const Hap__V1__View *view) {
    const cli_game_t *game = cli_game_of(view);
    return game->has_own_clocks && game->has_own_clocks(view);
}

static void show_start(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    if (view->settings->starts_at) {
        show_set_start(arena, view, request);
        return;
    }
    const char *wait = duration_text(arena, view->settings->phase_lengths->open);
    if (view_is_in(view, "open")) {
        show_setting("Seats stay open for %s. If some are still free then, %s.", wait,
                     fate_of_free_seats(arena, request));
    }
    bool has_links = false;
    for (size_t i = 0; i < view->n_seats; i++) has_links |= view->seats[i]->unclaimed;
    if (!has_links) return;
    if (view->settings->schedule)
        show_setting(
            "Play does not wait for links to be claimed; \"firstDay\" can leave more time.");
    else if (has_own_clocks(view))
        show_setting("Play does not wait for links: each player claims theirs when they come.");
    else
        show_setting("Play waits up to %s for the seats' links to be claimed.", wait);
}

static void show_daily_deadline(arena_t *arena, const Hap__V1__View *view,
                                const request_t *request) {
    show_setting("Deadlines fall at %s.", schedule_text(arena, view->settings->schedule));
    if (view->deadline && !view_is_in(view, "open")) {
        show_setting(
            "The first is at %s, by your clock.",
            local_time_text(arena, timestamp_ms(view->deadline), (int64_t)time(NULL) * SECOND_MS));
    }
    const Hap__V1__PhaseLengths *given = request->phase_lengths;
    if (request->phase_seconds ||
        (given && (given->pregame || given->draft || given->placement || given->round))) {
        char *warning = "The phases' lengths count for nothing while the match has a schedule.";
        show_warnings(&warning, 1);
    }
}

static void show_clock_rules(arena_t *arena, const Hap__V1__Settings *settings) {
    if (settings->phase_lengths->turn) return; /* A game in turns has no such rules. */
    show_setting("%s", settings->no_early_close
                           ? "Each phase runs to its deadline, even if everybody is ready."
                           : "A phase closes early once everybody is ready.");
    if (strcmp(settings->pace, "live") == 0) return;
    show_setting("Each player gets %s.", settings->extensions
                                             ? count_text(arena, settings->extensions, "extension")
                                             : "no extension");
}

/* A host who sets rounds of hours rarely wants the other phases to keep their live lengths. */
static void warn_of_pace(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    static const Hap__V1__PhaseLengths none = HAP__V1__PHASE_LENGTHS__INIT;
    const Hap__V1__PhaseLengths *lengths = view->settings->phase_lengths;
    const Hap__V1__PhaseLengths *given = request->phase_lengths ? request->phase_lengths : &none;
    if (*request->pace || *request->preset || request->phase_seconds ||
        lengths->round < HOUR_SECONDS)
        return;
    words_t brief = {0};
    if (lengths->pregame && !given->pregame) words_push(arena, &brief, "the pregame");
    if (lengths->draft && !given->draft) words_push(arena, &brief, "the draft");
    if (lengths->placement && !given->placement) words_push(arena, &brief, "placement");
    if (!brief.count) return;
    char *warning = arena_printf(arena,
                                 "A round lasts %s, but the pace is live, which keeps these short: "
                                 "%s. For play over days, add \"pace\": \"correspondence\".",
                                 duration_text(arena, lengths->round),
                                 list_text(arena, brief.at, brief.count, ", "));
    show_warnings(&warning, 1);
}

/* A number alone is seconds, but a host who plays over days thinks in hours. */
static void warn_of_brief_phases(arena_t *arena, const Hap__V1__View *view,
                                 const request_t *request) {
    const Hap__V1__PhaseLengths *given = request->phase_lengths;
    if (!given) return;
    bool is_slow = (strcmp(view->settings->pace, "live") != 0 && !has_own_clocks(view)) ||
                   view->settings->phase_lengths->round >= HOUR_SECONDS;
    const struct {
        const char *name;
        uint32_t seconds;
    } phases[] = {{"open", given->open},
                  {"pregame", given->pregame},
                  {"draft", given->draft},
                  {"placement", given->placement},
                  {"round", given->round}};
    for (size_t i = 0; i < COUNT_OF(phases); i++) {
        uint32_t seconds = phases[i].seconds;
        if (!seconds || seconds >= (is_slow ? BRIEF_SLOW_SECONDS : BRIEF_LIVE_SECONDS)) continue;
        char *warning =
            arena_printf(arena,
                         "\"%s\" is only %s. A number alone is seconds; for more, give "
                         "its unit, as in \"%s\".",
                         phases[i].name, duration_text(arena, seconds), is_slow ? "24h" : "5 min");
        show_warnings(&warning, 1);
    }
}

static void show_shared_rules(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    const Hap__V1__Settings *settings = view->settings;
    if (settings->replace_after_missed) {
        show_setting("A bot takes the seat of a player who misses %s in a row.",
                     count_text(arena, settings->replace_after_missed, "round"));
    } else {
        show_setting("A player who misses rounds keeps their seat.");
    }
    show_setting("%s", settings->seed_chosen
                           ? "The file's seed decides every draw, and everybody is told so."
                           : "The seed is random.");
    show_setting("%s", settings->listed ? "The match is listed, so anybody may join or watch."
                                        : "The match is not listed, so only its links lead to it.");
    if (*settings->host_sees) show_setting(HOST_SEES_ALL " Every player is told so.");
    if (*settings->chat) {
        show_setting("%s", strcmp(settings->chat, "off") == 0 ? "Chat is off."
                                                              : "There are no private messages.");
    }
    for (size_t i = 0; i < request->n_metadata; i++) {
        show_setting("It has the label %s=%s, which players do not see.", request->metadata[i]->key,
                     request->metadata[i]->value);
    }
    if (request->webhook) show_setting("News of the match goes to the file's webhook.");
}

/* Who claims a link or takes a free seat may still change the answer. */
static void show_rating(arena_t *arena, const Hap__V1__View *view) {
    show_setting("As things stand, the match is %s", rating_text(arena, view->settings));
    show_warnings(view->warnings, view->n_warnings);
}

void summary_show(arena_t *arena, const Hap__V1__View *view, const request_t *request) {
    const Hap__V1__Settings *settings = view->settings;
    if (!settings || !settings->phase_lengths) return;
    const cli_game_t *game = cli_game_of(view);
    print_line(STYLE_PLAIN, "%s, played %s%s.", game->title,
               strcmp(settings->pace, "live") == 0 ? "live" : "by correspondence",
               *settings->title ? arena_printf(arena, ", under the title \"%s\"", settings->title)
                                : "");
    show_heading(count_text(arena, view->n_seats, "seat"));
    show_each_seat(arena, view, request);
    show_heading("Schedule");
    show_start(arena, view, request);
    if (settings->schedule) {
        show_daily_deadline(arena, view, request);
    } else {
        if (game->show_schedule) game->show_schedule(arena, view);
        warn_of_pace(arena, view, request);
        warn_of_brief_phases(arena, view, request);
    }
    show_clock_rules(arena, settings);
    show_heading("Rules");
    if (game->show_rules) game->show_rules(arena, view, request);
    show_shared_rules(arena, view, request);
    show_rating(arena, view);
}
