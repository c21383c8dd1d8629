/* Gyul! Hap! by mail. The steps are taken in this order. */
#pragma once

#include "clients/cli/games/gyul/referee.h"

MUST_CHECK status_t gyul_mail_read(mail_t *mail, problem_t *problem);

/* If it has none, there is nothing to judge, and boards may be dealt instead. */
bool gyul_mail_has_answers(const mail_t *mail);

/* Prints the boards of a whole match. It makes up a seed if `seed` is empty. */
MUST_CHECK status_t gyul_mail_deal(mail_t *mail, const char *seed, adjudication_t *output,
                                   problem_t *problem);

/* Unless the referee has players already, gives it those whom the host lists, or else all who sent
 * answers. Then finds each message's sender among them. */
MUST_CHECK status_t gyul_mail_seat(mail_t *mail, referee_t *referee, problem_t *problem);

/* Plays the rounds, and finishes the match. `seed` is NULL if the host gave none. */
MUST_CHECK status_t gyul_mail_judge(mail_t *mail, referee_t *referee, const char *seed,
                                    problem_t *problem);

/* Whether the text is nothing but answers. */
bool gyul_mail_reads_whole(const char *text);
