/* Prints Hap Hunt's phases, and the outcome of the last update. */
#include <stdio.h>

#include "clients/cli/games/hunt/hunt.h"

/* The first round describes each power in full, but to keep it short, only the restrictions come
 * with their warnings. Later rounds list the titles, with one line for each category. */
static void show_picks(arena_t *arena, const Hap__V1__View *view) {
    size_t count;
    Hap__V1__PowerInfo **powers = power_infos(arena, &count);
    for (power_set_t rest = powers_all(); rest;) {
        power_t first = powers_pop(&rest);
        power_set_t members = powers_categories(power_bit(first));
        rest &= ~members;
        const char *category = powers[first]->category;
        char *titles[POWERS_MAX];
        size_t listed = 0;
        while (members) {
            size_t i = powers_pop(&members);
            if (!has_text(view->you->legal_picks, view->you->n_legal_picks, powers[i]->id))
                continue;
            if (view->round == 1 && listed == 0) print_line(STYLE_BOLD, "The %s powers", category);
            if (view->round == 1) show_power(powers[i], i + 1, !strcmp(category, "restriction"));
            titles[listed++] = arena_printf(arena, "%s%zu%s %s", style(STYLE_ACCENT), i + 1,
                                            style(STYLE_PLAIN), powers[i]->title);
        }
        if (view->round == 1 || !listed) continue;
        print_line(STYLE_PLAIN, "  %-12s %s", category, list_text(arena, titles, listed, ", "));
    }
}

void show_powers(arena_t *arena, const Hap__V1__Player *player, const char *indent) {
    size_t count;
    Hap__V1__PowerInfo **powers = power_infos(arena, &count);
    char **texts = ARENA_ARRAY(arena, char *, player->n_powers + 1);
    for (size_t i = 0; i < player->n_powers; i++) {
        power_t power;
        texts[i] = player->powers[i];
        if (power_parse(player->powers[i], &power, NULL) == STATUS_OK) {
            texts[i] = arena_printf(arena, "%s (%s)", player->powers[i], powers[power]->title);
        }
        for (size_t off = 0; off < player->n_disabled; off++) {
            if (strcmp(player->disabled[off]->power, player->powers[i]) != 0) continue;
            texts[i] = arena_printf(arena, "%s, off through round %u", texts[i],
                                    player->disabled[off]->through_round);
        }
    }
    print_line(STYLE_PLAIN, "%sPowers: %s%s%s", indent,
               list_text(arena, texts, player->n_powers, "; "),
               *player->chosen_card ? "; the named card is " : "", player->chosen_card);
}

void show_hand(arena_t *arena, const Hap__V1__Player *player, const char *indent) {
    print_line(STYLE_PLAIN, "%sHand: %s%s%s", indent,
               cards_text(arena, player->cards, player->n_cards),
               player->n_arriving_cards ? "  arriving: " : "",
               player->n_arriving_cards
                   ? cards_text(arena, player->arriving_cards, player->n_arriving_cards)
                   : "");
}

static void show_holdings(arena_t *arena, const Hap__V1__Player *you) {
    print_line(STYLE_PLAIN, "Score %s%g%s   Move cards: %s   Cardinal: %s (next round %s)%s",
               style(STYLE_BOLD), you->score, style(STYLE_PLAIN),
               numbers_text(arena, you->moves, you->n_moves, " "),
               list_text(arena, you->cardinals, you->n_cardinals, " "),
               list_text(arena, you->next_cardinals, you->n_next_cardinals, " "),
               you->tome ? "   Tome" : "");
    show_powers(arena, you, "");
    show_hand(arena, you, "");
    if (you->n_completing_cards) {
        print_line(STYLE_PLAIN, "For a hap you need one of: %s",
                   list_text(arena, you->completing_cards, you->n_completing_cards, " "));
    }
    if (*you->teleport_to) {
        print_line(STYLE_PLAIN, "You teleport to %s first, and move from there.", you->teleport_to);
    }
}

static void show_moves(arena_t *arena, const Hap__V1__View *view) {
    enum { COLUMNS = 2, COLUMN_WIDTH = 38 };
    const Hap__V1__Player *you = view->you;
    if (strcmp(you->control, "random") == 0 || strcmp(you->control, "none") == 0) {
        print_line(STYLE_WARNING, "You cannot choose a move this round: `stay` passes.");
        return;
    }
    if (strcmp(you->control, "distance") == 0) {
        print_line(STYLE_WARNING, "You choose only how far: the direction is drawn from these.");
    }
    for (size_t i = 0; i < you->n_legal_moves; i++) {
        const Hap__V1__LegalMove *move = you->legal_moves[i];
        const char *there = square_contents(arena, view, move->to);
        bool is_hap = has_text(you->completing_cards, you->n_completing_cards, there);
        Hap__V1__Order order = legal_move_order(move);
        const char *text = arena_printf(arena, "%s to %s: %s%s", order_text(arena, &order),
                                        move->to, there, is_hap ? ", a hap!" : "");
        bool ends_line = i % COLUMNS == COLUMNS - 1 || i + 1 == you->n_legal_moves;
        printf("%s%4zu%s  %s%-*s%s%s", style(STYLE_ACCENT), i + 1, style(STYLE_PLAIN),
               style(is_hap ? STYLE_GOOD : ""), ends_line ? 0 : COLUMN_WIDTH - 6, text,
               style(STYLE_PLAIN), ends_line ? "\n" : "");
    }
}

static char *choice_text(arena_t *arena, const Hap__V1__Choice *choice) {
    if (choice->n_options == 0) return choice->field;
    if (choice->n_options >= FACE_COUNT) return arena_printf(arena, "%s=CARD", choice->field);
    return arena_printf(arena, "%s=%s", choice->field,
                        list_text(arena, choice->options, choice->n_options, " | "));
}

/* Prints one line for each power or space that offers the player a choice. */
static void show_choices(arena_t *arena, const Hap__V1__Player *you) {
    for (size_t i = 0; i < you->n_choices;) {
        const Hap__V1__Choice *first = you->choices[i];
        const char *fields = "";
        for (; i < you->n_choices && strcmp(you->choices[i]->source, first->source) == 0; i++) {
            fields = arena_printf(arena, "%s  %s", fields, choice_text(arena, you->choices[i]));
        }
        print_line(first->expires ? STYLE_WARNING : STYLE_PLAIN, "Extra from %s%s:%s",
                   first->source, first->expires ? ", now or never" : "", fields);
    }
}

void show_options(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__Player *you = view->you;
    show_holdings(arena, you);
    show_warnings(you->warnings, you->n_warnings);
    if (view_is_in(view, "round")) {
        show_choices(arena, you);
        show_moves(arena, view);
    }
    if (you->order) print_line(STYLE_GOOD, "Your order: %s", order_text(arena, you->order));
    if (*you->start) print_line(STYLE_GOOD, "Your start: %s", you->start);
}

static void show_draft(arena_t *arena, const Hap__V1__View *view) {
    const Hap__V1__Player *you = view->you;
    if (!you) {
        print_line(STYLE_PLAIN, "Pool: %s", list_text(arena, view->pool, view->n_pool, " "));
        return;
    }
    if (you->picks_owed) show_picks(arena, view);
    if (you->n_powers) show_powers(arena, you, "");
    if (you->n_picks) {
        print_line(STYLE_GOOD, "Your picks: %s", list_text(arena, you->picks, you->n_picks, " "));
    }
}

void show_hunt_phase(arena_t *arena, const Hap__V1__View *view) {
    if (view->you && view_is_in(view, "pregame")) show_seats(arena, view);
    if (view_is_in(view, "draft")) show_draft(arena, view);
    bool has_board = view_is_in(view, "placement") || view_is_in(view, "round");
    if (has_board) show_board(arena, view);
    if (has_board && view->you) show_options(arena, view);
    if (view->n_players && (has_board || view_is_in(view, "draft"))) show_hands(arena, view);
}

static void show_log_line(arena_t *arena, const Hap__V1__View *view, const Hap__V1__LogLine *line) {
    bool is_of_rival = view->you && strcmp(line->player, view->you->name) != 0;
    const char *code = is_of_rival ? STYLE_FAINT : STYLE_OF_POINTS(line->points);
    print_line(code, "  %s%s", line->text,
               line->points != 0 ? arena_printf(arena, " (%+g)", line->points) : "");
}

/* Lines about the end of the match have step 0, and must sort after all the others. */
static uint32_t step_rank(const Hap__V1__LogLine *line) {
    return line->step ? line->step : UINT32_MAX;
}

void show_hunt_outcome(arena_t *arena, const Hap__V1__View *view) {
    if (view->n_last_update + view->n_your_update == 0) return;
    putchar('\n');
    print_line(STYLE_BOLD, "What happened%s", view->n_players ? ", secrets included" : "");
    size_t own = 0;
    for (size_t i = 0; i < view->n_last_update; i++) {
        while (own < view->n_your_update &&
               step_rank(view->your_update[own]) < step_rank(view->last_update[i])) {
            show_log_line(arena, view, view->your_update[own++]);
        }
        show_log_line(arena, view, view->last_update[i]);
    }
    while (own < view->n_your_update) show_log_line(arena, view, view->your_update[own++]);
}
