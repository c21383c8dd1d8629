/* Hap Cards and hands of them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/arena.h"
#include "common/base/status.h"

/* 0 to 26 are the faces: shape * 9 + colour * 3 + background, each in the notation's order.
 * 27 to 35 are the nine squares with `card-1`'s mark, which no other shape can bear. */
typedef uint8_t card_t;

/* One bit for each face. */
typedef uint32_t face_set_t;

enum { FACE_COUNT = 27, CARD_KINDS = 36, CARD_NONE = 0xff, ALL_FACES = (1 << FACE_COUNT) - 1 };

/* How many of each card. A zeroed hand is empty. */
typedef struct {
    uint16_t count[CARD_KINDS];
} hand_t;

/* The most cards that a list may hold, so that no count overflows. Play stays far below it. A
 * replay reads lists too, so it must never be lowered. */
enum { HAND_INPUT_MAX = 10000 };

static inline bool card_is_marked(card_t card) {
    return card >= FACE_COUNT;
}

/* The card without its mark. */
static inline card_t card_face(card_t card) {
    return card_is_marked(card) ? card - 18 : card;
}

static inline bool card_is_square(card_t card) {
    return card_face(card) / 9 == 1;
}

/* The marked square of the same colour and background. */
static inline card_t card_squared(card_t card) {
    return FACE_COUNT + card % 9;
}

/* The face that makes a hap with two faces. */
card_t face_third(card_t first, card_t second);

/* Whether three cards are a hap (H1), of which at most one may be marked. */
bool cards_are_hap(card_t first, card_t second, card_t third);

/* Such as "SRB" or "SRB*". Static, and typed to fit protobuf fields: never write to it. */
char *card_name(card_t card);

/* Reads `SRB`, `SRB*` or `square-red-black`. */
MUST_CHECK status_t card_parse(const char *text, card_t *card, problem_t *problem);

/* The same, but refuses a mark. */
MUST_CHECK status_t face_parse(const char *text, card_t *face, problem_t *problem);

unsigned hand_size(const hand_t *hand);

/* Adds up the hand's shapes, colours and backgrounds modulo 3, as a face. Haps add up to 0. */
card_t hand_sum(const hand_t *hand);

/* The faces in a hand, marks aside. */
face_set_t hand_faces(const hand_t *hand);

void hand_add(hand_t *hand, const hand_t *more);

/* `part` must be in the hand. */
void hand_remove(hand_t *hand, const hand_t *part);

/* A card of which `wanted` has more than `hand`, or CARD_NONE. */
card_t hand_lacks(const hand_t *hand, const hand_t *wanted);

MUST_CHECK status_t hand_parse(char *const *texts, size_t count, hand_t *hand, problem_t *problem);

/* The cards' names, for a repeated field: `p->cards = hand_names(&hand, arena, &p->n_cards)`. */
char **hand_names(const hand_t *hand, arena_t *arena, size_t *count);
char **face_names(face_set_t faces, arena_t *arena, size_t *count);

/* Reads `shape-colour-background` from a notation_word(), given the shapes; or CARD_NONE. */
card_t face_from_words(const char *word, const char *const shapes[3]);
