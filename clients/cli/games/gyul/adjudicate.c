/* Applies the rules of Gyul! Hap! to a scenario, in which every round is scored. */
#include <math.h>
#include <stdlib.h>

#include "clients/cli/games/gyul/gyul.h"
#include "common/base/refusal.h"

enum { SCORE_MAX = 1000000 };

typedef struct {
    adjudication_t *output;
    Hap__V1__Position *position;
    gyul_board_t board;
    gyul_sheet_t sheets[GYUL_PLAYERS_MAX];
    bool bonus_taken;
} round_t;

/* Returns the seat of the player with that name, or the number of players if there is none. */
static size_t seat_of(const Hap__V1__Position *position, const char *name) {
    size_t seat = 0;
    while (seat < position->n_players && !player_name_matches(position->players[seat]->name, name))
        seat++;
    return seat;
}

static status_t add_player(Hap__V1__Position *position, const Hap__V1__Player *given,
                           arena_t *arena, problem_t *problem) {
    char name[NAME_BYTES_MAX + 1];
    TRY_FIELD(player_name_parse(given->name, name, problem), "name");
    if (seat_of(position, name) < position->n_players) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "name: \"%s\" is another player's name; choose a different one", name);
    }
    if (!(fabs(given->score) <= SCORE_MAX) || given->score != round(given->score)) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "score: %g is not a score; write a whole number from -%d to %d",
                           given->score, SCORE_MAX, SCORE_MAX);
    }
    Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
    player->name = arena_string(arena, name);
    player->score = given->score;
    ARENA_PUSH(arena, position, players, player);
    return STATUS_OK;
}

static Hap__V1__LogLine *log_secret(round_t *round, const char *kind, phrase_key_t key,
                                    const params_t *params) {
    Hap__V1__LogLine *line =
        rules_log_add(&round->output->log, round->position->round, kind, key, params);
    line->secret = true;
    return line;
}

static status_t enter_message(round_t *round, const Hap__V1__ScenarioAnswer *message,
                              problem_t *problem) {
    arena_t *arena = round->output->log.arena;
    size_t seat = seat_of(round->position, message->player);
    if (seat == round->position->n_players) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "player: \"%.64s\" is not a player; name one of given.players",
                           message->player);
    }
    const char *name = round->position->players[seat]->name;
    gyul_answers_t read;
    problem_t why;
    if (gyul_answers_parse(message->text, &read, &why) != STATUS_OK) {
        log_secret(round, "refused", KEY_GYUL_ADJUDICATE_REFUSED,
                   PARAMS(.player = name, .cause = problem_phrase(&why, arena)));
        return STATUS_OK;
    }
    for (size_t i = 0; i < read.count; i++) {
        gyul_verdict_t verdict = gyul_sheet_enter(&round->sheets[seat], &round->board,
                                                  read.answers[i], &round->bonus_taken);
        int32_t points = gyul_verdict_points(verdict);
        log_secret(round, gyul_verdict_name(verdict), gyul_verdict_key(verdict),
                   PARAMS(.player = name, .value = gyul_answer_text(read.answers[i]).text,
                          .points = points))
            ->points = points;
    }
    return STATUS_OK;
}

/* Rule Y9: the haps and the points are public, and what a player missed is told only to them. */
static void close_round(round_t *round) {
    rules_log_t *log = &round->output->log;
    size_t count;
    char **haps = gyul_hap_names(&round->board, 0, log->arena, &count);
    rules_log_add(log, round->position->round, "haps",
                  count ? KEY_GYUL_ADJUDICATE_BOARD_HAPS : KEY_GYUL_ADJUDICATE_BOARD_WITHOUT_HAP,
                  PARAMS(.n_values = count, .values = haps));
    for (size_t seat = 0; seat < round->position->n_players; seat++) {
        Hap__V1__Player *player = round->position->players[seat];
        player->score += round->sheets[seat].points;
        haps = gyul_hap_names(&round->board, round->sheets[seat].found, log->arena, &count);
        log_secret(round, "missed", KEY_GYUL_ADJUDICATE_MISSED,
                   PARAMS(.player = player->name, .n_values = count, .values = haps));
        int32_t points = round->sheets[seat].points;
        rules_log_add(
            log, round->position->round, "standing",
            points < 0 ? KEY_GYUL_ADJUDICATE_STANDING_LOSS : KEY_GYUL_ADJUDICATE_STANDING_GAIN,
            PARAMS(.player = player->name, .count = abs(points), .points = player->score));
    }
}

static void append_report(const round_t *round, size_t first) {
    const adjudication_t *output = round->output;
    buffer_printf(output->text, "%sGyul! Hap!, round %u\n```\n", output->text->size ? "\n" : "",
                  round->position->round);
    gyul_board_text(&round->board, output->text);
    buffer_append_text(output->text, "```\n");
    for (size_t i = first; i < output->log.n_lines; i++) {
        const Hap__V1__LogLine *line = output->log.lines[i];
        if (!line->secret) buffer_printf(output->text, "- %s\n", line->text);
    }
    for (size_t seat = 0; output->with_secrets && seat < round->position->n_players; seat++) {
        adjudicate_append_secrets(output, first, round->position->players[seat]->name);
    }
}

static status_t run_round(const Hap__V1__ScenarioRound *entry, adjudication_t *output,
                          problem_t *problem) {
    if (entry->n_trades || entry->n_orders) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s: Gyul! Hap! has symbols and answers; for this, set game to hap-hunt",
                           entry->n_trades ? "trades" : "orders");
    }
    round_t round = {output, output->position};
    size_t first = output->log.n_lines;
    TRY_FIELD(gyul_board_parse(&round.board, entry->symbols, entry->n_symbols, problem), "symbols");
    for (size_t i = 0; i < entry->n_answers; i++) {
        TRY_WITHIN(enter_message(&round, entry->answers[i], problem), "answers[%zu]", i);
    }
    close_round(&round);
    if (output->text) append_report(&round, first);
    round.position->round++;
    return STATUS_OK;
}

status_t adjudicate_gyul(const Hap__V1__Scenario *scenario, adjudication_t *output,
                         problem_t *problem) {
    const Hap__V1__Position *given = scenario->given;
    if (given->n_players < 1 || given->n_players > GYUL_PLAYERS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given.players: Gyul! Hap! needs 1 to %d, not %zu", GYUL_PLAYERS_MAX,
                           given->n_players);
    }
    arena_t *arena = output->log.arena;
    output->position = MESSAGE_NEW(arena, hap__v1__position);
    output->position->phase = "round";
    output->position->round = given->round ? given->round : 1;
    for (size_t i = 0; i < given->n_players; i++) {
        TRY_WITHIN(add_player(output->position, given->players[i], arena, problem),
                   "given.players[%zu]", i);
    }
    for (size_t i = 0; i < scenario->n_rounds; i++) {
        TRY_WITHIN(run_round(scenario->rounds[i], output, problem), "rounds[%zu]", i);
    }
    return STATUS_OK;
}
