/* Where Hap Hunt's offers meet orders, the close of a round, and bots. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/games/hunt/state.h"
#include "tests/support/sandbox.h"

/* Round 1, where ann has card-2 and card-3 and holds two equal cards. The cards are put into her
 * hand behind the log's back, so these tests cannot read events from the past. */
static sandbox_t *ann_with_twin_cards(uint32_t format) {
    sandbox_t *s = sandbox_new("hap-hunt");
    s->readable = format;
    CALL(s, AS_PLATFORM, "CreateMatch", "'game':'hap-hunt','pace':'correspondence'," TWO_SEATS);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    hunt_player_t *ann = &((hunt_state_t *)s->match->state)->game.players[ANN];
    power_t shuffler = 0;
    card_t card = 0;
    assert_int_equal(power_parse("card-3", &shuffler, NULL), STATUS_OK);
    assert_int_equal(card_parse("SRB", &card, NULL), STATUS_OK);
    ann->powers = (ann->powers & powers_categories(power_bit(shuffler))) | power_bit(shuffler);
    ann->hand.count[card] = 2;
    for (int who = 0; who < SANDBOX_VIEWERS; who++) s->views[who].size = 0;
    return s;
}

static void p5_an_order_warns_of_an_offer_that_would_spoil_it(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    uint32_t used = view->you->legal_moves[0]->moves[0];
    const char *move = sandbox_move(s, view, 0);
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[%u]}", used % 3 + 1);
    assert_lacks(sandbox_json(s, CALL(s, ANN, "SubmitOrder", "'round':1,'order':{%s}", move)),
                 "accepts");
    CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[%u]}", used);
    static const char *const calls[][2] = {
        {"SubmitOrder", "order"}, {"AmendOrder", "set"}, {"PreviewOrder", "order"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_contains(
            sandbox_json(s, CALL(s, ANN, calls[i][0], "'round':1,'%s':{%s}", calls[i][1], move)),
            "If bob accepts your offer 1-2-2, this order is spoiled");
    sandbox_destroy(&s);
}

static void p5_an_offer_that_lapses_says_so_to_its_two_parties(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    sandbox_draft_mild_powers(s);
    CALL(s, ANN, "OfferTrade", "'to':'bob','give':{'moves':[1]}");
    sandbox_close(s);
    for (int who = ANN; who <= BOB; who++) {
        const Hap__V1__Event *event = sandbox_event(s, who, "offer-lapsed");
        assert_string_equal(event->text, "ann's offer to bob was not answered, and has lapsed.");
        assert_string_equal(event->offer->id, "1-2-1");
    }
    assert_null(sandbox_event(s, CY, "offer-lapsed"));
    assert_null(sandbox_event(s, AS_HOST, "offer-lapsed"));
    sandbox_destroy(&s);
}

#define EXTRA "'transformFrom':'SRB','transformTo':'CGW'"

static void p6_a_void_extra_never_blocks_a_move(void **state) {
    (void)state;
    static const char *const gifts[] = {"'cards':['SRB','SRB']", "'powers':['card-2']"};
    for (unsigned i = 0; i < 8; i++) {
        sandbox_t *s = ann_with_twin_cards(i & 4 ? RECORD_FORMAT_1 : RECORD_FORMAT);
        const char *move = sandbox_move(s, sandbox_view(s, ANN), 0);
        CALL(s, ANN, "AmendOrder", "'round':1,'set':{" EXTRA "}");
        CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{%s}", gifts[i & 1]);
        CALL(s, BOB, "AcceptTrade", "'round':1,'offerId':'1-2-1'");
        /* An extra that is illegal and new is still refused. */
        REFUSED(s, FAILED_PRECONDITION, "transform", ANN, "SubmitOrder",
                "'round':1,'order':{%s,'transformFrom':'SRB','transformTo':'TGW'}", move);
        CALL(s, ANN, "PreviewOrder", "'round':1,'order':{%s," EXTRA "}", move);
        if (i & 2)
            CALL(s, ANN, "SubmitOrder", "'round':1,'order':{%s," EXTRA "}", move);
        else
            CALL(s, ANN, "AmendOrder", "'round':1,'set':{%s}", move);
        const Hap__V1__View *view = sandbox_view(s, ANN);
        assert_true(view->seats[ANN]->submitted && view->you->order->n_moves == 1);
        assert_lacks(sandbox_json(s, view->you), "spoiled");
        sandbox_destroy(&s);
    }
}

static void p7_card_3_offers_both_of_two_equal_cards(void **state) {
    (void)state;
    sandbox_t *s = ann_with_twin_cards(RECORD_FORMAT);
    const char *choices = sandbox_json(s, sandbox_view(s, ANN)->you);
    assert_contains(choices, "'field':'shuffle','source':'card-3','options':['SRB','SRB']");
    assert_contains(choices, "'field':'transformFrom','source':'card-2','options':['SRB']");
    CALL(s, ANN, "AmendOrder", "'round':1,'set':{'shuffle':['SRB','SRB']}");
    sandbox_destroy(&s);
}

/* Offers the bot one of ann's move cards or her cardinal card; -1 if she cannot. */
static int bot_takes_gift(sandbox_t *s, bool is_cardinal) {
    const Hap__V1__View *view = sandbox_view(s, ANN);
    if (is_cardinal ? !view->you->n_cardinals : !view->you->n_moves) return -1;
    const char *gift =
        is_cardinal
            ? arena_printf(&s->arena, "'cardinals':['%s']", view->you->cardinals[0])
            : arena_printf(&s->arena, "'moves':[%u]", view->you->moves[view->you->n_moves - 1]);
    size_t before = s->n_log;
    if (sandbox_try(s, ANN, "OfferTrade", "'round':%u,'to':'bot','give':{%s}", view->round, gift))
        return -1;
    return s->log[before + 1]->command_case == COMMAND(ACCEPT_TRADE);
}

static void p10_greedy_takes_a_free_card_unless_it_does_harm(void **state) {
    (void)state;
    unsigned counts[2][2] = {{0}}; /* By kind of card, and by whether it was taken. */
    for (unsigned seed = 0; seed < 60; seed++) {
        sandbox_t *s = sandbox_open(
            "hap-hunt", "'seed':'%u','seats':[{'name':'ann'},{'name':'bot','bot':'greedy'}]", seed);
        sandbox_skip_to(s, seed % 5 ? "round" : "placement", seed % 5);
        int is_taken = bot_takes_gift(s, seed % 2);
        if (is_taken >= 0) counts[seed % 2][is_taken]++;
        sandbox_destroy(&s);
    }
    print_message("move cards: %u taken, %u refused; cardinal cards: %u taken, %u refused\n",
                  counts[0][1], counts[0][0], counts[1][1], counts[1][0]);
    assert_true(counts[0][1] >= 20 && counts[0][0] <= 3);
    assert_true(counts[1][1] >= 20 && counts[1][0] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(p5_an_order_warns_of_an_offer_that_would_spoil_it),
        cmocka_unit_test(p5_an_offer_that_lapses_says_so_to_its_two_parties),
        cmocka_unit_test(p6_a_void_extra_never_blocks_a_move),
        cmocka_unit_test(p7_card_3_offers_both_of_two_equal_cards),
        cmocka_unit_test(p10_greedy_takes_a_free_card_unless_it_does_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
