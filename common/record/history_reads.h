/* The reads of a match's past: ListEvents, ListRounds, GetReport, GetPicture, GetHistory, Export
 * and ReadReport. */
#pragma once

#include "common/record/history.h"

/* Whether the request is one of them. */
bool history_read_serves(const ProtobufCMessage *request);

/* Checks the caller and the request, and gives the parts of the history that the answer needs,
 * which may be none. */
MUST_CHECK status_t history_read_begin(const match_t *match, const match_call_t *call, read_t *read,
                                       unsigned *parts, problem_t *problem);

/* Appends the encoded answer. The history must have those parts and every entry of the match; if no
 * part is needed it may be NULL. */
MUST_CHECK status_t history_read_answer(const read_t *read, const history_t *history, buffer_t *out,
                                        problem_t *problem);
