/* Keeping what users wrote as plain text, in a report that is posted to a chat such as Discord. */
#pragma once

#include "common/base/buffer.h"

/* Appends a report in which a line of just three backticks begins or ends a code block. No other
 * backtick is left, no "@" can mention anybody, and `texts` (the names and the title) hold no
 * markup. Such characters become others that look like them, and are not escaped, as the report is
 * also read as plain text. */
void markdown_append_report(const char *report, char *const *texts, size_t count, buffer_t *out);

/* Appends a report that is to go whole into one code block: without its own, or any backtick. */
void markdown_append_as_code(const char *report, buffer_t *out);
