/* Applies the rules of the duel to a scenario. Its first call says who starts. */
#include "clients/cli/games/duel/duel.h"
#include "common/base/names.h"
#include "common/base/refusal.h"
#include "common/games/duel/rules/contest.h"
#include "common/games/standings.h"

typedef struct {
    adjudication_t *output;
    arena_t *arena;
    char *names[DUEL_PLAYERS];
    seed_t seed;
    duel_totals_t totals;
    uint32_t played;       /* The number of the last board, */
    uint32_t boards;       /* and of the last that was no tiebreaker. */
    uint32_t planned;      /* The scenario's `scored_rounds`, which may be 0. */
    bool is_unfinished;    /* The last board has not ended. */
    duel_round_t round;    /* Without a number before the scenario's first board. */
    bool has_assumed_time; /* It has said that it takes a missing pass for a timeout. */
} duel_referee_t;

#define LOG(referee, kind, key, ...)                                                               \
    rules_log_add(&(referee)->output->log, (referee)->round.number, kind, key, PARAMS(__VA_ARGS__))

static status_t add_players(duel_referee_t *referee, const Hap__V1__Position *given,
                            problem_t *problem) {
    if (given->n_players != DUEL_PLAYERS) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "given.players: the duel needs 2, not %zu", given->n_players);
    }
    for (size_t seat = 0; seat < DUEL_PLAYERS; seat++) {
        TRY_WITHIN(adjudicate_read_player(given->players[seat], referee->names, seat,
                                          referee->arena, &referee->names[seat], problem),
                   "given.players[%zu]", seat);
        referee->totals.points[seat] = (int32_t)given->players[seat]->score;
    }
    return STATUS_OK;
}

static void play(duel_referee_t *referee, duel_call_t call) {
    duel_mark_t mark = duel_round_call(&referee->round, call);
    word_t text = duel_call_text(call);
    int32_t points = duel_verdict_points(mark.verdict);
    LOG(referee, duel_verdict_name(mark.verdict), duel_verdict_key(mark.verdict),
        .player = referee->names[mark.seat], .value = text.text, .points = points)
        ->points = points;
}

/* A scenario has no clock, so it may say `timeout` in place of a call. */
static status_t read_call(const duel_referee_t *referee, unsigned seat, const char *text,
                          duel_call_t *call, problem_t *problem) {
    const duel_round_t *round = &referee->round;
    TRY(duel_round_check_turn(round, seat, referee->names[round->turn], problem));
    *call = DUEL_TIMEOUT;
    if (strcmp(spelling_letters(referee->arena, text), duel_verdict_name(DUEL_TIMED_OUT)) != 0)
        TRY(duel_call_parse(text, call, problem));
    return duel_round_check_call(round, *call, problem);
}

static void enter(duel_referee_t *referee, unsigned seat, const char *text, source_t source) {
    warnings_t *warnings = &referee->output->warnings;
    const char *name = referee->names[seat];
    /* Nobody writes down the silence after a hap. */
    if (referee->round.after_hap && seat != referee->round.turn) {
        if (!referee->has_assumed_time) {
            WARN(warnings, source,
                 "%s calls straight after the rival's hap. Here and below, the 5 seconds for a "
                 "GYUL are taken to have run out.",
                 name);
        }
        referee->has_assumed_time = true;
        play(referee, DUEL_TIMEOUT);
    }
    duel_call_t call;
    problem_t why;
    if (read_call(referee, seat, text, &call, &why) == STATUS_OK) {
        play(referee, call);
        return;
    }
    LOG(referee, "refused", KEY_GYUL_ADJUDICATE_REFUSED, .player = name,
        .cause = problem_phrase(&why, referee->arena));
    /* What follows a semicolon is advice for the player. */
    WARN_TO_MEND(warnings, source, "%s's %s is refused, and costs nothing: %.*s.%s", name,
                 quoted(referee->arena, text), (int)strcspn(why.text, ";"), why.text,
                 problem_is(&why, KEY_DUEL_CALL_OUT_OF_TURN)
                     ? " If that turn went by, add a `pass` or a `timeout` for it."
                     : "");
}

static void close_board(duel_referee_t *referee, size_t first_line, source_t source) {
    const duel_round_t *round = &referee->round;
    if (round->barren_turns == DUEL_BARREN_TURNS_MAX)
        LOG(referee, "barren", KEY_DUEL_ADJUDICATE_BARREN);
    if (referee->is_unfinished) {
        const char *text = LOG(referee, "unfinished", KEY_DUEL_ADJUDICATE_UNFINISHED,
                               .player = referee->names[round->turn])
                               ->text;
        WARN_TO_MEND(&referee->output->warnings, source,
                     "%s Add the other calls, or `\"closed\": true` if the host ended it there.",
                     text);
    } else if (!round->is_over) {
        LOG(referee, "closed", KEY_DUEL_ADJUDICATE_CLOSED);
    }
    size_t count;
    char **haps = gyul_hap_names(&round->board, round->found, referee->arena, &count);
    /* The haps of a board that is still being played must not be posted. */
    if (count && !referee->is_unfinished)
        LOG(referee, "missed", KEY_DUEL_ADJUDICATE_MISSED, .values = haps, .n_values = count);
    duel_totals_add(&referee->totals, round);
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++) {
        int32_t points = duel_round_points(round, seat);
        LOG(referee, "standing",
            points < 0 ? KEY_GYUL_ADJUDICATE_STANDING_LOSS : KEY_GYUL_ADJUDICATE_STANDING_GAIN,
            .player = referee->names[seat], .count = points < 0 ? -points : points,
            .points = referee->totals.points[seat]);
    }

    const adjudication_t *output = referee->output;
    if (!output->text) return;
    buffer_printf(output->text, "%sGyul! Hap! duel, board %u%s\n```\n",
                  output->text->size ? "\n" : "", round->number,
                  round->number > referee->boards ? " (a tiebreaker)" : "");
    gyul_board_text(&round->board, output->text);
    buffer_append_text(output->text, "```\n");
    for (size_t i = first_line; i < output->log.n_lines; i++)
        buffer_printf(output->text, "- %s\n", output->log.lines[i]->text);
}

static status_t read_kind(const duel_referee_t *referee, const char *text, bool *is_tiebreaker,
                          problem_t *problem) {
    word_t word = notation_word(text);
    bool is_extra = referee->planned && referee->played >= referee->planned;
    *is_tiebreaker = *word.text ? strcmp(word.text, "tiebreaker") == 0 : is_extra;
    if (*word.text && !*is_tiebreaker && strcmp(word.text, "scored") != 0)
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "write scored or tiebreaker");
    if (referee->planned && *is_tiebreaker != is_extra) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "this is board %u, and by scoredRounds the tiebreakers follow board %u",
                           referee->played + 1, referee->planned);
    }
    if (*is_tiebreaker || referee->played == referee->boards) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "only a tiebreaker follows a tiebreaker");
}

static duel_ending_t decide(const duel_referee_t *referee, unsigned *winner) {
    return duel_decide(&referee->totals, referee->played, referee->boards, &referee->seed, winner);
}

static status_t run_board(duel_referee_t *referee, const Hap__V1__ScenarioRound *entry,
                          size_t index, problem_t *problem) {
    arena_t *arena = referee->arena;
    if (entry->n_trades || entry->n_orders) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s: the duel has symbols and answers",
                           entry->n_trades ? "trades" : "orders");
    }
    bool is_tiebreaker;
    gyul_board_t board;
    TRY_FIELD(read_kind(referee, entry->kind, &is_tiebreaker, problem), "kind");
    TRY_FIELD(gyul_board_parse(&board, entry->symbols, entry->n_symbols, problem), "symbols");
    unsigned *seats = ARENA_ARRAY(arena, unsigned, entry->n_answers);
    for (size_t i = 0; i < entry->n_answers; i++) {
        TRY_WITHIN(name_find(referee->names, DUEL_PLAYERS, "player", entry->answers[i]->player,
                             &seats[i], problem),
                   "answers[%zu]", i);
    }
    if (is_tiebreaker && decide(referee, &(unsigned){0}) != DUEL_GOES_ON) {
        WARN_TO_MEND(&referee->output->warnings, AT_FIELD(arena, "rounds[%zu]", index),
                     "this tiebreaker does not count, as the duel is decided already.");
        return STATUS_OK;
    }

    referee->played++;
    referee->boards += !is_tiebreaker;
    unsigned starter = referee->round.number ? duel_rival(referee->round.starter)
                       : entry->n_answers    ? seats[0]
                                             : duel_starter(&referee->seed, referee->played);
    referee->round = duel_round_new(referee->played, &board, starter);
    size_t first_line = referee->output->log.n_lines;
    LOG(referee, "start", KEY_DUEL_ADJUDICATE_START, .player = referee->names[starter]);
    for (size_t i = 0; i < entry->n_answers; i++) {
        enter(referee, seats[i], entry->answers[i]->text,
              AT_FIELD(arena, "rounds[%zu].answers[%zu]", index, i));
    }
    referee->is_unfinished = !referee->round.is_over && !entry->closed;
    close_board(referee, first_line, AT_FIELD(arena, "rounds[%zu]", index));
    return STATUS_OK;
}

/* X4. Returns the report's last line, and sets `*winner` to a seat if there is one. */
static const char *conclude(duel_referee_t *referee, const Hap__V1__Scenario *scenario,
                            unsigned *winner) {
    adjudication_t *output = referee->output;
    if (referee->played == 0) return "No board has been played.";
    if (referee->is_unfinished)
        return arena_printf(referee->arena, "Board %u is not over, so nobody has won yet.",
                            referee->played);
    if (referee->played < referee->planned) {
        return arena_printf(
            referee->arena, "The duel goes on, with %s to go.",
            count_text(referee->arena, referee->planned - referee->played, "board"));
    }
    unsigned seat = 0;
    duel_ending_t ending = decide(referee, &seat);
    if (ending == DUEL_GOES_ON) {
        output->tiebreak = arena_copy(referee->arena, referee->names, sizeof referee->names);
        output->n_tiebreak = DUEL_PLAYERS;
        return "Tiebreak: the scores are level, so another board is played.";
    }
    if (ending != DUEL_BY_POINTS && scenario->given->round > 1) {
        WARN_TO_MEND(&output->warnings, NOWHERE,
                     "wrong calls decide, and those on earlier boards are not known. Give every "
                     "board of the duel in one file.");
    }
    if (ending == DUEL_BY_DRAW && !*scenario->seed) {
        WARN_TO_MEND(&output->warnings, NOWHERE, "the winner must be drawn. Give a seed.");
        return "Tiebreak: scores and wrong calls are level, so the seed decides.";
    }
    *winner = seat;
    return arena_printf(referee->arena, "Winner: %s, %s.", referee->names[seat],
                        ending == DUEL_BY_DRAW ? "drawn by the seed"
                        : ending == DUEL_BY_WRONG_CALLS
                            ? "with fewer wrong calls"
                            : arena_printf(referee->arena, "after %s",
                                           count_text(referee->arena, referee->played, "board")));
}

static void finish(duel_referee_t *referee, const Hap__V1__Scenario *scenario) {
    adjudication_t *output = referee->output;
    arena_t *arena = referee->arena;
    unsigned winner = NOBODY;
    const char *outcome = conclude(referee, scenario, &winner);
    output->position = MESSAGE_NEW(arena, hap__v1__position);
    output->position->phase = "round";
    output->position->round = referee->played + 1;
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++) {
        Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
        player->name = referee->names[seat];
        player->score = referee->totals.points[seat];
        ARENA_PUSH(arena, output->position, players, player);
    }
    for (unsigned place = 0; place < DUEL_PLAYERS; place++) {
        unsigned seat = winner == 1 ? duel_rival(place) : place;
        Hap__V1__Standing *standing = MESSAGE_NEW(arena, hap__v1__standing);
        standing->name = referee->names[seat];
        standing->score = referee->totals.points[seat];
        standing->rank = place + 1;
        ARENA_PUSH(arena, output, standings, standing);
    }
    if (winner == NOBODY) standings_rank(output->standings, DUEL_PLAYERS);
    if (!output->text) return;
    buffer_printf(output->text, "%sStandings\n", output->text->size ? "\n" : "");
    standings_text(output->standings, DUEL_PLAYERS, output->text);
    buffer_printf(output->text, "\n%s\n", outcome);
}

status_t adjudicate_duel(const Hap__V1__Scenario *scenario, adjudication_t *output,
                         problem_t *problem) {
    enum { FIRST_BOARD_MAX = 1000 };
    if (output->mail) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "game: the duel is not played by mail; give its boards and calls in "
                           "the scenario's rounds");
    }
    uint32_t first = scenario->given->round ? scenario->given->round : 1;
    if (first > FIRST_BOARD_MAX) {
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "given.round: write 1 to %d",
                           FIRST_BOARD_MAX);
    }
    duel_referee_t referee = {output,
                              output->log.arena,
                              .seed = seed_from_text(scenario->seed),
                              .played = first - 1,
                              .boards = first - 1,
                              .planned = scenario->scored_rounds};
    if (referee.planned && referee.boards > referee.planned) referee.boards = referee.planned;
    TRY(add_players(&referee, scenario->given, problem));
    adjudicate_append_title(scenario, output);
    for (size_t i = 0; i < scenario->n_rounds; i++)
        TRY_WITHIN(run_board(&referee, scenario->rounds[i], i, problem), "rounds[%zu]", i);
    finish(&referee, scenario);
    return STATUS_OK;
}
