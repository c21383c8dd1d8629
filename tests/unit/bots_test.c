/* Bots at the real match layer. The test asks each bot itself and gives its command as a player's,
 * since the match would quietly drop one that it refuses. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/games.h"
#include "common/games/gyul/game.h"
#include "common/games/hunt/game.h"
#include "common/games/hunt/rules/hunt.h"
#include "common/games/hunt/state.h"
#include "common/json/json.h"
#include "common/match/commands/admit.h"
#include "common/match/due.h"
#include "common/match/lifetime.h"
#include "common/match/seats.h"
#include "common/match/view.h"
#include "tests/support/new_entry.h"

enum { SEATS_MAX = 6, COMMAND_KINDS = 64, STEPS_MAX = 40 };

typedef struct {
    unsigned commands[COMMAND_KINDS];
    unsigned extras;      /* The union of the orders' parts. */
    unsigned verdicts[3]; /* Right GYULs, and answers that lost 1 and 2 points. */
    unsigned rounds, jammed_rounds;
    int64_t first_answer_ms_min;
    double scores[BOT_KIND_COUNT];
    unsigned seats[BOT_KIND_COUNT], wins[BOT_KIND_COUNT];
} tally_t;

typedef struct {
    match_t *match;
    arena_t arena;
    unsigned number;
    const char *kinds; /* A letter for each seat: r, g or e. */
    int64_t now_ms, opened_ms;
    uint32_t phases;
    uint32_t steps[SEATS_MAX];
    tally_t *tally;
} bot_rig_t;

static bot_kind_t kind_of(const bot_rig_t *rig, unsigned seat) {
    char letter = rig->kinds[seat];
    return letter == 'e' ? BOT_EXPERT : letter == 'g' ? BOT_GREEDY : BOT_RANDOM;
}

static Hap__V1__View *view_of(bot_rig_t *rig, unsigned seat) {
    return view_whole(rig->match, &(viewer_t){HAP__V1__ROLE__ROLE_SEAT, seat}, NULL, &rig->arena);
}

static void *apply(bot_rig_t *rig, entry_t *entry) {
    problem_t problem;
    effects_t effects = {.arena = &rig->arena, .wants_reply = true};
    entry->at_ms = rig->now_ms;
    bool needs_admission = entry->role == HAP__V1__ROLE__ROLE_SEAT;
    if ((needs_admission &&
         match_admit_entry(rig->match, &(command_t){entry, &rig->arena}, &problem) != STATUS_OK) ||
        new_entry_apply(rig->match, &(command_t){entry, &rig->arena}, &effects, &problem) !=
            STATUS_OK) {
        buffer_t json = {0};
        json_write(&entry->base, JSON_ONE_LINE, &json);
        fail_msg("match %u (%s): %s: %s", rig->number, rig->kinds, buffer_text(&json),
                 problem.text);
    }
    return effects.reply;
}

static void open_match(bot_rig_t *rig, const game_t *game, const char *settings) {
    buffer_t json = {0};
    buffer_printf(&json, "{\"game\":\"%s\",\"seed\":\"%u\",%s\"seats\":[", game->name, rig->number,
                  settings);
    for (unsigned i = 0; rig->kinds[i]; i++) {
        bool has_tome = game == &hunt_game && (rig->number + i) % 11 == 0;
        buffer_printf(&json, "%s{\"name\":\"p%u\",\"tome\":%s}", i ? "," : "", i,
                      has_tome ? "true" : "false");
    }
    buffer_append_text(&json, "]}");
    ProtobufCMessage *request;
    problem_t problem;
    assert_int_equal(json_read(&rig->arena, &hap__v1__create_match_request__descriptor,
                               buffer_bytes(&json), &request, &problem),
                     STATUS_OK);
    buffer_fini(&json);

    static const keys_t keys;
    static const uint8_t entropy[MATCH_ENTROPY_SIZE];
    char id[MATCH_ID_SIZE];
    match_id_derive(id, game->service, entropy, "", "bots");
    rig->match = match_new(id, all_games);
    rig->now_ms = rig->opened_ms = 1000000;
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = HAP__V1__ROLE__ROLE_PLATFORM;
    entry_t *entry;
    match_call_t call = {&caller, request, rig->now_ms, &keys, &rig->arena, entropy};
    if (match_admit(rig->match, &call, &entry, &problem) != STATUS_OK) fail_msg("%s", problem.text);
    apply(rig, entry);
}

static bot_move_t ask(bot_rig_t *rig, unsigned seat) {
    bot_situation_t situation = {kind_of(rig, seat),
                                 view_of(rig, seat),
                                 .stream = rig->phases * SEATS_MAX + seat,
                                 .step = rig->steps[seat],
                                 .opened_ms = rig->opened_ms,
                                 .now_ms = rig->now_ms};
    return rig->match->game->bot_move(rig->match, &situation, &rig->arena);
}

static void count_order(bot_rig_t *rig, unsigned seat, const Hap__V1__Order *order) {
    if (kind_of(rig, seat) != BOT_GREEDY) return;
    rig->tally->rounds++;
    rig->tally->jammed_rounds += strcmp(view_of(rig, seat)->you->control, "none") == 0;
    const hunt_t names = {.rules_version = (uint8_t)hunt_rules_version(),
                          .player_count = SEATS_MAX,
                          .players = {{.name = "p0"},
                                      {.name = "p1"},
                                      {.name = "p2"},
                                      {.name = "p3"},
                                      {.name = "p4"},
                                      {.name = "p5"}}};
    hunt_order_t parsed;
    assert_int_equal(hunt_order_parse(&names, order, &parsed, NULL), STATUS_OK);
    rig->tally->extras |= parsed.parts;
}

static void give(bot_rig_t *rig, unsigned seat, const entry_t *command) {
    tally_t *tally = rig->tally;
    entry_t *entry = message_copy(&rig->arena, &command->base);
    entry->role = HAP__V1__ROLE__ROLE_SEAT;
    entry->seat = seat;
    assert_in_range(++rig->steps[seat], 1, STEPS_MAX);
    tally->commands[entry->command_case]++;
    if (entry->command_case == COMMAND(SUBMIT_ORDER)) {
        count_order(rig, seat, entry->submit_order->order);
    }
    const Hap__V1__SubmitAnswerResponse *reply = apply(rig, entry);
    if (entry->command_case != COMMAND(SUBMIT_ANSWER)) return;
    int points = reply->verdicts[0]->points;
    if (points < 0 || points >= 3) tally->verdicts[points < 0 ? -points : 0]++;
    int64_t after_ms = rig->now_ms - rig->opened_ms;
    if (!tally->first_answer_ms_min || after_ms < tally->first_answer_ms_min) {
        tally->first_answer_ms_min = after_ms;
    }
}

/* Asks every bot until none acts. Returns when the first wants to be asked again, or 0. */
static int64_t let_bots_act(bot_rig_t *rig) {
    for (;;) {
        bool has_acted = false;
        int64_t wake_ms = 0;
        for (unsigned seat = 0; rig->kinds[seat]; seat++) {
            bot_move_t action = ask(rig, seat);
            if (action.entry) give(rig, seat, action.entry);
            has_acted |= action.entry != NULL;
            if (action.wake_ms && (!wake_ms || action.wake_ms < wake_ms)) wake_ms = action.wake_ms;
        }
        if (!has_acted) return wake_ms;
    }
}

static void play_phase(bot_rig_t *rig) {
    for (int64_t wake_ms; (wake_ms = let_bots_act(rig));) {
        assert_true(wake_ms > rig->now_ms);
        rig->now_ms = wake_ms;
    }
    for (unsigned seat = 0; rig->kinds[seat]; seat++) {
        const Hap__V1__View *view = view_of(rig, seat);
        assert_int_equal(view->n_offers, 0);
        for (size_t i = 0; i < view->n_owed; i++) {
            const char *kind = view->owed[i]->kind;
            assert_null(strstr("picks start order", kind));
        }
    }
    for (entry_t *entry = NULL; !entry || entry->command_case != COMMAND(CLOSED);) {
        int64_t due_ms = due_time_ms(rig->match);
        if (due_ms > rig->now_ms) rig->now_ms = due_ms;
        entry = due_next(rig->match, rig->now_ms, &rig->arena);
        assert_non_null(entry);
        apply(rig, entry);
    }
    rig->phases++;
    rig->opened_ms = rig->now_ms;
    memset(rig->steps, 0, sizeof rig->steps);
    arena_reset(&rig->arena);
}

static void close_match(bot_rig_t *rig) {
    match_destroy(&rig->match);
    arena_fini(&rig->arena);
}

static void play(const game_t *game, unsigned number, const char *kinds, const char *settings,
                 tally_t *tally) {
    bot_rig_t rig = {.number = number, .kinds = kinds, .tally = tally};
    open_match(&rig, game, settings);
    while (!match_is_over(rig.match)) play_phase(&rig);
    const Hap__V1__View *view = view_of(&rig, 0);
    assert_string_equal(view->phase, "finished");
    for (size_t i = 0; i < view->n_standings; i++) {
        const Hap__V1__Standing *standing = view->standings[i];
        bot_kind_t kind = kind_of(&rig, (unsigned)(standing->name[1] - '0'));
        tally->scores[kind] += standing->score;
        tally->seats[kind]++;
        tally->wins[kind] += i == 0 && view->standings[1]->rank > 1;
    }
    close_match(&rig);
}

static unsigned match_count(unsigned usual) {
    const char *is_long = getenv("HAP_LONG");
    return is_long && *is_long == '1' ? 1000 : usual;
}

/* Half of the seats are this kind's and half the next weaker's, at tables of two, four and six. */
static tally_t contest(const game_t *game, bot_kind_t kind, unsigned matches) {
    tally_t tally = {0};
    bot_kind_t weaker = kind - 1;
    for (unsigned i = 0; i < matches; i++) {
        char kinds[SEATS_MAX + 1] = "";
        for (unsigned seat = 0; seat < 2 + i % 6 / 2 * 2; seat++)
            kinds[seat] = seats_bot_name((seat + i) % 2 ? weaker : kind)[0];
        play(game, i, kinds, "", &tally);
    }
    print_message("%s, %u matches: %s won %u with %.2f points a seat, %s %u with %.2f\n",
                  game->name, matches, seats_bot_name(kind), tally.wins[kind],
                  tally.scores[kind] / tally.seats[kind], seats_bot_name(weaker),
                  tally.wins[weaker], tally.scores[weaker] / tally.seats[weaker]);
    return tally;
}

static tally_t greedy_beats_random(const game_t *game) {
    unsigned matches = match_count(120);
    tally_t tally = contest(game, BOT_GREEDY, matches);
    assert_true(tally.wins[BOT_GREEDY] > matches * 3 / 4);
    assert_true(tally.scores[BOT_GREEDY] > tally.scores[BOT_RANDOM] * 1.3);
    return tally;
}

static void expert_beats_greedy_at_hunt(void **state) {
    (void)state;
    tally_t tally = contest(&hunt_game, BOT_EXPERT, match_count(120));
    assert_true(tally.wins[BOT_EXPERT] > tally.wins[BOT_GREEDY] * 3 / 2);
}

static void greedy_beats_random_at_hunt_and_neither_is_refused(void **state) {
    (void)state;
    tally_t tally = greedy_beats_random(&hunt_game);
    print_message("greedy could not move in %u of %u rounds; %u offers, %u accepted; extras %x\n",
                  tally.jammed_rounds, tally.rounds, tally.commands[COMMAND(OFFER_TRADE)],
                  tally.commands[COMMAND(ACCEPT_TRADE)], tally.extras);
    assert_true(tally.jammed_rounds * 200 < tally.rounds);
    assert_true(tally.commands[COMMAND(ACCEPT_TRADE)] > 0);
    assert_true(tally.commands[COMMAND(DECLINE_TRADE)] > 0);
    unsigned used = ORDER_SQUARE | ORDER_TRANSFORM_FROM | ORDER_ATTACK | ORDER_TAKE_POWER;
    assert_int_equal(tally.extras & used, used);
}

static void a_table_of_greedy_bots_does_not_draft_itself_into_jams(void **state) {
    (void)state;
    tally_t tally = {0};
    for (unsigned i = 0; i < 40; i++) play(&hunt_game, i, "gggg", "", &tally);
    assert_true(tally.jammed_rounds * 200 < tally.rounds);
}

static void random_bots_are_never_refused_under_house_rules(void **state) {
    (void)state;
    tally_t tally = {0};
    for (unsigned i = 0; i < match_count(40); i++) {
        play(&hunt_game, 5000 + i, "rrrrrr",
             i % 2 ? "\"houseRules\":{\"rounds\":30,\"refillDeadHand\":true},"
                   : "\"pace\":\"correspondence\",",
             &tally);
    }
    assert_true(tally.commands[COMMAND(SUBMIT_ORDER)] >= 40 * 6 * 20);
}

static void greedy_beats_random_at_gyul_at_a_human_pace(void **state) {
    (void)state;
    tally_t tally = greedy_beats_random(&gyul_game);
    assert_true(tally.first_answer_ms_min >= 3000);
    assert_true(tally.verdicts[0] >= 4 * (tally.seats[BOT_GREEDY] + tally.seats[BOT_RANDOM]));
    assert_true(tally.verdicts[1] > 0 && tally.verdicts[2] > 0);
}

static void bots_reach_gyul_in_short_rounds(void **state) {
    (void)state;
    tally_t tally = {0};
    for (unsigned i = 0; i < 30; i++) play(&gyul_game, i, "gr", "\"phaseSeconds\":2,", &tally);
    assert_true(tally.verdicts[0] >= 30 * 2 * 4);
}

/* `json` is a view, with single quotes. */
static const entry_t *act_on(arena_t *arena, bot_kind_t kind, char *json) {
    for (char *at = json; (at = strchr(at, '\''));) *at = '"';
    Hap__V1__View *view;
    assert_int_equal(json_read(arena, &hap__v1__view__descriptor, text_bytes(json), &view, NULL),
                     STATUS_OK);
    view->settings = MESSAGE_NEW(arena, hap__v1__settings);
    view->settings->rules_version = 1;
    static hunt_state_t hunt;
    const match_t match = {.state = &hunt};
    return hunt_game.bot_move(&match, &(bot_situation_t){kind, view}, arena).entry;
}

/* The bot in seat 1 holds `SRB`, `TRB` and `TGW`; `CRB` would make a hap. */
static bool accepts(bot_kind_t kind, const char *give, const char *take) {
    arena_t arena = {0};
    char *json = arena_printf(
        &arena,
        "{'game':'hap-hunt','phase':'round','round':3,'seats':[{'name':'ann','at':'B2'},"
        "{'name':'bot','at':'C2'}],'board':[{'at':'B1','card':'CBG'}],'you':{'name':'bot','at':'C2'"
        ","
        "'cards':['SRB','TRB','TGW'],'moves':[1,2],'cardinals':['SE'],'powers':['bonus-1','card-5']"
        "},"
        "'offers':[{'id':'x','trade':{'from':'ann','to':'bot','give':{%s},'take':{%s}}}]}",
        give, take);
    const entry_t *entry = act_on(&arena, kind, json);
    bool is_accepted = entry->command_case == COMMAND(ACCEPT_TRADE);
    assert_true(is_accepted || entry->command_case == COMMAND(DECLINE_TRADE));
    arena_fini(&arena);
    return is_accepted;
}

static void greedy_takes_good_offers_only(void **state) {
    (void)state;
    assert_true(accepts(BOT_GREEDY, "'cards':['CRB']", "'cards':['TGW']"));
    assert_true(accepts(BOT_GREEDY, "'cards':['?\?\?']", ""));
    assert_false(accepts(BOT_GREEDY, "'cards':['CRB']", "'cards':['SRB']"));
    assert_false(accepts(BOT_GREEDY, "'cards':['CRB']", "'cards':['CCC']"));
    assert_false(accepts(BOT_GREEDY, "'cards':['CRB']", "'cards':['CGW']"));
    assert_false(accepts(BOT_GREEDY, "'powers':['restriction-2']", ""));
    assert_false(accepts(BOT_GREEDY, "'powers':['bonus-2']", ""));
    /* P10. These do it no harm. */
    assert_true(accepts(BOT_GREEDY, "'moves':[1]", ""));
    assert_true(accepts(BOT_GREEDY, "'cardinals':['NS']", ""));
    assert_true(accepts(BOT_GREEDY, "'moves':[1],'cards':['?\?\?','?\?\?']", ""));
    for (bot_kind_t kind = 0; kind < BOT_KIND_COUNT; kind++) {
        assert_false(accepts(kind, "'cards':['CRB']", "'powers':['bonus-1']"));
        assert_false(accepts(kind, "'cards':['CRB']", "'cardinals':['SE']"));
        assert_false(accepts(kind, "'moves':[3]", "'cards':['TGW']"));
    }
}

static void greedy_gives_away_the_card_that_jams_its_hand(void **state) {
    (void)state;
    arena_t arena = {0};
    char json[] = "{'game':'hap-hunt','phase':'round','round':5,'seats':[{'name':'ann','at':'B2'},"
                  "{'name':'bot','at':'C2'}],'you':{'name':'bot','at':'C2','control':'none',"
                  "'cards':['SRB','TRB','TGW'],'moves':[1],'cardinals':['SE'],"
                  "'powers':['restriction-2']}}";
    const entry_t *entry = act_on(&arena, BOT_GREEDY, json);
    assert_int_equal(entry->command_case, COMMAND(OFFER_TRADE));
    const Hap__V1__OfferTradeRequest *offer = entry->offer_trade;
    assert_string_equal(offer->to, "ann");
    assert_true(offer->give->n_moves == 1 && offer->give->moves[0] == 1);
    assert_int_equal(offer->give->n_cards, 2);
    arena_fini(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(greedy_beats_random_at_hunt_and_neither_is_refused),
        cmocka_unit_test(expert_beats_greedy_at_hunt),
        cmocka_unit_test(a_table_of_greedy_bots_does_not_draft_itself_into_jams),
        cmocka_unit_test(greedy_gives_away_the_card_that_jams_its_hand),
        cmocka_unit_test(random_bots_are_never_refused_under_house_rules),
        cmocka_unit_test(greedy_beats_random_at_gyul_at_a_human_pace),
        cmocka_unit_test(bots_reach_gyul_in_short_rounds),
        cmocka_unit_test(greedy_takes_good_offers_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
