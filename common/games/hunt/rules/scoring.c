#include "common/games/hunt/rules/scoring.h"

#include <string.h>

#include "common/base/message.h"

/* Far above any hand or power, and low enough that no sum overflows. */
enum { SCORED_CARDS_MAX = 2 * HAND_INPUT_MAX, HAP_TENTHS_MAX = 1000 };

static status_t check_hands(const hunt_hands_t *hands, problem_t *problem) {
    if (hands->rules_version < 1 || hands->rules_version > hunt_rules_version())
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SCORING_UNKNOWN_VERSION,
                      .count = hands->rules_version, .max = hunt_rules_version());
    if (hands->player_count > HUNT_PLAYERS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SCORING_TOO_MANY_HANDS,
                      .max = HUNT_PLAYERS_MAX);
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        const hunt_hand_t *player = &hands->players[seat];
        if (hand_size(&player->hand) > SCORED_CARDS_MAX || player->hap_tenths < 0 ||
            player->hap_tenths > HAP_TENTHS_MAX)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_HUNT_SCORING_OUT_OF_RANGE,
                          .count = SCORED_CARDS_MAX, .max = HAP_TENTHS_MAX);
    }
    return STATUS_OK;
}

status_t hunt_haps_choose(const hunt_hands_t *hands, haps_choose_fn *choose, hunt_haps_t *haps,
                          problem_t *problem) {
    TRY(check_hands(hands, problem));
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        random_t random;
        random_init(&random, &hands->key, 0, PURPOSE_HAPS, seat);
        choose(&hands->players[seat].hand, &random, &haps->seats[seat]);
    }
    return STATUS_OK;
}

static bool fit_hand(const haps_t *haps, hand_t rest) {
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        for (int i = 0; i < 3; i++) {
            if (rest.count[hap->cards[i]] < hap->copies) return false;
            rest.count[hap->cards[i]] -= hap->copies;
        }
        if (!cards_are_hap(hap->cards[0], hap->cards[1], hap->cards[2])) return false;
    }
    return !haps_exist(&rest);
}

bool hunt_haps_fit(const hunt_hands_t *hands, const hunt_haps_t *haps) {
    for (unsigned seat = 0; seat < hands->player_count; seat++)
        if (!fit_hand(&haps->seats[seat], hands->players[seat].hand)) return false;
    return true;
}

unsigned hunt_haps_short_seat(const hunt_hands_t *hands, const hunt_haps_t *haps) {
    for (unsigned seat = 0; seat < hands->player_count; seat++)
        if (haps_total(&haps->seats[seat]) != haps_max(&hands->players[seat].hand)) return seat;
    return HUNT_SEAT_NONE;
}

hand_t hunt_kept_cards(const hunt_hands_t *hands, unsigned seat, const haps_t *haps) {
    hand_t kept = {0};
    if (!hands->players[seat].keeps_card) return kept;
    random_t random;
    random_init(&random, &hands->key, 0, PURPOSE_KEPT_CARDS, seat);
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++)
        for (unsigned copy = 0; copy < hap->copies; copy++)
            kept.count[hap->cards[random_below(&random, 3)]]++;
    return kept;
}

Hap__V1__ChosenHaps **hunt_haps_messages(const hunt_hands_t *hands, const hunt_haps_t *haps,
                                         arena_t *arena, size_t *count) {
    Hap__V1__ChosenHaps **messages = ARENA_ARRAY(arena, Hap__V1__ChosenHaps *, HUNT_PLAYERS_MAX);
    *count = 0;
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        const haps_t *own = &haps->seats[seat];
        if (own->kind_count == 0) continue;
        Hap__V1__ChosenHaps *message = messages[(*count)++] =
            MESSAGE_NEW(arena, hap__v1__chosen_haps);
        message->seat = seat;
        for (const hap_t *hap = own->kinds; hap < own->kinds + own->kind_count; hap++)
            for (unsigned i = 0; i < 3U * hap->copies; i++)
                ARENA_PUSH(arena, message, cards, card_name(hap->cards[i % 3]));
    }
    return messages;
}

static bool parse_seat(const Hap__V1__ChosenHaps *message, haps_t *haps) {
    if (haps->kind_count || message->n_cards % 3 || message->n_cards > SCORED_CARDS_MAX)
        return false;
    for (size_t first = 0; first < message->n_cards; first += 3) {
        hap_t hap = {.copies = 1};
        for (size_t i = 0; i < 3; i++)
            if (card_parse(message->cards[first + i], &hap.cards[i], NULL) != STATUS_OK)
                return false;
        hap_t *end = haps->kinds + haps->kind_count;
        if (haps->kind_count && memcmp(end[-1].cards, hap.cards, sizeof hap.cards) == 0)
            end[-1].copies++;
        else if (haps->kind_count < HAP_KINDS)
            haps->kinds[haps->kind_count++] = hap;
        else
            return false;
    }
    return true;
}

bool hunt_haps_parse(Hap__V1__ChosenHaps *const *messages, size_t count, hunt_haps_t *haps) {
    for (unsigned seat = 0; seat < HUNT_PLAYERS_MAX; seat++) haps->seats[seat].kind_count = 0;
    for (size_t i = 0; i < count; i++)
        if (messages[i]->seat >= HUNT_PLAYERS_MAX ||
            !parse_seat(messages[i], &haps->seats[messages[i]->seat]))
            return false;
    return true;
}
