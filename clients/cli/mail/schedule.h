/* The last step of mail.h: which round each message is for, and whether it came in time. */
#pragma once

#include "clients/cli/mail/mail.h"

/* Gives each round its messages from the earliest on, each with its `timing`, and warns of those
 * that are not on time. Rounds at the end that have no mail have not been played, and are dropped.
 * `minutes` is the game's usual length of a round, or 0. For `board_count`, see rounds.h. */
MUST_CHECK status_t mail_schedule(mail_t *mail, size_t board_count, unsigned minutes,
                                  problem_t *problem);

/* Whether the stamps leave it open which of two messages came first, as 9:02 and 9:02:15 do. */
bool mail_came_together(const mail_message_t *one, const mail_message_t *other);
