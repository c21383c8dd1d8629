#include "clients/cli/match/show.h"

#include <stdio.h>

#include "clients/cli/match/local_time.h"
#include "common/base/memory.h"
#include "common/base/notation.h"
#include "common/games/standings.h"
#include "common/match/rating.h"

bool view_is_over(const Hap__V1__View *view) {
    return view_is_in(view, "finished") || view_is_in(view, "aborted");
}

bool view_is_countdown(const Hap__V1__View *view) {
    const char *phase = cli_game_of(view)->countdown_phase;
    return phase && view_is_in(view, phase);
}

const char *view_title(arena_t *arena, const Hap__V1__View *view) {
    if (view_is_in(view, "open")) return "Waiting for players";
    if (view_is_in(view, "finished")) return "The match is over";
    if (view_is_in(view, "aborted")) return "The match was aborted";
    return arena_printf(arena, "%s%s", cli_game_of(view)->phase_title(arena, view),
                        view_is_countdown(view) ? " is next" : "");
}

const char *round_title(arena_t *arena, uint32_t round, uint32_t round_count) {
    return round_count ? arena_printf(arena, "Round %u of %u", round, round_count)
                       : arena_printf(arena, "Round %u", round);
}

static void show_heading(arena_t *arena, const Hap__V1__View *view, int64_t now_ms) {
    const char *clock = view->paused ? ", paused" : "";
    if (view->deadline) {
        int64_t deadline_ms = timestamp_ms(view->deadline);
        const char *what = *view->turn ? arena_printf(arena, "%s's turn ends in", view->turn)
                           : view_is_countdown(view) ? "in"
                                                     : "closes in";
        clock =
            arena_printf(arena, ", %s %s, at %s", what, time_left_text(arena, deadline_ms - now_ms),
                         local_time_text(arena, deadline_ms, now_ms));
    }
    const char *title =
        view->settings && *view->settings->title ? view->settings->title : cli_game_of(view)->title;
    putchar('\n');
    print_line(STYLE_BOLD, "== %s: %s%s ==", title, view_title(arena, view), clock);
}

void show_seats(arena_t *arena, const Hap__V1__View *view) {
    char **texts = ARENA_ARRAY(arena, char *, view->n_seats + 1);
    for (size_t i = 0; i < view->n_seats; i++) {
        const Hap__V1__Seat *seat = view->seats[i];
        const char *state = seat->frozen      ? " (frozen)"
                            : *seat->bot      ? " (bot)"
                            : seat->unclaimed ? " (unclaimed)"
                            : *view->turn     ? ""
                            : seat->ready     ? " (ready)"
                            : seat->submitted ? " (submitted)"
                                              : "";
        texts[i] = arena_printf(arena, "%s%s%s", *seat->name ? seat->name : "(free)", state,
                                seat->tome ? " with a tome" : "");
    }
    print_line(STYLE_PLAIN, "Seats: %s", list_text(arena, texts, view->n_seats, ", "));
    if (view->n_cohosts)
        print_line(STYLE_PLAIN, "Co-hosts: %s",
                   list_text(arena, view->cohosts, view->n_cohosts, ", "));
    if (view->settings && *view->settings->host_sees) print_line(STYLE_WARNING, HOST_SEES_ALL);
}

void show_standings(arena_t *arena, const Hap__V1__View *view) {
    if (view->n_standings) print_line(STYLE_BOLD, "Standings");
    for (size_t i = 0; i < view->n_standings; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        bool is_you = view->you && strcmp(view->you->name, line->name) == 0;
        print_line(is_you ? STYLE_ACCENT : STYLE_PLAIN, "  %2u. %5g  %s%s%s%s%s%s", line->rank,
                   line->score, line->name,
                   line->tol ? arena_printf(arena, ", Token of Life x%u", line->tol) : "",
                   line->tod ? ", Token of Death" : "", line->moe ? ", MoE" : "",
                   line->head_of_household ? ", Head of Household" : "",
                   standing_notes(line, arena));
    }
}

const char *rating_text(arena_t *arena, const Hap__V1__Settings *settings) {
    const char *reason = rating_reason_text(settings->unrated_reason, arena);
    if (settings->rated) return "rated.";
    return reason ? arena_printf(arena, "not rated. %s", reason) : "not rated.";
}

static bool is_last_left(const Hap__V1__View *view) {
    if (!view->you || view_is_over(view)) return false;
    for (size_t i = 0; i < view->n_seats; i++) {
        bool is_you = strcmp(view->seats[i]->name, view->you->name) == 0;
        bool has_forfeited = view->seats[i]->forfeit[0] != '\0';
        if (is_you == has_forfeited) return false;
    }
    return view->n_seats > 1;
}

void show_view(arena_t *arena, const Hap__V1__View *view, int64_t now_ms, bool with_outcome) {
    const cli_game_t *game = cli_game_of(view);
    if (with_outcome) game->show_outcome(arena, view);
    show_heading(arena, view, now_ms);
    if (!view_is_over(view)) {
        if (!view->you || view_is_in(view, "open")) show_seats(arena, view);
        game->show_phase(arena, view);
    }
    if (!view_is_in(view, "round") || !view->you) show_standings(arena, view);
    if (view_is_over(view) && view->settings)
        print_line(STYLE_PLAIN, "It is %s", rating_text(arena, view->settings));
    if (game->show_offers) game->show_offers(arena, view);
    show_warnings(view->warnings, view->n_warnings);
    if (is_last_left(view))
        print_line(STYLE_ACCENT, "Everybody else has forfeited. `claim-win` ends the match now.");
    show_duties(view);
}

void show_introduction(const cli_game_t *game) {
    print_line(STYLE_PLAIN,
               "A hap is three cards whose shapes, colours and backgrounds are each all "
               "the same or all different.");
    for (size_t i = 0; i < COUNT_OF(game->introduction) && game->introduction[i]; i++) {
        print_line(STYLE_PLAIN, "%s", game->introduction[i]);
    }
}

void show_duties(const Hap__V1__View *view) {
    for (size_t i = 0; i < view->n_owed; i++) {
        if (strcmp(view->owed[i]->kind, "offer") == 0) continue;
        print_line(STYLE_ACCENT, "To do: %s", view->owed[i]->text);
    }
}

void show_hint(const Hap__V1__View *view) {
    if (!view->you || view_is_over(view) || view_is_in(view, "open")) return;
    const char *hint = cli_game_of(view)->hint(view);
    if (hint)
        print_line(STYLE_FAINT, "%s", hint);
    else if (!view->settings || !view->settings->no_early_close)
        print_line(STYLE_FAINT, "Type `ready` to go on without waiting.");
}

void show_warnings(char *const *warnings, size_t count) {
    for (size_t i = 0; i < count; i++) print_line(STYLE_WARNING, "  Mind: %s", warnings[i]);
}

static const char *deadline_note(arena_t *arena, const Hap__V1__Event *event) {
    if (!event->deadline) return "";
    return arena_printf(
        arena, " The deadline is %s.",
        local_time_text(arena, timestamp_ms(event->deadline), timestamp_ms(event->at)));
}

bool event_is_message(const Hap__V1__Event *event) {
    return strcmp(event->kind, "chat") == 0 || strcmp(event->kind, "private-chat") == 0;
}

/* The members other than the sender, as `tell` takes them. */
static const char *receivers_text(arena_t *arena, const Hap__V1__Event *event) {
    words_t names = {0};
    for (size_t i = 0; i < event->n_members; i++) {
        if (strcmp(event->members[i], event->player) != 0)
            words_push(arena, &names, event->members[i]);
    }
    if (event->with_host && *event->player) words_push(arena, &names, "host");
    return names.count ? list_text(arena, names.at, names.count, ",") : event->to;
}

void show_event(const Hap__V1__Event *event, event_context_t context) {
    const char *host =
        *event->cohost ? arena_printf(context.arena, "(co-host %s)", event->cohost) : "(the host)";
    const char *who = *event->player ? event->player : host;
    if (event_is_message(event)) {
        const char *to = receivers_text(context.arena, event);
        const char *text = event->n_members && event->params ? event->params->text : event->text;
        /* The brackets keep a message from posing as the server's own words. */
        print_line(STYLE_PLAIN, "%s<%s%s%s>%s %s", style(STYLE_ACCENT), who, *to ? " to " : "", to,
                   style(STYLE_PLAIN), text);
    } else if (!cli_game_of(context.view)->show_event(event, context)) {
        bool is_urgent = has_text((char *[]){"reminder", "entered", "not-entered"}, 3, event->kind);
        /* A phase that a co-host's command opens follows the line that names them. */
        bool is_signed = *event->cohost && strcmp(event->kind, "phase") != 0;
        print_line(is_urgent ? STYLE_WARNING : STYLE_FAINT, "* %s%s%s%s", event->text,
                   is_signed ? " " : "", is_signed ? host : "",
                   deadline_note(context.arena, event));
    }
}

void show_links(const access_t *access, arena_t *arena, Hap__V1__SeatAccess *const *seats,
                size_t count, const char *spectator_token, const char *invitation) {
    bool has_free_seat = false;
    printf("\nSend each player their own link, in private. Each can be claimed once:\n");
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__SeatAccess *seat = seats[i];
        has_free_seat |= !*seat->name;
        if (*seat->link) {
            printf("  %s: %s\n", seat->name, access_link(access, arena, "claim", seat->claim_code));
        } else if (*seat->token) {
            printf("  %s (you): %s\n", seat->name, access_link(access, arena, "play", seat->token));
        } else if (*seat->name) {
            printf("  %s: needs no link\n", seat->name);
        }
    }
    if (has_free_seat && *invitation) {
        printf("\nAnybody with this link may take a free seat:\n  %s\n",
               access_link(access, arena, "join", invitation));
    }
    printf("\nFor spectators:\n  %s\n", access_link(access, arena, "watch", spectator_token));
}

bool view_has_player(const Hap__V1__View *view, const char *name) {
    for (size_t i = 0; i < view->n_seats; i++)
        if (player_name_matches(view->seats[i]->name, name)) return true;
    return false;
}
