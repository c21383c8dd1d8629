/* Which rounds a file of mail has, and the times that the host gave for each. */
#pragma once

#include "clients/cli/mail/mail.h"

/* Puts `mail->rounds` in the order of play, and reads each one's `start` and `deadline` stamps.
 * Boards and times that stand under no heading go to the rounds in order, and add rounds if there
 * are too few. `board_count` is the number of such boards. */
MUST_CHECK status_t mail_list_rounds(mail_t *mail, size_t board_count, problem_t *problem);

/* Reads a setting that is a whole number from 1 to `most`. It stays as it is if none is given. */
MUST_CHECK status_t mail_number(mail_t *mail, const setting_t *setting, unsigned most,
                                unsigned *number, problem_t *problem);
