/* The reads that need only the match as it stands. Those that replay it are in common/record. */
#pragma once

#include "common/match/match.h"

/* Checks the caller, and readies `read` with an empty reply. */
MUST_CHECK status_t read_begin(const match_t *match, const match_call_t *call, read_t *read,
                               problem_t *problem);

/* For a preview: admits and checks a command as if the read's caller had sent it, and so refuses it
 * in the same words. Nothing is applied. */
MUST_CHECK status_t read_try_command(const read_t *read, const ProtobufCMessage *request,
                                     command_t *command, problem_t *problem);

/* Checks the caller, and answers GetView, GetLinks, EnterMatch, PreviewLink or one of the game's
 * own reads. */
MUST_CHECK status_t match_read(const match_t *match, const match_call_t *call,
                               ProtobufCMessage **reply, problem_t *problem);

/* The phase that a request's `phase` names, which must be one that closes with a report. */
MUST_CHECK status_t read_reported_phase(const read_t *read, const char *name, const phase_t **phase,
                                        problem_t *problem);
