/* Prints Hap Hunt's offers and events. */
#include "clients/cli/games/hunt/hunt.h"

static bool is_nothing(const Hap__V1__Items *items) {
    return !items || protobuf_c_message_get_packed_size(&items->base) == 0;
}

static char *items_text(arena_t *arena, const Hap__V1__Items *items) {
    if (is_nothing(items)) return "nothing";
    words_t parts = {0};
    if (items->n_cards) words_push(arena, &parts, cards_text(arena, items->cards, items->n_cards));
    for (size_t i = 0; i < items->n_moves; i++) {
        words_push(arena, &parts, arena_printf(arena, "move %u", items->moves[i]));
    }
    for (size_t i = 0; i < items->n_cardinals; i++) {
        words_push(arena, &parts, arena_printf(arena, "cardinal %s", items->cardinals[i]));
    }
    for (size_t i = 0; i < items->n_powers; i++) words_push(arena, &parts, items->powers[i]);
    if (items->tome) words_push(arena, &parts, "the tome");
    return list_text(arena, parts.at, parts.count, ", ");
}

void show_offer(arena_t *arena, const Hap__V1__Offer *offer, const Hap__V1__View *view) {
    const Hap__V1__Trade *trade = offer->trade;
    if (!trade) return;
    const char *terms = arena_printf(
        arena, "%s %s", items_text(arena, trade->give),
        is_nothing(trade->take) ? "as a gift"
                                : arena_printf(arena, "for %s", items_text(arena, trade->take)));
    /* A substitute reads of offers that bear the former player's name. */
    if (!view->you || !has_text((char *[]){trade->from, trade->to}, 2, view->you->name)) {
        print_line(STYLE_PLAIN, "%s offers %s %s.", trade->from, trade->to, terms);
    } else if (strcmp(trade->from, view->you->name) == 0) {
        print_line(STYLE_PLAIN, "You offer %s %s (`withdraw %s`).", trade->to, terms, offer->id);
    } else {
        print_line(STYLE_PLAIN, "%s offers you %s (`accept %s` or `decline %s`).", trade->from,
                   terms, offer->id, offer->id);
    }
    show_warnings(offer->warnings, offer->n_warnings);
}

void show_hunt_offers(arena_t *arena, const Hap__V1__View *view) {
    for (size_t i = 0; i < view->n_offers; i++) show_offer(arena, view->offers[i], view);
}

bool show_hunt_event(const Hap__V1__Event *event, event_context_t context) {
    if (strcmp(event->kind, "offer") == 0 && event->offer) {
        if (!context.is_below_board) show_offer(context.arena, event->offer, context.view);
    } else if (strcmp(event->kind, "shown") == 0) {
        const char *tiles = cards_text(context.arena, event->cards, event->n_cards);
        print_line(STYLE_PLAIN, "* %s %s (`picture %u`)", event->text,
                   terminal_has_colour() ? tiles : "", event->seq);
    } else if (has_text((char *[]){"spoiled", "offer-spoiled", "adjustment"}, 3, event->kind)) {
        print_line(STYLE_WARNING, "* %s", event->text);
    } else {
        return false;
    }
    return true;
}

void show_hunt_changes(arena_t *arena, const Hap__V1__View *view,
                       const Hap__V1__WatchResponse *update) {
    bool has_submitted = false, has_new_holdings = false;
    for (size_t i = 0; i < update->n_events; i++) {
        const char *kind = update->events[i]->kind;
        has_submitted |= has_text((char *[]){"order", "picks", "start"}, 3, kind);
        has_new_holdings |= has_text((char *[]){"trade", "adjusted"}, 2, kind);
    }
    if (has_submitted) show_duties(view);
    if (has_new_holdings && view->you && !view_is_in(view, "pregame")) show_options(arena, view);
}
