/* Tells the host's settings from the mail of a player who has a setting's name, such as Seed. */
#pragma once

#include "clients/cli/mail/mail.h"

/* Whether a line that begins with a setting's name is the mail of a known player of that name.
 * `word` is that name as the line has it, and `value` is the rest. */
bool namesake_sent(const mail_t *mail, const char *word, const char *value);

/* Marks a line that is taken for such mail, if it could be the seed all the same. */
void namesake_check_seed(mail_t *mail, const char *word, const char *value, unsigned line);

/* Marks a line that is taken for a setting, if it could be mail all the same. */
void namesake_check_setting(mail_t *mail, const char *word, const char *value, unsigned line);
