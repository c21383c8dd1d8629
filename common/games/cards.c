#include "common/games/cards.h"

#include <assert.h>
#include <string.h>

#include "common/base/notation.h"
#include "common/base/refusal.h"

static char *const names[CARD_KINDS] = {
    "TRB", "TRG", "TRW", "TBB",  "TBG",  "TBW",  "TGB",  "TGG",  "TGW",  "SRB",  "SRG",  "SRW",
    "SBB", "SBG", "SBW", "SGB",  "SGG",  "SGW",  "CRB",  "CRG",  "CRW",  "CBB",  "CBG",  "CBW",
    "CGB", "CGG", "CGW", "SRB*", "SRG*", "SRW*", "SBB*", "SBG*", "SBW*", "SGB*", "SGG*", "SGW*",
};

/* Three values are all equal or all different exactly when their sum is a multiple of 3. */
card_t face_third(card_t first, card_t second) {
    static const uint8_t third[5] = {0, 2, 1, 0, 2};
    return third[first / 9 + second / 9] * 9 + third[first / 3 % 3 + second / 3 % 3] * 3 +
           third[first % 3 + second % 3];
}

bool cards_are_hap(card_t first, card_t second, card_t third) {
    return card_is_marked(first) + card_is_marked(second) + card_is_marked(third) <= 1 &&
           face_third(card_face(first), card_face(second)) == card_face(third);
}

char *card_name(card_t card) {
    assert(card < CARD_KINDS);
    return names[card];
}

/* Which of three words `*text` starts with, moving past it and what joins it to the next; or -1. */
static int take_word(const char **text, const char *const words[3]) {
    for (int i = 0; i < 3; i++) {
        size_t size = strlen(words[i]);
        if (strncmp(*text, words[i], size) != 0) continue;
        *text += size;
        size_t joint = strspn(*text, "- _");
        if ((*text)[joint]) *text += joint;
        return i;
    }
    return -1;
}

card_t face_from_words(const char *word, const char *const shapes[3]) {
    static const char *const colours[] = {"red", "blue", "green"};
    static const char *const backgrounds[] = {"black", "grey", "white"};
    int shape = take_word(&word, shapes);
    int colour = take_word(&word, colours);
    int background = strcmp(word, "gray") == 0 ? 1 : take_word(&word, backgrounds);
    bool ends = !*word || (background == 1 && strcmp(word, "gray") == 0);
    if (shape < 0 || colour < 0 || background < 0 || !ends) return CARD_NONE;
    return shape * 9 + colour * 3 + background;
}

static card_t face_from_letters(const char *word) {
    static const char *const letters[3] = {"tsc", "rbg", "bgw"};
    card_t face = 0;
    for (int i = 0; i < 3; i++) {
        const char *letter = strchr(letters[i], word[i]);
        if (!letter) return CARD_NONE;
        face = face * 3 + (letter - letters[i]);
    }
    return face;
}

status_t card_parse(const char *text, card_t *card, problem_t *problem) {
    static const char *const shapes[] = {"triangle", "square", "circle"};
    word_t word = notation_word(text);
    size_t size = strlen(word.text);
    bool marked = size > 0 && word.text[size - 1] == '*';
    if (marked) word.text[--size] = '\0';
    card_t face = size == 3 ? face_from_letters(word.text) : face_from_words(word.text, shapes);
    if (face == CARD_NONE)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CARD_UNKNOWN,
                      .text = excerpt(text, 40).text);
    if (marked && !card_is_square(face))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CARD_MARK_NEEDS_SQUARE,
                      .text = excerpt(text, 40).text, .power = "card-1", .card = names[face],
                      .other_card = names[card_squared(face)]);
    *card = marked ? card_squared(face) : face;
    return STATUS_OK;
}

status_t face_parse(const char *text, card_t *face, problem_t *problem) {
    card_t card = 0;
    TRY(card_parse(text, &card, problem));
    if (card_is_marked(card))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CARD_MARK_NOT_ALLOWED,
                      .card = names[card], .other_card = names[card_face(card)]);
    *face = card;
    return STATUS_OK;
}

unsigned hand_size(const hand_t *hand) {
    unsigned size = 0;
    for (int card = 0; card < CARD_KINDS; card++) size += hand->count[card];
    return size;
}

card_t hand_sum(const hand_t *hand) {
    unsigned shapes = 0;
    unsigned colours = 0;
    unsigned backgrounds = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        shapes += card_face(card) / 9U * hand->count[card];
        colours += card / 3U % 3 * hand->count[card];
        backgrounds += card % 3U * hand->count[card];
    }
    return shapes % 3 * 9 + colours % 3 * 3 + backgrounds % 3;
}

face_set_t hand_faces(const hand_t *hand) {
    face_set_t faces = 0;
    for (int card = 0; card < CARD_KINDS; card++) {
        faces |= (face_set_t)(hand->count[card] != 0) << card_face(card);
    }
    return faces;
}

void hand_add(hand_t *hand, const hand_t *more) {
    for (int card = 0; card < CARD_KINDS; card++) hand->count[card] += more->count[card];
}

void hand_remove(hand_t *hand, const hand_t *part) {
    assert(hand_lacks(hand, part) == CARD_NONE);
    for (int card = 0; card < CARD_KINDS; card++) hand->count[card] -= part->count[card];
}

card_t hand_lacks(const hand_t *hand, const hand_t *wanted) {
    for (int card = 0; card < CARD_KINDS; card++) {
        if (wanted->count[card] > hand->count[card]) return card;
    }
    return CARD_NONE;
}

status_t hand_parse(char *const *texts, size_t count, hand_t *hand, problem_t *problem) {
    if (count > HAND_INPUT_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_CARD_TOO_MANY, .count = count,
                      .max = HAND_INPUT_MAX);
    hand_t parsed = {0};
    for (size_t i = 0; i < count; i++) {
        card_t card = 0;
        TRY(card_parse(texts[i], &card, problem));
        parsed.count[card]++;
    }
    *hand = parsed;
    return STATUS_OK;
}

char **hand_names(const hand_t *hand, arena_t *arena, size_t *count) {
    *count = hand_size(hand);
    if (!*count) return NULL;
    char **list = ARENA_ARRAY(arena, char *, *count);
    for (size_t card = 0, filled = 0; filled < *count; card++) {
        for (unsigned copy = 0; copy < hand->count[card]; copy++) list[filled++] = names[card];
    }
    return list;
}

char **face_names(face_set_t faces, arena_t *arena, size_t *count) {
    *count = __builtin_popcount(faces);
    if (!faces) return NULL;
    char **list = ARENA_ARRAY(arena, char *, *count);
    for (size_t i = 0; faces; faces &= faces - 1) list[i++] = names[__builtin_ctz(faces)];
    return list;
}
