/* What the public channel and a seat's channel are told. match_secrets_test.c checks what they are
 * not. */
#include "tests/support/posts.h"

#include <inttypes.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/channels.h"
#include "services/timer/notices.h"

#define SEATS "'seats':[{'name':'ann','tome':true},{'name':'bob'},{'name':'cy'},{'name':'dee'}]"
#define PUBLIC AS_SPECTATOR

static sandbox_t *open_hunt(void) {
    return sandbox_open("hap-hunt", SEATS ",'seed':'posts','pace':'correspondence',"
                                          "'title':'Match 8','houseRules':{'rounds':3}");
}

static sandbox_t *reach_round_1(void) {
    sandbox_t *s = open_hunt();
    sandbox_draft_mild_powers(s);
    sandbox_close(s);
    return s;
}

/* The posts of the entries since `*mark`, which moves to the log's end. */
static channel_texts_t news(sandbox_t *s, size_t *mark) {
    size_t from = *mark;
    *mark = s->n_log;
    return sandbox_posts(s, from, false);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    while ((text = strstr(text, part))) count++, text++;
    return count;
}

static char *deadline_of(sandbox_t *s) {
    int64_t seconds = timestamp_ms(sandbox_view(s, PUBLIC)->deadline) / SECOND_MS;
    return arena_printf(&s->arena, "<t:%" PRId64 ":F> (<t:%" PRId64 ":R>)", seconds, seconds);
}

static void order(sandbox_t *s, int who) {
    const Hap__V1__View *view = sandbox_view(s, who);
    CALL(s, who, "SubmitOrder", "'round':%u,'order':{%s}", view->round, sandbox_move(s, view, 0));
}

static void the_public_channel_gets_the_whole_of_hap_hunt(void **state) {
    (void)state;
    sandbox_t *s = open_hunt();
    const char *first = sandbox_posts(s, 0, true).of[PUBLIC];
    assert_contains(first, "**Match 8 (Hap Hunt)**\n- Players: ann, bob, cy and dee.\n"
                           "- Challenge Tomes: ann.\n");
    assert_contains(first, "The host sees only what everybody sees.");
    assert_contains(first, "- card-2, Transformer: Once a round");
    assert_contains(first, "- Space 7, Library: ");
    assert_contains(first, deadline_of(s));
    assert_lacks(first, "<svg");

    size_t mark = s->n_log;
    sandbox_draft_mild_powers(s);
    const char *draft = news(s, &mark).of[PUBLIC];
    assert_contains(draft, "Powers in the pool: card-1 (Squarer), card-2 (Transformer), ");
    assert_contains(draft, "**Draft round 1: the result**\n- Taken: ");
    assert_contains(draft, sandbox_view(s, PUBLIC)->board[0]->card);
    assert_int_equal(count_of(draft, "<svg"), 1);

    for (uint32_t round = 1; round <= 3; round++) {
        sandbox_close(s);
        const char *update = news(s, &mark).of[PUBLIC];
        const Hap__V1__View *view = sandbox_view(s, PUBLIC);
        assert_contains(update, arena_printf(&s->arena, "bob on %s", view->seats[BOB]->at));
        assert_contains(update, arena_printf(&s->arena, "**Round %u begins.**\nDeadline: %s", round,
                                             deadline_of(s)));
        assert_int_equal(count_of(update, "<svg"), 1);
        assert_int_equal(count_of(update, "====\n"), 2);
    }
    sandbox_close(s);
    const char *end = news(s, &mark).of[PUBLIC];
    assert_contains(end, "**Round 3: the result**");
    assert_contains(end, "**The match is finished.**\n\n**Final standings**\n1\\. ");
    assert_int_equal(count_of(end, "<svg"), 1);
    assert_lacks(end, "Deadline");
    sandbox_destroy(&s);
}

static void a_seat_gets_its_holdings_its_score_and_why_at_each_phase(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    order(s, BOB);
    size_t mark = s->n_log;
    sandbox_close(s);
    const char *told = news(s, &mark).of[ANN];
    const Hap__V1__Player *you = sandbox_view(s, ANN)->you;
    assert_contains(told, "- ann loses 0");
    assert_contains(told,
                    arena_printf(&s->arena, "- Score: %g\n- Square: %s", you->score, you->at));
    assert_contains(told,
                    arena_printf(&s->arena, "- Move cards: %u, %u\n- Cardinal cards: %s (next",
                                 you->moves[0], you->moves[1], you->cardinals[0]));
    assert_contains(told, "card-2 (Transformer)");
    assert_contains(told, "- A Challenge Tome\n");
    assert_contains(told, "- Order a move, or lose 0.5");
    const Hap__V1__LegalMove *move = you->legal_moves[0];
    assert_contains(told, arena_printf(&s->arena, "You may move %s %u to %s", move->direction,
                                       move->moves[0], move->to));
    assert_contains(told, you->warnings[0]);
    assert_contains(told, deadline_of(s));
    assert_contains(told, arena_printf(&s->arena, "<" POSTS_URL "/#/match/%s>\n", s->match->id));
    assert_int_equal(count_of(told, "====\n"), 1);
    sandbox_destroy(&s);
}

static void orders_and_the_players_talk_are_posted_nowhere(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    size_t mark = s->n_log;
    order(s, ANN);
    order(s, ANN);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, ANN, "SendChat", "'text':'hello'");
    CALL(s, ANN, "SendChat", "'to':'bob','text':'psst'");
    CALL(s, ANN, "Mute", "'player':'cy'");
    channel_texts_t told = news(s, &mark);
    for (int who = 0; who < SANDBOX_VIEWERS; who++) assert_string_equal(told.of[who], "");
    sandbox_destroy(&s);
}

static void a_seat_gets_offers_trades_and_spoiled_orders(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    order(s, ANN);
    const char *cardinal = arena_string(&s->arena, sandbox_view(s, ANN)->you->cardinals[0]);
    size_t mark = s->n_log;
    CALL(s, BOB, "OfferTrade",
         "'round':1,'to':'ann','give':{'moves':[3]},'take':{'cardinals':['%s']}", cardinal);
    channel_texts_t told = news(s, &mark);
    assert_contains(
        told.of[ANN],
        arena_printf(&s->arena, "bob gives move 3, and ann gives cardinal %s.", cardinal));
    assert_contains(told.of[ANN], "After this trade: ");
    assert_string_equal(told.of[BOB], "");

    CALL(s, ANN, "AcceptTrade", "'round':1,'offerId':'2-1-1'");
    told = news(s, &mark);
    assert_contains(told.of[ANN], "The trade has spoiled your order");
    assert_contains(told.of[ANN], "- Move cards: 1, 2, 3, 3\n- Cardinal cards: none");
    assert_contains(told.of[BOB], "- Move cards: 1, 2\n");

    CALL(s, ANN, "Mute", "'player':'bob'");
    CALL(s, BOB, "OfferTrade", "'round':1,'to':'ann','give':{'moves':[1]}");
    assert_string_equal(news(s, &mark).of[ANN], "");
    sandbox_destroy(&s);
}

static void shown_cards_come_with_a_picture_to_whoever_is_shown_them(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    sandbox_skip_to(s, "round", 3);
    int shower = ANN;
    while (sandbox_view(s, shower)->you->n_cards == 0) shower++;
    int other = shower == DEE ? CY : DEE;
    const char *card = arena_string(&s->arena, sandbox_view(s, shower)->you->cards[0]);
    size_t mark = s->n_log;
    CALL(s, shower, "ShowCards", "'round':3,'to':'%s','cards':['%s']", s->match->seats[other].name,
         card);
    channel_texts_t told = news(s, &mark);
    assert_contains(told.of[other], arena_printf(&s->arena, "showed %s to", card));
    assert_contains(told.of[other], "<svg");
    assert_string_equal(told.of[PUBLIC], "");
    CALL(s, shower, "ShowCards", "'round':3,'cards':['%s']", card);
    told = news(s, &mark);
    assert_contains(told.of[PUBLIC], "<svg");
    assert_string_equal(told.of[other], "");
    sandbox_destroy(&s);
}

static void the_hosts_words_and_controls_are_posted(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    size_t mark = s->n_log;
    CALL(s, AS_HOST, "SendChat", "'text':'Look, **all**\\n<t:1:R>'");
    assert_string_equal(news(s, &mark).of[PUBLIC],
                        "**The host writes:**\n> Look, \\*\\*all\\*\\*\n> \\<t:1:R\\>\n====\n");
    CALL(s, AS_HOST, "ExtendPhase", "'phase':'round','round':1,'seconds':3600");
    channel_texts_t told = news(s, &mark);
    char *moved =
        arena_printf(&s->arena, "The host added 1 hour.\nNew deadline: %s", deadline_of(s));
    assert_contains(told.of[PUBLIC], moved);
    assert_contains(told.of[CY], moved);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    assert_contains(news(s, &mark).of[CY], "no deadline until the match resumes");
    CALL(s, AS_HOST, "AbortMatch", "'reason':'no _time_'");
    assert_contains(news(s, &mark).of[PUBLIC], "**The host aborted the match: no \\_time\\_**");
    sandbox_destroy(&s);
}

/* Rules: K. */
static void a_public_reminder_names_only_those_whom_everybody_sees_as_late(void **state) {
    (void)state;
    sandbox_t *s = open_hunt();
    CALL(s, ANN, "SetMention", "'discordId':'100000000000000001'");
    CALL(s, BOB, "SetMention", "'discordId':'100000000000000002'");
    sandbox_close(s);
    CALL(s, ANN, "PickPowers", "'round':1,'picks':['card-2','bonus-1']");
    size_t mark = s->n_log;
    sandbox_wait(s, sandbox_time_left(s) - 1);
    channel_texts_t told = news(s, &mark);
    assert_string_equal(
        told.of[PUBLIC],
        arena_printf(&s->arena, "**Reminder: draft round 1 closes soon.**\nDeadline: %s\n====\n",
                     deadline_of(s)));
    assert_string_equal(told.of[ANN], "");
    assert_contains(told.of[BOB], "Pick two powers");
    assert_contains(told.of[BOB], "[mentions 100000000000000002]");

    sandbox_skip_to(s, "round", 1);
    order(s, ANN);
    mark = s->n_log;
    sandbox_wait(s, sandbox_time_left(s) - 1);
    assert_contains(news(s, &mark).of[PUBLIC],
                    "Not submitted yet:\n- bob <@100000000000000002>\n- cy\n- dee\n"
                    "[mentions 100000000000000002]\n====\n");
    sandbox_destroy(&s);
}

static void a_channel_set_in_mid_match_begins_with_where_things_stand(void **state) {
    (void)state;
    sandbox_t *s = reach_round_1();
    sandbox_close(s);
    order(s, ANN);
    channel_texts_t told = sandbox_posts(s, s->n_log - 1, true);
    assert_contains(told.of[PUBLIC], "- Players: ann, bob, cy and dee.");
    assert_contains(told.of[PUBLIC], "<svg");
    assert_contains(told.of[ANN], "- Score: ");
    assert_contains(told.of[ANN], "- Your order: ");
    char *now = arena_printf(&s->arena, "**Now: round 2**\nDeadline: %s", deadline_of(s));
    assert_contains(told.of[PUBLIC], now);
    assert_contains(told.of[ANN], now);
    sandbox_destroy(&s);
}

static void gyul_is_posted_board_by_board(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("gyul-hap", TWO_SEATS ",'seed':'posts','gyulRules':{'rounds':1}");
    sandbox_skip_to(s, "break", 1);
    size_t mark = s->n_log;
    sandbox_close(s);
    const char *board = news(s, &mark).of[PUBLIC];
    assert_contains(board, arena_printf(&s->arena, "9 %s\n", sandbox_view(s, ANN)->symbols[8]));
    assert_contains(board, deadline_of(s));
    assert_contains(board, "<svg");
    CALL(s, ANN, "SubmitAnswer", "'round':1,'text':'gyul'");
    sandbox_wait(s, sandbox_time_left(s) - 1);
    const char *reminder = news(s, &mark).of[PUBLIC];
    assert_contains(reminder, "Reminder: round 1");
    assert_lacks(reminder, "bob");
    sandbox_close(s);
    channel_texts_t told = news(s, &mark);
    const char *hap = sandbox_view(s, ANN)->last_round->haps[0];
    assert_contains(told.of[PUBLIC], arena_printf(&s->arena, "Haps: %s", hap));
    assert_contains(told.of[PUBLIC], "1\\. bob: 0, Head of Household");
    assert_contains(told.of[ANN], "Your answers: GYUL (early-gyul, -");
    assert_contains(told.of[ANN], arena_printf(&s->arena, "You missed %s", hap));
    sandbox_destroy(&s);
}

static void a_seat_hears_why_it_is_corrected_whether_by_the_host_or_the_api_key(void **state) {
    (void)state;
    static const int senders[] = {AS_HOST, AS_PLATFORM};
    for (size_t i = 0; i < COUNT_OF(senders); i++) {
        sandbox_t *s = reach_round_1();
        size_t mark = s->n_log;
        CALL(s, senders[i], "AdjustPlayer", "'player':'ann','points':1,'reason':'a late order'");
        CALL(s, senders[i], "FreezeSeat", "'player':'bob','reason':'gone for good'");
        channel_texts_t posts = news(s, &mark);
        assert_contains(posts.of[ANN], "a late order");
        assert_contains(posts.of[BOB], "gone for good");
        assert_string_equal(posts.of[CY], "");
        sandbox_destroy(&s);
    }
}

static void only_a_result_that_was_taken_back_is_posted_as_corrected(void **state) {
    (void)state;
    for (size_t results_undone = 0; results_undone < 2; results_undone++) {
        sandbox_t *s = open_hunt();
        sandbox_close(s);
        if (results_undone) {
            sandbox_close(s);
            CALL(s, AS_HOST, "ReopenPhase", "'phase':'draft','round':1,'reason':'a slip'");
        }
        CALL(s, AS_HOST, "ReopenPhase", "'phase':'pregame','reason':'a slip'");
        sandbox_skip_to(s, "round", 2);
        const char *posts = sandbox_posts(s, 0, true).of[PUBLIC];
        assert_int_equal(count_of(posts, "the corrected result"), results_undone);
        sandbox_destroy(&s);
    }
}

static char *posted_to_own_webhook(sandbox_t *s) {
    notices_t notices;
    notices_init(&notices, s->match->id, WEBHOOK_OF_MATCH, "");
    char *text = "";
    for (size_t i = 0; i < s->n_log; i++) {
        assert_int_equal(notices_take(&notices, s->log[i], 0, &s->problem), STATUS_OK);
        for (size_t n = 0; n < notices.n_items; n++)
            text = arena_printf(&s->arena, "%s%s====\n", text, notices.items[n].post->content);
    }
    notices_fini(&notices);
    return text;
}

static void an_older_match_goes_on_posting_its_round_reports_alone(void **state) {
    (void)state;
    sandbox_t *s = sandbox_open("hap-hunt", TWO_SEATS ",'seed':'posts','webhook':{"
                                                      "'url':'https://d.test','format':'discord'}");
    sandbox_skip_to(s, "round", 3);
    CALL(s, AS_HOST, "SendChat", "'text':'hello'");
    assert_contains(posted_to_own_webhook(s), "> hello");

    s->log[0]->decided->settings->posts_whole_game = false;
    const char *posts = posted_to_own_webhook(s);
    assert_int_equal(count_of(posts, "====\n"), 2);
    assert_int_equal(count_of(posts, "```====\n"), 2);
    assert_contains(posts, "Round 2");
    assert_lacks(posts, "hello");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_channel_gets_the_whole_of_hap_hunt),
        cmocka_unit_test(a_seat_gets_its_holdings_its_score_and_why_at_each_phase),
        cmocka_unit_test(orders_and_the_players_talk_are_posted_nowhere),
        cmocka_unit_test(a_seat_gets_offers_trades_and_spoiled_orders),
        cmocka_unit_test(shown_cards_come_with_a_picture_to_whoever_is_shown_them),
        cmocka_unit_test(the_hosts_words_and_controls_are_posted),
        cmocka_unit_test(a_public_reminder_names_only_those_whom_everybody_sees_as_late),
        cmocka_unit_test(a_channel_set_in_mid_match_begins_with_where_things_stand),
        cmocka_unit_test(gyul_is_posted_board_by_board),
        cmocka_unit_test(a_seat_hears_why_it_is_corrected_whether_by_the_host_or_the_api_key),
        cmocka_unit_test(only_a_result_that_was_taken_back_is_posted_as_corrected),
        cmocka_unit_test(an_older_match_goes_on_posting_its_round_reports_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
