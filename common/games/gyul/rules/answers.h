/* Answers as people type them (Y6). */
#pragma once

#include "common/games/gyul/rules/board.h"

enum { GYUL_MESSAGE_BYTES_MAX = 2000, GYUL_ANSWERS_MAX = 100 };

/* A triple, or GYUL_CALL. */
typedef gyul_triple_t gyul_answer_t;
enum { GYUL_CALL = 0 };

typedef struct {
    size_t count;
    gyul_answer_t answers[GYUL_ANSWERS_MAX];
} gyul_answers_t;

/* Reads a whole message, of at least one answer, or refuses all of it as INVALID_ARGUMENT. */
MUST_CHECK status_t gyul_answers_parse(const char *text, gyul_answers_t *answers,
                                       problem_t *problem);

/* "235" or "GYUL". */
word_t gyul_answer_text(gyul_answer_t answer);

/* Takes only what gyul_answer_text() writes: "GYUL", or three digits from 1 to 9 that rise. */
bool gyul_answer_read_stored(const char *text, gyul_answer_t *answer);
