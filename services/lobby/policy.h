/* What the settings let users start by themselves. */
#pragma once

#include "common/auth/user.h"
#include "common/runtime/settings.h"

/* How many unfinished matches a user may have made; -1 for any number. A guest never gets more
 * than the platform's users, who could otherwise sign in as guests. */
static inline int64_t policy_matches_max(const settings_t *settings, const char *user_id) {
    if (!user_is_person(user_id)) return -1;
    int64_t for_all = settings->user_matches;
    bool is_lower = for_all < 0 || settings->guest_matches < for_all;
    return user_is_guest(user_id) && is_lower ? settings->guest_matches : for_all;
}

/* Whether QuickMatch or Rematch is on. `offer` is its setting. */
static inline bool policy_offers(const settings_t *settings, int64_t offer) {
    return offer == OFFER_AUTO ? settings->user_matches != 0 : offer == OFFER_ON;
}
