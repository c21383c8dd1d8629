/* What a six-player Hap Hunt costs in the match layer alone: the memory that it holds, a replay of
 * its log, and the views that six watchers get after a round. */
#include <stdio.h>
#include <time.h>

#include "common/base/message.h"
#include "tests/support/match_rig.h"

enum { REPEATS = 200 };

static double us_each_since(clock_t start) {
    return (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / REPEATS;
}

static match_t *replayed(const sitting_t *sitting, const char *id, arena_t *arena) {
    match_t *match = match_new(id);
    for (size_t i = 0; i < sitting->n_log; i++) {
        arena_reset(arena);
        match_effects_t effects = {.arena = arena};
        assert_int_equal(match_apply(match, sitting->log[i], &effects, NULL), STATUS_OK);
    }
    return match;
}

int main(void) {
    sitting_t *sitting =
        sitting_open("hap-hunt", "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},"
                                 "{'name':'dee'},{'name':'eve'},{'name':'fay'}]");
    random_t random;
    sitting_random(&random, 0);
    while (sitting_view(sitting, AS_HOST)->round < 20) {
        for (int seat = 0; seat < SITTING_SEATS_MAX; seat++) sitting_play(sitting, seat, &random);
        sitting_close(sitting);
    }
    const char *id = sitting_view(sitting, AS_HOST)->match_id;
    printf("%6zu bytes held in round 20\n", match_size(sitting->match));

    arena_t arena = {0};
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) {
        match_t *match = replayed(sitting, id, &arena);
        match_destroy(&match);
    }
    printf("%6.0f us to replay %zu entries\n", us_each_since(start), sitting->n_log);

    start = clock();
    for (int i = 0; i < REPEATS; i++) {
        arena_reset(&arena);
        message_encode(&arena, &match_public_view(sitting->match, &arena)->base);
        for (uint32_t slot = 0; slot < SITTING_SEATS_MAX; slot++) {
            match_viewer_t viewer = {HAP__V1__ROLE__ROLE_SEAT, slot, 0};
            message_encode(&arena,
                           &match_private_view(sitting->match, &viewer, NULL, &arena)->base);
        }
    }
    printf("%6.0f us to build and encode six views\n", us_each_since(start));
    arena_fini(&arena);
    sitting_destroy(&sitting);
    return 0;
}
