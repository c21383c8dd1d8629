/* What a six-player Hap Hunt costs in the match layer alone: the memory that it holds, a replay of
 * its log, and the views that six watchers get after a round. */
#include <stdio.h>
#include <time.h>

#include "common/base/message.h"
#include "common/games/games.h"
#include "common/match/lifetime.h"
#include "tests/support/sandbox.h"

enum { REPEATS = 200 };

static double us_each_since(clock_t start) {
    return (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / REPEATS;
}

static void replay_once(const sandbox_t *sandbox) {
    match_t *match = match_new(sandbox->match->id, all_games);
    replay_t replay;
    replay_open_on(&replay, match, 0, sandbox_log(sandbox));
    while (replay_next(&replay)) continue;
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    match_destroy(&match);
}

int main(void) {
    sandbox_t *sandbox =
        sandbox_open("hap-hunt", "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},"
                                 "{'name':'dee'},{'name':'eve'},{'name':'fay'}]");
    random_t random;
    sandbox_random(&random, 0);
    while (sandbox_view(sandbox, AS_HOST)->round < 20) {
        for (int seat = 0; seat < SANDBOX_SEATS_MAX; seat++) sandbox_play(sandbox, seat, &random);
        sandbox_close(sandbox);
    }
    printf("%6zu bytes held in round 20\n", match_size(sandbox->match));

    arena_t arena = {0};
    clock_t start = clock();
    for (int i = 0; i < REPEATS; i++) replay_once(sandbox);
    printf("%6.0f us to replay %zu entries\n", us_each_since(start), sandbox->n_log);

    start = clock();
    for (int i = 0; i < REPEATS; i++) {
        arena_reset(&arena);
        message_encode(&arena, &view_public(sandbox->match, &arena)->base);
        for (uint32_t slot = 0; slot < SANDBOX_SEATS_MAX; slot++) {
            viewer_t viewer = {HAP__V1__ROLE__ROLE_SEAT, slot, 0};
            message_encode(&arena, &view_private(sandbox->match, &viewer, NULL, &arena)->base);
        }
    }
    printf("%6.0f us to build and encode six views\n", us_each_since(start));
    arena_fini(&arena);
    sandbox_destroy(&sandbox);
    return 0;
}
