/* The orders of events that a ban meets only in a race, which the system tests cannot arrange. */
#include "common/auth/user.h"
#include "common/match/limits.h"
#include "tests/support/sandbox.h"

#define USERS_SEAT "{'name':'ann','userId':'id-1'}"

/* As the lobby notes a ban of user 1 that began at `from_ms`. */
static status_t ban(sandbox_t *s, int64_t from_ms) {
    player_key_t key = player_key("u:id-1");
    Hap__V1__NoteBanRequest note = HAP__V1__NOTE_BAN_REQUEST__INIT;
    note.player_key = key.text;
    note.from_ms = from_ms;
    note.until_ms = SANDBOX_START_MS;
    return sandbox_send(s, AS_PLATFORM, &note.base);
}

/* As EnterMatch would, had it passed the gate just before the ban. */
static void take_new_token(sandbox_t *s) {
    s->generations[ANN] = s->match->seats[ANN].generation;
}

static void assert_revoked_once(sandbox_t *s, int64_t from_ms) {
    assert_int_equal(ban(s, from_ms), STATUS_OK);
    assert_string_equal(s->log[s->n_log - 1]->note_ban->player_key, "");
    REFUSED(s, UNAUTHENTICATED, "banned until 2027-01-15T08:00:00Z", ANN, "GetView", NO_FIELDS);
    assert_int_equal(ban(s, from_ms), STATUS_FAILED_PRECONDITION);
}

static void a_ban_is_stored_again_only_for_a_token_given_out_since(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'links':true,'seats':[" USERS_SEAT ",{'name':'bob'}]");
    assert_revoked_once(s, 1);
    take_new_token(s);
    CALL(s, AS_CLAIM + ANN, "ClaimSeat", NO_FIELDS);
    assert_revoked_once(s, 1);
    CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'ann','userId':'id-1'");
    assert_revoked_once(s, 1);
    take_new_token(s);
    assert_revoked_once(s, 2);
    sandbox_destroy(&s);
}

static void a_banned_user_leaves_even_a_table_that_nobody_else_may(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", "'listed':true,'seats':[" USERS_SEAT ",{},{}]");
    for (int i = 0; i < LEAVES_MAX; i++) {
        CALL(s, AS_USER + 2, "JoinMatch", NO_FIELDS);
        CALL(s, BOB, "LeaveMatch", NO_FIELDS);
    }
    REFUSED(s, RESOURCE_EXHAUSTED, "100", ANN, "LeaveMatch", NO_FIELDS);
    assert_revoked_once(s, 1);
    take_new_token(s);
    CALL(s, ANN, "LeaveMatch", NO_FIELDS);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ban_is_stored_again_only_for_a_token_given_out_since),
        cmocka_unit_test(a_banned_user_leaves_even_a_table_that_nobody_else_may),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
