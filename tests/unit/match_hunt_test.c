/* Hap Hunt at the table: submissions, offers, talk, reports and pictures. */
#include <string.h>

#include "common/match/limits.h"
#include "tests/support/sandbox.h"

#define SEED ",'seed':'table'"

/* Plays on until ann holds two Hap Cards. Returns the round. */
static uint32_t until_ann_has_cards(sandbox_t *s) {
    sandbox_draft_mild_powers(s);
    while (sandbox_view(s, ANN)->you->n_cards < 2) sandbox_close(s);
    return sandbox_view(s, ANN)->round;
}

static char *offer_id(void *reply) {
    return ((Hap__V1__OfferTradeResponse *)reply)->offer->id;
}

/* Rules: K. */
static void the_draft_hides_who_has_picked(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    REFUSED(s, FAILED_PRECONDITION, "in the pregame", ANN, "PickPowers",
            "'round':1,'picks':['card-1','bonus-1']");
    sandbox_close(s);
    assert_string_equal(sandbox_view(s, ANN)->owed[0]->kind, "picks");
    uint32_t seq = sandbox_view(s, BOB)->seq;
    const Hap__V1__PickPowersResponse *reply =
        CALL(s, ANN, "PickPowers", "'round':1,'picks':['restriction-2','bonus-1']");
    assert_contains(sandbox_json(s, reply), "restriction-2: ");
    assert_int_equal(sandbox_view(s, BOB)->seq, seq);
    assert_int_equal(sandbox_view(s, ANN)->you->n_picks, 2);
    assert_true(sandbox_view(s, ANN)->ready);
    assert_int_equal(sandbox_view(s, ANN)->n_board, 0);
    CALL(s, BOB, "PickPowers", "'round':1,'picks':['card-1','bonus-1']");
    assert_string_equal(sandbox_json(s, sandbox_view(s, AS_SPECTATOR)->draft),
                        "{'round':1,'taken':['card-1','restriction-2'],'contested':['bonus-1']}");
    const Hap__V1__GetReportResponse *report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
    assert_contains(report->text, "bonus-1");
    assert_lacks(report->text, "ann");
    REFUSED(s, FAILED_PRECONDITION, "draft has ended", AS_HOST, "GetPicture", NO_FIELDS);
    sandbox_destroy(&s);
}

static void placement_takes_the_square_and_the_card_apart(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_draft_mild_powers(s);
    assert_contains(sandbox_json(s, sandbox_view(s, BOB)), "'kind':'chosen-card'");
    CALL(s, BOB, "ChooseStart", "'chosenCard':'srb'");
    assert_false(sandbox_view(s, BOB)->ready);
    CALL(s, BOB, "ChooseStart", "'at':'b2'");
    assert_string_equal(sandbox_view(s, BOB)->you->start, "B2");
    assert_string_equal(sandbox_view(s, ANN)->seats[BOB]->at, "");
    CALL(s, ANN, "ChooseStart", "'at':'B2'");
    assert_phase(s, "round", 1);
    assert_string_equal(sandbox_view(s, ANN)->seats[BOB]->at, "B2");
    assert_string_equal(sandbox_view(s, BOB)->you->chosen_card, "SRB");
    sandbox_destroy(&s);
}

/* Rules: G3, V3. */
static void an_order_can_be_changed_in_part_and_withdrawn(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS SEED);
    uint32_t round = until_ann_has_cards(s);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    const char *card = view->you->cards[0];
    const char *other = strcmp(card, "CGW") == 0 ? "TRB" : "CGW";
    const char *move = sandbox_move(s, view, 0);
    REFUSED(s, FAILED_PRECONDITION, "no order", ANN, "WithdrawOrder", "'round':%u", round);
    REFUSED(s, INVALID_ARGUMENT, "nothing would change", ANN, "AmendOrder", "'round':%u", round);
    REFUSED(s, INVALID_ARGUMENT, "no part of an order", ANN, "AmendOrder",
            "'round':%u,'clear':['hat']", round);
    REFUSED(s, INVALID_ARGUMENT, "your own", ANN, "SubmitOrder",
            "'round':%u,'order':{'player':'bob','stay':true}", round);

    CALL(s, ANN, "AmendOrder", "'round':%u,'set':{'transformFrom':'%s','transformTo':'%s'}", round,
         card, other);
    assert_false(sandbox_view(s, BOB)->seats[ANN]->submitted);
    assert_string_equal(sandbox_view(s, ANN)->owed[0]->kind, "order");
    const Hap__V1__AmendOrderResponse *reply =
        CALL(s, ANN, "AmendOrder", "'round':%u,'set':{%s}", round, move);
    const char *whole = sandbox_json(s, reply->order);
    assert_contains(whole, move);
    assert_contains(whole, other);
    assert_true(sandbox_view(s, BOB)->seats[ANN]->submitted);

    REFUSED(s, FAILED_PRECONDITION, "", ANN, "AmendOrder", "'round':%u,'set':{'disable':'card-5'}",
            round);
    REFUSED(s, FAILED_PRECONDITION, "stay", ANN, "SubmitOrder",
            "'round':%u,'order':{'direction':'N','moves':[4]}", round);
    assert_string_equal(sandbox_json(s, sandbox_view(s, ANN)->you->order), whole);
    reply = CALL(s, ANN, "AmendOrder", "'round':%u,'clear':['TransformTo']", round);
    assert_string_equal(sandbox_json(s, reply->order), arena_printf(&s->arena, "{%s}", move));

    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "WithdrawOrder", "'round':%u", round);
    assert_null(sandbox_view(s, ANN)->you->order);
    assert_false(sandbox_view(s, BOB)->seats[ANN]->ready);
    assert_string_equal(sandbox_event(s, BOB, NULL)->kind, "withdrawn");

    size_t stored = s->n_log;
    const Hap__V1__PreviewOrderResponse *preview =
        CALL(s, ANN, "PreviewOrder", "'round':%u,'order':{%s}", round, move);
    assert_string_equal(preview->to, view->you->legal_moves[0]->to);
    assert_true(preview->n_outcomes > 0);
    assert_int_equal(s->n_log, stored);
    sandbox_destroy(&s);
}

static void the_view_explains_every_point_and_names_choices_that_lapse(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS SEED ",'houseRules':{'rounds':40}");
    random_t random;
    sandbox_random(&random, 1);
    sandbox_skip_to(s, "round", 1);
    double scores[4] = {0};
    int choices = 0;
    while (sandbox_view(s, AS_HOST)->round < 40) {
        for (int seat = ANN; seat <= DEE; seat++) sandbox_play(s, seat, &random);
        sandbox_close(s);
        for (int seat = ANN; seat <= DEE; seat++) {
            const Hap__V1__View *view = sandbox_view(s, seat);
            for (size_t i = 0; i < view->n_your_update; i++)
                scores[seat] += view->your_update[i]->points;
            assert_float_equal(scores[seat], view->you->score, 0.001);
            if (view->you->landed_on != 6) continue;
            choices++;
            assert_contains(sandbox_json(s, view), "'kind':'space-6'");
            CALL(s, seat, "AmendOrder", "'round':%u,'set':{'attack':'%s'}", view->round,
                 seat == ANN ? "bob" : "ann");
            assert_lacks(sandbox_json(s, sandbox_view(s, seat)), "'kind':'space-6'");
        }
    }
    assert_true(choices > 0);
    sandbox_destroy(&s);
}

/* Rules: T1, T2, T3. */
static void a_gift_is_face_down_until_it_is_accepted(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS SEED);
    uint32_t round = until_ann_has_cards(s);
    const char *card = sandbox_view(s, ANN)->you->cards[0];
    const char *id = offer_id(
        CALL(s, ANN, "OfferTrade", "'round':%u,'to':'Bob','give':{'cards':['%s']}", round, card));
    assert_true(s->effects.is_urgent);
    assert_string_equal(sandbox_view(s, ANN)->offers[0]->trade->give->cards[0], card);
    assert_string_equal(sandbox_view(s, BOB)->offers[0]->trade->give->cards[0], "???");
    assert_lacks(sandbox_json(s, sandbox_event(s, BOB, "offer")), card);
    assert_contains(sandbox_json(s, sandbox_view(s, BOB)), "'kind':'offer'");

    REFUSED(s, NOT_FOUND, "no open offer", CY, "AcceptTrade", "'round':%u,'offerId':'%s'", round,
            id);
    REFUSED(s, FAILED_PRECONDITION, "your own", ANN, "AcceptTrade", "'round':%u,'offerId':'%s'",
            round, id);
    REFUSED(s, FAILED_PRECONDITION, "made to you", BOB, "WithdrawTrade",
            "'round':%u,'offerId':'%s'", round, id);
    CALL(s, BOB, "DeclineTrade", "'round':%u,'offerId':'%s'", round, id);
    assert_lacks(sandbox_json(s, sandbox_event(s, BOB, "declined")), card);
    assert_string_equal(sandbox_event(s, ANN, NULL)->kind, "declined");

    id = offer_id(
        CALL(s, ANN, "OfferTrade", "'round':%u,'to':'bob','give':{'cards':['%s']}", round, card));
    const Hap__V1__AcceptTradeResponse *reply =
        CALL(s, BOB, "AcceptTrade", "'round':%u,'offerId':'%s'", round, id);
    assert_string_equal(reply->trade->give->cards[0], card);
    assert_string_equal(sandbox_view(s, BOB)->you->arriving_cards[0], card);
    assert_int_equal(sandbox_view(s, ANN)->you->n_cards, 1);
    REFUSED(s, NOT_FOUND, "no open offer", BOB, "AcceptTrade", "'round':%u,'offerId':'%s'", round,
            id);
    sandbox_destroy(&s);
}

/* Rules: T3. */
static void offers_reserve_nothing_and_lapse_with_the_phase(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    sandbox_draft_mild_powers(s);
    REFUSED(s, FAILED_PRECONDITION, "do not hold", ANN, "OfferTrade",
            "'to':'bob','give':{'moves':[4]}");
    REFUSED(s, INVALID_ARGUMENT, "two different", ANN, "OfferTrade",
            "'to':'ann','give':{'moves':[1]}");
    REFUSED(s, FAILED_PRECONDITION, "meant for round 1", ANN, "OfferTrade",
            "'round':1,'to':'bob','give':{'moves':[1]}");
    const char *to_bob = offer_id(CALL(s, ANN, "OfferTrade", "'to':'bob','give':{'moves':[3]}"));
    const char *to_cy = offer_id(CALL(s, ANN, "OfferTrade", "'to':'cy','give':{'moves':[3]}"));
    const char *wild = offer_id(
        CALL(s, ANN, "OfferTrade", "'to':'dee','give':{'moves':[1]},'take':{'cards':['SRB']}"));
    REFUSED(s, FAILED_PRECONDITION, "do not hold", DEE, "AcceptTrade", "'offerId':'%s'", wild);
    CALL(s, ANN, "WithdrawTrade", "'offerId':'%s'", wild);
    assert_string_equal(sandbox_event(s, DEE, NULL)->kind, "offer-withdrawn");
    CALL(s, CY, "AcceptTrade", "'offerId':'%s'", to_cy);
    REFUSED(s, FAILED_PRECONDITION, "", BOB, "AcceptTrade", "'offerId':'%s'", to_bob);
    assert_int_equal(sandbox_view(s, BOB)->you->n_moves, 3);
    assert_int_equal(sandbox_view(s, CY)->you->n_moves, 4);
    sandbox_close(s);
    assert_int_equal(sandbox_view(s, BOB)->n_offers, 0);
    REFUSED(s, FAILED_PRECONDITION, "meant for placement", BOB, "AcceptTrade", "'offerId':'%s'",
            to_bob);
    sandbox_destroy(&s);
}

/* Rules: V3. */
static void a_trade_says_what_it_spoils(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    CALL(s, ANN, "SubmitOrder", "'round':1,'order':{%s}", sandbox_move(s, view, 0));
    const Hap__V1__OfferTradeResponse *made = CALL(
        s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[%u],'powers':['bonus-1']}",
        view->you->legal_moves[0]->moves[0]);
    assert_contains(sandbox_json(s, made), "order");
    assert_contains(sandbox_json(s, sandbox_view(s, BOB)->offers[0]), "overpowered");
    CALL(s, BOB, "AcceptTrade", "'round':1,'offerId':'%s'", made->offer->id);
    assert_string_equal(sandbox_event(s, ANN, NULL)->kind, "spoiled");
    assert_null(sandbox_event(s, BOB, "spoiled"));
    assert_contains(sandbox_view(s, ANN)->owed[0]->text, "spoiled");
    sandbox_destroy(&s);
}

/* Rules: E2, K. */
static void everybody_sees_a_tome_change_hands(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    REFUSED(s, FAILED_PRECONDITION, "", ANN, "TakeTome", NO_FIELDS);
    sandbox_destroy(&s);
    s = sandbox_open("hap-hunt", TWO_SEATS ",'houseRules':{'openTomes':true}");
    CALL(s, ANN, "TakeTome", NO_FIELDS);
    sandbox_close(s);
    const char *id =
        offer_id(CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'tome':true}"));
    CALL(s, BOB, "AcceptTrade", "'round':1,'offerId':'%s'", id);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, NULL)->text,
                        "bob now holds a Challenge Tome.");
    assert_true(sandbox_view(s, AS_SPECTATOR)->seats[BOB]->tome);
    sandbox_destroy(&s);
}

static void a_bot_answers_each_offer_at_once(void **state) {
    (void)state;
    sandbox_t *s =
        sandbox_open("hap-hunt", "'seats':[{'name':'ann'},{'name':'bob','bot':'greedy'}]" SEED);
    while (sandbox_view(s, ANN)->you->n_cards == 0) sandbox_close(s);
    const Hap__V1__View *view = sandbox_view(s, ANN);
    CALL(s, ANN, "OfferTrade", "'round':%u,'to':'bob','take':{'cardinals':['NE','SW','NW']}",
         view->round);
    assert_string_equal(sandbox_event(s, ANN, NULL)->kind, "declined");
    CALL(s, ANN, "OfferTrade", "'round':%u,'to':'bob','give':{'cards':['%s']}", view->round,
         view->you->cards[0]);
    assert_string_equal(sandbox_event(s, ANN, NULL)->kind, "trade");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void talk_reaches_those_it_is_for(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", FOUR_SEATS);
    REFUSED(s, INVALID_ARGUMENT, "1 to 500", ANN, "SendChat", "'text':' '");
    REFUSED(s, INVALID_ARGUMENT, "501 characters", ANN, "SendChat", "'text':'결%0500d'", 0);
    REFUSED(s, INVALID_ARGUMENT, "U+001B", ANN, "SendChat", "'text':'\\u001b[2J'");
    REFUSED(s, INVALID_ARGUMENT, "that is you", ANN, "SendChat", "'text':'hm','to':'ann'");
    REFUSED(s, PERMISSION_DENIED, "whole table", AS_HOST, "SendChat", "'text':'hm','to':'ann'");
    CALL(s, ANN, "SendChat", "'text':'결%0499d'", 0);
    CALL(s, AS_HOST, "SendChat", "'text':'two\\nlines'");
    CALL(s, BOB, "Mute", "'player':'ann'");
    CALL(s, ANN, "SendChat", "'text':'to all'");
    CALL(s, ANN, "SendChat", "'text':'psst','to':'bob'");
    CALL(s, ANN, "SendChat", "'text':'hello cy','to':'cy'");
    assert_string_equal(sandbox_event(s, BOB, "chat")->text, "two\nlines");
    assert_string_equal(sandbox_event(s, CY, "chat")->text, "hello cy");
    assert_string_equal(sandbox_event(s, DEE, "chat")->text, "to all");
    assert_string_equal(sandbox_event(s, AS_HOST, "chat")->text, "to all");
    CALL(s, BOB, "Mute", "'player':'ann','unmute':true");
    CALL(s, ANN, "SendChat", "'text':'again','to':'bob'");
    assert_string_equal(sandbox_event(s, BOB, "chat")->text, "again");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void shown_cards_are_vouched_for_and_drawn(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open(
        "hap-hunt",
        "'seats':[{'name':'<b>&ann'},{'name':'bob'},{'name':'cy'}],'title':'</svg>'" SEED);
    uint32_t round = until_ann_has_cards(s);
    const char *card = sandbox_view(s, ANN)->you->cards[0];
    REFUSED(s, FAILED_PRECONDITION, "only what you hold", ANN, "ShowCards",
            "'round':%u,'cards':['%s','%s','%s']", round, card, card, card);
    REFUSED(s, INVALID_ARGUMENT, "at least one", ANN, "ShowCards", "'round':%u", round);
    const Hap__V1__ShowCardsResponse *reply =
        CALL(s, ANN, "ShowCards", "'round':%u,'to':'bob','cards':['%s']", round, card);
    const Hap__V1__Event *shown = sandbox_event(s, BOB, "shown");
    assert_string_equal(shown->cards[0], card);
    assert_int_equal(shown->round, round);
    assert_null(sandbox_event(s, CY, "shown"));
    sandbox_close(s);

    const Hap__V1__GetPictureResponse *own =
        CALL(s, ANN, "GetPicture", "'shownSeq':%u", reply->seq);
    const Hap__V1__GetPictureResponse *seen =
        CALL(s, BOB, "GetPicture", "'shownSeq':%u", shown->seq);
    assert_string_equal(own->svg, seen->svg);
    assert_contains(own->svg, card);
    assert_lacks(own->svg, "<b>");
    REFUSED(s, NOT_FOUND, "no event", CY, "GetPicture", "'shownSeq':%u", shown->seq);
    const Hap__V1__GetPictureResponse *board = CALL(s, AS_SPECTATOR, "GetPicture", NO_FIELDS);
    assert_contains(board->svg, "&#60;b&#62;&#38;ann on ");
    assert_string_equal(strstr(board->svg, "</svg>"), "</svg>\n");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void reports_are_public_and_the_history_waits_for_the_end(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'title':'Cup','houseRules':{'rounds':2}");
    REFUSED(s, FAILED_PRECONDITION, "no report", AS_HOST, "GetReport", NO_FIELDS);
    sandbox_draft_mild_powers(s);
    const char *id = offer_id(CALL(s, ANN, "OfferTrade", "'to':'bob','give':{'moves':[3]}"));
    CALL(s, BOB, "AcceptTrade", "'offerId':'%s'", id);
    sandbox_close(s);
    CALL(s, ANN, "SubmitOrder", "'round':1,'order':{'stay':true}");
    sandbox_close(s);
    const Hap__V1__GetReportResponse *report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
    const Hap__V1__GetReportResponse *own = CALL(s, ANN, "GetReport", "'round':1");
    assert_contains(report->text, "Cup: round 1\n");
    assert_string_equal(report->text, own->text);
    assert_true(report->n_yours == 0 && own->n_yours > 0);
    REFUSED(s, FAILED_PRECONDITION, "is round 1", AS_HOST, "GetReport", "'round':2");
    REFUSED(s, FAILED_PRECONDITION, "once the match is over", AS_HOST, "GetHistory", "'round':1");
    REFUSED(s, FAILED_PRECONDITION, "once the match is over", AS_HOST, "Export", NO_FIELDS);

    sandbox_close(s);
    report = CALL(s, AS_HOST, "GetReport", NO_FIELDS);
    assert_contains(report->text, "Final standings\n1. ann: 3");
    const Hap__V1__GetHistoryResponse *history = CALL(s, AS_SPECTATOR, "GetHistory", NO_FIELDS);
    assert_int_equal(history->n_trades, 1);
    history = CALL(s, AS_SPECTATOR, "GetHistory", "'round':1");
    assert_int_equal(history->rounds, 2);
    assert_int_equal(history->n_trades, 0);
    assert_string_equal(sandbox_json(s, history->orders[0]), "{'player':'ann','stay':true}");
    assert_int_equal(history->position->round, 2);
    sandbox_destroy(&s);
}

static void a_flood_exhausts_only_the_flooder(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS);
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    REFUSED(s, RESOURCE_EXHAUSTED, "4096", ANN, "SubmitOrder",
            "'round':1,'order':{'direction':'%5000s'}", "N");
    enum { OPEN_OFFERS_MAX = 10 };
    for (unsigned i = 0; i < s->match->game->actions_max; i++) {
        const char *id =
            offer_id(CALL(s, ANN, "OfferTrade", "'round':1,'to':'bob','give':{'moves':[1]}"));
        if (i == OPEN_OFFERS_MAX - 1)
            REFUSED(s, RESOURCE_EXHAUSTED, "offers open", ANN, "OfferTrade",
                    "'round':1,'to':'bob','give':{'moves':[1]}");
        if (i >= OPEN_OFFERS_MAX - 1) CALL(s, BOB, "DeclineTrade", "'round':1,'offerId':'%s'", id);
    }
    REFUSED(s, RESOURCE_EXHAUSTED, "100 actions", ANN, "SetReady", NO_FIELDS);
    for (int i = 0; i < PHASE_TALKS_MAX; i++) CALL(s, ANN, "SendChat", "'text':'spam'");
    REFUSED(s, RESOURCE_EXHAUSTED, "one phase", ANN, "SendChat", "'text':'spam'");

    CALL(s, BOB, "SendChat", "'text':'stop'");
    CALL(s, BOB, "OfferTrade", "'round':1,'to':'ann','give':{'moves':[1]}");
    CALL(s, BOB, "SubmitOrder", "'round':1,'order':{'stay':true}");
    assert_true(sandbox_event(s, BOB, NULL)->seq > EVENTS_PAGE_SIZE);
    sandbox_wait(s, 60 * 1000);
    CALL(s, ANN, "SubmitOrder", "'round':2,'order':{'stay':true}");
    CALL(s, ANN, "SendChat", "'text':'sorry'");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_draft_hides_who_has_picked),
        cmocka_unit_test(placement_takes_the_square_and_the_card_apart),
        cmocka_unit_test(an_order_can_be_changed_in_part_and_withdrawn),
        cmocka_unit_test(the_view_explains_every_point_and_names_choices_that_lapse),
        cmocka_unit_test(a_gift_is_face_down_until_it_is_accepted),
        cmocka_unit_test(offers_reserve_nothing_and_lapse_with_the_phase),
        cmocka_unit_test(a_trade_says_what_it_spoils),
        cmocka_unit_test(everybody_sees_a_tome_change_hands),
        cmocka_unit_test(a_bot_answers_each_offer_at_once),
        cmocka_unit_test(talk_reaches_those_it_is_for),
        cmocka_unit_test(shown_cards_are_vouched_for_and_drawn),
        cmocka_unit_test(reports_are_public_and_the_history_waits_for_the_end),
        cmocka_unit_test(a_flood_exhausts_only_the_flooder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
