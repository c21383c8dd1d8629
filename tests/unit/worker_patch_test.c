/* Streams that get patches in place of whole views. */
#include "common/games/random.h"
#include "common/worker/watchers.h"
#include "tests/support/patches.h"
#include "tests/unit/worker/rig.h"

static call_t *watch_patches(who_t who) {
    call_t *watch = rig_send(match_id_service(rig.match->id), who, "Watch", "'patches':true");
    rig_settle();
    assert_null(watch->patch);
    assert_non_null(watch->view->settings);
    return watch;
}

static bool has_only_seq(const Hap__V1__View *changed, size_t seat_count) {
    Hap__V1__View expected = HAP__V1__VIEW__INIT;
    expected.seq = changed->seq;
    expected.seats = changed->seats;
    expected.n_seats = seat_count;
    return changed->seq > 0 && changed->n_seats == seat_count &&
           views_are_equal(changed, &expected, &rig.arena);
}

static void a_rivals_order_brings_one_seat_and_nothing_of_the_order(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *ann = watch_patches(ANN);
    call_t *bob = watch_patches(BOB);
    rig_call(SERVICE_RESOLVER, BOB, "SubmitOrder", STAY);
    rig_pass(NEWS_GATHER_MS);
    assert_true(has_only_seq(ann->patch->changed, 1));
    assert_int_equal(ann->patch->seat_indexes[0], 1);
    assert_int_equal(ann->patch->n_cleared, 0);
    assert_true(ann->view->seats[1]->submitted);

    assert_true(bob->patch->changed->you->order->stay);
    assert_string_equal(bob->patch->changed->you->name, "");
    assert_string_equal(bob->view->you->name, "bob");
    rig_call(SERVICE_RESOLVER, BOB, "WithdrawOrder", "'round':1");
    rig_pass(NEWS_GATHER_MS);
    assert_string_equal(bob->patch->cleared[bob->patch->n_cleared - 1], "you.order");
}

static void a_message_brings_only_its_number(void **state) {
    (void)state;
    rig_open_round(HUNT);
    call_t *watch = watch_patches(BOB);
    rig_call(SERVICE_RESOLVER, ANN, "SendChat", "'text':'hello'");
    assert_true(has_only_seq(watch->patch->changed, 0));
}

static void new_settings_come_in_a_whole_view(void **state) {
    (void)state;
    rig_open_round(HUNT ",'pace':'correspondence'");
    call_t *watch = watch_patches(BOB);
    rig_call(SERVICE_RESOLVER, HOST, "SetClockRules", "'extensions':3");
    assert_null(watch->patch);
    assert_int_equal(watch->view->settings->extensions, 3);
}

static void send_something(random_t *random) {
    static const char *const MOVES[] = {"SubmitOrder", "SubmitOrder", "WithdrawOrder"};
    who_t who = random_below(random, 2) ? ANN : BOB;
    unsigned round = rig_view()->round;
    unsigned choice = random_below(random, 7);
    if (choice < COUNT_OF(MOVES)) {
        const char *order = choice == 0   ? ",'order':{'stay':true}"
                            : choice == 1 ? ",'order':{'stay':true},'wait':true"
                                          : "";
        rig_send(SERVICE_RESOLVER, who, MOVES[choice],
                 arena_printf(&rig.arena, "'round':%u%s", round, order));
    } else if (choice == 3) {
        rig_chat(SERVICE_RESOLVER, who, "hello");
    } else if (choice == 4) {
        rig_send(SERVICE_RESOLVER, ANN, "Mute",
                 random_below(random, 2) ? "'player':'bob'" : "'player':'bob','unmute':true");
    } else if (choice == 5) {
        rig_send(SERVICE_RESOLVER, HOST, rig_view()->paused ? "ResumeMatch" : "PauseMatch", "");
    } else {
        rig_append_chat("from another writer");
    }
}

static void catch_up(call_t **watches, size_t count) {
    for (size_t i = 0; i < count; i++) watches[i]->is_paused = false;
    fake_rpc.is_crowded = false;
    rig_call(SERVICE_RESOLVER, HOST, "GetView", "");
    fake_rpc_run_turns();
    rig_pass(NEWS_GATHER_MS);
    rig_settle();
}

/* Streams fall behind by different amounts, commits conflict, and news waits or does not. */
static void a_patched_view_is_always_the_fresh_one(void **state) {
    (void)state;
    static const who_t VIEWERS[] = {ANN, BOB, HOST, SPECTATOR, SPECTATOR, SPECTATOR};
    seed_t seed = seed_from_text("patches");
    size_t patch_count = 0;
    for (uint32_t game = 0; game < 8; game++) {
        random_t random;
        random_init(&random, &seed, game, PURPOSE_BOT, 0);
        rig_open_round(game % 2 ? HUNT ",'hostSees':'all'" : HUNT);
        call_t *watches[COUNT_OF(VIEWERS)];
        for (size_t i = 0; i < COUNT_OF(VIEWERS); i++) watches[i] = watch_patches(VIEWERS[i]);
        for (int step = 0; step < 100; step++) {
            watches[random_below(&random, COUNT_OF(watches))]->is_paused ^= true;
            fake_rpc.is_crowded = random_below(&random, 4) == 0;
            send_something(&random);
            if (random_below(&random, 4)) rig_settle();
            fake_rpc_run_turns();
            rig_pass(random_below(&random, NEWS_GATHER_MS));
            if (random_below(&random, 4)) continue;
            catch_up(watches, COUNT_OF(watches));
            for (size_t i = 0; i < COUNT_OF(VIEWERS); i++) {
                const Hap__V1__GetViewResponse *fresh =
                    rig_call(SERVICE_RESOLVER, VIEWERS[i], "GetView", "");
                assert_true(views_are_equal(watches[i]->view, fresh->view, &rig.arena));
                patch_count += watches[i]->patch != NULL;
            }
        }
    }
    assert_true(patch_count > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_rivals_order_brings_one_seat_and_nothing_of_the_order),
        RIG_TEST(a_message_brings_only_its_number),
        RIG_TEST(new_settings_come_in_a_whole_view),
        RIG_TEST(a_patched_view_is_always_the_fresh_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
