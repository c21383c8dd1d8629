/* The one table of commands: who may give each, when, at what cost, and its handler. */
#pragma once

#include "common/match/state.h"

/* One bit for each Hap__V1__Role. */
typedef enum {
    BY_SERVER = 1 << HAP__V1__ROLE__ROLE_UNSPECIFIED,
    BY_PLATFORM = 1 << HAP__V1__ROLE__ROLE_PLATFORM,
    BY_USER = 1 << HAP__V1__ROLE__ROLE_USER,
    BY_HOST = 1 << HAP__V1__ROLE__ROLE_HOST | BY_PLATFORM,
    BY_SEAT = 1 << HAP__V1__ROLE__ROLE_SEAT,
    BY_SPECTATOR = 1 << HAP__V1__ROLE__ROLE_SPECTATOR,
    BY_CLAIM = 1 << HAP__V1__ROLE__ROLE_CLAIM,
    BY_BOT = 1 << HAP__V1__ROLE__ROLE_BOT,
    BY_VIEWER = BY_HOST | BY_SEAT | BY_SPECTATOR,
} roles_t;

/* PERMISSION_DENIED, with the tokens that would do, unless `role` is one of `roles`. */
MUST_CHECK status_t roles_check(unsigned roles, Hap__V1__Role role, problem_t *problem);

/* NOT_FOUND while the log is empty. */
MUST_CHECK status_t match_check_exists(const match_t *match, problem_t *problem);

/* An entry of the server's without a command, at `now_ms` or, if later, the last entry's time. */
Hap__V1__Entry *entry_new(const match_t *match, int64_t now_ms, arena_t *arena);

/* Whether the giver of an entry, which is sound in form, can afford it. Quotas are checked on
 * admission and never on replay, so that a stored log outlives a change to them. */
MUST_CHECK status_t command_check_quota(const match_t *match, const Hap__V1__Entry *entry,
                                        problem_t *problem);

/* Whether match_apply() would accept a bot's entry. Changes nothing. */
bool command_would_pass(match_t *match, const Hap__V1__Entry *entry, arena_t *arena);

/* Who may give the command in this field of an Entry; 0 if it is no command. */
unsigned command_roles(uint32_t field_number);
