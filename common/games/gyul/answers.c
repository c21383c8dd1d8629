#include "common/games/gyul/answers.h"

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/gyul/window.h"
#include "common/match/bots.h"
#include "common/match/clock.h"
#include "common/match/events.h"
#include "common/match/phase.h"

enum { SHEET_ANSWERS_MAX = 200 };

/* SubmitAnswer */

/* Refuses a round that is not open. It looks at no secret. */
static status_t expect_open(const match_t *match, uint32_t round, problem_t *problem) {
    if (gyul_state(match)->clocks) return gyul_window_expect_round(match, round, problem);
    return phase_expect(match, &GYUL_PHASE_ROUND, round, problem);
}

/* Refuses an answer for any round but the one that its sender is playing. */
static status_t expect_playing(const match_t *match, const command_t *command, problem_t *problem) {
    uint32_t round = command->entry->submit_answer->round;
    if (!gyul_state(match)->clocks) return expect_open(match, round, problem);
    return gyul_window_expect_running(match, command->seat, round, problem);
}

/* Y7. A replayed round has the number of the void one. An answer that was on its way before the
 * new board was shown is meant for the old one. */
static bool is_for_void_board(const match_t *match, const command_t *command) {
    const gyul_state_t *state = gyul_state(match);
    unsigned voids = state->clocks ? state->clocks[command->seat].voids : state->voids;
    if (voids == 0) return false;
    int64_t shown_ms =
        state->clocks ? gyul_window_started_ms(match, command->seat) : match->opened_ms;
    return clock_call_predates(command, shown_ms);
}

static status_t admit_answer(const match_t *match, command_t *command, problem_t *problem) {
    entry_t *entry = command->entry;
    TRY(expect_playing(match, command, problem));
    if (is_for_void_board(match, command))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_VOID_BOARD);
    gyul_answers_t read;
    TRY_UNDER(gyul_answers_parse(entry->submit_answer->text, &read, problem), "text");
    size_t given = gyul_present(match, command->seat)->sheets[command->seat].mark_count;
    if (given + read.count > SHEET_ANSWERS_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_GYUL_CALL_SHEET_FULL,
                      .max = SHEET_ANSWERS_MAX, .count = given);

    entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
    for (size_t i = 0; i < read.count; i++)
        ARENA_PUSH(command->arena, entry->decided, answers,
                   arena_string(command->arena, gyul_answer_text(read.answers[i]).text));
    return STATUS_OK;
}

static status_t check_answer(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__Decisions *decided = command->entry->decided;
    TRY(expect_playing(match, command, problem));
    size_t count = decided ? decided->n_answers : 0;
    gyul_answer_t *answers = command->checked = ARENA_ARRAY(command->arena, gyul_answer_t, count);
    size_t read = 0;
    while (read < count && gyul_answer_read_stored(decided->answers[read], &answers[read])) read++;
    if (count > 0 && read == count) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
}

/* How long a seat has been playing on its own clock. */
static uint32_t own_time_ms(const match_t *match, unsigned seat) {
    int64_t time_ms = match->now_ms - gyul_window_started_ms(match, seat);
    return time_ms < 0 ? 0 : time_ms > UINT32_MAX ? UINT32_MAX : (uint32_t)time_ms;
}

static void apply_answer(match_t *match, const command_t *command, effects_t *effects) {
    gyul_state_t *state = match->state;
    const gyul_answer_t *answers = command->checked;
    size_t count = command->entry->decided->n_answers;
    gyul_round_t *round = gyul_present(match, command->seat);
    marked_sheet_t *sheet = &round->sheets[command->seat];
    const gyul_board_t *board = gyul_board_of(round, command->seat);
    uint32_t after_ms = sheet->own ? own_time_ms(match, command->seat) : 0;
    /* Y13. On their own clocks nobody gets the bonus before the window closes. */
    bool *bonus_taken = sheet->own ? &(bool){true} : &state->bonus_taken;
    size_t first = sheet->mark_count;
    sheet->marks = memory_resize(sheet->marks, (first + count) * sizeof *sheet->marks);
    for (size_t i = 0; i < count; i++) {
        gyul_verdict_t verdict = gyul_sheet_enter(&sheet->sheet, board, answers[i], bonus_taken);
        sheet->marks[sheet->mark_count++] = (mark_t){answers[i], verdict, after_ms};
    }
    if (match->keeps_history) {
        gyul_message_t message = {command->seat, string_dup(command->entry->submit_answer->text),
                                  first, count};
        buffer_append(&round->messages, &message, sizeof message);
    }
    effects->keeps_duties = !gyul_is_done(state, command->seat);

    bool held_back = state->settings.verdicts_at_end;
    Hap__V1__Event *event = EVENT(match, effects, seat_bit(command->seat), "answer", command->seat,
                                  KEY_GYUL_EVENT_ANSWERED);
    if (event) {
        event->round = round->number;
        event->verdicts =
            gyul_verdicts(sheet, first, held_back, effects->arena, &event->n_verdicts);
    }
    Hap__V1__SubmitAnswerResponse *reply = effects->reply;
    if (reply)
        reply->verdicts =
            gyul_verdicts(sheet, first, held_back, effects->arena, &reply->n_verdicts);
    if (sheet->own && sheet->sheet.closed && !held_back)
        gyul_window_end_round(match, command->seat, effects);
}

/* EnterSubmission */

status_t gyul_entered_answer(const Hap__V1__EnterSubmissionRequest *request, entry_t *entry,
                             arena_t *arena, problem_t *problem) {
    if (notation_is_blank(request->answer) || request->order || request->n_picks ||
        request->start[0] || request->chosen_card[0])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ENTERED_WHAT, .field = "answer");
    entry->command_case = COMMAND(SUBMIT_ANSWER);
    entry->submit_answer = MESSAGE_NEW(arena, hap__v1__submit_answer_request);
    entry->submit_answer->round = request->round;
    entry->submit_answer->text = request->answer;
    return STATUS_OK;
}

static status_t convert_entered(const match_t *match,
                                const Hap__V1__EnterSubmissionRequest *request, entry_t *entry,
                                arena_t *arena, problem_t *problem) {
    TRY(gyul_entered_answer(request, entry, arena, problem));
    TRY(expect_open(match, request->round, problem));
    TRY_UNDER(gyul_answers_parse(request->answer, &(gyul_answers_t){0}, problem), "answer");
    return STATUS_OK;
}

/* Gives the answers as they were read, so that the host's own words reach nobody. */
static phrase_t *describe_entered(const match_t *match, const entry_t *entry, arena_t *arena) {
    (void)match;
    if (entry->command_case != COMMAND(SUBMIT_ANSWER)) return NULL;
    phrase_t *phrase = PHRASE_NEW(arena, KEY_GYUL_ENTERED_ANSWER);
    for (size_t i = 0; entry->decided && i < entry->decided->n_answers; i++)
        ARENA_PUSH(arena, phrase->params, values, arena_string(arena, entry->decided->answers[i]));
    phrase->params->count = phrase->params->n_values;
    return phrase;
}

const game_entering_t gyul_entering = {convert_entered, describe_entered};

/* HurryBots. The caller's correct GYUL has settled who gets the bonus, so the order in which the
 * bots then answer changes nobody's points. */

static status_t check_hurry(const match_t *match, command_t *command, problem_t *problem) {
    const gyul_state_t *state = gyul_state(match);
    if (state->clocks)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_HURRY_IN_WINDOW);
    if (match->phase == &GYUL_PHASE_BREAK)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_HURRY_IN_BREAK);
    TRY(phase_expect(match, &GYUL_PHASE_ROUND, command->entry->hurry_bots->round, problem));
    /* Y9. Whether another person has finished is a secret, so it must make no difference here. */
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (seat != command->seat && gyul_plays(state, seat) && !match->seats[seat].is_bot &&
            !match->seats[seat].is_frozen)
            return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_HURRY_WITH_PEOPLE);
    if (gyul_is_done(state, command->seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_GYUL_CALL_HURRY_TOO_SOON);
}

static void apply_hurry(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    ((gyul_state_t *)match->state)->bots_hurry = true;
    for (unsigned seat = 0; seat < match->seat_count; seat++) bots_wake(match, seat);
    effects->keeps_duties = true;
}

const handler_t gyul_answer_handlers[] = {
    {COMMAND(SUBMIT_ANSWER), COMMAND_MOVE, check_answer, apply_answer, admit_answer},
    {COMMAND(HURRY_BOTS), COMMAND_MOVE, check_hurry, apply_hurry},
    {0},
};
