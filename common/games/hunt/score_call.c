#include "common/games/hunt/score_call.h"

#include <string.h>

#include "common/base/message.h"

enum { HAP_NUMBERS = 4 }; /* Three cards and a count. */

static status_t malformed(problem_t *problem) {
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "a scoring message holds a card, a count or a key that is out of range");
}

static uint32_t *hand_numbers(const hand_t *hand, arena_t *arena, size_t *count) {
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, hand_size(hand));
    *count = 0;
    for (unsigned card = 0; card < CARD_KINDS; card++)
        for (unsigned copy = 0; copy < hand->count[card]; copy++) numbers[(*count)++] = card;
    return numbers;
}

static status_t read_hand(const uint32_t *numbers, size_t count, hand_t *hand, problem_t *problem) {
    if (count > HAND_INPUT_MAX) return malformed(problem);
    *hand = (hand_t){0};
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] >= CARD_KINDS) return malformed(problem);
        hand->count[numbers[i]]++;
    }
    return STATUS_OK;
}

score_request_t *score_call_request(const hunt_hands_t *hands, arena_t *arena) {
    score_request_t *request = MESSAGE_NEW(arena, hap__internal__v1__score_round_request);
    request->key = (ProtobufCBinaryData){SEED_SIZE, arena_copy(arena, hands->key.bytes, SEED_SIZE)};
    request->rules_version = hands->rules_version;
    request->is_stored = true;
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        Hap__Internal__V1__Hand *hand = MESSAGE_NEW(arena, hap__internal__v1__hand);
        hand->cards = hand_numbers(&hands->players[seat].hand, arena, &hand->n_cards);
        hand->hap_tenths = hands->players[seat].hap_tenths;
        hand->keeps_card = hands->players[seat].keeps_card;
        ARENA_PUSH(arena, request, hands, hand);
    }
    return request;
}

/* The points and the kept cards follow from the haps. Only resolvers of format 1 read them. */
static Hap__Internal__V1__HandScore *score_message(const hunt_hands_t *hands, unsigned seat,
                                                   const haps_t *haps, arena_t *arena) {
    Hap__Internal__V1__HandScore *message = MESSAGE_NEW(arena, hap__internal__v1__hand_score);
    if (haps->kind_count == 0) return message;
    hand_t kept = hunt_kept_cards(hands, seat, haps);
    message->tenths = (tenths_t)haps_total(haps) * hands->players[seat].hap_tenths;
    message->kept = hand_numbers(&kept, arena, &message->n_kept);
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        for (unsigned i = 0; i < 3; i++) ARENA_PUSH(arena, message, haps, hap->cards[i]);
        ARENA_PUSH(arena, message, haps, hap->copies);
    }
    return message;
}

status_t score_call_answer(const score_request_t *request, haps_choose_fn *choose, arena_t *arena,
                           score_response_t **response, problem_t *problem) {
    if (request->key.len != SEED_SIZE || request->n_hands > HUNT_PLAYERS_MAX)
        return malformed(problem);
    hunt_hands_t hands = {.rules_version = request->rules_version,
                          .player_count = request->n_hands};
    memcpy(hands.key.bytes, request->key.data, SEED_SIZE);
    for (unsigned seat = 0; seat < hands.player_count; seat++) {
        const Hap__Internal__V1__Hand *hand = request->hands[seat];
        TRY(read_hand(hand->cards, hand->n_cards, &hands.players[seat].hand, problem));
        hands.players[seat].hap_tenths = hand->hap_tenths;
        hands.players[seat].keeps_card = hand->keeps_card;
    }

    hunt_haps_t haps;
    TRY(hunt_haps_choose(&hands, choose, &haps, problem));
    *response = MESSAGE_NEW(arena, hap__internal__v1__score_round_response);
    for (unsigned seat = 0; seat < hands.player_count; seat++)
        ARENA_PUSH(arena, *response, scores, score_message(&hands, seat, &haps.seats[seat], arena));
    return STATUS_OK;
}

static bool add_cards(const Hap__Internal__V1__HandScore *score, Hap__V1__ChosenHaps *chosen,
                      arena_t *arena) {
    if (score->n_haps % HAP_NUMBERS != 0) return false;
    for (const uint32_t *hap = score->haps; hap < score->haps + score->n_haps; hap += HAP_NUMBERS) {
        if (hap[0] >= CARD_KINDS || hap[1] >= CARD_KINDS || hap[2] >= CARD_KINDS ||
            chosen->n_cards + (size_t)3 * hap[3] > HAND_INPUT_MAX)
            return false;
        for (unsigned i = 0; i < 3 * hap[3]; i++)
            ARENA_PUSH(arena, chosen, cards, card_name(hap[i % 3]));
    }
    return true;
}

Hap__V1__Decisions *score_call_decisions(const score_response_t *response, arena_t *arena) {
    Hap__V1__Decisions *decided = MESSAGE_NEW(arena, hap__v1__decisions);
    for (unsigned seat = 0; seat < response->n_scores; seat++) {
        if (response->scores[seat]->n_haps == 0) continue;
        Hap__V1__ChosenHaps *chosen = MESSAGE_NEW(arena, hap__v1__chosen_haps);
        chosen->seat = seat;
        if (!add_cards(response->scores[seat], chosen, arena)) return NULL;
        ARENA_PUSH(arena, decided, haps, chosen);
    }
    return decided;
}
