/* What Hap Hunt tells the channels of a chat program. */
#pragma once

#include "common/match/outline.h"

extern const game_posts_t hunt_posts;
