#include "common/games/duel/rules/call.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/base/refusal.h"

#define PUNCTUATION " \t\r\n,;.!"

static const struct {
    char *name;
    int32_t points;
    phrase_key_t key;
} verdicts[] = {
    [DUEL_HAP] = {"hap", 1, KEY_DUEL_EVENT_HAP},
    [DUEL_REPEAT] = {"repeat", -1, KEY_DUEL_EVENT_REPEAT},
    [DUEL_NOT_HAP] = {"not-hap", -1, KEY_DUEL_EVENT_NOT_HAP},
    [DUEL_GYUL] = {"gyul", 3, KEY_DUEL_EVENT_GYUL},
    [DUEL_EARLY_GYUL] = {"early-gyul", -1, KEY_DUEL_EVENT_EARLY_GYUL},
    [DUEL_PASSED] = {"pass", 0, KEY_DUEL_EVENT_PASS},
    [DUEL_TIMED_OUT] = {"timeout", 0, KEY_DUEL_EVENT_TIMEOUT},
};

static bool is_pass(const char *typed) {
    /* The third is the second as its letters (NFD), in which some systems store Hangul. */
    static const char *const words[] = {"pass", "패스", "\u1111\u1162\u1109\u1173", "ｐａｓｓ",
                                        "ＰＡＳＳ"};
    word_t word = notation_word(typed);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcmp(word.text, words[i]) == 0) return true;
    return false;
}

/* Counts the passes in a message, and says whether it holds any other word. */
static unsigned count_passes(const char *text, bool *has_more) {
    char copy[DUEL_MESSAGE_BYTES_MAX + 1];
    memcpy(copy, text, strlen(text) + 1);
    unsigned count = 0;
    char *rest = NULL;
    for (char *word = strtok_r(copy, PUNCTUATION, &rest); word;
         word = strtok_r(NULL, PUNCTUATION, &rest)) {
        count += is_pass(word);
        *has_more |= !is_pass(word);
    }
    return count;
}

/* The race's advice on a word that it does not know would leave out the pass. */
static status_t read_answers(const char *text, gyul_answers_t *read, problem_t *problem) {
    status_t status = gyul_answers_parse(text, read, problem);
    if (status == STATUS_OK || !problem) return status;
    if (!problem_is(problem, KEY_GYUL_ANSWER_UNKNOWN_WORD) &&
        !problem_is(problem, KEY_GYUL_ANSWER_NONE))
        return status;
    return REFUSE(problem, status, KEY_DUEL_CALL_UNKNOWN, .text = excerpt(text, 40).text);
}

status_t duel_call_parse(const char *text, duel_call_t *call, problem_t *problem) {
    if (strlen(text) > DUEL_MESSAGE_BYTES_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_ANSWER_BAD_TEXT,
                      .max = DUEL_MESSAGE_BYTES_MAX);
    bool has_more = false;
    unsigned passes = count_passes(text, &has_more);
    gyul_answers_t read = {.count = passes + has_more, .answers = {DUEL_PASS}};
    if (passes == 0) TRY(read_answers(text, &read, problem));
    if (read.count > 1) return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_DUEL_CALL_SEVERAL);
    *call = read.answers[0];
    return STATUS_OK;
}

word_t duel_call_text(duel_call_t call) {
    return call >= DUEL_PASS ? (word_t){"pass"} : gyul_answer_text(call);
}

bool duel_call_read_stored(const char *text, duel_call_t *call) {
    *call = DUEL_PASS;
    return strcmp(text, duel_call_text(DUEL_PASS).text) == 0 || gyul_answer_read_stored(text, call);
}

int32_t duel_verdict_points(duel_verdict_t verdict) {
    return verdicts[verdict].points;
}

char *duel_verdict_name(duel_verdict_t verdict) {
    return verdicts[verdict].name;
}

phrase_key_t duel_verdict_key(duel_verdict_t verdict) {
    return verdicts[verdict].key;
}

Hap__V1__Verdict *duel_verdict_message(duel_call_t call, duel_verdict_t verdict, arena_t *arena) {
    Hap__V1__Verdict *message = MESSAGE_NEW(arena, hap__v1__verdict);
    message->answer = arena_string(arena, duel_call_text(call).text);
    message->result = verdicts[verdict].name;
    message->points = verdicts[verdict].points;
    return message;
}
