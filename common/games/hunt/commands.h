/* Hap Hunt's own commands and reads, in one table for each file. */
#pragma once

#include "common/match/match.h"

extern const handler_t hunt_order_handlers[]; /* orders.c */
extern const reader_t hunt_readers[];         /* orders.c */
extern const handler_t hunt_trade_handlers[]; /* trades.c */
