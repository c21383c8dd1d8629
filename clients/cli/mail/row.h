/* Turns a spreadsheet's row into messages. */
#pragma once

#include "clients/cli/mail/csv.h"
#include "clients/cli/mail/header.h"

/* Adds the row's message, or one for each round whose columns it fills. `heading` is the round
 * under whose heading the row stands, or NULL. */
MUST_CHECK status_t row_read(mail_t *mail, const header_t *header, const csv_row_t *row,
                             mail_round_t *heading, problem_t *problem);
