/* Seeded matches with random adjustments and freezes keep the rules' invariants, and replay. */
#include <math.h>
#include <stdlib.h>

#include "clients/cli/offline/scenario.h"
#include "common/games/games.h"
#include "common/games/hunt/state.h"
#include "common/match/lifetime.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

enum { SEATS = 4, ROUNDS = 7 };
static const char *const names[SEATS] = {"ann", "bob", "cy", "dee"};

typedef struct {
    sandbox_t *s;
    random_t random;
    uint32_t seed;
    unsigned adjusted, frozen;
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

static void adjust(play_t *play, unsigned seat) {
    sandbox_t *s = play->s;
    const hunt_t *game = &hunt_state(s->match)->game;
    int tenths = (int)draw(play, 61) - 30;
    const char *at = draw(play, 3) ? "" : square_name(draw(play, SQUARE_COUNT));
    const char *added = some_item(play, NULL);
    const char *removed = some_item(play, hunt_holdings(game, seat, &s->arena));
    status_t status =
        sandbox_try(s, AS_HOST, "AdjustPlayer",
                    "'player':'%s','reason':'why','points':%g,'at':'%s','add':{%s},'remove':{%s}",
                    names[seat], tenths / 10.0, at, added, removed);
    play->adjusted += status == STATUS_OK;
}

static void trade(play_t *play, int seat) {
    sandbox_t *s = play->s;
    uint32_t round = s->match->round;
    int other = (int)draw(play, SEATS);
    if (sandbox_try(s, seat, "OfferTrade", "'round':%u,'to':'%s','give':{%s}", round, names[other],
                    some_item(play, sandbox_view(s, seat)->you)) == STATUS_OK &&
        draw(play, 4))
        sandbox_try(s, other, "AcceptTrade", "'round':%u,'offerId':'%s'", round,
                    ((Hap__V1__OfferTradeResponse *)s->reply)->offer->id);
}

static void act(play_t *play) {
    sandbox_t *s = play->s;
    int seat = (int)draw(play, SEATS);
    const seat_t *held = &s->match->seats[seat];
    uint32_t kind = draw(play, 16);
    if (kind < 4 && is_hunt(play)) {
        adjust(play, seat);
    } else if (kind == 4) {
        play->frozen += sandbox_try(s, AS_HOST, "FreezeSeat", "'player':'%s','reason':'why'",
                                    names[seat]) == STATUS_OK;
    } else if (kind < 8 && held->is_frozen) {
        CALL(s, AS_PLATFORM, "ReplacePlayer", "'player':'%s','bot':'%s'", names[seat],
             seat == DEE ? "greedy" : "");
    } else if (kind >= 14) {
        sandbox_close(s);
    } else if (!held->is_bot && !held->is_frozen && kind < 10 && is_hunt(play)) {
        trade(play, seat);
    } else if (!held->is_bot && !held->is_frozen) {
        const Hap__V1__Player *you = sandbox_view(s, seat)->you;
        if (strcmp(you->control, "distance") != 0) sandbox_play(s, seat, &play->random);
    }
}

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
    double sum = 0;
    for (size_t after = 0, more = true; more;) {
        const Hap__V1__ListRoundsResponse *page =
            CALL(play->s, seat, "ListRounds", "'after':%zu", after);
        for (size_t i = 0; i < page->n_rounds; i++)
            for (size_t n = 0; n < page->rounds[i]->n_log; n++)
                if (!strcmp(page->rounds[i]->log[n]->player, names[seat]))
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

static void check_end(play_t *play) {
    sandbox_t *s = play->s;
    const Hap__V1__View *view = sandbox_view(s, AS_HOST);
    for (size_t i = 0; i < SEATS; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        if (strcmp(line->forfeit, "frozen") != 0) continue;
        CHECK(play, !line->tol && !line->tod && !line->moe && !line->head_of_household);
        CHECK(play, line->rank == view->standings[SEATS - 1]->rank && line->rank > 1);
    }
    match_t *again = match_new(s->match->id, all_games);
    replay_t replay;
    replay_open_on(&replay, again, 0, sandbox_log_copy(s));
    while (replay_next(&replay)) continue;
    CHECK(play, replay_close(&replay, NULL) == STATUS_OK);
    CHECK(play, !strcmp(sandbox_json(s, view_public(again, &s->arena)),
                        sandbox_json(s, view_public(s->match, &s->arena))));
    match_destroy(&again);

    const Hap__V1__ExportResponse *export = CALL(s, AS_SPECTATOR, "Export", NO_FIELDS);
    if (match_audit(export, NULL, &s->problem) != STATUS_OK)
        fail_msg("seed %u: %s", play->seed, s->problem.text);
    if (!is_hunt(play)) return;
    for (int seat = ANN; seat <= CY; seat++) check_points_add_up(play, seat);
    for (uint32_t round = 1; round <= ROUNDS; round++) check_scenario(play, export, round);
}

static void random_adjustments_and_freezes_break_nothing(void **state) {
    (void)state;
    const char *first = getenv("HAP_SEED");
    uint32_t count = getenv("HAP_LONG") ? 400 : 8;
    play_t play = {.seed = first ? (uint32_t)strtoul(first, NULL, 10) : 0};
    for (uint32_t i = 0; i < count; i++, play.seed++) {
        sandbox_random(&play.random, play.seed);
        play.s = sandbox_open(is_hunt(&play) ? "hap-hunt" : "gyul-hap",
                              "'seats':[{'name':'ann'},{'name':'bob'},{'name':'cy'},"
                              "{'name':'dee','bot':'greedy'}],'seed':'%u','%s':{'rounds':%d}",
                              play.seed, is_hunt(&play) ? "houseRules" : "gyulRules",
                              is_hunt(&play) ? ROUNDS : 2);
        while (!match_is_over(play.s->match)) {
            act(&play);
            if (!is_hunt(&play)) continue;
            check_position(&play);
            if (draw(&play, 20) == 0) check_points_add_up(&play, (int)draw(&play, DEE));
        }
        check_end(&play);
        sandbox_destroy(&play.s);
    }
    CHECK(&play, play.adjusted > 4 * count && play.frozen > count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_adjustments_and_freezes_break_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
