/* The 25 powers, as the world outside the engine knows them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/arena.h"
#include "common/base/status.h"
#include "hap/v1/game.pb-c.h"

/* category * 5 + number - 1, in the order card, movement, bonus, restriction, interaction. */
typedef uint8_t power_t;

/* One bit for each power. */
typedef uint32_t power_set_t;

enum {
    POWER_COUNT = 25,
    CATEGORY_SIZE = 5,
    POWER_NONE = 0xff,
    ALL_POWERS = (1 << POWER_COUNT) - 1
};

static inline power_set_t power_bit(power_t power) {
    return (power_set_t)1 << power;
}

static inline unsigned powers_count(power_set_t powers) {
    return (unsigned)__builtin_popcount(powers);
}

/* Removes the first power from a set that is not empty, and returns it. */
static inline power_t powers_pop(power_set_t *powers) {
    power_t power = (power_t)__builtin_ctz(*powers);
    *powers &= *powers - 1;
    return power;
}

/* Such as "card-1". Static, and typed to fit protobuf fields. */
char *power_name(power_t power);
MUST_CHECK status_t power_parse(const char *text, power_t *power, problem_t *problem);

/* Refuses a power that is listed twice. */
MUST_CHECK status_t powers_parse(char *const *texts, size_t count, power_set_t *powers,
                                 problem_t *problem);

/* For a repeated field: `p->powers = power_names(set, arena, &p->n_powers)`. */
char **power_names(power_set_t powers, arena_t *arena, size_t *count);

/* Every power that shares a category with one of these. */
power_set_t powers_categories(power_set_t powers);

/* All 25 in plain words, with their traps. */
Hap__V1__PowerInfo **power_infos(arena_t *arena, size_t *count);
