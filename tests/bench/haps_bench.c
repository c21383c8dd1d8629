/* Times the choice of haps on uniform hands, skewed hands, and hands bred to be slow: the slowest
 * skewed one, changed a card at a time for as long as that slows it further.
 * Usage: haps_bench [HANDS]. Exits 1 if a hand misses its target. */
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/games/haps/haps.h"
#include "tests/support/hands.h"

enum { BREEDING_MS_MAX = 5000 };

typedef struct {
    double total_ms;
    double worst_ms;
    hand_t worst;
} timing_t;

static double cpu_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double time_once(const hand_t *hand) {
    random_t random;
    random_init(&random, &(seed_t){{1}}, 0, PURPOSE_HAPS, 0);
    haps_t haps;
    double start = cpu_ms();
    haps_choose(hand, &random, &haps);
    return cpu_ms() - start;
}

/* A record is timed again, since an interrupt can pass for one. */
static void time_hand(timing_t *timing, const hand_t *hand) {
    double ms = time_once(hand);
    for (int again = 0; again < 2 && ms > timing->worst_ms; again++) {
        double retry = time_once(hand);
        if (retry < ms) ms = retry;
    }
    timing->total_ms += ms;
    if (ms <= timing->worst_ms) return;
    timing->worst_ms = ms;
    timing->worst = *hand;
}

static hand_t changed(hand_t hand, random_t *random) {
    for (unsigned changes = 1 + random_below(random, 3); changes > 0;) {
        card_t from = random_below(random, CARD_KINDS);
        if (!hand.count[from]) continue;
        hand.count[from]--;
        hand.count[random_below(random, CARD_KINDS)]++;
        changes--;
    }
    return hand;
}

static bool report(unsigned size, const char *family, const timing_t *timing, long hands,
                   double target_ms) {
    bool met = timing->worst_ms < target_ms;
    printf("%5u  %-8s %9.3f %9.3f %9.0f%s\n", size, family, timing->total_ms / (double)hands,
           timing->worst_ms, target_ms, met ? "" : "  MISSED by:");
    for (int card = 0; !met && card < CARD_KINDS; card++) {
        if (timing->worst.count[card]) printf(" %ux%s", timing->worst.count[card], card_name(card));
    }
    if (!met) printf("\n");
    return met;
}

static bool time_size(unsigned size, long hands, double target_ms) {
    random_t random;
    random_init(&random, &(seed_t){{2}}, size, PURPOSE_HAPS, 0);
    timing_t uniform = {0};
    timing_t skewed = {0};
    for (long i = 0; i < hands; i++) {
        hand_t hand = hands_draw(&random, size);
        time_hand(&uniform, &hand);
        hand = hands_draw_skewed(&random, size);
        time_hand(&skewed, &hand);
    }
    timing_t bred = {0, skewed.worst_ms, skewed.worst};
    long steps = 0;
    for (; steps < hands && bred.worst_ms < target_ms && bred.total_ms < BREEDING_MS_MAX; steps++) {
        hand_t hand = changed(bred.worst, &random);
        time_hand(&bred, &hand);
    }
    bool met = report(size, "uniform", &uniform, hands, target_ms);
    met &= report(size, "skewed", &skewed, hands, target_ms);
    return report(size, "bred", &bred, steps ? steps : 1, target_ms) && met;
}

int main(int argc, char **argv) {
    long hands = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    if (hands < 1 || sodium_init() < 0) {
        fprintf(stderr, "Usage: haps_bench [HANDS], where HANDS is at least 1\n");
        return 2;
    }
    printf("cards  hands      mean ms  worst ms target ms\n");
    bool met = time_size(12, hands, 1);
    met &= time_size(30, hands, 1);
    met &= time_size(150, hands, 100);
    return met ? 0 : 1;
}
