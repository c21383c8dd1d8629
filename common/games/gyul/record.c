#include "common/games/gyul/record.h"

#include "common/base/message.h"
#include "common/games/gyul/picture.h"
#include "common/games/gyul/state.h"
#include "common/games/gyul/view.h"
#include "common/games/standings.h"

static void report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out) {
    const gyul_state_t *state = gyul_state(match);
    const Hap__V1__GyulResult *result = gyul_last_round(match, NOBODY, arena);
    const char *kind = result->round == 0                       ? " (the test, unscored)"
                       : result->round > state->settings.rounds ? " (a tiebreaker)"
                                                                : "";
    buffer_printf(out, "%s%s\n```\n", heading, kind);
    gyul_board_text(&state->last.board, out);
    buffer_append_text(out, result->n_haps ? "```\nHaps:" : "```\nHaps: none");
    for (size_t i = 0; i < result->n_haps; i++) buffer_printf(out, " %s", result->haps[i]);
    buffer_append_text(out, "\n\nThis round\n");
    standings_text(result->points, result->n_points, out);
}

static void played_round(const match_t *match, unsigned seat, Hap__V1__PlayedRound *round,
                         arena_t *arena) {
    round->result = gyul_last_round(match, seat, arena);
}

static void reveal(const match_t *match, arena_t *arena, buffer_t *out) {
    (void)arena;
    const gyul_round_t *round = &gyul_state(match)->last;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(round->players & seat_bit(seat))) continue;
        const marked_sheet_t *sheet = &round->sheets[seat];
        buffer_printf(out, "- %s answered", match->seats[seat].name);
        for (size_t i = 0; i < sheet->mark_count; i++)
            buffer_printf(out, "%s %s (%s)", i ? "," : "",
                          gyul_answer_text(sheet->marks[i].answer).text,
                          gyul_verdict_name(sheet->marks[i].verdict));
        buffer_append_text(out, sheet->mark_count ? ".\n" : " nothing.\n");
    }
}

static void history(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena) {
    const gyul_round_t *round = &gyul_state(match)->last;
    reply->result = gyul_last_round(match, NOBODY, arena);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(round->players & seat_bit(seat))) continue;
        const marked_sheet_t *marked = &round->sheets[seat];
        Hap__V1__PlayerSheet *sheet = MESSAGE_NEW(arena, hap__v1__player_sheet);
        sheet->name = (char *)match->seats[seat].name;
        sheet->verdicts = gyul_verdicts(marked, 0, false, arena, &sheet->n_verdicts);
        sheet->missed = gyul_hap_names(&round->board, marked->sheet.found, arena, &sheet->n_missed);
        ARENA_PUSH(arena, reply, sheets, sheet);
    }
}

/* The message as it was typed, or if today's parser would read that otherwise, as it was read. */
static char *text_to_repeat(const gyul_round_t *round, const gyul_message_t *message,
                            arena_t *arena) {
    const mark_t *marks = round->sheets[message->seat].marks + message->first_mark;
    gyul_answers_t today;
    bool reads_alike = gyul_answers_parse(message->text, &today, NULL) == STATUS_OK &&
                       today.count == message->mark_count;
    char *as_read = "";
    for (size_t i = 0; i < message->mark_count; i++) {
        reads_alike = reads_alike && today.answers[i] == marks[i].answer;
        as_read = arena_printf(arena, "%s%s%s", as_read, i ? " " : "",
                               gyul_answer_text(marks[i].answer).text);
    }
    return reads_alike ? message->text : as_read;
}

static void scenario(const match_t *match, Hap__V1__Scenario *scenario,
                     Hap__V1__ScenarioRound *round, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *last = &state->last;
    Hap__V1__Position *given = scenario->given = MESSAGE_NEW(arena, hap__v1__position);
    given->phase = (char *)GYUL_PHASE_ROUND.name;
    given->round = last->number;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
        player->name = (char *)match->seats[seat].name;
        player->score = state->totals[seat];
        if (gyul_is_scored(state, last->number)) player->score -= last->sheets[seat].sheet.points;
        ARENA_PUSH(arena, given, players, player);
    }
    round->symbols = gyul_board_names(&last->board, arena, &round->n_symbols);
    const gyul_message_t *messages = (const gyul_message_t *)last->messages.data;
    for (size_t i = 0; i < last->messages.size / sizeof *messages; i++) {
        Hap__V1__ScenarioAnswer *answer = MESSAGE_NEW(arena, hap__v1__scenario_answer);
        answer->player = (char *)match->seats[messages[i].seat].name;
        answer->text = text_to_repeat(last, &messages[i], arena);
        ARENA_PUSH(arena, round, answers, answer);
    }
}

static void checkpoint(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held) {
    (void)arena;
    const marked_sheet_t *sheet = &gyul_state(match)->last.sheets[seat];
    for (size_t i = 0; i < sheet->mark_count; i++)
        buffer_printf(submitted, "%u ", sheet->marks[i].answer);
    buffer_printf(held, "%d %d ", sheet->sheet.points, gyul_state(match)->totals[seat]);
}

const game_record_t gyul_record = {
    .round_phase = &GYUL_PHASE_ROUND,
    .round_zero = &GYUL_PHASE_ROUND,
    .report = report,
    .played_round = played_round,
    .reveal = reveal,
    .history = history,
    .scenario = scenario,
    .checkpoint = checkpoint,
    .picture = gyul_picture,
    .pictures_open_round = true,
};
