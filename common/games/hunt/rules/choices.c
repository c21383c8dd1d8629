#include "common/games/hunt/rules/choices.h"

#include "common/base/memory.h"
#include "common/base/message.h"

Hap__V1__Choice *choices_add(choices_t *choices, order_part_t part, bool expires) {
    Hap__V1__Choice *choice = MESSAGE_NEW(choices->arena, hap__v1__choice);
    choice->field = order_part_name(part);
    choice->source = (char *)choices->source;
    choice->expires = expires;
    ARENA_PUSH(choices->arena, choices->view, choices, choice);
    return choice;
}

void choices_add_moves(choices_t *choices, order_part_t part) {
    static char *const values[] = {"1", "2", "3"};
    Hap__V1__Choice *choice = choices_add(choices, part, true);
    choice->options = arena_copy(choices->arena, values, sizeof values);
    choice->n_options = COUNT_OF(values);
}

void choices_add_cards(choices_t *choices, order_part_t part, const hand_t *hand) {
    if (hand_size(hand) == 0) return;
    hand_t different;
    for (int card = 0; card < CARD_KINDS; card++) different.count[card] = hand->count[card] != 0;
    Hap__V1__Choice *choice = choices_add(choices, part, false);
    choice->options = hand_names(&different, choices->arena, &choice->n_options);
}

void choices_add_faces(choices_t *choices, order_part_t part, bool expires) {
    Hap__V1__Choice *choice = choices_add(choices, part, expires);
    choice->options = face_names(ALL_FACES, choices->arena, &choice->n_options);
}
