#include "common/games/hunt/seat_posts.h"

#include "common/base/memory.h"
#include "common/games/hunt/rules/order.h"
#include "common/games/hunt/rules/powers.h"
#include "common/games/hunt/submission.h"

/* With `movement-5` a large hand has hundreds of moves. */
enum { LISTED_MOVES_MAX = 30 };

static void add_list(phrase_key_t key, char **items, size_t count, outline_t *out) {
    OUTLINE_ADD(out, LINE_ITEM, key,
                .cause = PHRASE(count ? KEY_HUNT_POST_LIST : KEY_HUNT_HELD_NONE, .values = items,
                                .n_values = count));
}

static void add_cardinals(const Hap__V1__Player *you, outline_t *out) {
    char **texts = ARENA_ARRAY(out->arena, char *, you->n_cardinals);
    for (size_t i = 0; i < you->n_cardinals; i++) {
        texts[i] = you->cardinals[i];
        /* Only in a round is the other side that of the next round. */
        if (you->at[0] && i < you->n_next_cardinals)
            texts[i] = phrase_text(out->arena, KEY_HUNT_POST_CARDINAL,
                                   PARAMS(.direction = texts[i], .value = you->next_cardinals[i]));
    }
    add_list(KEY_HUNT_POST_CARDINALS, texts, you->n_cardinals, out);
}

char *hunt_power_text(char *power, uint32_t uses, arena_t *arena) {
    params_t *params = PARAMS(.power = power, .count = uses);
    power_t known;
    if (power_parse(power, &known, NULL) == STATUS_OK) params->text = power_title(known, arena);
    return phrase_text(arena, uses ? KEY_HUNT_POST_HELD_POWER_USED : KEY_HUNT_POST_HELD_POWER,
                       params);
}

static void add_powers(const Hap__V1__Player *you, outline_t *out) {
    char **texts = ARENA_ARRAY(out->arena, char *, you->n_powers);
    for (size_t i = 0; i < you->n_powers; i++) {
        uint32_t uses = 0;
        for (size_t n = 0; n < you->n_uses; n++)
            if (strcmp(you->uses[n]->power, you->powers[i]) == 0) uses = you->uses[n]->used;
        texts[i] = hunt_power_text(you->powers[i], uses, out->arena);
    }
    add_list(KEY_HUNT_POST_HELD_POWERS, texts, you->n_powers, out);
}

void hunt_outline_holdings(const Hap__V1__Player *you, outline_t *out) {
    bool is_dealt = you->at[0] || you->n_moves || you->n_cardinals || you->n_cards;
    OUTLINE_ADD(out, LINE_HEADING, KEY_HUNT_POST_YOURS);
    if (is_dealt || you->score != 0)
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_SCORE, .points = you->score);
    if (you->at[0])
        OUTLINE_ADD(out, LINE_ITEM,
                    you->teleport_to[0] ? KEY_HUNT_POST_SQUARE_TELEPORT : KEY_HUNT_POST_SQUARE,
                    .square = you->at, .other_square = you->teleport_to);
    if (is_dealt) {
        add_list(KEY_HUNT_POST_CARDS, you->cards, you->n_cards, out);
        if (you->n_arriving_cards)
            OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_ARRIVING, .cards = you->arriving_cards,
                        .n_cards = you->n_arriving_cards);
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_MOVES,
                    .cause = PHRASE(you->n_moves ? KEY_HUNT_HELD_MOVES : KEY_HUNT_HELD_NONE,
                                    .moves = you->moves, .n_moves = you->n_moves));
        add_cardinals(you, out);
    }
    add_powers(you, out);
    if (you->chosen_card[0])
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_CHOSEN_CARD, .card = you->chosen_card);
    if (you->tome) OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_TOME);
    if (you->n_visits)
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_VISITS, .moves = you->visits,
                    .n_moves = you->n_visits);
}

/* With what is on the square that the move leads to. */
static char *move_text(const Hap__V1__View *view, const Hap__V1__LegalMove *move, arena_t *arena) {
    char *cards = "";
    for (size_t i = 0; i < move->n_moves; i++)
        cards = arena_printf(arena, "%s%s%u", cards, i ? "+" : "", move->moves[i]);
    phrase_key_t key = move->n_moves ? KEY_HUNT_POST_MOVE : KEY_HUNT_POST_MOVE_FREE;
    phrase_t *plain = PHRASE_NEW(arena, key, .direction = move->direction, .text = cards,
                                 .count = move->distance, .square = move->to);
    for (size_t i = 0; i < view->n_board; i++)
        if (strcmp(view->board[i]->at, move->to) == 0)
            return phrase_text(arena, KEY_HUNT_POST_MOVE_CARD,
                               PARAMS(.cause = plain, .card = view->board[i]->card));
    for (size_t i = 0; i < view->n_spaces; i++)
        if (strcmp(view->spaces[i]->at, move->to) == 0)
            return phrase_text(arena, KEY_HUNT_POST_MOVE_SPACE,
                               PARAMS(.cause = plain, .space = view->spaces[i]->number));
    return phrase_text(arena, key, plain->params);
}

static void add_legal_moves(const Hap__V1__View *view, outline_t *out) {
    const Hap__V1__Player *you = view->you;
    size_t count = you->n_legal_moves;
    if (count > LISTED_MOVES_MAX + 1) count = LISTED_MOVES_MAX;
    char **texts = ARENA_ARRAY(out->arena, char *, count);
    for (size_t i = 0; i < count; i++) texts[i] = move_text(view, you->legal_moves[i], out->arena);
    size_t others = you->n_legal_moves - count;
    OUTLINE_ADD(out, LINE_ITEM, others ? KEY_HUNT_POST_LEGAL_MOVES_MANY : KEY_HUNT_POST_LEGAL_MOVES,
                .values = texts, .n_values = count, .count = others);
}

static void add_choice(const Hap__V1__Choice *choice, outline_t *out) {
    static const struct {
        unsigned parts;
        phrase_key_t key;
    } wordings[] = {
        {ORDER_KEEP_MOVES, KEY_HUNT_POST_CHOICE_KEEP_MOVES},
        {ORDER_SQUARE, KEY_HUNT_POST_CHOICE_SQUARE},
        {ORDER_TRANSFORM_FROM, KEY_HUNT_POST_CHOICE_TRANSFORM_FROM},
        {ORDER_SHUFFLE, KEY_HUNT_POST_CHOICE_SHUFFLE},
        {ORDER_TAKE_MOVE | ORDER_BONUS_MOVE, KEY_HUNT_POST_CHOICE_MOVE},
        {ORDER_BONUS_CARD | ORDER_TAKE_POWER, KEY_HUNT_POST_CHOICE_TAKE},
        {ORDER_DISABLE, KEY_HUNT_POST_CHOICE_DISABLE},
        {ORDER_ATTACK, KEY_HUNT_POST_CHOICE_ATTACK},
        {ORDER_CHOSEN_CARD, KEY_HUNT_POST_CHOICE_CHOSEN_CARD},
    };
    unsigned part = order_part_named(choice->field);
    if (part == ORDER_TRANSFORM_TO) return; /* The sentence of its other half covers it. */
    phrase_key_t key = KEY_HUNT_POST_CHOICE_OTHER;
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (wordings[i].parts & part) key = wordings[i].key;
    char *any = phrase_text(out->arena, KEY_HUNT_POST_CHOICE_ANY_CARD, NULL);
    bool is_any = part & (ORDER_BONUS_CARD | ORDER_CHOSEN_CARD);
    OUTLINE_ADD(
        out, LINE_ITEM, choice->expires ? KEY_HUNT_POST_CHOICE_LAPSES : KEY_HUNT_POST_CHOICE,
        .value = choice->source,
        .cause = PHRASE(key, .field = choice->field, .values = is_any ? &any : choice->options,
                        .n_values = is_any ? 1 : choice->n_options));
}

static void add_submission(const Hap__V1__Player *you, outline_t *out) {
    if (you->n_picks)
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_PICKS, .powers = you->picks,
                    .n_powers = you->n_picks);
    if (you->start[0]) OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_START, .square = you->start);
    if (!you->order) return;
    buffer_t order = {0};
    submission_append(you->order, &order);
    OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_ORDER, .text = buffer_text(&order));
    buffer_fini(&order);
}

void hunt_outline_options(const Hap__V1__View *view, outline_t *out) {
    const Hap__V1__Player *you = view->you;
    add_submission(you, out);
    if (you->picks_owed && !you->n_picks)
        OUTLINE_ADD(out, LINE_ITEM, KEY_HUNT_POST_LEGAL_PICKS, .powers = you->legal_picks,
                    .n_powers = you->n_legal_picks);
    if (you->n_legal_moves) add_legal_moves(view, out);
    for (size_t i = 0; i < you->n_choices; i++) add_choice(you->choices[i], out);
    for (size_t i = 0; i < you->n_warnings; i++) outline_add(out, LINE_ITEM, you->warnings[i]);
}
