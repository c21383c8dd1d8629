/* How the CLI finds a game's screens. */
#include "clients/cli/games/game.h"
#include "clients/cli/match/show.h"
#include "tests/support/sandbox.h"

static void an_unknown_game_is_not_shown_as_another(void **state) {
    (void)state;
    arena_t arena = {0};
    Hap__V1__View view = HAP__V1__VIEW__INIT;
    view.phase = "round";
    view.round = 2;
    view.game = "gyul-hap";
    assert_string_equal(cli_game_of(&view)->title, "Gyul! Hap!");
    view.game = "chess";
    assert_string_equal(cli_game_of(&view)->title, "Match");
    assert_string_equal(view_title(&arena, &view), "chess, round 2");
    arena_fini(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_unknown_game_is_not_shown_as_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
