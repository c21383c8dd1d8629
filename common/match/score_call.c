#include "common/match/score_call.h"

#include <string.h>

#include "common/base/message.h"
#include "common/match/hunt_table.h"
#include "common/match/phase.h"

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

static bool runs_update(const match_t *match, const Hap__V1__Entry *entry) {
    if (!match->hunt || match->phase != PHASE_ROUND) return false;
    if (entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSED) return true;
    return entry->command_case == HAP__V1__ENTRY__COMMAND_CLOSE_PHASE &&
           phase_expect_named(match, entry->close_phase->phase, entry->close_phase->round, NULL) ==
               STATUS_OK;
}

Hap__Internal__V1__ScoreRoundRequest *
match_score_request(const match_t *match, const Hap__V1__Entry *entry, arena_t *arena) {
    if (!runs_update(match, entry)) return NULL;
    hunt_hands_t hands;
    hunt_hands_to_score(&match->hunt->game, match->hunt->submitted.orders, &hands);

    Hap__Internal__V1__ScoreRoundRequest *request =
        MESSAGE_NEW(arena, hap__internal__v1__score_round_request);
    request->key = (ProtobufCBinaryData){SEED_SIZE, arena_copy(arena, hands.key.bytes, SEED_SIZE)};
    request->rules_version = hands.rules_version;
    for (unsigned seat = 0; seat < hands.player_count; seat++) {
        Hap__Internal__V1__Hand *hand = MESSAGE_NEW(arena, hap__internal__v1__hand);
        hand->cards = hand_numbers(&hands.players[seat].hand, arena, &hand->n_cards);
        hand->hap_tenths = hands.players[seat].hap_tenths;
        hand->keeps_card = hands.players[seat].keeps_card;
        ARENA_PUSH(arena, request, hands, hand);
    }
    return request;
}

static Hap__Internal__V1__HandScore *score_message(const hunt_score_t *score, arena_t *arena) {
    Hap__Internal__V1__HandScore *message = MESSAGE_NEW(arena, hap__internal__v1__hand_score);
    message->tenths = score->tenths;
    message->kept = hand_numbers(&score->kept, arena, &message->n_kept);
    for (unsigned kind = 0; kind < score->haps.kind_count; kind++) {
        const hap_t *hap = &score->haps.kinds[kind];
        for (unsigned i = 0; i < 3; i++) ARENA_PUSH(arena, message, haps, hap->cards[i]);
        ARENA_PUSH(arena, message, haps, hap->copies);
    }
    return message;
}

status_t match_score_round(const Hap__Internal__V1__ScoreRoundRequest *request, arena_t *arena,
                           Hap__Internal__V1__ScoreRoundResponse **response, problem_t *problem) {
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
    hunt_scores_t scores;
    TRY(hunt_score_hands(&hands, &scores, problem));
    *response = MESSAGE_NEW(arena, hap__internal__v1__score_round_response);
    for (unsigned seat = 0; seat < scores.player_count; seat++)
        ARENA_PUSH(arena, *response, scores, score_message(&scores.players[seat], arena));
    return STATUS_OK;
}

static status_t read_score(const Hap__Internal__V1__HandScore *message, hunt_score_t *score,
                           problem_t *problem) {
    if (message->n_haps % HAP_NUMBERS != 0 || message->n_haps / HAP_NUMBERS > HAP_KINDS)
        return malformed(problem);
    score->tenths = message->tenths;
    score->haps.kind_count = message->n_haps / HAP_NUMBERS;
    for (unsigned kind = 0; kind < score->haps.kind_count; kind++) {
        const uint32_t *numbers = &message->haps[kind * HAP_NUMBERS];
        if (numbers[0] >= CARD_KINDS || numbers[1] >= CARD_KINDS || numbers[2] >= CARD_KINDS ||
            numbers[3] > HAND_INPUT_MAX)
            return malformed(problem);
        score->haps.kinds[kind] = (hap_t){{numbers[0], numbers[1], numbers[2]}, numbers[3]};
    }
    return read_hand(message->kept, message->n_kept, &score->kept, problem);
}

status_t score_call_read(const Hap__Internal__V1__ScoreRoundResponse *response,
                         hunt_scores_t *scores, problem_t *problem) {
    if (response->n_scores > HUNT_PLAYERS_MAX) return malformed(problem);
    scores->player_count = response->n_scores;
    for (unsigned seat = 0; seat < scores->player_count; seat++)
        TRY(read_score(response->scores[seat], &scores->players[seat], problem));
    return STATUS_OK;
}
