#include "tests/support/hands.h"

hand_t hands_draw(random_t *random, unsigned size) {
    hand_t hand = {0};
    for (unsigned i = 0; i < size; i++) hand.count[random_below(random, CARD_KINDS)]++;
    return hand;
}

hand_t hands_draw_skewed(random_t *random, unsigned size) {
    unsigned style = random_below(random, 4);
    card_t urn[3 * CARD_KINDS];
    unsigned count = 3 + random_below(random, random_below(random, 2) ? 20 : sizeof urn - 3);
    for (unsigned i = 0; i < count; i++) {
        urn[i] = random_below(random, style == 0 ? FACE_COUNT : CARD_KINDS);
        bool squares_only = style == 2 || (style == 3 && random_below(random, 4) > 0);
        if (squares_only && !card_is_marked(urn[i])) urn[i] = card_face(card_squared(urn[i]));
        if (squares_only && random_below(random, 8) == 0) urn[i] = card_squared(urn[i]);
    }
    hand_t hand = {0};
    for (unsigned i = 0; i < size; i++) {
        bool is_stray = random_below(random, 40) == 0 && count % 2;
        hand.count[is_stray ? random_below(random, CARD_KINDS)
                            : urn[random_below(random, count)]]++;
    }
    return hand;
}
