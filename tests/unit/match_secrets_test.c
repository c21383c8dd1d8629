/* Two matches that differ in one secret give every outsider the same bytes, through every channel,
 * until the rules reveal it. Ids and times are the same in both, so nothing is set aside. */
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/gyul/rules/gyul.h"
#include "common/match/messages.h"
#include "common/match/result.h"
#include "tests/support/posts.h"
#include "tests/support/webhooks.h"

enum { ROUNDS = 5, ANN_AND_BOB = 1 << ANN | 1 << BOB, ANN_AND_HOST = 1 << ANN | 1 << AS_HOST };

typedef enum { UNTIL_CLOSE, UNTIL_END, FOR_EVER } lifetime_t;

typedef struct {
    const char *name;
    const char *game;
    const char *phase; /* Where the two matches part. */
    unsigned insiders; /* One bit for each seat that knows. */
    lifetime_t lifetime;
    /* Called for both matches, with the same random stream. */
    void (*act)(sandbox_t *s, bool is_twin, random_t *random);
    bool is_of_play; /* A host who sees all knows it too. */
    bool host_sees_all;
} secret_t;

static uint32_t round_of(sandbox_t *s) {
    return sandbox_view(s, AS_HOST)->round;
}

static const char *offer(sandbox_t *s, const char *terms) {
    const Hap__V1__OfferTradeResponse *reply =
        CALL(s, ANN, "OfferTrade", "'round':%u,'to':'bob',%s", round_of(s), terms);
    return reply->offer->id;
}

static void trade(sandbox_t *s, const char *terms) {
    const char *id = offer(s, terms);
    CALL(s, BOB, "AcceptTrade", "'round':%u,'offerId':'%s'", round_of(s), id);
}

static const char *give_card(sandbox_t *s, bool last) {
    const Hap__V1__Player *you = sandbox_view(s, ANN)->you;
    return arena_printf(&s->arena, "'give':{'cards':['%s']}",
                        you->cards[last ? you->n_cards - 1 : 0]);
}

static void picks(sandbox_t *s, bool is_twin, random_t *random) {
    if (is_twin) sandbox_play(s, ANN, random);
    if (is_twin && random_below(random, 2)) CALL(s, ANN, "SetReady", NO_FIELDS);
}

static void who_took_which_power(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    CALL(s, is_twin ? BOB : ANN, "PickPowers",
         "'round':1,'picks':['card-2','bonus-1'],'wait':true");
    CALL(s, is_twin ? ANN : BOB, "PickPowers",
         "'round':1,'picks':['card-5','bonus-2'],'wait':true");
    CALL(s, CY, "PickPowers", "'round':1,'picks':['card-4','bonus-4'],'wait':true");
    CALL(s, DEE, "PickPowers", "'round':1,'picks':['card-1','interaction-3'],'wait':true");
    sandbox_close(s);
}

/* Ann's start, order or answers; in the twin she changes her mind, and makes mistakes. */
static void submission(sandbox_t *s, bool is_twin, random_t *random) {
    sandbox_play(s, ANN, random);
    for (uint32_t n = is_twin ? 1 + random_below(random, 4) : 0; n > 0; n--) {
        sandbox_play(s, ANN, random);
        assert_int_not_equal(sandbox_try(s, ANN, "SubmitOrder", "'round':%u", round_of(s)),
                             STATUS_OK);
    }
}

static void whether_answered(sandbox_t *s, bool is_twin, random_t *random) {
    if (is_twin) submission(s, true, random);
}

static void named_card(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    CALL(s, BOB, "ChooseStart", "'chosenCard':'%s'", is_twin ? "SRB" : "CGW");
}

/* The same move, with or without `card-2`: from here on her hand and her score differ. */
static void active_power(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    const Hap__V1__View *view = sandbox_view(s, ANN);
    CALL(s, ANN, "SubmitOrder", "'round':%u,'wait':true,'order':{%s}", view->round,
         sandbox_move(s, view, 0));
    const char *card = view->you->cards[0];
    if (is_twin)
        CALL(s, ANN, "AmendOrder", "'round':%u,'set':{'transformFrom':'%s','transformTo':'%s'}",
             view->round, card, strcmp(card, "SRB") == 0 ? "CGW" : "SRB");
    sandbox_close(s);
}

static void traded_card(sandbox_t *s, bool is_twin, random_t *random) {
    if (is_twin) trade(s, give_card(s, random_below(random, 2)));
}

static void traded_powers(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin) trade(s, "'give':{'powers':['bonus-1']},'take':{'powers':['card-5']}");
}

static void trade_that_spoils(sandbox_t *s, bool is_twin, random_t *random) {
    sandbox_play(s, ANN, random);
    const char *cardinal = sandbox_view(s, ANN)->you->cardinals[0];
    if (is_twin)
        trade(s, arena_printf(&s->arena, "'give':{'cardinals':['%s'],'powers':['bonus-1']}",
                              cardinal));
}

static void face_down_gift(sandbox_t *s, bool is_twin, random_t *random) {
    const char *id = offer(s, give_card(s, is_twin));
    if (random_below(random, 2))
        CALL(s, BOB, "DeclineTrade", "'round':%u,'offerId':'%s'", round_of(s), id);
}

static void offers_not_taken(sandbox_t *s, bool is_twin, random_t *random) {
    for (int n = 0; is_twin && n < 3; n++) {
        const char *id = offer(s, give_card(s, random_below(random, 2)));
        if (n < 2)
            CALL(s, n ? BOB : ANN, n ? "DeclineTrade" : "WithdrawTrade",
                 "'round':%u,'offerId':'%s'", round_of(s), id);
    }
    trade(s, give_card(s, false));
}

static void private_talk(sandbox_t *s, bool is_twin, random_t *random) {
    if (!is_twin) return;
    CALL(s, ANN, "SendChat", "'to':'bob','text':'%u'", random_below(random, 1000));
    assert_int_equal(messages_at(s->match, 0)->at_ms, SANDBOX_START_MS); /* As pry() guesses. */
    CALL(s, ANN, "ShowCards", "'round':%u,'to':'bob','cards':['%s']", round_of(s),
         sandbox_view(s, ANN)->you->cards[0]);
}

/* Ann writes to Bob and Cy, and a moderator deletes it. */
static void group_talk(sandbox_t *s, bool is_twin, random_t *random) {
    if (!is_twin) return;
    CALL(s, ANN, "SendPrivateChat", "'players':['bob','cy'],'text':'%u'", random_below(random, 99));
    CALL(s, AS_MODERATOR, "DeleteMessage", "'messageId':'%s'",
         s->effects.events[0].event->message_id);
}

static void talk_with_host(sandbox_t *s, bool is_twin, random_t *random) {
    if (!is_twin) return;
    CALL(s, ANN, "SendPrivateChat", "'host':true,'text':'%u'", random_below(random, 99));
    CALL(s, AS_HOST, "SendPrivateChat", "'players':['ann'],'text':'yes'");
}

static void entered_picks(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin)
        CALL(s, AS_HOST, "EnterSubmission",
             "'player':'ann','round':1,'picks':['card-2','bonus-1']");
}

/* The host enters an answer in both matches, which is a repeat in the twin. */
static void entered_answer(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin) CALL(s, ANN, "SubmitAnswer", "'round':1,'text':'123'");
    CALL(s, AS_HOST, "EnterSubmission", "'player':'ann','round':1,'answer':'123'");
}

/* Everybody knows that Ann is adjusted, and nobody by how much. */
static void adjustment(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    CALL(s, AS_HOST, "AdjustPlayer", "'player':'ann','reason':'slip','points':%d", 1 + is_twin);
}

static void own_channel(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin)
        CALL(s, ANN, "SetSeatChannel",
             "'url':'https://discord.test/api/webhooks/100000000000000001/hush'");
}

static void mute(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin) CALL(s, ANN, "Mute", "'player':'cy'");
}

/* Ann blocks Bob, whom she may have muted already, and may then unmute him. */
static void block(sandbox_t *s, bool is_twin, random_t *random) {
    if (!is_twin) return;
    if (random_below(random, 2)) CALL(s, ANN, "Mute", "'player':'bob'");
    entry_t *entry = match_new_entry(s->match, s->now_ms, &s->arena);
    entry->role = HAP__V1__ROLE__ROLE_PLATFORM;
    entry->command_case = COMMAND(NOTE_BLOCKS);
    entry->note_blocks = MESSAGE_NEW(&s->arena, hap__v1__note_blocks_request);
    entry->blocks = MESSAGE_NEW(&s->arena, hap__v1__blocks);
    Hap__V1__SeatBlocks *anns = MESSAGE_NEW(&s->arena, hap__v1__seat_blocks);
    anns->blocked_slots = seat_bit(BOB);
    ARENA_PUSH(&s->arena, entry->blocks, seats, anns);
    assert_int_equal(sandbox_apply(s, entry), STATUS_OK);
    if (random_below(random, 2)) CALL(s, ANN, "Mute", "'player':'bob','unmute':true");
    assert_contains(sandbox_json(s, sandbox_view(s, ANN)), "'blocked':['bob']");
}

/* In both matches Ann gets a message from each of Bob and the host. */
static void a_report(sandbox_t *s, bool is_twin, random_t *random) {
    const char *ids[2];
    for (int i = 0; i < 2; i++) {
        CALL(s, i ? AS_HOST : BOB, "SendChat", "'to':'%s','text':'rude'", i ? "" : "ann");
        ids[i] = s->effects.events[0].event->message_id;
    }
    if (!is_twin) return;
    CALL(s, ANN, "ReportMessage", "'messageId':'%s','reason':'why'", ids[random_below(random, 2)]);
    CALL(s, AS_MODERATOR, "ReadReport", "'reportId':1");
    CALL(s, AS_MODERATOR, "CloseReport", "'reportId':1");
}

static void private_deletion(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    CALL(s, BOB, "SendChat", "'to':'ann','text':'rude'");
    const char *id = s->effects.events[0].event->message_id;
    if (is_twin) CALL(s, AS_MODERATOR, "DeleteMessage", "'messageId':'%s'", id);
}

static void silence(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    if (is_twin) CALL(s, AS_MODERATOR, "SilenceSeat", "'player':'ann'");
}

static void flood(sandbox_t *s, bool is_twin, random_t *random) {
    (void)random;
    const char *text = arena_printf(&s->arena, "%0500d", 0);
    while (is_twin && sandbox_try(s, ANN, "SendChat", "'to':'bob','text':'%s'", text) == STATUS_OK)
        continue;
    while (is_twin && sandbox_try(s, ANN, "SubmitAnswer", "'round':%u,'text':'123%1500s'",
                                  round_of(s), "") == STATUS_OK)
        continue;
}

static const secret_t secrets[] = {
    {"picks", "hap-hunt", "draft", 1 << ANN, UNTIL_CLOSE, picks, true},
    {"who took which power", "hap-hunt", "draft", ANN_AND_BOB, UNTIL_END, who_took_which_power,
     true},
    {"a start square", "hap-hunt", "placement", 1 << ANN, UNTIL_CLOSE, submission, true},
    {"the named card", "hap-hunt", "placement", 1 << BOB, UNTIL_END, named_card, true},
    {"an order", "hap-hunt", "round", 1 << ANN, UNTIL_CLOSE, submission, true},
    {"a hand", "hap-hunt", "round", 1 << ANN, UNTIL_END, active_power, true},
    {"a traded card", "hap-hunt", "round", ANN_AND_BOB, UNTIL_END, traded_card, true},
    {"traded powers", "hap-hunt", "round", ANN_AND_BOB, UNTIL_END, traded_powers, true},
    {"a spoiled order", "hap-hunt", "round", ANN_AND_BOB, UNTIL_CLOSE, trade_that_spoils, true},
    {"a face-down gift", "hap-hunt", "round", 1 << ANN, FOR_EVER, face_down_gift, true},
    {"offers not taken", "hap-hunt", "round", ANN_AND_BOB, FOR_EVER, offers_not_taken, true},
    {"private talk", "hap-hunt", "round", ANN_AND_BOB, FOR_EVER, private_talk},
    {"group talk", "hap-hunt", "round", ANN_AND_BOB | 1 << CY, FOR_EVER, group_talk},
    {"talk with the host", "hap-hunt", "round", ANN_AND_HOST, FOR_EVER, talk_with_host},
    {"entered picks", "hap-hunt", "draft", ANN_AND_HOST, UNTIL_CLOSE, entered_picks},
    {"an entered answer's verdict", "gyul-hap", "round", 1 << ANN, UNTIL_CLOSE, entered_answer},
    {"an adjustment's points", "hap-hunt", "round", ANN_AND_HOST, UNTIL_END, adjustment},
    {"a seat's channel", "hap-hunt", "round", 1 << ANN, FOR_EVER, own_channel},
    {"a mute", "hap-hunt", "round", 1 << ANN, FOR_EVER, mute},
    {"a block", "hap-hunt", "round", 1 << ANN, FOR_EVER, block},
    {"a report", "hap-hunt", "round", 1 << ANN, FOR_EVER, a_report},
    {"a deleted private message", "hap-hunt", "round", ANN_AND_BOB, FOR_EVER, private_deletion},
    {"a silence", "hap-hunt", "round", 1 << ANN, FOR_EVER, silence},
    {"answers", "gyul-hap", "round", 1 << ANN, UNTIL_CLOSE, whether_answered},
    {"spent quotas", "gyul-hap", "round", ANN_AND_BOB, UNTIL_CLOSE, flood},
};

/* Tries every read, and the commands whose answers might betray something. All is heard. */
static void pry(sandbox_t *s, int who) {
    const Hap__V1__View *view = sandbox_view(s, who);
    static const char *const reads[] = {"GetView",    "ListEvents", "GetReport", "GetPicture",
                                        "GetHistory", "Export",     "GetLinks",  "ListRounds"};
    for (size_t i = 0; i < COUNT_OF(reads); i++) sandbox_try(s, who, reads[i], NO_FIELDS);
    sandbox_try(s, who, "GetPicture", "'shownSeq':%u", view->seq + 1);
    sandbox_try(s, who, "GetPicture", "'phase':'%s','round':%u", view->phase, view->round);
    sandbox_try(s, who, "ListRounds", "'after':3");
    sandbox_try(s, who, "GetReport", "'phase':'draft','round':1");
    sandbox_try(s, who, "GetHistory", "'phase':'draft','round':1");
    for (uint32_t round = 0; view->window && round <= 2; round++) {
        static const char *const of_round[] = {"GetPicture", "GetReport", "GetHistory"};
        for (size_t i = 0; i < COUNT_OF(of_round); i++)
            sandbox_try(s, who, of_round[i], "'phase':'round','round':%u", round);
        if (view->you) sandbox_try(s, who, "SubmitAnswer", "'round':%u,'text':'gyul'", round);
    }
    if (!view->you) return;
    sandbox_try(s, who, "HurryBots", "'round':%u", view->round);
    sandbox_try(s, who, "SendChat", "'to':'ann','text':'what have you got?'");
    sandbox_try(s, who, "SendChat", "'text':'hello'");
    sandbox_try(s, who, "SendPrivateChat", "'players':['ann','dee'],'text':'shall we?'");
    /* A lucky guess: the id that Ann's first message to Bob has, if she sent one. */
    chat_message_t guess = {.at_ms = SANDBOX_START_MS, .from = ANN, .members = ANN_AND_BOB};
    if (who != BOB)
        sandbox_try(s, who, "ReportMessage", "'messageId':'%s'", messages_id(&guess, &s->arena));
    sandbox_try(s, who, "PreviewOrder", "'round':%u,'order':{%s}", view->round,
                sandbox_move(s, view, 0));
    if (who != BOB) sandbox_try(s, who, "AcceptTrade", "'round':%u,'offerId':'1-2-3'", view->round);
    sandbox_try(s, who, "WithdrawTrade", "'round':%u,'offerId':'1-3-1'", view->round);
    const char *terms = "'to':'ann','take':{'cards':['SRB'],'moves':[1],'powers':['bonus-1']}";
    sandbox_try(s, who, "PreviewTrade", "'round':%u,%s", view->round, terms);
    sandbox_try(s, who, "OfferTrade", "'round':%u,%s", view->round, terms);
}

/* What listings are made of counts as heard by the spectator. */
static void overhear_summary(sandbox_t *s) {
    match_t *match = s->match;
    size_t standing_count;
    result_final_standings(match, &s->arena, &standing_count);
    buffer_printf(&s->heard[AS_SPECTATOR], "%s %u %u %d %ld %zu %ld\n", match->phase->name,
                  match->round, match->phases_opened, match->reminded, (long)match->deadline_ms,
                  standing_count, (long)due_time_ms(match));
}

static bool heard_the_same(sandbox_t *const pair[2], int who) {
    const buffer_t *one = &pair[0]->heard[who];
    const buffer_t *other = &pair[1]->heard[who];
    return one->size == other->size &&
           (one->size == 0 || memcmp(one->data, other->data, one->size) == 0);
}

/* Each seat hears its Discord channel, and the spectator the public one: as they are if they were
 * set at the start, and as they would begin if they were set now. */
static void overhear_channels(sandbox_t *s) {
    channel_texts_t whole = sandbox_posts(s, 0, true);
    /* Only an entry that everybody knows of can stand for the one that sets them. */
    CALL(s, AS_HOST, "SendChat", "'text':'new channels'");
    channel_texts_t fresh = sandbox_posts(s, s->n_log - 1, true);
    for (int who = 0; who < SANDBOX_VIEWERS; who++)
        buffer_printf(&s->heard[who], "%s%s", whole.of[who], fresh.of[who]);
}

static void assert_kept(sandbox_t *const pair[2], const secret_t *secret, uint32_t seed) {
    for (int twin = 0; twin < 2; twin++) overhear_channels(pair[twin]);
    static const int viewers[] = {ANN, BOB, CY, DEE, AS_HOST, AS_SPECTATOR};
    for (size_t i = 0; i < COUNT_OF(viewers); i++) {
        int who = viewers[i];
        if (secret->insiders & 1U << who) continue;
        if (who == AS_HOST && secret->host_sees_all && secret->is_of_play) {
            if (heard_the_same(pair, who)) fail_msg("the host did not see %s", secret->name);
            continue;
        }
        for (int twin = 0; twin < 2; twin++) {
            pry(pair[twin], who);
            overhear_summary(pair[twin]);
        }
        if (!heard_the_same(pair, who))
            fail_msg("seed %u: viewer %d learned of %s", seed, who, secret->name);
        assert_null(memmem(pair[0]->heard[who].data, pair[0]->heard[who].size, "hush", 4));
    }
}

static void play_round(sandbox_t *s, uint32_t seed) {
    for (int seat = ANN; seat <= DEE; seat++) {
        random_t random;
        sandbox_random(&random, (seed * 100 + round_of(s)) * 4 + (uint32_t)seat);
        sandbox_play(s, seat, &random);
    }
    sandbox_close(s);
}

/* Nothing that a player or an onlooker hears may hold any of the words that begin "hush". */
#define PLATFORMS_OWN                                                                              \
    "'seats':[{'name':'ann','userId':'hush-a'},{'name':'bob','userId':'hush-b'},{'name':'cy'},"    \
    "{'name':'dee'}],'metadata':[{'key':'hush-key','value':'hush-value'}]"

static sandbox_t *reach(const secret_t *secret, uint32_t seed) {
    bool is_hunt = strcmp(secret->game, "hap-hunt") == 0;
    sandbox_t *s = sandbox_open(
        secret->game, PLATFORMS_OWN ",'hostSees':'%s','seed':'secret %u','%s':{'rounds':%d}",
        secret->host_sees_all ? "all" : "", seed, is_hunt ? "houseRules" : "gyulRules", 2 * ROUNDS);
    if (!is_hunt || strcmp(secret->phase, "draft") == 0) {
        sandbox_skip_to(s, secret->phase, 1);
        return s;
    }
    sandbox_draft_mild_powers(s);
    while (strcmp(secret->phase, "round") == 0 && sandbox_view(s, ANN)->you->n_cards < 2 &&
           round_of(s) < ROUNDS)
        play_round(s, seed);
    return s;
}

/* False if this seed gave ann nothing to keep secret. */
static bool check_secret(const secret_t *secret, uint32_t seed) {
    sandbox_t *pair[2] = {reach(secret, seed), reach(secret, seed)};
    const Hap__V1__View *view = sandbox_view(pair[0], ANN);
    const Hap__V1__Player *ann = view->you;
    bool is_usable =
        view->sheet || strcmp(secret->phase, "round") != 0 ||
        (ann->n_cards >= 2 && strcmp(ann->cards[0], ann->cards[ann->n_cards - 1]) != 0);
    for (int twin = 0; is_usable && twin < 2; twin++) {
        random_t random;
        sandbox_random(&random, seed);
        secret->act(pair[twin], twin, &random);
        sandbox_wait(pair[twin], sandbox_time_left(pair[twin]) - 1); /* Past the reminder. */
    }
    if (is_usable) {
        assert_false(heard_the_same(pair, __builtin_ctz(secret->insiders)));
        assert_kept(pair, secret, seed);
    }
    if (is_usable && secret->lifetime != UNTIL_CLOSE) {
        for (int twin = 0; twin < 2; twin++)
            while (round_of(pair[twin]) < 2 * ROUNDS) play_round(pair[twin], seed);
        assert_kept(pair, secret, seed);
    }
    if (is_usable && secret->lifetime == FOR_EVER) {
        for (int twin = 0; twin < 2; twin++) sandbox_close(pair[twin]);
        assert_kept(pair, secret, seed);
    }
    for (int twin = 0; twin < 2; twin++) sandbox_destroy(&pair[twin]);
    return is_usable;
}

/* Rules: K, T3, Y9. */
static void no_outsider_can_tell_two_matches_that_differ_in_a_secret(void **state) {
    (void)state;
    int wanted = getenv("HAP_LONG") ? 40 : 2;
    uint32_t seed = 0;
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        for (int checked = 0; checked < wanted; seed++) checked += check_secret(&secrets[i], seed);
}

/* Rules: K. */
static void a_host_who_sees_all_learns_of_play_alone_and_nobody_else_learns_more(void **state) {
    (void)state;
    int wanted = getenv("HAP_LONG") ? 40 : 1;
    uint32_t seed = 0;
    for (size_t i = 0; i < COUNT_OF(secrets); i++) {
        secret_t secret = secrets[i];
        secret.host_sees_all = true;
        if (strcmp(secret.game, "hap-hunt") != 0) continue;
        for (int checked = 0; checked < wanted; seed++) checked += check_secret(&secret, seed);
    }
}

static void the_comparison_notices_what_is_public(void **state) {
    (void)state;
    sandbox_t *pair[2] = {reach(&secrets[4], 1), reach(&secrets[4], 1)};
    assert_true(heard_the_same(pair, CY));
    CALL(pair[1], ANN, "SetReady", NO_FIELDS);
    assert_false(heard_the_same(pair, CY));
    assert_false(heard_the_same(pair, AS_SPECTATOR));
    for (int twin = 0; twin < 2; twin++) sandbox_destroy(&pair[twin]);
}

/* Somebody acts in both matches, and only what they do differs. */
static void act_in_secret(sandbox_t *s, bool is_twin) {
    const Hap__V1__View *view = sandbox_view(s, ANN);
    const Hap__V1__Player *you = view->you;
    CALL(s, ANN, "SubmitOrder", "'round':%u,'order':{%s}", view->round,
         sandbox_move(s, view, is_twin ? you->n_legal_moves - 1 : 0));
    /* The platform cannot tell an offer from a message, nor who made either. */
    if (is_twin)
        offer(s, "'give':{'powers':['bonus-1']}");
    else
        CALL(s, CY, "SendChat", "'to':'bob','text':'psst'");
    CALL(s, DEE, "SendChat", "'to':'cy','text':'%s'", is_twin ? "yes" : "certainly not");
    sandbox_wait(s, sandbox_time_left(s) - 1); /* Past the reminder. */
}

/* Rules: K. */
static void webhooks_tell_who_must_act_and_never_what_or_why(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 3; seed++) {
        sandbox_t *pair[2] = {reach(&secrets[4], seed), reach(&secrets[4], seed)};
        const char *told[2][PLATFORM_WEBHOOKS];
        for (int twin = 0; twin < 2; twin++) {
            act_in_secret(pair[twin], twin);
            sandbox_close(pair[twin]);
            for (webhook_number_t kind = 0; kind < PLATFORM_WEBHOOKS; kind++)
                told[twin][kind] = sandbox_webhooks(pair[twin], kind);
        }
        assert_false(heard_the_same(pair, BOB));
        assert_contains(told[0][WEBHOOK_OF_DEPLOYMENT], "user.waiting");
        for (webhook_number_t kind = 0; kind < PLATFORM_WEBHOOKS; kind++) {
            assert_contains(told[0][kind], "hush-value");
            assert_string_equal(told[0][kind], told[1][kind]);
        }
        for (int twin = 0; twin < 2; twin++) sandbox_destroy(&pair[twin]);
    }
}

/* Rules: B1, Y2. */
static void a_supplied_board_is_secret_from_everybody_until_it_is_in_play(void **state) {
    (void)state;
    const char *rest = "'star-red-grey','star-red-white','star-blue-black','star-blue-grey',"
                       "'star-blue-white','star-green-black','star-green-grey','star-green-white'";
    const secret_t board = {.name = "the board"};
    sandbox_t *hunts[2];
    sandbox_t *gyuls[2];
    for (int twin = 0; twin < 2; twin++) {
        hunts[twin] = sandbox_open("hap-hunt", FOUR_SEATS ",'board':[{'at':'B2','card':'%s'}]",
                                   twin ? "SRB" : "CGW");
        sandbox_close(hunts[twin]);
        gyuls[twin] =
            sandbox_open("gyul-hap", FOUR_SEATS ",'gyulBoards':[{'symbols':['%s-red-black',%s]}]",
                         twin ? "sun" : "moon", rest);
    }
    assert_kept(hunts, &board, 0);
    assert_kept(gyuls, &board, 0);
    for (int twin = 0; twin < 2; twin++) {
        sandbox_skip_to(hunts[twin], "placement", 0);
        sandbox_close(gyuls[twin]);
    }
    assert_false(heard_the_same(hunts, AS_SPECTATOR) || heard_the_same(gyuls, AS_SPECTATOR));
    for (int twin = 0; twin < 2; twin++) {
        sandbox_destroy(&hunts[twin]);
        sandbox_destroy(&gyuls[twin]);
    }
}

/* Two boards of twelve haps and of none. */
#define FULL_BOARD                                                                                 \
    "{'symbols':['star-red-black','star-red-grey','star-red-white','star-blue-black',"             \
    "'star-blue-grey','star-blue-white','star-green-black','star-green-grey','star-green-white']}"
#define BARREN_BOARD                                                                               \
    "{'symbols':['star-red-black','moon-red-grey','moon-red-white','moon-blue-black',"             \
    "'sun-blue-grey','sun-blue-white','moon-green-black','sun-green-grey','sun-green-white']}"

enum { WINDOW_ROUND_MS = 300 * SECOND_MS };

/* A window of two rounds, which the user in Dee's seat hosts if `host_plays`. */
static sandbox_t *open_window(const char *first_board, const char *second_board, bool host_plays,
                              bool verdicts_at_end) {
    sandbox_t *s = sandbox_new("gyul-hap");
    CALL(s, host_plays ? AS_USER : AS_PLATFORM, "CreateMatch",
         "'game':'gyul-hap','listed':true,'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},"
         "{'name':'dee','me':%s}],'gyulBoards':[%s,%s],'gyulRules':{'windowSeconds':86400,"
         "'rounds':2,'skipTest':true,'verdictsAtEnd':%s}",
         host_plays ? "true" : "false", first_board, second_board,
         verdicts_at_end ? "true" : "false");
    for (int who = ANN; host_plays && who <= CY; who++)
        CALL(s, AS_CLAIM + who, "ClaimSeat", NO_FIELDS);
    return s;
}

/* Ann plays a round: all of it at once, or one wrong answer. Either way its length goes by. */
static void play_own_round(sandbox_t *s, uint32_t round, bool is_solved) {
    const Hap__V1__StartRoundResponse *dealt = CALL(s, ANN, "StartRound", "'round':%u", round);
    gyul_board_t board;
    assert_int_equal(gyul_board_parse(&board, dealt->symbols, dealt->n_symbols, NULL), STATUS_OK);
    assert_true(board.hap_count == 0 || board.hap_count == GYUL_HAPS_MAX);
    for (int i = 0; is_solved && i < board.hap_count; i++)
        CALL(s, ANN, "SubmitAnswer", "'round':%u,'text':'%s'", round,
             gyul_triple_text(board.haps[i]).text);
    CALL(s, ANN, "SubmitAnswer", "'round':%u,'text':'%s'", round, is_solved ? "gyul" : "123");
    sandbox_wait(s, WINDOW_ROUND_MS);
}

/* The platform's webhooks and the listings count as heard by the spectator. */
static void overhear_platform(sandbox_t *const pair[2]) {
    for (int twin = 0; twin < 2; twin++) {
        sandbox_t *s = pair[twin];
        buffer_printf(&s->heard[AS_SPECTATOR], "%s%s",
                      sandbox_json(s, view_summary(s->match, &s->arena)),
                      sandbox_webhooks(s, WEBHOOK_OF_DEPLOYMENT));
    }
}

/* Checks the secret past the reminder, and that the window's close then gives it away. */
static void assert_kept_until_window_closes(sandbox_t *pair[2], const secret_t *secret) {
    overhear_platform(pair);
    assert_kept(pair, secret, 0);
    for (int twin = 0; twin < 2; twin++)
        sandbox_wait(pair[twin], sandbox_time_left(pair[twin]) - 1);
    overhear_platform(pair);
    assert_kept(pair, secret, 0);
    for (int twin = 0; twin < 2; twin++) {
        sandbox_wait(pair[twin], 1);
        CALL(pair[twin], BOB, "ListRounds", NO_FIELDS);
        CALL(pair[twin], AS_SPECTATOR, "ListRounds", NO_FIELDS);
    }
    assert_false(heard_the_same(pair, BOB) || heard_the_same(pair, AS_SPECTATOR));
    for (int twin = 0; twin < 2; twin++) sandbox_destroy(&pair[twin]);
}

/* Rules: Y11, Y12, Y14. */
static void a_windows_board_and_its_number_of_haps_are_secret_until_one_starts_it(void **state) {
    (void)state;
    sandbox_t *pair[2];
    for (int twin = 0; twin < 2; twin++)
        pair[twin] = open_window(twin ? FULL_BOARD : BARREN_BOARD, FULL_BOARD, false, false);
    assert_kept_until_window_closes(pair, &(secret_t){.name = "the first board"});

    for (int twin = 0; twin < 2; twin++) {
        pair[twin] = open_window(FULL_BOARD, twin ? FULL_BOARD : BARREN_BOARD, false, false);
        play_own_round(pair[twin], 1, true);
        CALL(pair[twin], BOB, "StartRound", "'round':1");
    }
    assert_kept(pair, &(secret_t){.name = "the next board"}, 0);
    for (int twin = 0; twin < 2; twin++) play_own_round(pair[twin], 2, true);
    assert_false(heard_the_same(pair, ANN));
    assert_kept_until_window_closes(pair, &(secret_t){.name = "a board", .insiders = 1 << ANN});
}

/* Rules: Y13, Y14. */
static void
a_rivals_result_is_secret_until_the_window_closes_even_from_a_playing_host(void **state) {
    (void)state;
    for (int host_plays = 0; host_plays < 2; host_plays++) {
        sandbox_t *pair[2];
        for (int twin = 0; twin < 2; twin++) {
            pair[twin] = open_window(FULL_BOARD, FULL_BOARD, host_plays, false);
            for (uint32_t round = 1; round <= 2; round++) play_own_round(pair[twin], round, twin);
        }
        /* A host who does not play is told when Ann finishes, and the comparison notices that. */
        assert_int_equal(heard_the_same(pair, AS_HOST), host_plays);
        secret_t result = {.name = "a result", .insiders = host_plays ? 1 << ANN : ANN_AND_HOST};
        assert_kept_until_window_closes(pair, &result);
    }
}

/* Rules: Y14, Y15. */
static void whether_a_rival_has_started_or_was_cut_off_is_secret(void **state) {
    (void)state;
    sandbox_t *pair[2];
    for (int twin = 0; twin < 2; twin++) {
        sandbox_t *s = pair[twin] = open_window(FULL_BOARD, FULL_BOARD, false, false);
        if (twin) CALL(s, ANN, "StartRound", "'round':1");
        assert_true(sandbox_outage(s, WINDOW_ROUND_MS));
    }
    /* The platform is asked to call Ann back, so its webhooks do differ. */
    assert_kept(pair, &(secret_t){.name = "a void round", .insiders = ANN_AND_HOST}, 0);
    for (int twin = 0; twin < 2; twin++) sandbox_destroy(&pair[twin]);
}

/* Rules: Y8, Y14. Ann's GYUL is right in one match and early in the other, and she cannot tell. */
static void held_back_verdicts_are_secret_from_their_own_player(void **state) {
    (void)state;
    for (int is_held_back = 0; is_held_back < 2; is_held_back++) {
        sandbox_t *pair[2];
        for (int twin = 0; twin < 2; twin++) {
            sandbox_t *s = pair[twin] =
                open_window(twin ? FULL_BOARD : BARREN_BOARD, FULL_BOARD, false, is_held_back);
            CALL(s, ANN, "StartRound", "'round':1");
            CALL(s, ANN, "SubmitAnswer", "'round':1,'text':'gyul 123'");
        }
        for (int stage = 0; stage < 2; stage++) {
            const char *seen[2];
            for (int twin = 0; twin < 2; twin++) {
                sandbox_t *s = pair[twin];
                sandbox_wait(s, stage * (int64_t)WINDOW_ROUND_MS);
                Hap__V1__View *view = sandbox_view(s, ANN);
                view->n_symbols = 0; /* She does see that the boards differ. */
                if (view->window->n_played) view->window->played[0]->n_symbols = 0;
                seen[twin] = arena_printf(&s->arena, "%s%s%s", sandbox_json(s, view),
                                          sandbox_json(s, CALL(s, ANN, "ListEvents", NO_FIELDS)),
                                          sandbox_posts(s, s->n_log - 1, true).of[ANN]);
            }
            assert_int_equal(strcmp(seen[0], seen[1]) == 0, is_held_back);
        }
        assert_kept_until_window_closes(pair,
                                        &(secret_t){.name = "a verdict", .insiders = 1 << ANN});
    }
}

/* Rules: K. */
static void the_seed_appears_only_at_the_end(void **state) {
    (void)state;
    const char *seed = "an easily found seed";
    sandbox_t *s =
        sandbox_open("hap-hunt", FOUR_SEATS ",'seed':'%s','houseRules':{'rounds':2}", seed);
    assert_true(sandbox_view(s, ANN)->settings->seed_chosen);
    sandbox_skip_to(s, "round", 2);
    for (int who = CY; who <= AS_HOST; who += AS_HOST - CY) {
        pry(s, who);
        assert_null(memmem(s->heard[who].data, s->heard[who].size, seed, strlen(seed)));
    }
    sandbox_close(s);
    assert_string_equal(sandbox_view(s, AS_SPECTATOR)->seed, seed);
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_outsider_can_tell_two_matches_that_differ_in_a_secret),
        cmocka_unit_test(a_host_who_sees_all_learns_of_play_alone_and_nobody_else_learns_more),
        cmocka_unit_test(the_comparison_notices_what_is_public),
        cmocka_unit_test(webhooks_tell_who_must_act_and_never_what_or_why),
        cmocka_unit_test(a_supplied_board_is_secret_from_everybody_until_it_is_in_play),
        cmocka_unit_test(a_windows_board_and_its_number_of_haps_are_secret_until_one_starts_it),
        cmocka_unit_test(
            a_rivals_result_is_secret_until_the_window_closes_even_from_a_playing_host),
        cmocka_unit_test(whether_a_rival_has_started_or_was_cut_off_is_secret),
        cmocka_unit_test(held_back_verdicts_are_secret_from_their_own_player),
        cmocka_unit_test(the_seed_appears_only_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
