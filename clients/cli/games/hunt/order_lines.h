/* What a player writes to a host who runs Hap Hunt by hand: the words of `hap order`, `hap pick` or
 * `hap start`, or a trade that was agreed. */
#pragma once

#include "clients/cli/games/hunt/order_text.h"
#include "clients/cli/mail/mail.h"

/* Lists the players' names by seat, and returns their number. */
size_t hunt_names(const hunt_t *game, char *names[HUNT_PLAYERS_MAX]);

/* The name of the player whom `typed` means, or `typed` if there is no one such player. */
char *hunt_name_meant(const hunt_t *game, char *typed);

/* The trade in a line such as `trade Bob TGW for 3`, or NULL if the line is no trade. `*caution` is
 * set if the partner's name could be read in two ways. */
Hap__V1__Trade *line_read_trade(arena_t *arena, const hunt_t *game, unsigned seat, const char *text,
                                char **caution);

/* Reads what the phase asks for. `earlier` is the player's last order or NULL: as with `hap order`,
 * a new move keeps its extras, and extras alone keep its move. */
MUST_CHECK status_t line_read_order(arena_t *arena, const hunt_t *game, unsigned seat,
                                    const char *text, const Hap__V1__Order *earlier,
                                    typed_order_t *typed, problem_t *problem);

/* For mail.h: whether the text is like a trade, a pick or an order, or like a part of one; and the
 * extra that a column's title names, as "Who do you attack?" does. */
bool line_reads_as_mail(const mail_t *mail, const char *text);
const char *extra_titled(arena_t *arena, const char *title);
