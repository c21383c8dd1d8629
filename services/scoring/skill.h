/* Weng and Lin's Bayesian approximation with the Plackett-Luce model (JMLR 12, 2011, algorithm 4),
 * for teams of one, with the constants that OpenSkill uses. Pure. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    double mu;
    double sigma;
} skill_t;

enum { SKILL_PLAYERS_MAX = 64 };

#define SKILL_AT_FIRST ((skill_t){25.0, 25.0 / 3})

/* What a player is very likely worth. */
double skill_rating(skill_t skill);

/* Every player's skill after one match. A lower rank is better, and equal ranks are a tie. */
void skill_update(const skill_t *before, const uint32_t *ranks, size_t count, skill_t *after);

/* The skill of a player who forfeited that match. A tie costs less than a loss, so it is worked out
 * as if they had come last alone, behind the others with their ties broken. */
skill_t skill_forfeit(const skill_t *before, const uint32_t *ranks, size_t count, size_t player);
