#include "common/rules/hunt/scoring.h"

/* Far above any hand or power, and low enough that no sum overflows. */
enum { SCORED_CARDS_MAX = 2 * HAND_INPUT_MAX, HAP_TENTHS_MAX = 1000 };

bool hunt_hands_have_haps(const hunt_hands_t *hands) {
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        if (haps_exist(&hands->players[seat].hand)) return true;
    }
    return false;
}

static status_t check_hands(const hunt_hands_t *hands, problem_t *problem) {
    if (hands->rules_version < 1 || hands->rules_version > HUNT_RULES_VERSION) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "rules version %u is unknown; this program knows 1 to %d",
                           hands->rules_version, HUNT_RULES_VERSION);
    }
    if (hands->player_count > HUNT_PLAYERS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "score at most %d hands at once",
                           HUNT_PLAYERS_MAX);
    }
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        const hunt_hand_t *player = &hands->players[seat];
        if (hand_size(&player->hand) > SCORED_CARDS_MAX || player->hap_tenths < 0 ||
            player->hap_tenths > HAP_TENTHS_MAX) {
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "a hand may hold %d cards, and a hap may score 0 to %d tenths",
                               SCORED_CARDS_MAX, HAP_TENTHS_MAX);
        }
    }
    return STATUS_OK;
}

static void score_hand(const hunt_hands_t *hands, unsigned seat, hunt_score_t *score) {
    const hunt_hand_t *player = &hands->players[seat];
    random_t random;
    random_init(&random, &hands->key, 0, PURPOSE_HAPS, seat);
    haps_choose(&player->hand, &random, &score->haps);
    score->tenths = (tenths_t)haps_total(&score->haps) * player->hap_tenths;
    score->kept = (hand_t){0};
    if (!player->keeps_card) return;
    random_init(&random, &hands->key, 0, PURPOSE_KEPT_CARDS, seat);
    for (unsigned i = 0; i < score->haps.kind_count; i++) {
        const hap_t *hap = &score->haps.kinds[i];
        for (unsigned copy = 0; copy < hap->copies; copy++) {
            score->kept.count[hap->cards[random_below(&random, 3)]]++;
        }
    }
}

status_t hunt_score_hands(const hunt_hands_t *hands, hunt_scores_t *scores, problem_t *problem) {
    TRY(check_hands(hands, problem));
    scores->player_count = hands->player_count;
    for (unsigned seat = 0; seat < hands->player_count; seat++) {
        score_hand(hands, seat, &scores->players[seat]);
    }
    return STATUS_OK;
}

/* Moves the haps' cards from `rest` to `used`. */
static bool take_haps(const haps_t *haps, hand_t *rest, hand_t *used) {
    if (haps->kind_count > HAP_KINDS) return false;
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        for (int i = 0; i < 3; i++) {
            card_t card = hap->cards[i];
            if (card >= CARD_KINDS || !hap->copies || rest->count[card] < hap->copies) return false;
            rest->count[card] -= hap->copies;
            used->count[card] += hap->copies;
        }
        if (!cards_are_hap(hap->cards[0], hap->cards[1], hap->cards[2])) return false;
    }
    return true;
}

static bool score_fits(const hunt_hand_t *player, const hunt_score_t *score) {
    hand_t rest = player->hand;
    hand_t used = {0};
    if (!take_haps(&score->haps, &rest, &used) || haps_exist(&rest)) return false;
    unsigned total = haps_total(&score->haps);
    return score->tenths == (tenths_t)total * player->hap_tenths &&
           hand_lacks(&used, &score->kept) == CARD_NONE &&
           hand_size(&score->kept) == (player->keeps_card ? total : 0);
}

status_t hunt_scores_check(const hunt_hands_t *hands, const hunt_scores_t *scores,
                           problem_t *problem) {
    bool fits = scores->player_count == hands->player_count;
    for (unsigned seat = 0; fits && seat < hands->player_count; seat++) {
        fits = score_fits(&hands->players[seat], &scores->players[seat]);
    }
    if (fits) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "the scores do not fit this round's hands; score them again");
}
