/* What Hap Hunt tells a player's own channel of their seat. */
#pragma once

#include "common/match/outline.h"

/* The score, the square, and every card, power and tome. */
void hunt_outline_holdings(const Hap__V1__Player *you, outline_t *out);

/* What has been submitted, what may be, and the warnings. */
void hunt_outline_options(const Hap__V1__View *view, outline_t *out);

/* A power with its title, and with its uses if there were any: `card-1 (Squarer)`. */
char *hunt_power_text(char *power, uint32_t uses, arena_t *arena);
