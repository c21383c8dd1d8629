#include "common/games/duel/record.h"

#include "common/base/message.h"
#include "common/games/duel/state.h"
#include "common/games/duel/view.h"
#include "common/games/gyul/picture.h"
#include "common/games/standings.h"
#include "common/match/result.h"

static void append_haps(const char *label, char *const *haps, size_t count, buffer_t *out) {
    buffer_printf(out, "%s:%s", label, count ? "" : " none");
    for (size_t i = 0; i < count; i++) buffer_printf(out, " %s", haps[i]);
    buffer_append_text(out, "\n");
}

static void report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out) {
    const duel_state_t *state = duel_state(match);
    const duel_round_t *round = &state->last;
    const Hap__V1__GyulResult *result = duel_last_round(match, arena);
    buffer_printf(out, "%s%s\n```\n", heading,
                  round->number > state->settings.rounds ? " (a tiebreaker)" : "");
    gyul_board_text(&round->board, out);
    buffer_append_text(out, "```\n");
    for (const duel_mark_t *mark = round->marks; mark < round->marks + round->mark_count; mark++) {
        word_t text = duel_call_text(mark->call);
        params_t *params = PARAMS(.player = match->seats[mark->seat].name, .value = text.text,
                                  .points = duel_verdict_points(mark->verdict));
        buffer_printf(out, "- %s\n", phrase_text(arena, duel_verdict_key(mark->verdict), params));
    }
    buffer_append_text(out, "\n");
    append_haps("Haps", result->haps, result->n_haps, out);
    if (result->n_missed) append_haps("Not called", result->missed, result->n_missed, out);
    buffer_append_text(out, "\nThis board\n");
    standings_text(result->points, result->n_points, out);
}

/* X4. */
static const char *conclusion(const match_t *match, arena_t *arena) {
    const duel_state_t *state = duel_state(match);
    uint32_t played = state->last.number, boards = state->settings.rounds;
    if (played < boards || result_forfeits(match, NULL)) return NULL;
    unsigned winner = 0;
    duel_ending_t ending = duel_decide(&state->totals, played, boards, &state->seed, &winner);
    if (ending == DUEL_GOES_ON)
        return arena_printf(arena, "The scores are level, so board %u is a tiebreaker.",
                            played + 1);
    const char *name = match->seats[winner].name;
    if (ending == DUEL_BY_POINTS) return arena_printf(arena, "%s wins the duel.", name);
    if (ending == DUEL_BY_DRAW)
        return arena_printf(
            arena,
            "Scores and wrong calls are level after %u tiebreakers. %s wins by the seed's draw.",
            played - boards, name);
    return arena_printf(
        arena,
        "The scores are level after %u tiebreakers. %s wins with fewer wrong calls: %u against %u.",
        played - boards, name, state->totals.wrong_calls[winner],
        state->totals.wrong_calls[duel_rival(winner)]);
}

static void played_round(const match_t *match, unsigned seat, Hap__V1__PlayedRound *round,
                         arena_t *arena) {
    (void)seat;
    round->result = duel_last_round(match, arena);
}

static void history(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena) {
    const duel_round_t *round = &duel_state(match)->last;
    reply->result = duel_last_round(match, arena);
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++) {
        Hap__V1__PlayerSheet *sheet = MESSAGE_NEW(arena, hap__v1__player_sheet);
        sheet->name = match->seats[seat].name;
        for (size_t i = 0; i < round->mark_count; i++)
            if (round->marks[i].seat == seat)
                ARENA_PUSH(arena, sheet, verdicts, reply->result->calls[i]->verdict);
        ARENA_PUSH(arena, reply, sheets, sheet);
    }
}

/* In a scenario the first call says who starts, and a timeout is written as one. */
static void scenario(const match_t *match, Hap__V1__Scenario *scenario,
                     Hap__V1__ScenarioRound *round, arena_t *arena) {
    const duel_state_t *state = duel_state(match);
    const duel_round_t *last = &state->last;
    Hap__V1__Position *given = scenario->given = MESSAGE_NEW(arena, hap__v1__position);
    given->phase = (char *)DUEL_PHASE_ROUND.name;
    given->round = last->number;
    scenario->scored_rounds = state->settings.rounds;
    round->closed = !last->is_over;
    for (unsigned seat = 0; seat < DUEL_PLAYERS; seat++) {
        Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
        player->name = match->seats[seat].name;
        player->score = state->totals.points[seat] - duel_round_points(last, seat);
        ARENA_PUSH(arena, given, players, player);
    }
    round->symbols = gyul_board_names(&last->board, arena, &round->n_symbols);
    for (const duel_mark_t *mark = last->marks; mark < last->marks + last->mark_count; mark++) {
        Hap__V1__ScenarioAnswer *answer = MESSAGE_NEW(arena, hap__v1__scenario_answer);
        answer->player = match->seats[mark->seat].name;
        answer->text = mark->call == DUEL_TIMEOUT
                           ? duel_verdict_name(DUEL_TIMED_OUT)
                           : arena_string(arena, duel_call_text(mark->call).text);
        ARENA_PUSH(arena, round, answers, answer);
    }
}

static void checkpoint(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held) {
    (void)arena;
    const duel_state_t *state = duel_state(match);
    for (unsigned i = 0; i < state->last.mark_count; i++)
        if (state->last.marks[i].seat == seat)
            buffer_printf(submitted, "%u:%u ", i, state->last.marks[i].call);
    buffer_printf(held, "%d %u ", state->totals.points[seat], state->totals.wrong_calls[seat]);
}

static void draw(const match_t *match, const duel_round_t *round, arena_t *arena, buffer_t *out) {
    uint32_t boards = duel_state(match)->settings.rounds;
    const char *subject = round->number > boards
                              ? arena_printf(arena, "board %u, a tiebreaker", round->number)
                              : arena_printf(arena, "board %u of %u", round->number, boards);
    const char *title = match->settings.title ? match->settings.title : "Gyul! Hap! duel";
    gyul_picture_board(&round->board, title, subject, arena, out);
}

static status_t picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    const duel_state_t *state = duel_state(match);
    const duel_round_t *round = state->present.number ? &state->present : &state->last;
    if (!round->number)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_NO_BOARD_YET);
    draw(match, round, arena, out);
    return STATUS_OK;
}

static void closed_picture(const match_t *match, arena_t *arena, buffer_t *out) {
    draw(match, &duel_state(match)->last, arena, out);
}

const game_record_t duel_record = {
    .round_phase = &DUEL_PHASE_ROUND,
    .round_zero = &DUEL_PHASE_ROUND,
    .report = report,
    .conclusion = conclusion,
    .played_round = played_round,
    .history = history,
    .scenario = scenario,
    .checkpoint = checkpoint,
    .picture = picture,
    .closed_picture = closed_picture,
    .pictures_open_round = true,
};
