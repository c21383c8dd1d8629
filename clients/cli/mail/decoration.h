/* What a chat puts around a player's words. */
#pragma once

#include "clients/cli/mail/mail.h"

/* The text without the marks for bold, code and spoilers, and without a closing "(edited)", for
 * which `*is_edited` is set. The marks of struck-out text stay, as they change its meaning. */
char *without_decoration(arena_t *arena, const char *text, bool *is_edited);
