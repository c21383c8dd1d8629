/* Weng and Lin's Bayesian approximation with the Plackett-Luce model (JMLR 12, 2011, algorithm 4),
 * for teams of one, with the constants that OpenSkill uses. Pure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double mu;
    double sigma;
} skill_t;

#define SKILL_AT_FIRST ((skill_t){25.0, 25.0 / 3})

/* What a player is very likely worth. */
double skill_rating(skill_t skill);

/* Every player's skill after one match. A lower rank is better, and equal ranks are a tie. */
void skill_update(const skill_t *before, const uint32_t *ranks, size_t count, skill_t *after);
