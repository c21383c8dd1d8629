/* Applies the rules of Gyul! Hap! to a scenario, and then to any mail. */
#include "clients/cli/games/gyul/gyul.h"
#include "clients/cli/games/gyul/mail.h"
#include "common/base/names.h"
#include "common/base/refusal.h"
#include "common/match/match.h"

static status_t add_players(referee_t *referee, const Hap__V1__Position *given,
                            problem_t *problem) {
    if (given->n_players < 1 || given->n_players > GYUL_PLAYERS_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given.players: Gyul! Hap! needs 1 to %d, not %zu", GYUL_PLAYERS_MAX,
                           given->n_players);
    }
    for (size_t i = 0; i < given->n_players; i++) {
        char *name;
        TRY_WITHIN(adjudicate_read_player(given->players[i], referee->names, i,
                                          referee->output->log.arena, &name, problem),
                   "given.players[%zu]", i);
        referee_add_player(referee, name, given->players[i]->score);
    }
    return STATUS_OK;
}

static status_t read_kind(const referee_t *referee, const char *text, round_kind_t *kind,
                          problem_t *problem) {
    word_t word = notation_word(text);
    *kind = strcmp(word.text, "test") == 0         ? ROUND_TEST
            : strcmp(word.text, "tiebreaker") == 0 ? ROUND_TIEBREAKER
                                                   : ROUND_SCORED;
    if (*kind == ROUND_SCORED && *word.text && strcmp(word.text, "scored") != 0)
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "write scored, test or tiebreaker");
    if (*kind == ROUND_TIEBREAKER || !referee->tiebreakers) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "only a tiebreaker follows a tiebreaker");
}

static status_t deal_own_board(referee_t *referee, const Hap__V1__OwnBoard *own,
                               problem_t *problem) {
    unsigned seat = 0;
    gyul_board_t board;
    TRY(name_find(referee->names, referee->count, "player", own->player, &seat, problem));
    TRY_FIELD(gyul_board_parse(&board, own->symbols, own->n_symbols, problem), "symbols");
    if (referee->starters & seat_bit(seat))
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "player: %s has a board already",
                           referee->names[seat]);
    referee_deal(referee, seat, &board, !own->no_bonus);
    return STATUS_OK;
}

static status_t run_answer(referee_t *referee, const Hap__V1__ScenarioAnswer *answer,
                           source_t source, problem_t *problem) {
    unsigned seat = 0;
    TRY(name_find(referee->names, referee->count, "player", answer->player, &seat, problem));
    if (referee->starters && !(referee->starters & seat_bit(seat)))
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "player: %s has no board in ownBoards",
                           referee->names[seat]);
    if (referee_enter(referee, seat, answer->text, source).has_gyul)
        referee->gyul_ms[seat] = answer->after_ms;
    return STATUS_OK;
}

static status_t run_round(referee_t *referee, const Hap__V1__ScenarioRound *entry, size_t index,
                          problem_t *problem) {
    if (entry->n_trades || entry->n_orders) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "%s: Gyul! Hap! has symbols and answers; for this, set game to hap-hunt",
                           entry->n_trades ? "trades" : "orders");
    }
    arena_t *arena = referee->output->log.arena;
    round_kind_t kind;
    gyul_board_t board;
    TRY_FIELD(read_kind(referee, entry->kind, &kind, problem), "kind");
    TRY_FIELD(gyul_board_parse(&board, entry->symbols, entry->n_symbols, problem), "symbols");
    if (!referee_open(referee, kind, &board, AT_FIELD(arena, "rounds[%zu]", index)))
        return STATUS_OK;
    for (size_t i = 0; i < entry->n_own_boards; i++)
        TRY_WITHIN(deal_own_board(referee, entry->own_boards[i], problem), "ownBoards[%zu]", i);
    for (size_t i = 0; i < entry->n_started_elsewhere; i++) {
        unsigned seat = 0;
        TRY(name_find(referee->names, referee->count, "startedElsewhere",
                      entry->started_elsewhere[i], &seat, problem));
        referee_note_start(referee, seat);
    }
    for (size_t i = 0; i < entry->n_answers; i++) {
        source_t source = AT_FIELD(arena, "rounds[%zu].answers[%zu]", index, i);
        TRY_WITHIN(run_answer(referee, entry->answers[i], source, problem), "answers[%zu]", i);
    }
    referee_close(referee);
    return STATUS_OK;
}

status_t adjudicate_gyul(const Hap__V1__Scenario *scenario, adjudication_t *output,
                         problem_t *problem) {
    mail_t *mail = output->mail;
    if (mail) TRY(gyul_mail_read(mail, problem));
    const char *seed = adjudicate_seed(scenario, output);
    if (mail && mail->deals && !gyul_mail_has_answers(mail))
        return gyul_mail_deal(mail, seed, output, problem);

    referee_t referee;
    referee_init(&referee, output, scenario->given ? scenario->given->round : 1);
    if (scenario->given) TRY(add_players(&referee, scenario->given, problem));
    if (mail) TRY(gyul_mail_seat(mail, &referee, problem));
    adjudicate_append_title(scenario, output);
    for (size_t i = 0; i < scenario->n_rounds; i++)
        TRY_WITHIN(run_round(&referee, scenario->rounds[i], i, problem), "rounds[%zu]", i);
    if (mail) return gyul_mail_judge(mail, &referee, *seed ? seed : NULL, problem);
    uint32_t played = output->position->round - 1;
    referee_finish(&referee,
                   scenario->scored_rounds > played ? scenario->scored_rounds - played : 0, seed);
    return STATUS_OK;
}

/* In a round of Hap Hunt, every player stands on a square. */
bool recognise_gyul(const Hap__V1__Scenario *scenario) {
    const Hap__V1__Position *given = scenario->given;
    for (size_t i = 0; i < scenario->n_rounds; i++)
        if (scenario->rounds[i]->n_orders || scenario->rounds[i]->n_trades) return false;
    if (!given) return true;
    for (size_t i = 0; i < given->n_players; i++)
        if (*given->players[i]->at) return false;
    return !given->n_board && (!*given->phase || strcasecmp(given->phase, "round") == 0);
}
