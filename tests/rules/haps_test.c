/* The choice of haps against brute force, and the random draws against their distributions. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <stdlib.h>

#include "common/games/haps/search.h"
#include "common/games/haps/small.h"
#include "tests/support/hands.h"
#include "tests/support/tally.h"

static random_t stream(uint32_t round) {
    random_t random;
    random_init(&random, &(seed_t){{7}}, round, PURPOSE_HAPS, 0);
    return random;
}

/* H1 from its wording, on the cards' names. */
static bool is_hap_by_name(card_t first, card_t second, card_t third) {
    const char *a = card_name(first);
    const char *b = card_name(second);
    const char *c = card_name(third);
    for (int i = 0; i < 3; i++) {
        if ((a[i] == b[i]) != (b[i] == c[i]) || (a[i] == b[i]) != (a[i] == c[i])) return false;
    }
    return (a[3] == '*') + (b[3] == '*') + (c[3] == '*') <= 1;
}

/* The first card is either left over or in one of its haps. Returns at least `floor`. */
static int brute_force(hand_t *hand, int size, int floor) {
    if (size / 3 <= floor || size < 3) return floor > 0 ? floor : 0;
    int first = 0;
    while (!hand->count[first]) first++;
    hand->count[first]--;
    for (int second = first; second < CARD_KINDS; second++) {
        if (!hand->count[second]) continue;
        hand->count[second]--;
        for (int third = second; third < CARD_KINDS; third++) {
            if (!hand->count[third] || !is_hap_by_name(first, second, third)) continue;
            hand->count[third]--;
            floor = 1 + brute_force(hand, size - 3, floor - 1);
            hand->count[third]++;
        }
        hand->count[second]++;
    }
    floor = brute_force(hand, size - 1, floor);
    hand->count[first]++;
    return floor;
}

static unsigned checked_total(hand_t hand, const haps_t *haps) {
    for (const hap_t *hap = haps->kinds; hap < haps->kinds + haps->kind_count; hap++) {
        assert_true(is_hap_by_name(hap->cards[0], hap->cards[1], hap->cards[2]));
        for (unsigned copy = 0; copy < hap->copies; copy++) assert_true(hap_take(&hand, hap));
    }
    assert_false(haps_exist(&hand));
    return haps_total(haps);
}

/* Rules: H1. */
static void a_hap_is_all_equal_or_all_different(void **state) {
    (void)state;
    for (int i = 0; i < CARD_KINDS * CARD_KINDS * CARD_KINDS; i++) {
        card_t cards[] = {i % CARD_KINDS, i / CARD_KINDS % CARD_KINDS, i / CARD_KINDS / CARD_KINDS};
        hand_t hand = {0};
        for (int place = 0; place < 3; place++) hand.count[cards[place]]++;
        bool is_hap = is_hap_by_name(cards[0], cards[1], cards[2]);
        assert_int_equal(cards_are_hap(cards[0], cards[1], cards[2]), is_hap);
        assert_int_equal(haps_max(&hand), is_hap);
    }
}

/* Rules: H2. */
static void the_set_is_as_large_as_brute_force_finds(void **state) {
    (void)state;
    for (int round = 0; round < (getenv("HAP_LONG") ? 40000 : 1200); round++) {
        random_t random = stream(round);
        int size = 6 + round % 19;
        hand_t hand = hands_draw_skewed(&random, size);
        haps_t haps;
        haps_choose(&hand, &random, &haps);
        int total = (int)checked_total(hand, &haps);
        if (brute_force(&hand, size, total) != total) fail_msg("hand %d has more haps", round);
    }
}

static void list_every_hap(hand_t hand, haps_t *haps) {
    haps->kind_count = 0;
    for (int first = 0; first < CARD_KINDS; first++) {
        for (int second = first; second < CARD_KINDS; second++) {
            for (int third = second; third < CARD_KINDS; third++) {
                hap_t hap = {{first, second, third}};
                if (!is_hap_by_name(first, second, third) || !hap_take(&hand, &hap)) continue;
                hap_put_back(&hand, &hap);
                haps->kinds[haps->kind_count++] = hap;
            }
        }
    }
}

/* They prune in different ways, so each checks the other where brute force is too slow. */
static void the_two_searches_agree(void **state) {
    (void)state;
    for (int round = 0; round < (getenv("HAP_LONG") ? 100000 : 2000); round++) {
        random_t random = stream(round);
        unsigned size = SMALL_HAND_MAX - round % 21;
        hand_t hand = round % 2 ? hands_draw_skewed(&random, size) : hands_draw(&random, size);
        haps_t small;
        list_every_hap(hand, &small);
        haps_t general = small;
        haps_shuffle(&small, &random);
        haps_search_small(&hand, &small);
        haps_search(&hand, &random, &general);
        if (checked_total(hand, &small) != checked_total(hand, &general)) {
            fail_msg("the searches differ on hand %d", round);
        }
    }
}

/* Built from haps, so the answer is known; with one or two more cards it stays the same. */
static void large_hands_of_planted_haps_are_used_up(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        random_t random = stream(round);
        hand_t kinds = hands_draw_skewed(&random, 150);
        unsigned planted = round % 50 == 0 ? 1000 : 10 + round % 41;
        hand_t hand = {0};
        for (unsigned made = 0, tries = 0; made < planted; tries++) {
            hap_t hap;
            for (int i = 0; i < 3; i++) hap.cards[i] = random_below(&random, CARD_KINDS);
            bool fits = tries > 20000 || (kinds.count[hap.cards[0]] && kinds.count[hap.cards[1]]);
            if (!fits || !is_hap_by_name(hap.cards[0], hap.cards[1], hap.cards[2])) continue;
            hap_put_back(&hand, &hap);
            made++;
        }
        for (int extra = 0; extra < round % 3; extra++)
            hand.count[random_below(&random, CARD_KINDS)]++;
        haps_t haps;
        haps_choose(&hand, &random, &haps);
        assert_int_equal(checked_total(hand, &haps), planted);
    }
}

static void completing_cards_add_a_hap(void **state) {
    (void)state;
    for (int round = 0; round < 200; round++) {
        random_t random = stream(round);
        int size = 2 + round % 9;
        hand_t hand = hands_draw_skewed(&random, size);
        face_set_t completing = haps_completing(&hand);
        int before = brute_force(&hand, size, 0);
        for (int face = 0; face < FACE_COUNT; face++) {
            hand.count[face]++;
            assert_int_equal(completing >> face & 1, brute_force(&hand, size + 1, 0) - before);
            hand.count[face]--;
        }
    }
}

/* The nine triangles split into three haps in four ways, each with another partner for TRB. */
static void the_largest_sets_are_equally_likely(void **state) {
    (void)state;
    hand_t hand = {{1, 1, 1, 1, 1, 1, 1, 1, 1}};
    tally_t tally = {0};
    for (int round = 0; round < 4000; round++) {
        random_t random = stream(round);
        haps_t haps;
        haps_choose(&hand, &random, &haps);
        tally.counts[haps.kinds[0].cards[1]]++;
    }
    assert_true(tally_is_uniform(&tally, 4));
}

/* Stored matches replay only while a seed picks the same set, by listing and by either search. A
 * change to this digest needs a new rules version, with the old choice kept under the old one. */
static void a_seed_picks_the_same_set_in_every_release(void **state) {
    (void)state;
    uint32_t digest = 0;
    for (int round = 0; round < 600; round++) {
        random_t random = stream(round);
        hand_t hand = (round % 2 ? hands_draw_skewed : hands_draw)(&random, 6 + round / 10);
        haps_t haps;
        haps_choose(&hand, &random, &haps);
        for (const hap_t *hap = haps.kinds; hap < haps.kinds + haps.kind_count; hap++) {
            for (int i = 0; i < 3; i++) digest = digest * 37 + hap->cards[i];
            digest = digest * 37 + hap->copies;
        }
    }
    assert_int_equal(digest, 0xfbad5ef5);
}

/* Rules: H3. */
static void draws_are_uniform_within_and_across_streams(void **state) {
    (void)state;
    tally_t within = {0};
    tally_t across = {0};
    tally_t thirds = {0};
    tally_t orders = {0};
    random_t random = stream(0);
    for (uint32_t i = 0; i < 27000; i++) {
        within.counts[random_below(&random, FACE_COUNT)]++;
        thirds.counts[random_below(&random, 3U << 30) >> 30]++; /* Plain modulo would skew this. */
        random_t fresh;
        random_init(&fresh, &(seed_t){{7}}, i / 60, 1 + i % 10, i / 10 % 6);
        across.counts[random_below(&fresh, FACE_COUNT)]++;
        uint8_t items[] = {0, 1, 2};
        random_shuffle(&random, items, 3);
        orders.counts[items[0] * 3 + items[1]]++;
    }
    assert_true(tally_is_uniform(&within, FACE_COUNT));
    assert_true(tally_is_uniform(&across, FACE_COUNT));
    assert_true(tally_is_uniform(&thirds, 3));
    assert_true(tally_is_uniform(&orders, 6));
    assert_false(tally_is_uniform(&(tally_t){{1100, 900}}, 2));
}

/* Stored matches replay only while this holds. The words are ChaCha20's for a zero key and nonce.
 */
static void the_stream_is_chacha20(void **state) {
    (void)state;
    random_t random;
    random_init(&random, &(seed_t){0}, 0, 0, 0);
    assert_int_equal(random_below(&random, UINT32_MAX), 0xade0b876);
    assert_int_equal(random_below(&random, UINT32_MAX), 0x903df1a0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hap_is_all_equal_or_all_different),
        cmocka_unit_test(the_set_is_as_large_as_brute_force_finds),
        cmocka_unit_test(the_two_searches_agree),
        cmocka_unit_test(large_hands_of_planted_haps_are_used_up),
        cmocka_unit_test(completing_cards_add_a_hap),
        cmocka_unit_test(the_largest_sets_are_equally_likely),
        cmocka_unit_test(a_seed_picks_the_same_set_in_every_release),
        cmocka_unit_test(draws_are_uniform_within_and_across_streams),
        cmocka_unit_test(the_stream_is_chacha20),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
