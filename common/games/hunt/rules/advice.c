#include "common/games/hunt/rules/advice.h"

#include "common/base/memory.h"
#include "common/base/message.h"

Hap__V1__Choice *advice_offer(advice_t *advice, order_part_t part, const char *source,
                              bool expires) {
    Hap__V1__Choice *choice = MESSAGE_NEW(advice->arena, hap__v1__choice);
    choice->field = order_part_name(part);
    choice->source = (char *)source;
    choice->expires = expires;
    ARENA_PUSH(advice->arena, advice, choices, choice);
    return choice;
}

void advice_offer_move(advice_t *advice, order_part_t part, const char *source) {
    static char *const values[] = {"1", "2", "3"};
    Hap__V1__Choice *choice = advice_offer(advice, part, source, true);
    choice->options = arena_copy(advice->arena, values, sizeof values);
    choice->n_options = COUNT_OF(values);
}

void advice_offer_cards(advice_t *advice, order_part_t part, const char *source,
                        const hand_t *hand) {
    if (hand_size(hand) == 0) return;
    hand_t different;
    for (int card = 0; card < CARD_KINDS; card++) different.count[card] = hand->count[card] != 0;
    Hap__V1__Choice *choice = advice_offer(advice, part, source, false);
    choice->options = hand_names(&different, advice->arena, &choice->n_options);
}

void advice_offer_faces(advice_t *advice, order_part_t part, const char *source, bool expires) {
    Hap__V1__Choice *choice = advice_offer(advice, part, source, expires);
    choice->options = face_names(ALL_FACES, advice->arena, &choice->n_options);
}

void advice_warn(advice_t *advice, const char *sentence) {
    ARENA_PUSH(advice->arena, advice, warnings, (char *)sentence);
}
