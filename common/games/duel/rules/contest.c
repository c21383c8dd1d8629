#include "common/games/duel/rules/contest.h"

/* The two draws are apart, so that who started says nothing of who would win a dead heat. */
enum { DRAW_STARTER, DRAW_WINNER };

static unsigned draw_seat(const seed_t *seed, uint32_t draw) {
    random_t random;
    random_init(&random, seed, draw, PURPOSE_DUEL_START, RANDOM_PUBLIC);
    return random_below(&random, DUEL_PLAYERS);
}

unsigned duel_starter(const seed_t *seed, uint32_t board) {
    unsigned first = draw_seat(seed, DRAW_STARTER);
    return board % 2 == 1 ? first : duel_rival(first);
}

void duel_totals_add(duel_totals_t *totals, const duel_round_t *round) {
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++) {
        totals->points[seat] += duel_round_points(round, seat);
        totals->wrong_calls[seat] += duel_round_wrong_calls(round, seat);
    }
}

duel_ending_t duel_decide(const duel_totals_t *totals, uint32_t played, uint32_t boards,
                          const seed_t *seed, unsigned *winner) {
    if (played < boards) return DUEL_GOES_ON;
    if (totals->points[0] != totals->points[1]) {
        *winner = totals->points[1] > totals->points[0];
        return DUEL_BY_POINTS;
    }
    if (played - boards < DUEL_EXTRA_BOARDS_MAX) return DUEL_GOES_ON;
    if (totals->wrong_calls[0] != totals->wrong_calls[1]) {
        *winner = totals->wrong_calls[1] < totals->wrong_calls[0];
        return DUEL_BY_WRONG_CALLS;
    }
    *winner = draw_seat(seed, DRAW_WINNER);
    return DUEL_BY_DRAW;
}

phrase_key_t duel_ending_key(duel_ending_t ending) {
    return ending == DUEL_BY_WRONG_CALLS ? KEY_DUEL_EVENT_WON_BY_WRONG_CALLS
           : ending == DUEL_BY_DRAW      ? KEY_DUEL_EVENT_WON_BY_DRAW
                                         : KEY_DUEL_EVENT_WON;
}
