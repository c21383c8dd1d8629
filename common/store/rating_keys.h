/* The keys that each game's ratings have, by the last part of their name. The scoring service's
 * functions take them in this order, and a backup reads them together. */
#pragma once

enum { RATING_KEY_PLAYERS = 0, RATING_KEY_COUNT = 8 };

static const char *const RATING_KEYS[RATING_KEY_COUNT] = {
    "players", "board", "counted", "hidden", "guests", "board-no-guests", "peaks", "state"};
