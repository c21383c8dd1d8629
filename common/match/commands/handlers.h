/* The commands that every game has, in one table for each file of this folder. */
#pragma once

#include "common/match/match.h"

extern const handler_t create_handlers[];
extern const handler_t joining_handlers[];
extern const handler_t leaving_handlers[];
extern const handler_t freezing_handlers[];
extern const handler_t rematch_handlers[];
extern const handler_t banning_handlers[];
extern const handler_t blocking_handlers[];
extern const handler_t progress_handlers[];
extern const handler_t reopening_handlers[];
extern const handler_t timing_handlers[];
extern const handler_t deadlines_handlers[];
extern const handler_t chat_handlers[];
extern const handler_t discord_handlers[];
extern const handler_t moderation_handlers[];
extern const handler_t reissue_handlers[];
extern const handler_t cohosting_handlers[];
