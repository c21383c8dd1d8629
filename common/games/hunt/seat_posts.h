/* What Hap Hunt tells a player's own channel of their seat. */
#pragma once

#include "common/match/outline.h"

/* The score, the square, and every card, power and tome. */
void hunt_outline_holdings(const Hap__V1__Player *you, outline_t *out);

/* What has been submitted, what may be, and the warnings. */
void hunt_outline_options(const Hap__V1__View *view, outline_t *out);
