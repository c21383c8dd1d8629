/* The choice of haps that matches of format 1 were played with. */
#pragma once

#include "common/games/haps/haps.h"

haps_choose_fn format1_haps_choose;
