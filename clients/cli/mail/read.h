/* The first two steps of mail.h: from text to messages, and from names to seats. */
#pragma once

#include "clients/cli/mail/mail.h"

/* Reads `mail->text`, as a table if it looks like one, and otherwise as an inbox. */
MUST_CHECK status_t mail_read(mail_t *mail, problem_t *problem);

/* Whether the message is from one of these players. If so, it gets its `seat` and `sender`, and its
 * text no longer begins with the name. */
bool mail_find_sender(arena_t *arena, mail_message_t *message, char *const *names, size_t count);

/* Does that for each message, and drops those that are from no player. */
void mail_find_senders(mail_t *mail, char *const *names, size_t count);

/* The name in what a mail program shows as the sender, such as `"Ava" <ava@example.com>`, `[Ava]`,
 * `**Ava**`, `@Ava` or `From Ava`. */
char *mail_sender_name(arena_t *arena, const char *sender);
