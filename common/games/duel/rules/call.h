/* One call in the duel, as people type it (X2, X5), and what it can come to. */
#pragma once

#include "common/base/phrase.h"
#include "common/games/gyul/rules/answers.h"
#include "hap/v1/game.pb-c.h"

enum { DUEL_MESSAGE_BYTES_MAX = 100 };

/* A triple, GYUL_CALL, or one of these. */
typedef gyul_answer_t duel_call_t;
enum { DUEL_PASS = 1 << GYUL_SYMBOLS, DUEL_TIMEOUT = 2 << GYUL_SYMBOLS };

typedef enum {
    DUEL_HAP,
    DUEL_REPEAT,
    DUEL_NOT_HAP,
    DUEL_GYUL,
    DUEL_EARLY_GYUL,
    DUEL_PASSED,
    DUEL_TIMED_OUT,
} duel_verdict_t;

/* Reads a message of exactly one call, or refuses it as INVALID_ARGUMENT. */
MUST_CHECK status_t duel_call_parse(const char *text, duel_call_t *call, problem_t *problem);

/* "235", "GYUL", or "pass" for a pass and a timeout alike. */
word_t duel_call_text(duel_call_t call);

/* Takes only what duel_call_text() writes, so that a replay does not depend on the parser. */
bool duel_call_read_stored(const char *text, duel_call_t *call);

int32_t duel_verdict_points(duel_verdict_t verdict);

/* As in a Verdict's `result`, such as "not-hap". */
char *duel_verdict_name(duel_verdict_t verdict);

/* The key of a verdict's sentence. It takes `player`, `points`, and the call as `value`. */
phrase_key_t duel_verdict_key(duel_verdict_t verdict);

Hap__V1__Verdict *duel_verdict_message(duel_call_t call, duel_verdict_t verdict, arena_t *arena);
