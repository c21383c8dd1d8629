/* Who may write, and who hears a message or anything else that a player says. */
#pragma once

#include "common/match/match.h"

/* "on", "table" or "off", typed to fit protobuf fields. */
char *talk_level_name(chat_level_t level);

/* Reads one of those names, for the field `chat`. */
MUST_CHECK status_t talk_read_level(const char *text, chat_level_t *level, problem_t *problem);

/* Whether the game lets players write only to the host just now. */
bool talk_is_locked(const match_t *match);

/* In any command's admission: refuses a silenced sender's free text, if others would see it. */
MUST_CHECK status_t talk_admit_writing(const match_t *match, const command_t *command,
                                       problem_t *problem);

/* Finds a player, other than the speaker, by the name in a request's field. */
MUST_CHECK status_t talk_find_other(const match_t *match, unsigned speaker, const char *field,
                                    const char *name, unsigned *seat, problem_t *problem);

/* Everybody but those who have muted or blocked the command's sender. */
audience_t talk_listeners(const match_t *match, const command_t *command);

/* Of those, the sender and the player `to`, or with NOBODY all. */
audience_t talk_audience(const match_t *match, const command_t *command, unsigned to);

/* Gives that audience an event. Returns as event_add() does. */
Hap__V1__Event *talk_send(match_t *match, effects_t *effects, const command_t *command, unsigned to,
                          const char *kind, phrase_key_t key, params_t *params);
