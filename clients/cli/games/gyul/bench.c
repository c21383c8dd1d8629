/* How `hap bench` plays Gyul! Hap!: every hap in turn, and then GYUL. */
#include "clients/cli/bench/player.h"
#include "clients/cli/games/gyul/gyul.h"

static void plan_answers(player_t *player, const bench_view_t *view) {
    gyul_board_t *board = player->plan;
    bool plays = view->n_tiebreak == 0;
    for (size_t i = 0; i < view->n_tiebreak; i++) {
        plays |= strcmp(view->tiebreak[i].text, player->name) == 0;
    }
    char *symbols[GYUL_SYMBOLS];
    for (size_t i = 0; i < view->n_symbols; i++) {
        symbols[i] = arena_string(&player->group->scratch, view->symbols[i].text);
    }
    problem_t problem;
    if (gyul_board_parse(board, symbols, view->n_symbols, &problem) != STATUS_OK) {
        network_fail(player->group->network, "A board cannot be read: %s", problem.text);
    } else if (plays) {
        player->orders_left = board->hap_count + 1U;
    }
}

static void send_answer(player_t *player, uint64_t since_ns) {
    const gyul_board_t *board = player->plan;
    uint32_t left = player->orders_left;
    word_t text = gyul_answer_text(left ? board->haps[left - 1] : GYUL_CALL);
    Hap__V1__SubmitAnswerRequest request = HAP__V1__SUBMIT_ANSWER_REQUEST__INIT;
    request.round = player->round;
    request.text = text.text;
    player_send(player, "hap.v1.GyulService/SubmitAnswer", &request.base, since_ns);
}

const bench_game_t bench_gyul = {sizeof(gyul_board_t), false, plan_answers, send_answer};
