#include "common/games/duel/calls.h"

#include "common/base/message.h"
#include "common/games/duel/play.h"
#include "common/games/gyul/answers.h"
#include "common/match/clock.h"
#include "common/match/phase.h"

/* SubmitAnswer */

static status_t admit_call(const match_t *match, command_t *command, problem_t *problem) {
    entry_t *entry = command->entry;
    TRY(phase_expect(match, &DUEL_PHASE_ROUND, entry->submit_answer->round, problem));
    /* X5. A call out of turn does not become good by being held up until its turn comes. */
    if (clock_call_predates(command, match->opened_ms + duel_state(match)->turn_offset_ms))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_DUEL_CALL_BEFORE_TURN);
    duel_call_t call;
    TRY_UNDER(duel_call_parse(entry->submit_answer->text, &call, problem), "text");
    entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
    ARENA_PUSH(command->arena, entry->decided, answers,
               arena_string(command->arena, duel_call_text(call).text));
    return STATUS_OK;
}

static status_t check_call(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__Decisions *decided = command->entry->decided;
    TRY(phase_expect(match, &DUEL_PHASE_ROUND, command->entry->submit_answer->round, problem));
    duel_call_t *call = COMMAND_KEEP(command, duel_call_t);
    if (!decided || decided->n_answers != 1 || !duel_call_read_stored(decided->answers[0], call))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    return duel_round_check_call(&duel_state(match)->present, *call, problem);
}

static void apply_call(match_t *match, const command_t *command, effects_t *effects) {
    duel_mark_t mark = duel_play_call(match, effects, *(const duel_call_t *)command->checked);
    Hap__V1__SubmitAnswerResponse *reply = effects->reply;
    if (reply)
        ARENA_PUSH(effects->arena, reply, verdicts,
                   duel_verdict_message(mark.call, mark.verdict, effects->arena));
}

const handler_t duel_call_handlers[] = {
    {COMMAND(SUBMIT_ANSWER), COMMAND_MOVE, check_call, apply_call, admit_call},
    {0},
};

/* EnterSubmission. The duel has no secrets, so the host is told of every refusal. */

static status_t convert_entered(const match_t *match,
                                const Hap__V1__EnterSubmissionRequest *request, entry_t *entry,
                                arena_t *arena, problem_t *problem) {
    TRY(gyul_entered_answer(request, entry, arena, problem));
    TRY(phase_expect(match, &DUEL_PHASE_ROUND, request->round, problem));
    TRY(duel_may_act(match, entry->seat, problem));
    duel_call_t call;
    TRY_UNDER(duel_call_parse(request->answer, &call, problem), "answer");
    TRY(duel_round_check_call(&duel_state(match)->present, call, problem));
    return STATUS_OK;
}

/* Gives the call as it was read, so that the host's own words reach nobody. */
static phrase_t *describe_entered(const match_t *match, const entry_t *entry, arena_t *arena) {
    (void)match;
    if (entry->command_case != COMMAND(SUBMIT_ANSWER)) return NULL;
    phrase_t *phrase = PHRASE_NEW(arena, KEY_DUEL_ENTERED_CALL);
    if (entry->decided && entry->decided->n_answers)
        phrase->params->value = arena_string(arena, entry->decided->answers[0]);
    return phrase;
}

const game_entering_t duel_entering = {convert_entered, describe_entered};
