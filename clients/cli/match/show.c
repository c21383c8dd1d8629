#include "clients/cli/match/show.h"

#include <stdio.h>

#include "clients/cli/base/terminal.h"
#include "clients/cli/games/gyul/show.h"
#include "clients/cli/games/hunt/show.h"
#include "common/base/match_id.h"
#include "common/rules/hunt/game.h"

bool view_is_gyul(const Hap__V1__View *view) {
    return strcmp(view->game, game_name(GAME_GYUL)) == 0;
}

bool view_is_over(const Hap__V1__View *view) {
    return view_is_in(view, "finished") || view_is_in(view, "aborted");
}

char *view_title(arena_t *arena, const Hap__V1__View *view) {
    if (view_is_in(view, "open")) return "Waiting for players";
    if (view_is_in(view, "pregame")) return "Pregame";
    if (view_is_in(view, "draft")) return arena_printf(arena, "Draft, round %u", view->round);
    if (view_is_in(view, "placement")) return "Placement";
    if (view_is_in(view, "finished")) return "The match is over";
    if (view_is_in(view, "aborted")) return "The match was aborted";
    const char *soon = view_is_in(view, "break") ? " is next" : "";
    if (view->n_tiebreak) return arena_printf(arena, "A tiebreaker%s", soon);
    if (view->round == 0) return arena_printf(arena, "The test round%s", soon);
    const Hap__V1__Settings *settings = view->settings;
    uint32_t rounds = 0;
    if (view_is_gyul(view) && settings && settings->gyul_rules)
        rounds = settings->gyul_rules->rounds;
    if (!view_is_gyul(view) && settings && settings->house_rules) {
        rounds = settings->house_rules->rounds;
    }
    if (!rounds) return arena_printf(arena, "Round %u%s", view->round, soon);
    return arena_printf(arena, "Round %u of %u%s", view->round, rounds, soon);
}

static void show_heading(arena_t *arena, const Hap__V1__View *view, int64_t now_ms) {
    const char *clock = view->paused ? ", paused" : "";
    if (view->deadline) {
        clock = arena_printf(arena, ", %s %s", view_is_in(view, "break") ? "in" : "closes in",
                             time_left_text(arena, timestamp_ms(view->deadline) - now_ms));
    }
    const char *title = view->settings && *view->settings->title ? view->settings->title
                        : view_is_gyul(view)                     ? "Gyul! Hap!"
                                                                 : "Hap Hunt";
    putchar('\n');
    print_line(STYLE_BOLD, "== %s: %s%s ==", title, view_title(arena, view), clock);
}

/* The host's question is who is missing. */
static void show_seats(arena_t *arena, const Hap__V1__View *view) {
    char **texts = ARENA_ARRAY(arena, char *, view->n_seats + 1);
    for (size_t i = 0; i < view->n_seats; i++) {
        const Hap__V1__Seat *seat = view->seats[i];
        const char *state = *seat->bot        ? " (bot)"
                            : seat->unclaimed ? " (unclaimed)"
                            : seat->ready     ? " (ready)"
                            : seat->submitted ? " (submitted)"
                                              : "";
        texts[i] = arena_printf(arena, "%s%s%s", *seat->name ? seat->name : "(free)", state,
                                seat->tome ? " with a tome" : "");
    }
    print_line(STYLE_PLAIN, "Seats: %s", list_text(arena, texts, view->n_seats, ", "));
}

static void show_standings(arena_t *arena, const Hap__V1__View *view) {
    if (view->n_standings) print_line(STYLE_BOLD, "Standings");
    for (size_t i = 0; i < view->n_standings; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        bool is_you = view->you && strcmp(view->you->name, line->name) == 0;
        print_line(is_you ? STYLE_ACCENT : STYLE_PLAIN, "  %2u. %5g  %s%s%s%s%s", line->rank,
                   line->score, line->name,
                   line->tol ? arena_printf(arena, ", Token of Life x%u", line->tol) : "",
                   line->tod ? ", Token of Death" : "", line->moe ? ", MoE" : "",
                   line->head_of_household ? ", Head of Household" : "");
    }
}

void show_view(arena_t *arena, const Hap__V1__View *view, int64_t now_ms, show_depth_t depth) {
    if (depth == SHOW_ALL)
        (view_is_gyul(view) ? show_gyul_outcome : show_hunt_outcome)(arena, view);
    show_heading(arena, view, now_ms);
    if (!view_is_over(view)) {
        if (!view->you || view_is_in(view, "open") || view_is_in(view, "pregame")) {
            show_seats(arena, view);
        }
        (view_is_gyul(view) ? show_gyul : show_hunt)(arena, view);
    }
    if (!view_is_in(view, "round") || !view->you) show_standings(arena, view);
    for (size_t i = 0; i < view->n_offers; i++) show_offer(arena, view->offers[i], view);
    show_duties(view);
}

void show_duties(const Hap__V1__View *view) {
    for (size_t i = 0; i < view->n_owed; i++) {
        if (strcmp(view->owed[i]->kind, "offer") == 0) continue;
        print_line(STYLE_ACCENT, "To do: %s", view->owed[i]->text);
    }
}

void show_warnings(char *const *warnings, size_t count) {
    for (size_t i = 0; i < count; i++) print_line(STYLE_WARNING, "  Mind: %s", warnings[i]);
}

static bool is_nothing(const Hap__V1__Items *items) {
    return !items || protobuf_c_message_get_packed_size(&items->base) == 0;
}

static char *items_text(arena_t *arena, const Hap__V1__Items *items) {
    if (is_nothing(items)) return "nothing";
    struct {
        size_t n_parts;
        char **parts;
    } all = {0};
    if (items->n_cards)
        ARENA_PUSH(arena, &all, parts, cards_text(arena, items->cards, items->n_cards));
    for (size_t i = 0; i < items->n_moves; i++) {
        ARENA_PUSH(arena, &all, parts, arena_printf(arena, "move %u", items->moves[i]));
    }
    for (size_t i = 0; i < items->n_cardinals; i++) {
        ARENA_PUSH(arena, &all, parts, arena_printf(arena, "cardinal %s", items->cardinals[i]));
    }
    for (size_t i = 0; i < items->n_powers; i++) ARENA_PUSH(arena, &all, parts, items->powers[i]);
    if (items->tome) ARENA_PUSH(arena, &all, parts, "the tome");
    return list_text(arena, all.parts, all.n_parts, ", ");
}

void show_offer(arena_t *arena, const Hap__V1__Offer *offer, const Hap__V1__View *view) {
    const Hap__V1__Trade *trade = offer->trade;
    if (!trade) return;
    const char *terms = arena_printf(
        arena, "%s %s", items_text(arena, trade->give),
        is_nothing(trade->take) ? "as a gift"
                                : arena_printf(arena, "for %s", items_text(arena, trade->take)));
    if (view->you && strcmp(trade->from, view->you->name) == 0) {
        print_line(STYLE_PLAIN, "You offer %s %s (`withdraw %s`).", trade->to, terms, offer->id);
    } else {
        print_line(STYLE_PLAIN, "%s offers you %s (`accept %s` or `decline %s`).", trade->from,
                   terms, offer->id, offer->id);
    }
    show_warnings(offer->warnings, offer->n_warnings);
}

void show_verdicts(Hap__V1__Verdict *const *verdicts, size_t count) {
    static const char *const words[][2] = {
        {"hap", "a hap"},
        {"repeat", "already on your sheet"},
        {"not-hap", "not a hap"},
        {"gyul", "right, there are no more"},
        {"first-gyul", "right, and you are the first"},
        {"early-gyul", "too early, there is a hap left"},
        {"closed", "your sheet is closed"},
        {NULL},
    };
    for (size_t i = 0; i < count; i++) {
        const Hap__V1__Verdict *verdict = verdicts[i];
        size_t known = 0;
        while (words[known][0] && strcmp(words[known][0], verdict->result) != 0) known++;
        const char *code = verdict->points > 0   ? STYLE_GOOD
                           : verdict->points < 0 ? STYLE_BAD
                                                 : STYLE_PLAIN;
        if (words[known][0]) {
            print_line(code, "  %s: %s (%+d)", verdict->answer, words[known][1], verdict->points);
        } else {
            print_line(code, "  %s: %s", verdict->answer, verdict->result);
        }
    }
}

void show_event(arena_t *arena, const Hap__V1__Event *event, const Hap__V1__View *view) {
    const char *who = *event->player ? event->player : "(the host)";
    if (strcmp(event->kind, "chat") == 0) {
        /* The brackets keep a message from posing as the server's own words. */
        print_line(STYLE_PLAIN, "%s<%s%s%s>%s %s", style(STYLE_ACCENT), who,
                   *event->to ? " to " : "", event->to, style(STYLE_PLAIN), event->text);
    } else if (strcmp(event->kind, "offer") == 0 && event->offer) {
        show_offer(arena, event->offer, view);
    } else if (strcmp(event->kind, "shown") == 0) {
        print_line(STYLE_PLAIN, "* %s %s (`picture %u`)", event->text,
                   terminal_has_colour() ? cards_text(arena, event->cards, event->n_cards) : "",
                   event->seq);
    } else {
        bool is_urgent = !strcmp(event->kind, "reminder") || !strcmp(event->kind, "spoiled");
        print_line(is_urgent ? STYLE_WARNING : STYLE_FAINT, "* %s", event->text);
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
            printf("  %s: %s%s\n", seat->name, access->url, seat->link);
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
