/* Seeded matches that mix all of a host's tools with play, substitutes, bans and erasures keep the
 * rules' invariants, replay, and come to an end. HAP_SEED names the first match. */
#include <math.h>
#include <stdlib.h>

#include "clients/cli/offline/scenario.h"
#include "common/auth/user.h"
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/hunt/state.h"
#include "common/match/access.h"
#include "common/match/cohosts.h"
#include "common/record/audit.h"
#include "tests/support/posts.h"
#include "tests/support/webhooks.h"

enum { SEATS = 4, USERS = 6, HOSTING_USER = USERS - 1, ROUNDS = 7, STEPS = 250 };
enum { HOUR_MS = 3600 * SECOND_MS, COMMANDS_MAX = 128 };

/* What no view, event, post, webhook or export may hold, except that a post may mention the id. */
#define TOKEN "hush"
#define DISCORD_ID "123456789012345678"

typedef struct {
    sandbox_t *s;
    random_t random;
    uint32_t seed;
    unsigned stored[COMMANDS_MAX], entered, returned, erased;
} play_t;

#define CHECK(play, condition)                                                                     \
    do {                                                                                           \
        if (!(condition)) fail_msg("seed %u: %s", (play)->seed, #condition);                       \
    } while (0)

static uint32_t draw(play_t *play, size_t bound) {
    return random_below(&play->random, bound);
}

static bool is_hunt(const play_t *play) {
    return play->seed % 4 != 3;
}

static const char *name_of(const play_t *play, int seat) {
    return play->s->match->seats[seat].name;
}

static bool can_play(const play_t *play, int seat) {
    const seat_t *held = &play->s->match->seats[seat];
    return !held->is_bot && !held->is_frozen;
}

static int some_host(play_t *play) {
    if (cohosts_count(play->s->match) && draw(play, 3) == 0) return AS_COHOST;
    return draw(play, 4) ? AS_HOST : AS_PLATFORM;
}

/* One item, or none. Given `held`, it is mostly something that this player holds. */
static const char *some_item(play_t *play, const Hap__V1__Player *held) {
    arena_t *arena = &play->s->arena;
    switch (draw(play, 8)) {
    case 0:
        return arena_printf(arena, "'cards':['%s']",
                            held && held->n_cards ? held->cards[0] : card_name(draw(play, 27)));
    case 1:
        return arena_printf(arena, "'moves':[%u]", 1 + draw(play, 4));
    case 2:
        return arena_printf(arena, "'cardinals':['%s']",
                            held && held->n_cardinals ? held->cardinals[0] : "NS");
    case 3:
    case 4:
        return arena_printf(arena, "'powers':['%s']",
                            held && held->n_powers ? held->powers[0] : power_name(draw(play, 25)));
    case 5:
        return draw(play, 3) ? "" : "'tome':true";
    default:
        return "";
    }
}

/* --- What can happen. The match is free to refuse most of it. ------------------------------- */

static void submit(play_t *play, int seat) {
    sandbox_t *s = play->s;
    if (!can_play(play, seat)) return;
    const Hap__V1__View *view = sandbox_view(s, seat);
    if (strcmp(view->you->control, "distance") != 0) sandbox_play(s, seat, &play->random);
    if (draw(play, 2)) sandbox_try(s, seat, "SetReady", NO_FIELDS);
}

static void trade(play_t *play, int seat) {
    sandbox_t *s = play->s;
    if (!is_hunt(play) || !can_play(play, seat)) return;
    uint32_t round = s->match->round;
    int other = (int)draw(play, SEATS);
    if (sandbox_try(s, seat, "OfferTrade", "'round':%u,'to':'%s','give':{%s}", round,
                    name_of(play, other),
                    some_item(play, sandbox_view(s, seat)->you)) == STATUS_OK &&
        draw(play, 4))
        sandbox_try(s, other, "AcceptTrade", "'round':%u,'offerId':'%s'", round,
                    ((Hap__V1__OfferTradeResponse *)s->reply)->offer->id);
}

static void adjust(play_t *play, int seat) {
    sandbox_t *s = play->s;
    if (!is_hunt(play)) return;
    const hunt_t *game = &hunt_state(s->match)->game;
    int tenths = (int)draw(play, 61) - 30;
    const char *at = draw(play, 3) ? "" : square_name(draw(play, SQUARE_COUNT));
    const char *added = some_item(play, NULL);
    const char *removed = some_item(play, hunt_holdings(game, seat, &s->arena));
    sandbox_try(s, some_host(play), "AdjustPlayer",
                "'player':'%s','reason':'why','points':%g,'at':'%s','add':{%s},'remove':{%s}",
                name_of(play, seat), tenths / 10.0, at, added, removed);
}

static const char *some_submission(play_t *play, int seat) {
    sandbox_t *s = play->s;
    if (!is_hunt(play)) return draw(play, 4) ? "'answer':'1. 147'" : "'answer':'gyul'";
    if (s->match->phase == &HUNT_PHASE_DRAFT)
        return arena_printf(&s->arena, "'picks':['card-%u','bonus-2']", 1 + draw(play, 5));
    if (s->match->phase != &HUNT_PHASE_ROUND)
        return arena_printf(&s->arena, "'start':'%s'", square_name(draw(play, SQUARE_COUNT)));
    const char *move = sandbox_move(s, sandbox_view(s, seat), draw(play, 1000));
    const char *victim = draw(play, 4) ? "" : name_of(play, (int)draw(play, SEATS));
    return arena_printf(&s->arena, "'order':{%s,'attack':'%s'}", move, victim);
}

static void enter(play_t *play, int seat) {
    if (play->s->match->seats[seat].is_bot) return;
    const char *submission = some_submission(play, seat);
    sandbox_try(play->s, some_host(play), "EnterSubmission", "'player':'%s','round':%u,%s",
                name_of(play, seat), play->s->match->round, submission);
}

static void close_phase(play_t *play, int seat) {
    (void)seat;
    const match_t *match = play->s->match;
    sandbox_try(play->s, some_host(play), "ClosePhase", "'phase':'%s','round':%u",
                match->phase->name, match->round);
}

static void reopen(play_t *play, int seat) {
    (void)seat;
    const match_t *match = play->s->match;
    sandbox_try(play->s, some_host(play), "ReopenPhase", "'phase':'%s','round':%u,'reason':'why'",
                match->reported_phase ? match->reported_phase->name : "pregame",
                match->reported_round);
}

static void freeze(play_t *play, int seat) {
    sandbox_try(play->s, some_host(play), "FreezeSeat", "'player':'%s','reason':'why'",
                name_of(play, seat));
}

/* Mostly it is a seat that is out of play that gets a person. */
static void replace(play_t *play, int seat) {
    sandbox_t *s = play->s;
    if (can_play(play, seat) && draw(play, 3)) return;
    uint32_t user = draw(play, USERS);
    if (seat == DEE || draw(play, 8) == 0)
        sandbox_try(s, AS_PLATFORM, "ReplacePlayer", "'player':'%s','bot':'greedy'",
                    name_of(play, seat));
    else
        sandbox_try(s, AS_PLATFORM, "ReplacePlayer",
                    "'player':'%s','name':'user%u','userId':'id-%u'", name_of(play, seat), user,
                    user);
}

static void pass_time(play_t *play, int seat) {
    (void)seat;
    bool is_slow = play->s->match->settings.correspondence;
    sandbox_wait(play->s, (1 + draw(play, 30)) * (int64_t)(is_slow ? HOUR_MS : 2 * SECOND_MS));
}

static void move_clock(play_t *play, int seat) {
    sandbox_t *s = play->s;
    static const char *const rules[] = {"'earlyClose':false", "'earlyClose':true", "'extensions':2",
                                        "'noSchedule':true",
                                        "'schedule':{'at':'21:00','zone':'Asia/Seoul'}"};
    Hap__V1__SetDeadlineRequest deadline = HAP__V1__SET_DEADLINE_REQUEST__INIT;
    deadline.deadline = timestamp_new(&s->arena, s->now_ms + 1 + draw(play, HOUR_MS));
    uint32_t kind = draw(play, 6);
    int host = some_host(play);
    if (s->match->paused_ms || kind == 0)
        sandbox_try(s, host, s->match->paused_ms ? "ResumeMatch" : "PauseMatch", NO_FIELDS);
    else if (kind == 1)
        sandbox_send(s, host, &deadline.base);
    else if (kind == 2)
        sandbox_try(s, seat, "RequestExtension", NO_FIELDS);
    else
        sandbox_try(s, host, "SetClockRules", "%s", rules[draw(play, COUNT_OF(rules))]);
}

static void talk(play_t *play, int seat) {
    int who = draw(play, 2) ? seat : some_host(play);
    const char *other = name_of(play, (int)draw(play, SEATS));
    sandbox_try(play->s, who, "SendPrivateChat", "'players':['%s','%s'],'host':%s,'text':'psst'",
                name_of(play, seat), other, draw(play, 2) ? "true" : "false");
}

static void share_hosting(play_t *play, int seat) {
    sandbox_try(play->s, AS_HOST, draw(play, 3) ? "AddCohost" : "RemoveCohost", "'name':'help%d'",
                seat);
}

static void set_channel(play_t *play, int seat) {
    sandbox_t *s = play->s;
    int who = draw(play, 2) ? seat : some_host(play);
    const char *url = arena_printf(
        &s->arena, "'url':'https://discord.test/api/webhooks/10000000000000000%u/" TOKEN "'",
        draw(play, 6));
    if (draw(play, 4) == 0)
        sandbox_try(s, who, "SetMatchChannel", "%s", url);
    else
        sandbox_try(s, who, "SetSeatChannel", "'player':'%s',%s", name_of(play, seat), url);
    sandbox_try(s, who, "SetMention", "'player':'%s','discordId':'" DISCORD_ID "'",
                name_of(play, seat));
}

static void ban(play_t *play, int seat) {
    sandbox_t *s = play->s;
    player_key_t key = player_key(arena_printf(&s->arena, "u:id-%d", seat));
    Hap__V1__NoteBanRequest note = HAP__V1__NOTE_BAN_REQUEST__INIT;
    note.player_key = key.text;
    note.from_ms = note.until_ms = s->now_ms;
    sandbox_send(s, AS_PLATFORM, &note.base);
}

static void erase(play_t *play, int seat) {
    sandbox_t *s = play->s;
    uint32_t user = draw(play, 2) ? (uint32_t)seat : draw(play, USERS);
    const char *id = arena_printf(&s->arena, "u:id-%u", user);
    Hap__V1__NoteErasureRequest note = HAP__V1__NOTE_ERASURE_REQUEST__INIT;
    sandbox_send(s, AS_USER + (int)user, &note.base);
    unsigned own = access_user_seat(s->match, id);
    play->erased += sandbox_erase(s, id);
    if (own != NOBODY)
        CHECK(play, !channel_of(s->match, own).url && !channels_mention(s->match, own));
    const char *name = arena_printf(&s->arena, "user%u", user);
    for (size_t i = 0; i < s->n_log; i++) CHECK(play, !strstr(sandbox_json(s, s->log[i]), name));
}

static void reload(play_t *play, int seat) {
    (void)seat;
    sandbox_reload(play->s);
}

static void act(play_t *play) {
    static const struct {
        unsigned weight;
        void (*run)(play_t *play, int seat);
    } acts[] = {{20, submit},      {8, trade},      {10, adjust}, {6, enter},
                {10, close_phase}, {6, reopen},     {3, freeze},  {8, replace},
                {3, pass_time},    {5, move_clock}, {2, talk},    {2, share_hosting},
                {4, set_channel},  {1, ban},        {2, erase},   {1, reload}};
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(acts); i++) total += acts[i].weight;
    size_t chosen = 0;
    for (unsigned left = draw(play, total); left >= acts[chosen].weight;)
        left -= acts[chosen++].weight;
    acts[chosen].run(play, (int)draw(play, SEATS));

    /* A player whose token was revoked fetches the next, as after a ban they may. */
    sandbox_t *s = play->s;
    for (int seat = 0; seat < SEATS; seat++)
        s->generations[seat] = s->match->seats[seat].generation;
}

/* --- What must hold ------------------------------------------------------------------------- */

/* Reading a position refuses or mends whatever the rules forbid, such as a power with two holders,
 * so a sound game comes back from its position unchanged. */
static void check_position(play_t *play) {
    sandbox_t *s = play->s;
    const hunt_t *game = &hunt_state(s->match)->game;
    const Hap__V1__Position *position = hunt_position(game, &s->arena);
    hunt_t read;
    CHECK(play, hunt_from_position(&read, position, &game->seed, NULL) == STATUS_OK);
    CHECK(play,
          !strcmp(sandbox_json(s, hunt_position(&read, &s->arena)), sandbox_json(s, position)));
    CHECK(play, read.chosen_card == game->chosen_card && read.spoiled == game->spoiled);
    CHECK(play, !memcmp(read.uses, game->uses, sizeof read.uses));
    for (unsigned seat = 0; seat < SEATS; seat++)
        CHECK(play, game->players[seat].frozen == s->match->seats[seat].is_frozen);
}

static void check_points_add_up(play_t *play, int seat) {
    if (play->s->match->seats[seat].is_bot) return;
    double sum = 0;
    for (size_t after = 0, more = true; more;) {
        const Hap__V1__ListRoundsResponse *page =
            CALL(play->s, seat, "ListRounds", "'after':%zu", after);
        for (size_t i = 0; i < page->n_rounds; i++)
            for (size_t n = 0; n < page->rounds[i]->n_log; n++)
                if (!strcmp(page->rounds[i]->log[n]->player, page->rounds[i]->players[seat]))
                    sum += page->rounds[i]->log[n]->points;
        after += page->n_rounds;
        more = page->more;
    }
    CHECK(play, fabs(sum - sandbox_view(play->s, seat)->you->score) < 0.01);
}

static void check_scenario(play_t *play, const Hap__V1__ExportResponse *export, uint32_t round) {
    sandbox_t *s = play->s;
    Hap__V1__Scenario *scenario = NULL;
    CHECK(play, match_scenario(export, round, &s->arena, &scenario, NULL) == STATUS_OK);
    adjudication_t output = {.log.arena = &s->arena, .warnings.arena = &s->arena};
    CHECK(play, adjudicate_scenario(scenario, &output, &s->problem) == STATUS_OK);
    const Hap__V1__GetHistoryResponse *history =
        CALL(s, AS_HOST, "GetHistory", "'round':%u", round);
    CHECK(play, !strcmp(sandbox_json(s, output.position), sandbox_json(s, history->position)));
}

static void check_secrets(play_t *play, const char *export) {
    sandbox_t *s = play->s;
    CHECK(play, !strstr(export, TOKEN) && !strstr(export, DISCORD_ID) && !strstr(export, "psst"));
    channel_texts_t posts = sandbox_posts(s, 0, true);
    CHECK(play, !strstr(posts.of[AS_SPECTATOR], "psst"));
    CHECK(play, !strstr(sandbox_webhooks(s, WEBHOOK_OF_DEPLOYMENT), TOKEN));
    for (int who = 0; who < SANDBOX_VIEWERS; who++) {
        const buffer_t *heard = &s->heard[who];
        CHECK(play, !strstr(posts.of[who], TOKEN));
        CHECK(play, !heard->size || !memmem(heard->data, heard->size, TOKEN, strlen(TOKEN)));
    }
}

static void check_end(play_t *play) {
    sandbox_t *s = play->s;
    const Hap__V1__View *view = sandbox_view(s, AS_HOST);
    for (size_t i = 0; i < SEATS; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        if (strcmp(line->forfeit, "frozen") != 0) continue;
        CHECK(play, !line->tol && !line->moe && !line->head_of_household && !line->tod);
        CHECK(play, line->rank == view->standings[SEATS - 1]->rank && line->rank > 1);
    }
    sandbox_reload(s);

    const Hap__V1__ExportResponse *export = CALL(s, AS_SPECTATOR, "Export", NO_FIELDS);
    buffer_t story = {0};
    if (match_audit(export, &story, &s->problem) != STATUS_OK)
        fail_msg("seed %u: %s", play->seed, s->problem.text);
    buffer_fini(&story);
    check_secrets(play, sandbox_json(s, export->record));
    if (!is_hunt(play)) return;
    for (int seat = ANN; seat <= CY; seat++) check_points_add_up(play, seat);
    for (uint32_t round = 1; round <= ROUNDS; round++) check_scenario(play, export, round);
}

/* Every fifth match is in format 1. Of the rest, a user hosts every other one, and may play too. */
static void create(play_t *play) {
    sandbox_t *s = play->s = sandbox_new(is_hunt(play) ? "hap-hunt" : "gyul-hap");
    bool is_old = play->seed % 5 == 4;
    bool is_users = !is_old && draw(play, 2);
    bool sees_all = !is_old && is_hunt(play) && draw(play, 2);
    const char *seats = !is_users
                            ? "{'name':'user0','userId':'id-0'},{'name':'user1','userId':'id-1'}"
                        : sees_all ? "{'name':'ann'},{'name':'bob'}"
                                   : "{'me':true},{'name':'bob'}";
    const char *pace = draw(play, 2) ? "live" : "correspondence";
    if (is_old) s->readable = RECORD_FORMAT_1;
    CALL(s, is_users ? AS_USER + HOSTING_USER : AS_PLATFORM, "CreateMatch",
         "'seats':[%s,{'name':'cy'},{'name':'dee','bot':'greedy'}],'seed':'%u','hostSees':'%s',"
         "'pace':'%s','replaceAfterMissed':%u,%s",
         seats, play->seed, sees_all ? "all" : "", pace, draw(play, 3),
         is_hunt(play)
             ? arena_printf(&s->arena, "'game':'hap-hunt','houseRules':{'rounds':%d}", ROUNDS)
             : "'game':'gyul-hap','gyulRules':{'rounds':2}");
    s->readable = RECORD_FORMAT;
}

static void play_match(play_t *play) {
    sandbox_random(&play->random, play->seed);
    create(play);
    sandbox_t *s = play->s;
    for (int step = 0; step < STEPS && !match_is_over(s->match); step++) {
        act(play);
        if (!is_hunt(play)) continue;
        check_position(play);
        if (draw(play, 40) == 0) check_points_add_up(play, (int)draw(play, DEE));
    }
    sandbox_wait(s, (int64_t)60 * 24 * HOUR_MS);
    CHECK(play, match_is_over(s->match));
    check_end(play);
    for (size_t i = 0; i < s->n_log; i++) {
        const entry_t *entry = s->log[i];
        assert_in_range(entry->command_case, 1, COMMANDS_MAX - 1);
        play->stored[entry->command_case]++;
        play->entered += entry->entered;
        play->returned += entry->decided && entry->decided->returned_seats;
    }
    sandbox_destroy(&play->s);
}

static void no_mix_of_a_hosts_tools_breaks_a_match(void **state) {
    (void)state;
    const char *first = getenv("HAP_SEED");
    uint32_t count = getenv("HAP_LONG") ? 400 : 20;
    play_t play = {.seed = first ? (uint32_t)strtoul(first, NULL, 10) : 0};
    for (uint32_t i = 0; i < count; i++, play.seed++) {
        if (getenv("HAP_LONG")) print_message("HAP_SEED=%u\n", play.seed);
        play_match(&play);
    }
    static const int mixed[] = {COMMAND(ADJUST_PLAYER),     COMMAND(FREEZE_SEAT),
                                COMMAND(REOPEN_PHASE),      COMMAND(SET_DEADLINE),
                                COMMAND(SET_CLOCK_RULES),   COMMAND(ADD_COHOST),
                                COMMAND(SEND_PRIVATE_CHAT), COMMAND(SET_SEAT_CHANNEL),
                                COMMAND(ACCEPT_TRADE),      COMMAND(REPLACE_PLAYER)};
    for (size_t i = 0; i < COUNT_OF(mixed); i++) CHECK(&play, play.stored[mixed[i]] > 0);
    CHECK(&play, play.stored[COMMAND(ADJUST_PLAYER)] > 4 * count);
    CHECK(&play, play.stored[COMMAND(FREEZE_SEAT)] > count);
    CHECK(&play, play.entered > count && play.returned > 0 && play.erased > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_mix_of_a_hosts_tools_breaks_a_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
