/* Reads mail from a spreadsheet that was saved as CSV. */
#pragma once

#include "clients/cli/mail/mail.h"

/* The character that separates the cells, or 0 if the text is no table. */
char table_delimiter(const char *text);

MUST_CHECK status_t table_read(mail_t *mail, char delimiter, problem_t *problem);
