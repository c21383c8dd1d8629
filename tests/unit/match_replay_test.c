/* Matches of random commands replay to the same state, and their exports can be audited. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/games.h"
#include "common/games/hunt/rules/hunt.h"
#include "common/match/lifetime.h"
#include "common/match/text.h"
#include "common/record/audit.h"
#include "tests/support/new_entry.h"
#include "tests/support/sandbox.h"

static const char *const names[] = {"ann", "bob", "cy", "dee", "nobody"};

static const char *some_items(sandbox_t *s, const Hap__V1__Player *you, random_t *random) {
    uint32_t kind = random_below(random, 5);
    if (kind == 0 && you->n_cards) return arena_printf(&s->arena, "'cards':['%s']", you->cards[0]);
    if (kind == 1 && you->n_powers)
        return arena_printf(&s->arena, "'powers':['%s']", you->powers[0]);
    if (kind == 2 && you->n_cardinals)
        return arena_printf(&s->arena, "'cardinals':['%s']", you->cardinals[0]);
    if (kind == 3 && you->tome) return "'tome':true";
    return arena_printf(&s->arena, "'moves':[%u]", 1 + random_below(random, 3));
}

static void use_choice(sandbox_t *s, int seat, const Hap__V1__View *view, random_t *random) {
    if (view->you->n_choices == 0) return;
    const Hap__V1__Choice *choice = view->you->choices[random_below(random, view->you->n_choices)];
    if (choice->n_options == 0 || strcmp(choice->field, "shuffle") == 0) return;
    sandbox_try(s, seat, "AmendOrder", "'round':%u,'set':{'%s':'%s'}", view->round, choice->field,
                choice->options[random_below(random, choice->n_options)]);
}

/* Some are taken up at once, as most of the others lapse with their phase. */
static void make_offer(sandbox_t *s, int seat, const Hap__V1__View *view, random_t *random) {
    int other = (int)random_below(random, COUNT_OF(names));
    uint32_t round = view->round;
    const char *give = some_items(s, view->you, random);
    status_t status =
        sandbox_try(s, seat, "OfferTrade", "'round':%u,'to':'%s','give':{%s},'take':{%s}", round,
                    names[other], give, random_below(random, 2) ? "'moves':[2]" : "");
    if (status != STATUS_OK || random_below(random, 2)) return;
    sandbox_try(s, other, "AcceptTrade", "'round':%u,'offerId':'%s'", round,
                ((Hap__V1__OfferTradeResponse *)s->reply)->offer->id);
}

/* Any of these may be refused. */
static void seat_acts(sandbox_t *s, int seat, random_t *random) {
    if (sandbox_try(s, seat, "GetView", NO_FIELDS) != STATUS_OK) return;
    const Hap__V1__View *view = ((Hap__V1__GetViewResponse *)s->reply)->view;
    const char *other = names[random_below(random, COUNT_OF(names))];
    const char *id =
        view->n_offers ? view->offers[random_below(random, view->n_offers)]->id : "1-2-1";
    static const char *const answers[] = {"AcceptTrade", "AcceptTrade", "DeclineTrade",
                                          "WithdrawTrade"};
    uint32_t round = view->round;
    switch (random_below(random, view->n_offers ? 20 : 13)) {
    case 0:
        sandbox_try(s, seat, "SetReady", "'wait':%s", random_below(random, 3) ? "false" : "true");
        break;
    case 1:
        sandbox_try(s, seat, "SendChat", "'text':'whisper','to':'%s'", other);
        break;
    case 2:
        sandbox_try(s, seat, "Mute", "'player':'%s'", other);
        break;
    case 3:
        sandbox_try(s, seat, "WithdrawOrder", "'round':%u", round);
        break;
    case 4:
        sandbox_try(s, seat, "RequestExtension", NO_FIELDS);
        break;
    case 5:
        use_choice(s, seat, view, random);
        break;
    case 6:
    case 7:
    case 8:
        make_offer(s, seat, view, random);
        break;
    case 9:
    case 10:
    case 11:
    case 12:
        sandbox_play(s, seat, random);
        break;
    default:
        sandbox_try(s, seat, answers[random_below(random, COUNT_OF(answers))],
                    "'round':%u,'offerId':'%s'", round, id);
    }
}

static void host_acts(sandbox_t *s, random_t *random) {
    const char *player = names[random_below(random, COUNT_OF(names))];
    switch (random_below(random, 9)) {
    case 0:
        sandbox_try(s, AS_HOST, "PauseMatch", NO_FIELDS);
        break;
    case 1:
        sandbox_try(s, AS_HOST, "ExtendPhase", "'seconds':5");
        break;
    case 2:
        sandbox_try(s, AS_PLATFORM, "ReplacePlayer", "'player':'%s','userId':'id-%s'", player,
                    player);
        break;
    case 3:
        sandbox_try(s, AS_HOST, "ReplacePlayer", "'player':'%s','bot':'greedy'", player);
        break;
    case 4:
        sandbox_outage(s, 1 + random_below(random, 20000));
        break;
    case 5:
        sandbox_try(s, AS_HOST, "SendChat", "'text':'notice'");
        break;
    default:
        sandbox_try(s, AS_HOST, "ResumeMatch", NO_FIELDS);
        if (!match_is_over(s->match)) sandbox_close(s);
    }
}

static sandbox_t *random_match(uint32_t seed) {
    random_t random;
    sandbox_random(&random, seed);
    bool is_hunt = seed % 4 != 3;
    sandbox_t *s = sandbox_open(
        is_hunt ? "hap-hunt" : "gyul-hap",
        "'seats':[{'name':'ann','userId':'id-1','tome':%s},{'name':'bob'},{'name':'cy'},"
        "{'name':'dee','bot':'greedy'}],'seed':'%u','pace':'%s','phaseSeconds':60,"
        "'webhook':{'url':'https://hook.example'},'replaceAfterMissed':4,'%s':{'rounds':%d}",
        is_hunt ? "true" : "false", seed, seed % 2 ? "live" : "correspondence",
        is_hunt ? "houseRules" : "gyulRules", is_hunt ? 8 : 2);
    while (!match_is_over(s->match)) {
        uint32_t who = random_below(&random, 20);
        if (who < 16)
            seat_acts(s, (int)(who % 4), &random);
        else if (who < 18)
            host_acts(s, &random);
        else
            sandbox_wait(s, random_below(&random, 20000));
    }
    return s;
}

/* Through the wire form and with nothing wanted, as a worker loads a match. */
static void assert_replays(sandbox_t *s) {
    match_t *again = match_new(s->match->id, all_games);
    replay_t replay;
    replay_open_on(&replay, again, 0, sandbox_log_copy(s));
    while (replay_next(&replay)) assert_true(!replay.effects.reply && replay.effects.n_events == 0);
    assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
    for (uint32_t slot = ANN; slot <= DEE + 1; slot++) {
        viewer_t viewer = {slot > DEE ? HAP__V1__ROLE__ROLE_HOST : HAP__V1__ROLE__ROLE_SEAT, slot,
                           s->generations[slot]};
        assert_string_equal(sandbox_json(s, view_whole(again, &viewer, NULL, &s->arena)),
                            sandbox_json(s, view_whole(s->match, &viewer, NULL, &s->arena)));
    }
    match_destroy(&again);
}

static void random_matches_replay_and_their_exports_pass(void **state) {
    (void)state;
    uint32_t count = getenv("HAP_LONG") ? 2000 : 16;
    size_t accepted = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        sandbox_t *s = random_match(seed);
        assert_replays(s);
        const Hap__V1__ExportResponse *export = CALL(s, AS_SPECTATOR, "Export", NO_FIELDS);
        buffer_t text = {0};
        if (match_audit(export, &text, &s->problem) != STATUS_OK)
            fail_msg("seed %u: %s", seed, s->problem.text);
        assert_contains(buffer_text(&text), "Final standings");
        buffer_fini(&text);

        const char *json = sandbox_json(s, export);
        static const char *const private[] = {"whisper",      "'mute'",        "id-",
                                              "hook.example", "requestDigest", "declineTrade"};
        for (size_t i = 0; i < COUNT_OF(private); i++) assert_lacks(json, private[i]);
        accepted += strstr(json, "acceptTrade") != NULL;
        CALL(s, AS_HOST, "SendChat", "'text':'after the end'");
        assert_string_equal(sandbox_json(s, CALL(s, AS_HOST, "Export", NO_FIELDS)), json);
        sandbox_destroy(&s);
    }
    assert_true(accepted > count / 2);
}

/* Two rounds, in each of which both order a move. */
static sandbox_t *short_match(void) {
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'houseRules':{'rounds':2}");
    random_t random;
    sandbox_random(&random, 0);
    sandbox_draft_mild_powers(s);
    while (!match_is_over(s->match)) {
        for (int seat = ANN; seat <= BOB; seat++) sandbox_play(s, seat, &random);
        sandbox_close(s);
    }
    return s;
}

static entry_t *last_order(const Hap__V1__MatchRecord *record) {
    size_t i = record->n_entries - 1;
    while (record->entries[i]->command_case != COMMAND(SUBMIT_ORDER)) i--;
    return record->entries[i];
}

/* Makes alteration `number`, and returns what the audit should say; NULL after the last. */
static const char *alter(Hap__V1__MatchRecord *record, int number) {
    Hap__V1__Order *order = last_order(record)->submit_order->order;
    switch (number) {
    case 0:
        hap__v1__order__init(order);
        order->stay = true;
        return "round 2: what bob submitted differs";
    case 1:
        order->moves[0] = 4;
        return "(submit_order by bob, in round 2) does not replay";
    case 2:
        last_order(record)->at_ms += 60 * 1000;
        return "too late";
    case 3:
        last_order(record)->seat = 77;
        return "seat 77";
    case 4:
        record->entries[0]->created->seed = "another";
        return "not the one that was promised";
    case 5:
        record->entries[0]->created->rules_version = 99;
        return "version 99";
    case 6:
        record->entries[0]->created->request = NULL;
        return "entries[0]";
    case 7:
        record->standings[1]->score += 1;
        return "standings[1] differs";
    case 8:
        record->n_entries--;
        return "stops short, in round 2";
    case 9:
        record->n_checkpoints--;
        return "no checkpoint";
    case 10:
        record->checkpoints[2]->held[0] = "0";
        return "round 1: what ann then held differs";
    case 11:
        record->entries[1]->command_case = HAP__V1__ENTRY__COMMAND__NOT_SET;
        return "no command";
    case 12:
        record->match_id = "../x";
        return "matchId";
    case 13:
        record->format = 99;
        return "format 99";
    default:
        return NULL;
    }
}

static void an_altered_export_fails_at_its_first_difference_even_if_signed_again(void **state) {
    (void)state;
    sandbox_t *s = short_match();
    const Hap__V1__ExportResponse *export = CALL(s, ANN, "Export", NO_FIELDS);
    assert_string_equal(export->server_key, sandbox_view(s, ANN)->settings->server_key);
    assert_string_equal(export->record->seed_hash, sandbox_view(s, ANN)->settings->seed_hash);
    for (int number = 0;; number++) {
        Hap__V1__ExportResponse *copy = message_copy(&s->arena, &export->base);
        const char *expected = alter(copy->record, number);
        if (!expected) break;
        uint8_t signature[SIGNATURE_SIZE];
        keys_sign(&s->keys, message_encode(&s->arena, &copy->record->base), signature);
        copy->signature = text_hex(signature, sizeof signature, &s->arena);
        assert_int_not_equal(match_audit(copy, NULL, &s->problem), STATUS_OK);
        assert_contains(s->problem.text, expected);
    }

    /* What changes no result is left to the signature. */
    export->record->entries[0]->created->request->title = "mine";
    assert_int_equal(match_audit(export, NULL, &s->problem), STATUS_DATA_LOSS);
    assert_contains(s->problem.text, "signature does not match");
    sandbox_destroy(&s);
}

static void a_scenario_run_as_it_is_gives_the_round_that_was_played(void **state) {
    (void)state;
    sandbox_t *s = random_match(1);
    const Hap__V1__ExportResponse *export = CALL(s, AS_HOST, "Export", NO_FIELDS);
    Hap__V1__Scenario *scenario = NULL;
    for (uint32_t round = 1; round <= 8; round++) {
        assert_int_equal(match_scenario(export, round, &s->arena, &scenario, NULL), STATUS_OK);
        hunt_t game;
        seed_t seed = seed_from_text(scenario->seed);
        assert_int_equal(hunt_from_position(&game, scenario->given, &seed, NULL), STATUS_OK);
        const Hap__V1__ScenarioRound *played = scenario->rounds[0];
        for (size_t i = 0; i < played->n_trades; i++) {
            hunt_trade_t trade;
            assert_int_equal(hunt_trade_parse(&game, played->trades[i], &trade, NULL), STATUS_OK);
            assert_int_equal(hunt_trade_apply(&game, &trade, NULL, NULL), STATUS_OK);
        }
        hunt_order_t orders[HUNT_PLAYERS_MAX] = {{0}};
        for (size_t i = 0; i < played->n_orders; i++) {
            unsigned seat = 0;
            assert_int_equal(hunt_seat_parse(&game, played->orders[i]->player, &seat, NULL),
                             STATUS_OK);
            assert_int_equal(hunt_order_parse(&game, played->orders[i], &orders[seat], NULL),
                             STATUS_OK);
        }
        assert_int_equal(hunt_update(&game, orders, NULL, NULL, NULL), STATUS_OK);
        const Hap__V1__GetHistoryResponse *history =
            CALL(s, AS_HOST, "GetHistory", "'round':%u", round);
        assert_string_equal(sandbox_json(s, hunt_position(&game, &s->arena)),
                            sandbox_json(s, history->position));
    }
    assert_int_equal(match_scenario(export, 9, &s->arena, &scenario, &s->problem),
                     STATUS_FAILED_PRECONDITION);
    assert_contains(s->problem.text, "is round 8");
    sandbox_destroy(&s);
}

static void scores_that_do_not_fit_change_nothing(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_skip_to(s, "round", 1);
    const char *before = sandbox_json(s, sandbox_view(s, ANN));
    entry_t *entry = due_next(s->match, s->now_ms + 60 * 1000, &s->arena);
    command_t command = {entry, &s->arena};
    assert_int_equal(match_check(s->match, &command, NULL), STATUS_OK);
    score_request_t *request = (score_request_t *)command.subcall.request;
    score_response_t *scores = NULL;
    assert_int_equal(score_call_answer(request, haps_choose, &s->arena, &scores, NULL), STATUS_OK);
    uint32_t hap[] = {0, 1, 2, 1};
    scores->scores[0]->haps = hap;
    scores->scores[0]->n_haps = COUNT_OF(hap);
    assert_int_not_equal(match_resume_check(s->match, &command, &scores->base, NULL), STATUS_OK);
    hap[2] = 99;
    assert_int_equal(match_resume_check(s->match, &command, &scores->base, NULL),
                     STATUS_INVALID_ARGUMENT);
    assert_string_equal(sandbox_json(s, sandbox_view(s, ANN)), before);
    request->key.len--;
    assert_int_equal(score_call_answer(request, haps_choose, &s->arena, &scores, NULL),
                     STATUS_INVALID_ARGUMENT);
    sandbox_destroy(&s);
}

static void bots_never_miss_an_order(void **state) {
    (void)state;
    for (int seed = 0; seed < 4; seed++) {
        sandbox_t *s =
            sandbox_open("hap-hunt",
                         "'seed':'%d','seats':[{'bot':'greedy'},{'bot':'greedy'},{'bot':'greedy'},"
                         "{'bot':'random'},{'bot':'random'},{'bot':'random'}]",
                         seed);
        assert_phase(s, "finished", 20);
        for (uint32_t round = 1; round <= 20; round++) {
            const Hap__V1__GetHistoryResponse *history =
                CALL(s, AS_HOST, "GetHistory", "'round':%u", round);
            assert_int_equal(history->n_orders, 6);
        }
        sandbox_destroy(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_matches_replay_and_their_exports_pass),
        cmocka_unit_test(an_altered_export_fails_at_its_first_difference_even_if_signed_again),
        cmocka_unit_test(a_scenario_run_as_it_is_gives_the_round_that_was_played),
        cmocka_unit_test(scores_that_do_not_fit_change_nothing),
        cmocka_unit_test(bots_never_miss_an_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
