#include "common/games/hunt/posts.h"

#include "common/games/hunt/seat_posts.h"
#include "common/games/hunt/state.h"

static bool is_in(const Hap__V1__View *view, const phase_t *phase) {
    return strcmp(view->phase, phase->name) == 0;
}

static void introduce(const Hap__V1__View *view, outline_t *out) {
    params_t *holders = PARAMS();
    for (size_t i = 0; i < view->n_seats; i++)
        if (view->seats[i]->tome && view->seats[i]->name[0])
            ARENA_PUSH(out->arena, holders, players, view->seats[i]->name);
    phrase_key_t tomes = holders->n_players ? KEY_HUNT_POST_TOMES : KEY_HUNT_POST_NO_TOMES;
    outline_add(out, LINE_ITEM, phrase_text(out->arena, tomes, holders));
    const Hap__V1__HouseRules *rules = view->settings->house_rules;
    if (rules->open_tomes) OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_OPEN_TOMES);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_ROUNDS, .count = rules->rounds);
    if (rules->refill_dead_hand) OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_REFILL);
}

static void reference(const Hap__V1__View *view, outline_t *out) {
    OUTLINE_ADD(out, LINE_HEADING, KEY_HUNT_POST_BASICS);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_BASICS_MOVES);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_BASICS_HAPS);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_BASICS_AWARDS);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_NOTATION);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_BASICS_ORDERS);
    size_t count = 0;
    Hap__V1__PowerInfo **powers = power_infos(out->arena, &count);
    OUTLINE_ADD(out, LINE_HEADING, KEY_HUNT_POST_POWERS);
    for (power_set_t left = powers_in_version(view->settings->rules_version); left;) {
        const Hap__V1__PowerInfo *power = powers[powers_pop(&left)];
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_POWER, .power = power->id, .text = power->title,
                    .value = power->text);
    }
    Hap__V1__SpaceInfo **spaces = space_infos(out->arena, &count);
    OUTLINE_ADD(out, LINE_HEADING, KEY_HUNT_POST_SPACES);
    for (size_t i = 0; i < count; i++)
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_SPACE, .space = spaces[i]->number,
                    .text = spaces[i]->title, .value = spaces[i]->text);
}

static void result(const Hap__V1__View *view, outline_t *out) {
    Hap__V1__LogLine *const *lines = view->you ? view->your_update : view->last_update;
    size_t count = view->you ? view->n_your_update : view->n_last_update;
    for (size_t i = 0; i < count; i++) outline_add(out, LINE_ITEM, lines[i]->text);
}

static void position(const Hap__V1__View *view, outline_t *out) {
    if (view->you)
        hunt_outline_holdings(view->you, out);
    else if (view->n_spaces)
        outline_add(out, LINE_BOARD, NULL);
}

/* The items as the reader's event has them, in which a gift's Hap Cards are hidden. */
static phrase_t **item_phrases(const Hap__V1__Items *items, arena_t *arena, size_t *count) {
    *count = 0;
    if (!items) return NULL;
    params_t *list = PARAMS();
    for (size_t i = 0; i < items->n_cards; i++) {
        bool is_hidden = items->cards[i][0] == '?';
        ARENA_PUSH(arena, list, parts,
                   PHRASE_NEW(arena, is_hidden ? KEY_HUNT_POST_HIDDEN_CARD : KEY_HUNT_ITEM_CARD,
                              .card = items->cards[i]));
    }
    for (size_t i = 0; i < items->n_moves; i++)
        ARENA_PUSH(arena, list, parts,
                   PHRASE_NEW(arena, KEY_HUNT_ITEM_MOVE, .moves = &items->moves[i], .n_moves = 1));
    for (size_t i = 0; i < items->n_cardinals; i++)
        ARENA_PUSH(arena, list, parts,
                   PHRASE_NEW(arena, KEY_HUNT_ITEM_CARDINAL, .direction = items->cardinals[i]));
    for (size_t i = 0; i < items->n_powers; i++)
        ARENA_PUSH(arena, list, parts,
                   PHRASE_NEW(arena, KEY_HUNT_ITEM_POWER, .power = items->powers[i]));
    if (items->tome) ARENA_PUSH(arena, list, parts, PHRASE_NEW(arena, KEY_HUNT_ITEM_TOME));
    *count = list->n_parts;
    return list->parts;
}

static void add_offer(const Hap__V1__Offer *offer, bool is_open, outline_t *out) {
    const Hap__V1__Trade *trade = offer->trade;
    params_t *terms = PARAMS(.value = offer->id, .player = trade->from, .other_player = trade->to);
    terms->parts = item_phrases(trade->give, out->arena, &terms->n_parts);
    terms->other_parts = item_phrases(trade->take, out->arena, &terms->n_other_parts);
    outline_add(out, LINE_ITEM, phrase_text(out->arena, KEY_HUNT_POST_OFFER, terms));
    for (size_t i = 0; is_open && i < offer->n_warnings; i++)
        outline_add(out, LINE_ITEM, offer->warnings[i]);
}

static void options(const Hap__V1__View *view, outline_t *out) {
    if (view->you) {
        hunt_outline_options(view, out);
        for (size_t i = 0; i < view->n_offers; i++) add_offer(view->offers[i], true, out);
        return;
    }
    if (is_in(view, &HUNT_PHASE_PREGAME)) OUTLINE_ADD(out, LINE_TEXT, KEY_HUNT_POST_HOW_PREGAME);
    if (is_in(view, &HUNT_PHASE_DRAFT)) OUTLINE_ADD(out, LINE_TEXT, KEY_HUNT_POST_HOW_DRAFT);
    if (is_in(view, &HUNT_PHASE_PLACEMENT))
        OUTLINE_ADD(out, LINE_TEXT, KEY_HUNT_POST_HOW_PLACEMENT);
    if (is_in(view, &HUNT_PHASE_PREGAME)) return;
    char **pool = ARENA_ARRAY(out->arena, char *, view->n_pool);
    for (size_t i = 0; i < view->n_pool; i++)
        pool[i] = hunt_power_text(view->pool[i], 0, out->arena);
    OUTLINE_ADD(out, LINE_TEXT, KEY_HUNT_POST_POOL, .values = pool, .n_values = view->n_pool);
}

/* The sentence of a trade has its terms, but that of an offer does not. */
static void event(const Hap__V1__Event *event, outline_t *out) {
    if (event->offer && strcmp(event->kind, "trade") != 0)
        add_offer(event->offer, strcmp(event->kind, "offer") == 0, out);
}

static void board_text(const match_t *match, buffer_t *out) {
    hunt_board_text(&hunt_state(match)->game, out);
}

const game_posts_t hunt_posts = {
    .title = KEY_HUNT_POST_TITLE,
    .introduce = introduce,
    .reference = reference,
    .result = result,
    .position = position,
    .options = options,
    .event = event,
    .board_text = board_text,
};
