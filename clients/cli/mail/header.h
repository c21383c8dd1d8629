/* Decides which columns under a header are read, and for which round, by their titles and by what
 * they hold. It warns of each column that is left out, and marks each guess for the host. */
#pragma once

#include "clients/cli/mail/columns.h"

/* Start with the first three members, and give header_note_row() each row of mail below it. */
typedef struct {
    unsigned line;
    size_t count;
    column_t *columns;
    size_t round_count;                        /* Of those that the titles name. */
    mail_round_t *rounds[MAIL_ROUNDS_MAX + 1]; /* The first is NULL, and they follow it. */
} header_t;

void header_note_row(header_t *header, const mail_t *mail, words_t cells);

/* Afterwards a message has at most one column of each kind but text. If the titles name rounds,
 * each column of text has one. */
MUST_CHECK status_t header_settle(header_t *header, mail_t *mail, problem_t *problem);
