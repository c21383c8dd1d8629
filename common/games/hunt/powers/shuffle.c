#include "common/games/hunt/powers/shuffle.h"

#include <assert.h>

#include "common/games/haps/haps.h"

enum {
    HAP_FREE_MAX = 18, /* The largest hand without a hap: two each of nine faces. */
    SAMPLES_MAX = 200, /* Part of the rules: it changes the draws of stored matches. */
};

/* The faces in a hand, and those that would make a hap in it. */
typedef struct {
    face_set_t held;
    face_set_t barred;
} faces_t;

typedef struct {
    card_t order[FACE_COUNT];
    uint8_t room[FACE_COUNT]; /* The named cards that may become this face. */
    hand_t drawn;
} search_t;

static faces_t with_face(faces_t faces, card_t face) {
    for (face_set_t rest = faces.held; rest; rest &= rest - 1) {
        faces.barred |= 1U << face_third(face, __builtin_ctz(rest));
    }
    faces.held |= 1U << face;
    return faces;
}

/* Picks `needed` more cards by backtracking. It takes two copies of a face where it can, since the
 * second copy rules out no other face. */
static bool extend(search_t *search, faces_t faces, int first, unsigned needed) {
    if (needed == 0) return true;
    unsigned open = 0;
    for (int i = first; i < FACE_COUNT; i++) open += !(faces.barred >> search->order[i] & 1);
    for (int i = first; 2 * open >= needed; i++) {
        card_t face = search->order[i];
        if (faces.barred >> face & 1) continue;
        open--;
        unsigned copies = faces.held >> face & 1 ? 1 : 2;
        if (copies > search->room[face]) copies = search->room[face];
        if (copies > needed) copies = needed;
        if (copies == 0 || !extend(search, with_face(faces, face), i + 1, needed - copies))
            continue;
        search->drawn.count[face] = copies;
        return true;
    }
    return false;
}

/* Tries every set of faces, in a random order unless `random` is NULL. */
static bool search_all(faces_t faces, const hand_t *named, random_t *random, hand_t *drawn) {
    unsigned needed = hand_size(named);
    if (needed > HAP_FREE_MAX) return false;
    search_t search = {0};
    for (int face = 0; face < FACE_COUNT; face++) {
        search.order[face] = face;
        search.room[face] = needed;
    }
    for (int card = 0; card < CARD_KINDS; card++)
        search.room[card_face(card)] -= named->count[card];
    if (random) random_shuffle(random, search.order, FACE_COUNT);
    bool found = extend(&search, faces, 0, needed);
    *drawn = search.drawn;
    return found;
}

/* Rejection sampling: draws each card freely and fails on a hap, so a success is uniform. */
static bool sample(faces_t faces, const hand_t *named, random_t *random, hand_t *drawn) {
    *drawn = (hand_t){0};
    for (int card = 0; card < CARD_KINDS; card++) {
        for (unsigned copy = 0; copy < named->count[card]; copy++) {
            card_t face = random_bit(random, ALL_FACES & ~(1U << card_face(card)));
            if (faces.barred >> face & 1) return false;
            faces = with_face(faces, face);
            drawn->count[face]++;
        }
    }
    return true;
}

bool shuffle_is_possible(const hand_t *rest, const hand_t *named) {
    hand_t drawn;
    return search_all((faces_t){hand_faces(rest), haps_thirds(rest)}, named, NULL, &drawn);
}

hand_t shuffle_draw(const hand_t *rest, const hand_t *named, random_t *random) {
    faces_t faces = {hand_faces(rest), haps_thirds(rest)};
    hand_t drawn;
    for (int attempt = 0; attempt < SAMPLES_MAX; attempt++) {
        if (sample(faces, named, random, &drawn)) return drawn;
    }
    bool found = search_all(faces, named, random, &drawn);
    assert(found);
    return drawn;
}
