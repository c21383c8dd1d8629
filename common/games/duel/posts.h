/* What a chat program's channels are told of a duel: each board as it opens and as it closes. */
#pragma once

#include "common/match/outline.h"

extern const game_posts_t duel_posts;
