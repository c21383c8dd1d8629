/* Players' reports of messages. They are for the platform alone: no view, event or export shows one
 * (rule K). What comes out lives in the arena, and points into the match. */
#pragma once

#include "common/match/messages.h"
#include "hap/v1/admin.pb-c.h"

/* How many reports are still open. */
size_t abuse_open_count(const match_t *match);

/* The report made by the entry that has just been applied; NULL if it is any other command. */
Hap__V1__AbuseReport *abuse_report_of_entry(const match_t *match, const entry_t *entry,
                                            const keys_t *keys, arena_t *arena);

/* NOT_FOUND unless the match has a report of this id. */
MUST_CHECK status_t abuse_check_id(const match_t *match, uint32_t id, problem_t *problem);

Hap__V1__AbuseReport *abuse_describe(const match_t *match, uint32_t id, const keys_t *keys,
                                     arena_t *arena);

/* Who wrote a message. The host has no name, and the API key has no user either. */
Hap__V1__Person *abuse_describe_author(const match_t *match, const chat_message_t *message,
                                       const keys_t *keys, arena_t *arena);

/* Answers ListReports. */
MUST_CHECK status_t abuse_list(const read_t *read, problem_t *problem);
