#include "common/match/gyul_table.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/events.h"
#include "common/match/phase.h"
#include "common/match/seats.h"

gyul_table_t *gyul_table_new(size_t seat_count, const gyul_board_t *supplied, size_t count) {
    gyul_table_t *table = memory_new(sizeof *table);
    table->seat_room = seat_count;
    table->totals = memory_new(seat_count * sizeof *table->totals);
    table->present.sheets = memory_new(seat_count * sizeof(marked_sheet_t));
    table->last.sheets = memory_new(seat_count * sizeof(marked_sheet_t));
    table->supplied_count = count;
    table->supplied = count ? memory_dup(supplied, count * sizeof *supplied) : NULL;
    return table;
}

static void clear_sheets(const gyul_table_t *table, gyul_round_t *round) {
    for (size_t seat = 0; seat < table->seat_room; seat++) {
        free(round->sheets[seat].marks);
        round->sheets[seat] = (marked_sheet_t){0};
    }
}

void gyul_table_destroy(gyul_table_t **table) {
    gyul_table_t *self = *table;
    if (!self) return;
    clear_sheets(self, &self->present);
    clear_sheets(self, &self->last);
    free(self->present.sheets);
    free(self->last.sheets);
    free(self->totals);
    free(self->supplied);
    free(self);
    *table = NULL;
}

size_t gyul_table_size(const gyul_table_t *table) {
    size_t size = sizeof *table + table->supplied_count * sizeof *table->supplied;
    for (size_t seat = 0; seat < table->seat_room; seat++)
        size += sizeof *table->totals + 2 * sizeof(marked_sheet_t) +
                (table->present.sheets[seat].mark_count + table->last.sheets[seat].mark_count) *
                    sizeof(mark_t);
    return size;
}

bool gyul_table_plays(const match_t *match, unsigned seat) {
    return (match->gyul->present.players & seat_bit(seat)) != 0;
}

bool gyul_table_seat_is_done(const match_t *match, unsigned seat) {
    if (!gyul_table_plays(match, seat)) return true;
    return !match->settings.verdicts_at_end && match->gyul->present.sheets[seat].sheet.closed;
}

bool gyul_table_is_scored(const match_t *match, uint32_t round) {
    return round >= 1 && round <= match->settings.rounds;
}

void gyul_table_start(step_t *step) {
    match_t *match = step->match;
    match->gyul->present.players = seat_bit(match->seat_count) - 1;
    phase_open(step, PHASE_BREAK, match->settings.skip_test ? 1 : 0);
}

static void open_round(step_t *step) {
    match_t *match = step->match;
    gyul_table_t *table = match->gyul;
    /* A replayed round gets a drawn board, so that the host's later boards keep their rounds. */
    size_t index = match->round - match->settings.skip_test;
    if (table->voids == 0 && index < table->supplied_count)
        table->present.board = table->supplied[index];
    else
        gyul_board_draw(&table->present.board, &match->seed, match->round, table->voids);
    table->present.number = match->round;
    table->bonus_taken = false;
    phase_open(step, PHASE_ROUND, match->round);
}

/* Who plays on: everybody until the scored rounds are over, and then those tied at the top. */
static gyul_seats_t contenders(const match_t *match) {
    const gyul_table_t *table = match->gyul;
    if (match->round < match->settings.rounds) return table->last.players;
    if (match->round == match->settings.rounds)
        return gyul_leaders(table->totals, table->last.players);
    int32_t points[GYUL_PLAYERS_MAX] = {0};
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        points[seat] = table->last.sheets[seat].sheet.points;
    return gyul_leaders(points, table->last.players);
}

static void close_round(step_t *step) {
    match_t *match = step->match;
    gyul_table_t *table = match->gyul;
    clear_sheets(table, &table->last);
    marked_sheet_t *blank = table->last.sheets;
    table->last = table->present;
    table->present.sheets = blank;
    table->voids = 0;
    bool is_scored = gyul_table_is_scored(match, match->round);
    for (unsigned seat = 0; is_scored && seat < match->seat_count; seat++)
        table->totals[seat] += table->last.sheets[seat].sheet.points;

    gyul_seats_t left = table->present.players = contenders(match);
    uint32_t rounds = match->settings.rounds;
    bool is_alone = (left & (left - 1)) == 0;
    if (match->round >= rounds && (is_alone || match->round == rounds + GYUL_TIEBREAKERS_MAX)) {
        table->winner =
            is_alone ? (unsigned)__builtin_ctzll(left) : gyul_draw_winner(&match->seed, left);
        phase_end_match(step, PHASE_FINISHED,
                        EVENT_TEXT(step, "The match is finished. %s is Head of Household%s.",
                                   match->seats[table->winner].name,
                                   is_alone ? "" : ", by the seed's draw"));
        return;
    }
    for (unsigned seat = 0; is_scored && seat < match->seat_count; seat++)
        seats_count_round(step, seat, table->last.sheets[seat].mark_count == 0);
    phase_open(step, PHASE_BREAK, match->round + 1);
}

void gyul_table_close(step_t *step) {
    if (step->match->phase == PHASE_BREAK)
        open_round(step);
    else
        close_round(step);
}

void gyul_table_void(step_t *step) {
    gyul_table_t *table = step->match->gyul;
    clear_sheets(table, &table->present);
    table->voids++;
    event_tell(step, EVERYBODY, "void", NOBODY,
               "The round is void, and will be played again on a new board.");
    phase_open(step, PHASE_BREAK, step->match->round);
}

Hap__V1__Verdict **gyul_table_verdicts(const marked_sheet_t *sheet, size_t first, bool as_receipts,
                                       arena_t *arena, size_t *count) {
    *count = sheet->mark_count - first;
    Hap__V1__Verdict **verdicts = ARENA_ARRAY(arena, Hap__V1__Verdict *, *count);
    for (size_t i = 0; i < *count; i++) {
        const mark_t *mark = &sheet->marks[first + i];
        verdicts[i] = gyul_verdict_message(mark->answer, mark->verdict, arena);
        if (!as_receipts) continue;
        verdicts[i]->result = "received";
        verdicts[i]->points = 0;
    }
    return verdicts;
}

status_t apply_submit_answer(step_t *step) {
    const Hap__V1__SubmitAnswerRequest *request = step->entry->submit_answer;
    match_t *match = step->match;
    gyul_table_t *table = match->gyul;
    TRY(phase_expect(match, PHASE_ROUND, request->round, step->problem));
    if (!gyul_table_plays(match, step->seat))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "only the players tied at the top answer in a tiebreaker");
    gyul_answers_t answers;
    TRY(gyul_answers_parse(request->text, &answers, step->problem));
    marked_sheet_t *sheet = &table->present.sheets[step->seat];
    size_t first = sheet->mark_count;
    if (first + answers.count > SHEET_ANSWERS_MAX)
        return problem_set(step->problem, STATUS_RESOURCE_EXHAUSTED,
                           "a sheet holds %d answers, and yours has %zu", SHEET_ANSWERS_MAX, first);
    if (step->is_trial) return STATUS_OK;

    sheet->marks = memory_resize(sheet->marks, (first + answers.count) * sizeof *sheet->marks);
    for (size_t i = 0; i < answers.count; i++) {
        gyul_verdict_t verdict = gyul_sheet_enter(&sheet->sheet, &table->present.board,
                                                  answers.answers[i], &table->bonus_taken);
        sheet->marks[sheet->mark_count++] = (mark_t){answers.answers[i], verdict};
    }
    bool held_back = match->settings.verdicts_at_end;
    Hap__V1__Event *event =
        event_tell(step, seat_bit(step->seat), "answer", step->seat, "answered.");
    if (event)
        event->verdicts =
            gyul_table_verdicts(sheet, first, held_back, step->arena, &event->n_verdicts);
    Hap__V1__SubmitAnswerResponse *reply = step->reply;
    if (reply)
        reply->verdicts =
            gyul_table_verdicts(sheet, first, held_back, step->arena, &reply->n_verdicts);
    return STATUS_OK;
}
