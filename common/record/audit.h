/* Checking an exported match, for `hap replay`. */
#pragma once

#include "common/match/match.h"

/* Checks the seed against its hash, every entry under the match's rules version, that each set of
 * haps is a largest one, the state after every phase, the standings and the signature. The problem
 * is the first difference; it names the entry or the round where there is one. Whether `server_key`
 * is the key that the match's views showed is for the caller to say.
 *
 * Appends the match round by round, secrets revealed, as far as it is sound. `text` may be NULL. */
MUST_CHECK status_t match_audit(const Hap__V1__ExportResponse *export, buffer_t *text,
                                problem_t *problem);

/* A scenario for `hap adjudicate`: the seed, the position in which `round` began, and that round as
 * it was played, so that it can be run as it is or altered. Audit the export first. */
MUST_CHECK status_t match_scenario(const Hap__V1__ExportResponse *export, uint32_t round,
                                   arena_t *arena, Hap__V1__Scenario **scenario,
                                   problem_t *problem);
