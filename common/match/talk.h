/* Chat, mutes and shown cards. */
#pragma once

#include "common/match/state.h"

/* What one speaker may send in this match. */
uint32_t talk_bytes_max(const match_t *match);

/* For a seat's new player: no mutes either way, and room to speak. */
void talk_hand_over(match_t *match, unsigned index);

MUST_CHECK status_t apply_send_chat(step_t *step);
MUST_CHECK status_t apply_mute(step_t *step);
MUST_CHECK status_t apply_show_cards(step_t *step);
