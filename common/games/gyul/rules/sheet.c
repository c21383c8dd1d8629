#include "common/games/gyul/rules/sheet.h"

#include "common/base/message.h"

static const struct {
    char *name;
    int32_t points;
    phrase_key_t key;
} verdicts[] = {
    [VERDICT_HAP] = {"hap", 1, KEY_GYUL_ADJUDICATE_HAP},
    [VERDICT_REPEAT] = {"repeat", 0, KEY_GYUL_ADJUDICATE_REPEAT},
    [VERDICT_NOT_HAP] = {"not-hap", -1, KEY_GYUL_ADJUDICATE_NOT_HAP},
    [VERDICT_GYUL] = {"gyul", 3, KEY_GYUL_ADJUDICATE_GYUL},
    [VERDICT_FIRST_GYUL] = {"first-gyul", 3 + GYUL_BONUS_POINTS, KEY_GYUL_ADJUDICATE_FIRST_GYUL},
    [VERDICT_EARLY_GYUL] = {"early-gyul", -2, KEY_GYUL_ADJUDICATE_EARLY_GYUL},
    [VERDICT_CLOSED] = {"closed", 0, KEY_GYUL_ADJUDICATE_CLOSED},
};

static gyul_verdict_t enter_call(gyul_sheet_t *sheet, const gyul_board_t *board,
                                 bool *bonus_taken) {
    if (__builtin_popcount(sheet->found) < board->hap_count) return VERDICT_EARLY_GYUL;
    sheet->closed = true;
    if (*bonus_taken) return VERDICT_GYUL;
    *bonus_taken = true;
    return VERDICT_FIRST_GYUL;
}

static gyul_verdict_t enter_triple(gyul_sheet_t *sheet, const gyul_board_t *board,
                                   gyul_triple_t triple) {
    for (int hap = 0; hap < board->hap_count; hap++) {
        if (board->haps[hap] != triple) continue;
        if (sheet->found >> hap & 1) return VERDICT_REPEAT;
        sheet->found |= 1U << hap;
        return VERDICT_HAP;
    }
    return VERDICT_NOT_HAP;
}

gyul_verdict_t gyul_sheet_enter(gyul_sheet_t *sheet, const gyul_board_t *board,
                                gyul_answer_t answer, bool *bonus_taken) {
    if (sheet->closed) return VERDICT_CLOSED;
    gyul_verdict_t verdict = answer == GYUL_CALL ? enter_call(sheet, board, bonus_taken)
                                                 : enter_triple(sheet, board, answer);
    sheet->points += verdicts[verdict].points;
    return verdict;
}

int32_t gyul_verdict_points(gyul_verdict_t verdict) {
    return verdicts[verdict].points;
}

char *gyul_verdict_name(gyul_verdict_t verdict) {
    return verdicts[verdict].name;
}

phrase_key_t gyul_verdict_key(gyul_verdict_t verdict) {
    return verdicts[verdict].key;
}

Hap__V1__Verdict *gyul_verdict_message(gyul_answer_t answer, gyul_verdict_t verdict,
                                       arena_t *arena) {
    Hap__V1__Verdict *message = MESSAGE_NEW(arena, hap__v1__verdict);
    message->answer = arena_string(arena, gyul_answer_text(answer).text);
    message->result = verdicts[verdict].name;
    message->points = verdicts[verdict].points;
    return message;
}

gyul_seats_t gyul_leaders(const int32_t *points, gyul_seats_t among) {
    gyul_seats_t leaders = 0;
    int32_t most = INT32_MIN;
    for (; among; among &= among - 1) {
        int seat = __builtin_ctzll(among);
        if (points[seat] < most) continue;
        if (points[seat] > most) leaders = 0;
        most = points[seat];
        leaders |= (gyul_seats_t)1 << seat;
    }
    return leaders;
}

gyul_seats_t gyul_leaders_present(const int32_t *points, gyul_seats_t among, gyul_seats_t absent) {
    return gyul_leaders(points, among & ~absent ? among & ~absent : among);
}

gyul_seats_t gyul_fastest(const uint32_t *times_ms, gyul_seats_t among) {
    int32_t speeds[GYUL_PLAYERS_MAX] = {0};
    for (gyul_seats_t left = among; left; left &= left - 1) {
        int seat = __builtin_ctzll(left);
        speeds[seat] = (int32_t)((int64_t)INT32_MAX - times_ms[seat]);
    }
    return gyul_leaders(speeds, among);
}

unsigned gyul_draw_winner(const seed_t *seed, gyul_seats_t tied) {
    random_t random;
    random_init(&random, seed, 0, PURPOSE_GYUL_WINNER, RANDOM_PUBLIC);
    return random_bit(&random, tied);
}
