/* The lines that a host writes among the mail: settings, such as `deadline: 9:05`, and the headings
 * of rounds. */
#pragma once

#include "clients/cli/mail/mail.h"

/* A setting's name, which is also its flag. */
const char *setting_name(setting_key_t key);

/* Reads the line if it is the host's, and sets `*is_read`. `*heading` is the round under whose
 * heading the line stands, or NULL, and a heading changes it. */
MUST_CHECK status_t host_line_read(mail_t *mail, const char *line, unsigned number,
                                   mail_round_t **heading, bool *is_read, problem_t *problem);

/* Takes the name of a setting. Returns SETTING_COUNT if there is none. */
setting_key_t setting_scan(const char **at);

/* Takes "Round 2", "Test round" or "Tiebreaker 1". The number is 0 if there is none. */
bool round_name_scan(const char **at, round_kind_t *kind, int *number);
