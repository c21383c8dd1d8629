#include "services/scoring/skill.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>

/* How far a performance strays from the skill behind it. */
static const double BETA = 25.0 / 6;
/* How far skill drifts between matches; it keeps a veteran's rating able to move. */
static const double TAU = 25.0 / 300;
/* The least share of its variance that a skill keeps. */
static const double KAPPA = 0.0001;

double skill_rating(skill_t skill) {
    return skill.mu - 3 * skill.sigma;
}

static double variance_of(skill_t skill) {
    return skill.sigma * skill.sigma + TAU * TAU;
}

/* The model fills the ranks from the top, each by a draw among those not yet placed. */
typedef struct {
    double strength; /* Of all who were in the draw. */
    double ties;     /* How many it placed. */
} draw_t;

static draw_t draw_for(uint32_t rank, const skill_t *skills, const uint32_t *ranks, size_t count,
                       double spread) {
    draw_t draw = {0};
    for (size_t i = 0; i < count; i++) {
        if (ranks[i] >= rank) draw.strength += exp(skills[i].mu / spread);
        if (ranks[i] == rank) draw.ties++;
    }
    return draw;
}

static skill_t updated(const skill_t *before, const uint32_t *ranks, size_t count, size_t player) {
    double total_variance = 0;
    for (size_t i = 0; i < count; i++) total_variance += variance_of(before[i]) + BETA * BETA;
    double spread = sqrt(total_variance);

    double surprise = 0;
    double information = 0;
    for (size_t other = 0; other < count; other++) {
        if (ranks[other] > ranks[player]) continue;
        draw_t draw = draw_for(ranks[other], before, ranks, count, spread);
        double chance = exp(before[player].mu / spread) / draw.strength;
        surprise += ((other == player) - chance) / draw.ties;
        information += chance * (1 - chance) / draw.ties;
    }
    double variance = variance_of(before[player]);
    double shrink = pow(sqrt(variance) / spread, 3) * information;
    return (skill_t){before[player].mu + variance / spread * surprise,
                     sqrt(variance * fmax(1 - shrink, KAPPA))};
}

void skill_update(const skill_t *before, const uint32_t *ranks, size_t count, skill_t *after) {
    for (size_t i = 0; i < count; i++) after[i] = updated(before, ranks, count, i);
}

/* Ties go to the stronger player, which is the order that costs the last one most. */
static bool is_ahead(const skill_t *skills, const uint32_t *ranks, size_t one, size_t other) {
    if (ranks[one] != ranks[other]) return ranks[one] < ranks[other];
    return skills[one].mu != skills[other].mu ? skills[one].mu > skills[other].mu : one < other;
}

skill_t skill_forfeit(const skill_t *before, const uint32_t *ranks, size_t count, size_t player) {
    assert(count <= SKILL_PLAYERS_MAX);
    uint32_t order[SKILL_PLAYERS_MAX] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t other = 0; other < count; other++)
            order[i] += is_ahead(before, ranks, other, i);
    order[player] = count;
    return updated(before, order, count, player);
}
