#include "common/match/duties.h"

#include <string.h>

#include "common/base/message.h"
#include "common/match/gyul_table.h"
#include "common/match/orders.h"
#include "common/match/phase.h"

static void owe(Hap__V1__View *view, arena_t *arena, char *kind, char *text) {
    Hap__V1__Duty *duty = MESSAGE_NEW(arena, hap__v1__duty);
    duty->kind = kind;
    duty->text = text;
    ARENA_PUSH(arena, view, owed, duty);
}

/* One source may offer several fields, of which any one uses it. */
static void owe_choices(Hap__V1__View *view, unsigned parts, arena_t *arena) {
    const Hap__V1__Player *you = view->you;
    for (size_t i = 0; i < you->n_choices; i++) {
        const Hap__V1__Choice *choice = you->choices[i];
        bool is_owed = choice->expires;
        for (size_t other = 0; is_owed && other < you->n_choices; other++)
            if (strcmp(you->choices[other]->source, choice->source) == 0)
                is_owed = other >= i && !(parts & order_part_named(you->choices[other]->field));
        if (is_owed)
            owe(view, arena, choice->source,
                arena_printf(arena, "Your choice from %s lapses unless this round's order uses it.",
                             choice->source));
    }
}

static void owe_order(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const hunt_order_t *order = orders_standing(match, seat);
    const char *control = view->you->control;
    bool chooses = strcmp(control, "full") == 0 || strcmp(control, "distance") == 0;
    if (chooses && !(order && (order->parts & ORDER_MOVE_PARTS)))
        owe(view, arena, "order", "Order a move, or lose 0.5 and move at random.");
    else if (order && hunt_order_check(&match->hunt->game, seat, order, NULL) != STATUS_OK)
        owe(view, arena, "order", "A trade has spoiled your order. Change it.");
    owe_choices(view, order ? order->parts : 0, arena);
}

static void owe_hunt(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const hunt_table_t *table = match->hunt;
    if (match->phase == PHASE_DRAFT && view->you->picks_owed > 0 && !table->submitted.picks[seat])
        owe(view, arena, "picks",
            view->you->picks_owed == 1 ? "Pick a power, or one is drawn for you."
                                       : "Pick two powers, or they are drawn for you.");
    if (match->phase == PHASE_PLACEMENT) {
        const hunt_start_t *start = &table->submitted.starts[seat];
        if (!start->has_square)
            owe(view, arena, "start", "Choose a start square, or one is drawn for you.");
        if (!start->has_card && hunt_owes_chosen_card(&table->game, seat))
            owe(view, arena, "chosen-card", "Name a card for bonus-3, or one is drawn for you.");
    }
    if (match->phase == PHASE_ROUND) owe_order(match, seat, view, arena);
    for (unsigned i = 0; i < table->offer_count; i++) {
        if (table->offers[i].trade.to != seat) continue;
        owe(view, arena, "offer", "Answer the offers made to you; they lapse with this phase.");
        break;
    }
}

void duties_add(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    if (match->phase == PHASE_OPEN || match_is_over(match)) return;
    if (match->hunt) owe_hunt(match, seat, view, arena);
    if (phase_seat_is_ready(match, seat)) return;
    if (match->gyul && match->phase == PHASE_ROUND)
        owe(view, arena, "answers", "Find the haps, and call GYUL when you have them all.");
    else if (view->n_owed == 0 || match->settings.correspondence)
        owe(view, arena, "ready", "Say ready when this phase may close.");
}
