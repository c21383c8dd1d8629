/* What a log has yielded in the past, kept so that any of it can be looked up without a replay:
 * events, replies, reports and the export. It is fed the log's entries one by one, and replays them
 * on a match of its own, so it can be built in slices and can follow a log that grows. */
#pragma once

#include "common/record/event_log.h"
#include "common/record/export.h"

/* A history keeps only the parts that it is asked for. */
enum {
    HISTORY_EVENTS = 1 << 0,
    HISTORY_REPLIES = 1 << 1,
    HISTORY_REPORTS = 1 << 2,
    HISTORY_SECRETS = 1 << 3, /* What GetHistory shows of each round. */
    HISTORY_EXPORT = 1 << 4,
    HISTORY_ROUNDS = 1 << 5,   /* What ListRounds shows to each viewer. */
    HISTORY_CHAT = 1 << 6,     /* Every message's text, of which ReadReport shows a few. */
    HISTORY_PICTURES = 1 << 7, /* The SVG of each phase that closed with a report. */
    HISTORY_UNDO = 1 << 8,     /* Nothing to look up, but a log that reopens a phase needs it. */
};

typedef struct history history_t;

/* `keys` must outlive it. */
history_t *history_new(const char *id, unsigned parts, const keys_t *keys);
void history_destroy(history_t **history);

unsigned history_parts(const history_t *history);

/* The heap bytes that it holds. */
size_t history_size(const history_t *history);

/* Takes the log's next entry. After a failure the history is of no more use. */
MUST_CHECK status_t history_add(history_t *history, entry_t *entry, problem_t *problem);

/* --- Looking up. Each needs its part. Answers are encoded, and last until the next entry. ----- */

const event_log_t *history_events(const history_t *history);

/* The reply to the entry of this index, which has a request digest. */
bytes_t history_reply(const history_t *history, size_t index);

/* Each fails with FAILED_PRECONDITION if that phase and round never closed. `seat` may be NOBODY or
 * EVERY_SEAT.
 */
MUST_CHECK status_t history_report(const history_t *history, const phase_t *phase, uint32_t round,
                                   unsigned seat, buffer_t *out, problem_t *problem);
MUST_CHECK status_t history_secrets(const history_t *history, const phase_t *phase, uint32_t round,
                                    buffer_t *out, problem_t *problem);

/* The same for a picture's SVG. Round 0 of a phase that comes again before the rounds, such as a
 * draft, stands for its latest round. */
MUST_CHECK status_t history_picture(const history_t *history, const phase_t *phase, uint32_t round,
                                    buffer_t *out, problem_t *problem);

/* How many phases have closed with a report, and the PlayedRound of each as a viewer may see it
 * now. `seat` may be NOBODY or EVERY_SEAT. */
size_t history_round_count(const history_t *history);
bytes_t history_round(const history_t *history, size_t index, unsigned seat);

/* A ChatLine with the `to` and the `text` of the match's message of this index. */
bytes_t history_chat_line(const history_t *history, size_t index);

/* Empty until the match is over. */
bytes_t history_export(const history_t *history);
