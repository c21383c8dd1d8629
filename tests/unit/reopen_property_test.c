/* Reopening a phase and closing it again gives the match that was never reopened. HAP_SEED varies
 * the matches. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/match/limits.h"
#include "common/match/undo.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

enum { MATCHES = 6, ROUNDS = 7, PEOPLE = 3 };

typedef struct {
    unsigned reopenings, deepest, undone_trades, returned_seats;
} coverage_t;

static bool give_power(sandbox_t *s, int from, int to) {
    const Hap__V1__View *view = sandbox_view(s, from);
    if (match_is_over(s->match) || s->match->seats[to].is_bot || view->you->n_powers == 0 ||
        sandbox_try(s, from, "OfferTrade", "'round':%u,'to':'%s','give':{'powers':['%s']}",
                    view->round, view->seats[to]->name, view->you->powers[0]) != STATUS_OK)
        return false;
    const Hap__V1__OfferTradeResponse *reply = s->reply;
    return sandbox_try(s, to, "AcceptTrade", "'round':%u,'offerId':'%s'", view->round,
                       reply->offer->id) == STATUS_OK;
}

/* Ann always submits, so that the bots never have the match to themselves. */
static unsigned play_phase(sandbox_t *s, random_t *random) {
    bool is_round = strcmp(s->match->phase->name, "round") == 0;
    int other = BOB + (int)random_below(random, 2);
    unsigned trades =
        is_round && !s->match->seats[other].is_bot && random_below(random, 2) &&
        (random_below(random, 2) ? give_power(s, ANN, other) : give_power(s, other, ANN));
    for (int seat = ANN; seat < PEOPLE; seat++)
        if (!s->match->seats[seat].is_bot && (seat == ANN || random_below(random, 4)))
            sandbox_play(s, seat, random);
    return trades;
}

/* The host has just closed the phase of this number. Plays on, goes back to it and closes it. */
static void take_detour(sandbox_t *s, uint32_t number, random_t *random, coverage_t *coverage) {
    /* Draft rounds may have closed by themselves, as only bots had picks to make. */
    if (match_is_over(s->match) || undo_phases_counted(s->match) - number > UNDO_DEPTH) return;
    if (s->match->undo && s->match->undo->reopenings + UNDO_DEPTH > REOPENINGS_MAX) return;
    coverage->undone_trades += play_phase(s, random);
    while (!s->match->phase->is_in_lobby && s->match->round < ROUNDS &&
           undo_phases_counted(s->match) - number < UNDO_DEPTH && random_below(random, 2)) {
        sandbox_close(s);
        coverage->undone_trades += play_phase(s, random);
    }
    for (unsigned depth = 1; undo_phases_counted(s->match) > number; depth++) {
        const phase_t *phase = s->match->reported_phase;
        CALL(s, AS_HOST, "ReopenPhase", "'phase':'%s','round':%u,'reason':'a slip'",
             phase ? phase->name : "pregame", s->match->reported_round);
        const Hap__V1__Decisions *decided = s->command.entry->decided;
        coverage->returned_seats += decided && decided->returned_seats;
        coverage->reopenings++;
        if (depth > coverage->deepest) coverage->deepest = depth;
    }
    sandbox_close(s);
}

static const char *game_in_view(sandbox_t *s, int who) {
    Hap__V1__View *view = sandbox_view(s, who);
    view->seq = view->step = 0;
    view->settings = NULL;
    /* The ids of undone offers are not used again. */
    for (size_t i = 0; i < view->n_offers; i++) view->offers[i]->id = "";
    return sandbox_json(s, view);
}

/* A report's heading says if its phase was reopened. */
static const char *unmarked(sandbox_t *s, const char *text) {
    const char *mark = strstr(text, ", corrected");
    return mark ? arena_printf(&s->arena, "%.*s%s", (int)(mark - text), text,
                               mark + strlen(", corrected"))
                : text;
}

#define ASSERT_SAME_ANSWER(one, other, ...)                                                        \
    assert_string_equal(sandbox_json(one, CALL(one, __VA_ARGS__)),                                 \
                        unmarked(other, sandbox_json(other, CALL(other, __VA_ARGS__))))

static const char *verified_result(sandbox_t *s) {
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    if (match_audit(export, NULL, &s->problem) != STATUS_OK) fail_msg("%s", s->problem.text);
    Hap__V1__MatchRecord record = *export->record;
    record.n_entries = 0;
    const char *all = sandbox_json(s, &record);
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        Hap__V1__Scenario *scenario;
        assert_int_equal(match_scenario(export, round, &s->arena, &scenario, NULL), STATUS_OK);
        all = arena_printf(&s->arena, "%s\n%s", all, sandbox_json(s, scenario));
    }
    return all;
}

static void compare_one_match(uint32_t seed, coverage_t *coverage) {
    sandbox_t *twins[2];
    random_t plays[2];
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        twins[i] = sandbox_open("hap-hunt",
                                "'seed':'%u','replaceAfterMissed':2,'houseRules':{'rounds':%d},"
                                "'seats':[{'name':'ann'},{'name':'bob','userId':'id-1'},"
                                "{'name':'cy'},{'bot':'%s'}]",
                                seed, ROUNDS, seed % 3 ? "random" : "greedy");
        sandbox_random(&plays[i], seed);
    }
    sandbox_t *plain = twins[0], *reopened = twins[1];
    random_t detours;
    sandbox_random(&detours, ~seed);
    while (!match_is_over(plain->match)) {
        uint32_t number = undo_phases_counted(reopened->match);
        for (size_t i = 0; i < COUNT_OF(twins); i++) {
            play_phase(twins[i], &plays[i]);
            sandbox_close(twins[i]);
        }
        if (random_below(&detours, 3)) take_detour(reopened, number, &detours, coverage);
        for (int who = ANN; who < PEOPLE; who++)
            if (!plain->match->seats[who].is_bot)
                assert_string_equal(game_in_view(plain, who), game_in_view(reopened, who));
        assert_string_equal(game_in_view(plain, AS_HOST), game_in_view(reopened, AS_HOST));
    }
    ASSERT_SAME_ANSWER(plain, reopened, ANN, "ListRounds", NO_FIELDS);
    for (uint32_t round = 1 + seed % 3; round <= ROUNDS; round += 3) {
        ASSERT_SAME_ANSWER(plain, reopened, ANN, "GetReport", "'round':%u", round);
        ASSERT_SAME_ANSWER(plain, reopened, ANN, "GetHistory", "'round':%u", round);
    }
    assert_string_equal(verified_result(plain), verified_result(reopened));
    for (size_t i = 0; i < COUNT_OF(twins); i++) sandbox_destroy(&twins[i]);
}

/* Rules: G7. */
static void reopening_and_closing_again_equals_never_having_reopened(void **state) {
    (void)state;
    const char *chosen = getenv("HAP_SEED");
    uint32_t first = chosen ? (uint32_t)strtoul(chosen, NULL, 10) : 1;
    print_message("HAP_SEED=%u\n", first);
    coverage_t coverage = {0};
    for (uint32_t i = 0; i < MATCHES; i++) compare_one_match(first * MATCHES + i, &coverage);
    assert_true(coverage.reopenings >= MATCHES);
    assert_int_equal(coverage.deepest, UNDO_DEPTH);
    assert_true(coverage.undone_trades > 0);
    assert_true(coverage.returned_seats > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reopening_and_closing_again_equals_never_having_reopened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
