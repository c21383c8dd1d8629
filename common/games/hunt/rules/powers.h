/* The ids and sets of powers. What each power does is in ../powers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/arena.h"
#include "common/base/status.h"
#include "hap/v1/game.pb-c.h"

/* A power's number. They count up from 0 in the order in which the powers were added. */
typedef uint8_t power_t;

/* One bit for each power. */
typedef uint64_t power_set_t;

enum { POWERS_MAX = 64, POWER_NONE = 0xff };
_Static_assert(POWERS_MAX <= 8 * sizeof(power_set_t), "a set has a bit for each power");

static inline power_set_t power_bit(power_t power) {
    return (power_set_t)1 << power;
}

static inline unsigned powers_count(power_set_t powers) {
    return (unsigned)__builtin_popcountll(powers);
}

/* Removes the first power from a set that is not empty, and returns it. */
static inline power_t powers_pop(power_set_t *powers) {
    power_t power = (power_t)__builtin_ctzll(*powers);
    *powers &= *powers - 1;
    return power;
}

/* The newest version of the rules: the highest that the base rules or any power names. */
uint32_t hunt_rules_version(void);

/* The powers that exist under a version of the rules, and under the newest. */
power_set_t powers_in_version(uint32_t rules_version);
power_set_t powers_all(void);

/* Such as "card-1". The string is static, and typed to fit protobuf fields. */
char *power_name(power_t power);

/* Reads the id of any power, or of one of those in `known`. */
MUST_CHECK status_t power_parse(const char *text, power_t *power, problem_t *problem);
MUST_CHECK status_t power_parse_among(power_set_t known, const char *text, power_t *power,
                                      problem_t *problem);

/* The same for a list, in which no power may appear twice. */
MUST_CHECK status_t powers_parse(char *const *texts, size_t count, power_set_t *powers,
                                 problem_t *problem);
MUST_CHECK status_t powers_parse_among(power_set_t known, char *const *texts, size_t count,
                                       power_set_t *powers, problem_t *problem);

/* For a repeated field: `p->powers = power_names(set, arena, &p->n_powers)`. */
char **power_names(power_set_t powers, arena_t *arena, size_t *count);

/* Every power that shares a category with one of these. */
power_set_t powers_categories(power_set_t powers);

/* Describes every power for players. The list is indexed by power_t. */
Hap__V1__PowerInfo **power_infos(arena_t *arena, size_t *count);

/* Such as "Squarer". */
char *power_title(power_t power, arena_t *arena);
