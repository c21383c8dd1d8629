#include "common/games/gyul/record.h"

#include "common/base/message.h"
#include "common/games/gyul/picture.h"
#include "common/games/gyul/report.h"
#include "common/games/gyul/state.h"
#include "common/games/gyul/view.h"
#include "common/match/result.h"

static void played_round(const match_t *match, unsigned seat, Hap__V1__PlayedRound *round,
                         arena_t *arena) {
    round->result = gyul_last_round(match, seat, arena);
}

static void reveal_sheet(const char *name, const marked_sheet_t *sheet, buffer_t *out) {
    buffer_printf(out, "- %s answered", name);
    for (size_t i = 0; i < sheet->mark_count; i++) {
        const mark_t *mark = &sheet->marks[i];
        buffer_printf(out, "%s %s (%s", i ? "," : "", gyul_answer_text(mark->answer).text,
                      gyul_verdict_name(mark->verdict));
        if (sheet->own)
            buffer_printf(out, ", %u.%03u s", mark->after_ms / SECOND_MS,
                          mark->after_ms % SECOND_MS);
        buffer_append_text(out, ")");
    }
    buffer_append_text(out, sheet->mark_count ? ".\n" : " nothing.\n");
    if (!sheet->own) return;
    buffer_append_text(out,
                       sheet->own->is_replay ? "  Their board, in a replay:" : "  Their board:");
    for (int place = 0; place < GYUL_SYMBOLS; place++)
        buffer_printf(out, " %s", gyul_symbol_name(sheet->own->board.symbols[place]));
    buffer_append_text(out, "\n");
}

static void reveal(const match_t *match, arena_t *arena, buffer_t *out) {
    (void)arena;
    const gyul_round_t *round = gyul_reported(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(round->players & seat_bit(seat))) continue;
        if (gyul_state(match)->clocks && !round->sheets[seat].own)
            buffer_printf(out, "- %s did not play it.\n", match->seats[seat].name);
        else
            reveal_sheet(match->seats[seat].name, &round->sheets[seat], out);
    }
}

static void history(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena) {
    const gyul_round_t *round = gyul_reported(match);
    reply->result = gyul_last_round(match, NOBODY, arena);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        if (!(round->players & seat_bit(seat))) continue;
        const marked_sheet_t *marked = &round->sheets[seat];
        Hap__V1__PlayerSheet *sheet = MESSAGE_NEW(arena, hap__v1__player_sheet);
        sheet->name = (char *)match->seats[seat].name;
        sheet->verdicts = gyul_verdicts(marked, 0, false, arena, &sheet->n_verdicts);
        sheet->missed = gyul_hap_names(gyul_board_of(round, seat), marked->sheet.found, arena,
                                       &sheet->n_missed);
        if (marked->own) {
            sheet->symbols = gyul_board_names(&marked->own->board, arena, &sheet->n_symbols);
            sheet->started = timestamp_new(arena, marked->own->started_ms);
            sheet->replay = marked->own->is_replay;
        }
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

/* A seat's total before one of the closed rounds. */
static int32_t total_before(const gyul_state_t *state, const gyul_round_t *round, unsigned seat) {
    int32_t total = state->totals[seat];
    for (; round < state->closed.items + state->closed.count; round++)
        if (gyul_is_scored(state, round->number)) total -= round->sheets[seat].sheet.points;
    return total;
}

static void add_own_boards(const match_t *match, Hap__V1__ScenarioRound *round, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        const own_round_t *own = gyul_reported(match)->sheets[seat].own;
        if (!own && state->clocks && !(state->absent & seat_bit(seat)))
            ARENA_PUSH(arena, round, started_elsewhere, (char *)match->seats[seat].name);
        if (!own) continue;
        Hap__V1__OwnBoard *board = MESSAGE_NEW(arena, hap__v1__own_board);
        board->player = (char *)match->seats[seat].name;
        board->symbols = gyul_board_names(&own->board, arena, &board->n_symbols);
        board->no_bonus = own->is_replay || result_forfeit_of(match, seat);
        ARENA_PUSH(arena, round, own_boards, board);
    }
}

static void scenario(const match_t *match, Hap__V1__Scenario *scenario,
                     Hap__V1__ScenarioRound *round, arena_t *arena) {
    const gyul_state_t *state = gyul_state(match);
    const gyul_round_t *last = gyul_reported(match);
    Hap__V1__Position *given = scenario->given = MESSAGE_NEW(arena, hap__v1__position);
    given->phase = (char *)GYUL_PHASE_ROUND.name;
    given->round = last->number;
    scenario->scored_rounds = state->settings.rounds;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
        player->name = (char *)match->seats[seat].name;
        player->score = total_before(state, last, seat);
        ARENA_PUSH(arena, given, players, player);
    }
    round->symbols = gyul_board_names(&last->board, arena, &round->n_symbols);
    add_own_boards(match, round, arena);
    const gyul_message_t *messages = (const gyul_message_t *)last->messages.data;
    for (size_t i = 0; i < last->messages.size / sizeof *messages; i++) {
        Hap__V1__ScenarioAnswer *answer = MESSAGE_NEW(arena, hap__v1__scenario_answer);
        answer->player = (char *)match->seats[messages[i].seat].name;
        answer->text = text_to_repeat(last, &messages[i], arena);
        answer->after_ms = last->sheets[messages[i].seat].marks[messages[i].first_mark].after_ms;
        ARENA_PUSH(arena, round, answers, answer);
    }
}

static void checkpoint(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held) {
    (void)arena;
    const marked_sheet_t *sheet = &gyul_reported(match)->sheets[seat];
    for (size_t i = 0; i < sheet->mark_count; i++) {
        buffer_printf(submitted, "%u ", sheet->marks[i].answer);
        if (sheet->own) buffer_printf(submitted, "at %u ", sheet->marks[i].after_ms);
    }
    buffer_printf(held, "%d %d ", sheet->sheet.points, gyul_state(match)->totals[seat]);
}

const game_record_t gyul_record = {
    .round_phase = &GYUL_PHASE_ROUND,
    .round_zero = &GYUL_PHASE_ROUND,
    .report = gyul_report,
    .conclusion = gyul_conclusion,
    .played_round = played_round,
    .reveal = reveal,
    .history = history,
    .scenario = scenario,
    .checkpoint = checkpoint,
    .picture = gyul_picture,
    .pictures_open_round = true,
};
