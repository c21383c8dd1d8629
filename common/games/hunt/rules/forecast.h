/* The preview of an order. It uses neither the seed nor another player's secret. */
#pragma once

#include "common/games/hunt/rules/order.h"

/* What would follow from `order`, legal or not, if nobody interfered; from no order if it is
 * zeroed. The game must be in the phase `round`. */
Hap__V1__Forecast *hunt_forecast(const hunt_t *game, unsigned seat, const hunt_order_t *order,
                                 arena_t *arena);
