/* Turning a saved or pasted file into plain text. */
#pragma once

#include "clients/cli/offline/warnings.h"
#include "common/base/buffer.h"

/* Whether the file begins as a JSON scenario does, after any comments. Otherwise it is mail. */
bool looks_like_json(bytes_t contents);

/* Gives the file as UTF-8 with '\n' for each line end. Full-width forms and unusual spaces and
 * dashes become ASCII, and the invisible marks that chats put around names and times are dropped.
 */
MUST_CHECK status_t mail_decode(bytes_t contents, warnings_t *warnings, const char **text,
                                problem_t *problem);
