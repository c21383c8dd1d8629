#include "common/games/hunt/view.h"

#include "common/base/message.h"
#include "common/games/hunt/offers.h"
#include "common/games/standings.h"
#include "common/match/view.h"

/* The numbers of two fields of View. */
enum { VIEW_LAST_UPDATE = 23, VIEW_YOUR_UPDATE = 28 };

static const hunt_player_t *player_in(const match_t *match, unsigned seat) {
    const hunt_state_t *state = hunt_state(match);
    return &state->game.players[state->has_started ? seat : match->seats[seat].slot];
}

void hunt_public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const hunt_player_t *player = player_in(match, seat);
        view->seats[seat]->tome = player->tome;
        if (player->at != SQUARE_NONE) view->seats[seat]->at = square_name(player->at);
    }
    if (!state->has_started) return;

    view->board = hunt_board_cards(&state->game, arena, &view->n_board);
    view->spaces = hunt_board_spaces(&state->game, arena, &view->n_spaces);
    view->pool = power_names(hunt_pool(&state->game), arena, &view->n_pool);
    update_lines_attach(&state->lines, LINES_PUBLIC, &view->base, VIEW_LAST_UPDATE, arena);
    if (state->draft_round == 0) return;
    Hap__V1__DraftResult *draft = view->draft = MESSAGE_NEW(arena, hap__v1__draft_result);
    draft->round = state->draft_round;
    draft->taken = power_names(state->draft.taken, arena, &draft->n_taken);
    draft->contested = power_names(state->draft.contested, arena, &draft->n_contested);
}

static void add_draft(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    power_set_t picks = hunt_state(match)->submitted.picks[seat];
    view->you->picks = power_names(picks, arena, &view->you->n_picks);
    if (view->you->picks_owed > 0 && !picks)
        view_add_duty(view, arena, "picks", KEY_HUNT_DUTY_PICKS,
                      PARAMS(.count = view->you->picks_owed));
}

static void add_placement(const match_t *match, unsigned seat, Hap__V1__View *view,
                          arena_t *arena) {
    const hunt_start_t *start = &hunt_state(match)->submitted.starts[seat];
    if (start->has_square)
        view->you->start = square_name(start->square);
    else
        view_add_duty(view, arena, "start", KEY_HUNT_DUTY_START, PARAMS());
    if (!hunt_owes_chosen_card(&hunt_state(match)->game, seat)) return;
    if (start->has_card)
        view->you->chosen_card = card_name(start->card);
    else
        view_add_duty(view, arena, "chosen-card", KEY_HUNT_DUTY_CHOSEN_CARD, PARAMS());
}

/* One power or space may offer several fields, and ordering any one of them uses the choice. */
static void add_lapsing_choices(Hap__V1__View *view, unsigned ordered, arena_t *arena) {
    const Hap__V1__Player *you = view->you;
    for (size_t i = 0; i < you->n_choices; i++) {
        const Hap__V1__Choice *choice = you->choices[i];
        bool is_owed = choice->expires;
        for (size_t other = 0; is_owed && other < you->n_choices; other++)
            if (strcmp(you->choices[other]->source, choice->source) == 0)
                is_owed = other >= i && !(ordered & order_part_named(you->choices[other]->field));
        if (is_owed)
            view_add_duty(view, arena, choice->source, KEY_HUNT_DUTY_CHOICE,
                          PARAMS(.value = choice->source));
    }
}

/* Only a trade can spoil an order until the host has changed somebody's position. */
static phrase_key_t spoiled_order_key(const match_t *match) {
    bool may_be_hosts = match->is_corrected;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        may_be_hosts |= match->seats[seat].is_frozen;
    return may_be_hosts ? KEY_HUNT_DUTY_ORDER_NOW_ILLEGAL : KEY_HUNT_DUTY_SPOILED_ORDER;
}

static void add_round(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const hunt_order_t *order = hunt_standing_order(match, seat);
    const char *control = view->you->control;
    bool chooses = strcmp(control, "full") == 0 || strcmp(control, "distance") == 0;
    if (chooses && !(order && (order->parts & ORDER_MOVE_PARTS)))
        view_add_duty(view, arena, "order", KEY_HUNT_DUTY_ORDER, PARAMS());
    else if (order && hunt_order_check(&hunt_state(match)->game, seat, order, NULL) != STATUS_OK)
        view_add_duty(view, arena, "order", spoiled_order_key(match), PARAMS());
    add_lapsing_choices(view, order ? order->parts : 0, arena);
}

static void add_offers(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    bool is_asked = false;
    for (size_t i = 0; i < state->offer_count; i++) {
        const offer_t *offer = &state->offers[i];
        if (offer->trade.from != seat && offer->trade.to != seat) continue;
        ARENA_PUSH(arena, view, offers, offer_message(match, offer, seat, arena));
        is_asked |= offer->trade.to == seat;
    }
    if (is_asked) view_add_duty(view, arena, "offer", KEY_HUNT_DUTY_OFFERS, PARAMS());
}

void hunt_private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    const hunt_state_t *state = hunt_state(match);
    if (seat == NOBODY) return;
    if (!state->has_started) {
        view->you = MESSAGE_NEW(arena, hap__v1__player);
        view->you->name = (char *)match->seats[seat].name;
        view->you->tome = player_in(match, seat)->tome;
        return;
    }
    update_lines_attach(&state->lines, 1U << seat, &view->base, VIEW_YOUR_UPDATE, arena);
    if (match_is_over(match) || match->seats[seat].is_frozen) {
        view->you = hunt_holdings(&state->game, seat, arena);
        return;
    }
    view->you = hunt_view(&state->game, seat, hunt_standing_order(match, seat), arena);
    if (match->phase == &HUNT_PHASE_DRAFT) add_draft(match, seat, view, arena);
    if (match->phase == &HUNT_PHASE_PLACEMENT) add_placement(match, seat, view, arena);
    if (match->phase == &HUNT_PHASE_ROUND) add_round(match, seat, view, arena);
    add_offers(match, seat, view, arena);
}

void hunt_host_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    if (!match->settings.host_sees_all) return;
    const hunt_state_t *state = hunt_state(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!match->seats[seat].name[0]) continue;
        Hap__V1__View own = HAP__V1__VIEW__INIT;
        hunt_private_view(match, seat, &own, arena);
        ARENA_PUSH(arena, view, players, own.you);
    }
    update_lines_attach(&state->lines, LINES_ALL & ~LINES_PUBLIC, &view->base, VIEW_YOUR_UPDATE,
                        arena);
    for (size_t i = 0; i < state->offer_count && !match_is_over(match); i++)
        ARENA_PUSH(arena, view, offers, offer_message(match, &state->offers[i], NOBODY, arena));
}

Hap__V1__Standing **hunt_standings(const match_t *match, arena_t *arena, size_t *count) {
    *count = match->phase == &PHASE_FINISHED ? match->seat_count : 0;
    if (*count == 0) return NULL;
    Hap__V1__Standing **standings = ARENA_ARRAY(arena, Hap__V1__Standing *, *count);
    for (unsigned seat = 0; seat < *count; seat++) {
        const hunt_player_t *player = player_in(match, seat);
        standings[seat] = standing_new(match, seat, (double)player->score / POINT_TENTHS, arena);
        standings[seat]->tol = player->tol;
        standings[seat]->tod = player->tod;
        standings[seat]->moe = player->moe;
    }
    standings_rank(standings, *count);
    return standings;
}
