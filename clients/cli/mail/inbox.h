/* Reads a pasted inbox, one line at a time. */
#pragma once

#include "clients/cli/mail/mail.h"

/* Start with `inbox_t inbox = {mail}`. */
typedef struct {
    mail_t *mail;
    mail_round_t *heading; /* The last one read, or NULL. */
    mail_message_t *last;  /* The message that the next line could add to, or NULL. */
    bool is_block;         /* Its name and time had a line to themselves, and its text follows. */
    size_t indent;         /* Of its first line. A line that is indented further adds to it. */
    size_t room;           /* Of its text, for text_extended(). */
} inbox_t;

MUST_CHECK status_t inbox_read_line(inbox_t *inbox, const char *line, unsigned number,
                                    problem_t *problem);
