/* The system's time zones: the files under TZDIR, or else under /usr/share/zoneinfo. */
#pragma once

#include "common/match/schedule.h"

/* It reads a zone's file each time, which is once for each phase of a scheduled match, so an update
 * of the data needs no restart. */
extern const zones_t system_zones;
