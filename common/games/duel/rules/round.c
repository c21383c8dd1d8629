#include "common/games/duel/rules/round.h"

#include <assert.h>

#include "common/base/refusal.h"

status_t duel_round_check_turn(const duel_round_t *round, unsigned seat, const char *player,
                               problem_t *problem) {
    if (round->is_over)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_BOARD_OVER,
                      .round = round->number);
    if (seat == round->turn) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_OUT_OF_TURN, .player = player);
}

status_t duel_round_check_call(const duel_round_t *round, duel_call_t call, problem_t *problem) {
    if (!round->after_hap || call == GYUL_CALL || call >= DUEL_PASS) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_AFTER_HAP);
}

static duel_verdict_t judge(duel_round_t *round, duel_call_t call) {
    if (call == DUEL_PASS) return DUEL_PASSED;
    if (call == DUEL_TIMEOUT) return DUEL_TIMED_OUT;
    if (call == GYUL_CALL)
        return __builtin_popcount(round->found) == round->board.hap_count ? DUEL_GYUL
                                                                          : DUEL_EARLY_GYUL;
    for (int hap = 0; hap < round->board.hap_count; hap++) {
        if (round->board.haps[hap] != call) continue;
        if (round->found >> hap & 1) return DUEL_REPEAT;
        round->found |= 1U << hap;
        return DUEL_HAP;
    }
    return DUEL_NOT_HAP;
}

duel_mark_t duel_round_call(duel_round_t *round, duel_call_t call) {
    assert(!round->is_over && round->mark_count < DUEL_CALLS_MAX);
    duel_mark_t mark = {call, round->turn, judge(round, call)};
    round->marks[round->mark_count++] = mark;

    /* A turn that held a hap is not barren, whatever follows the hap. */
    bool is_fruitful = mark.verdict == DUEL_HAP || mark.verdict == DUEL_GYUL || round->after_hap;
    round->barren_turns = is_fruitful ? 0 : round->barren_turns + 1;
    round->is_over = mark.verdict == DUEL_GYUL || round->barren_turns == DUEL_BARREN_TURNS_MAX;
    round->after_hap = mark.verdict == DUEL_HAP;
    if (!round->after_hap) round->turn = duel_rival(round->turn);
    return mark;
}

int32_t duel_round_points(const duel_round_t *round, unsigned seat) {
    int32_t points = 0;
    for (const duel_mark_t *mark = round->marks; mark < round->marks + round->mark_count; mark++)
        if (mark->seat == seat) points += duel_verdict_points(mark->verdict);
    return points;
}

unsigned duel_round_wrong_calls(const duel_round_t *round, unsigned seat) {
    unsigned count = 0;
    for (const duel_mark_t *mark = round->marks; mark < round->marks + round->mark_count; mark++)
        count += mark->seat == seat && duel_verdict_points(mark->verdict) < 0;
    return count;
}
