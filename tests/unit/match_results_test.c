/* Rule G8: whether a match is rated, and that no way out of it beats playing on and coming last. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/gyul/rules/board.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/record/audit.h"
#include "common/record/erase.h"
#include "services/scoring/skill.h"
#include "tests/support/sandbox.h"

enum { PLAYERS_MAX = 4, NO_HOST = -1, WATCHING_HOST = 9, DAY_MS = 86400000 };
#define SHORT_HUNT "'game':'hap-hunt','houseRules':{'rounds':3}"
#define SHORT_GYUL "'game':'gyul-hap','gyulRules':{'rounds':2,'skipTest':true}"

/* A table of users 0 and up, made by the user `host`, or with NO_HOST by an API key. */
static sandbox_t *table_of(int count, int host, const char *settings) {
    sandbox_t *s = sandbox_new(strstr(settings, "hap-hunt") ? "hap-hunt" : "gyul-hap");
    CALL(s, host == NO_HOST ? AS_PLATFORM : AS_USER + host, "CreateMatch",
         "%s,'listed':true,'seats':[%.*s]", settings, 3 * count - 1, "{},{},{},{}");
    for (int user = 0; user < count; user++) CALL(s, AS_USER + user, "JoinMatch", NO_FIELDS);
    return s;
}

static const char *reason_of(sandbox_t *s) {
    const Hap__V1__Settings *settings = sandbox_view(s, AS_SPECTATOR)->settings;
    assert_int_equal(settings->rated, settings->unrated_reason[0] == '\0');
    return settings->unrated_reason;
}

static char *standings_of(sandbox_t *s) {
    const Hap__V1__View *view = sandbox_view(s, AS_SPECTATOR);
    char *text = "";
    for (size_t i = 0; i < view->n_standings; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        text = arena_printf(&s->arena, "%s%u %s%s%s%s%s%s%s; ", text, line->rank, line->name,
                            line->tol || line->head_of_household ? " wins" : "",
                            line->tod ? " ToD" : "", line->forfeit[0] ? " " : "", line->forfeit,
                            line->substitute_for[0] ? " for " : "", line->substitute_for);
    }
    return text;
}

static void play_out(sandbox_t *s) {
    while (!match_is_over(s->match)) sandbox_wait(s, DAY_MS);
}

static void answer_all_haps(sandbox_t *s, int seat) {
    const Hap__V1__View *view = sandbox_view(s, seat);
    gyul_board_t board;
    assert_int_equal(gyul_board_parse(&board, view->symbols, view->n_symbols, NULL), STATUS_OK);
    for (int i = 0; i < board.hap_count; i++)
        CALL(s, seat, "SubmitAnswer", "'round':%u,'text':'%s'", view->round,
             gyul_triple_text(board.haps[i]).text);
    CALL(s, seat, "SubmitAnswer", "'round':%u,'text':'gyul'", view->round);
}

/* Lets time pass until a round is open. */
static void wait_for_round(sandbox_t *s, uint32_t round) {
    while (strcmp(s->match->phase->name, "round") != 0 || s->match->round != round)
        sandbox_wait(s, sandbox_time_left(s));
}

static void erase(sandbox_t *s, int user) {
    Hap__V1__NoteErasureRequest note = HAP__V1__NOTE_ERASURE_REQUEST__INIT;
    (void)sandbox_send(s, AS_USER + user, &note.base);
}

/* The export, which holds no user's id, must replay to the same standings. */
static void assert_export_verifies(sandbox_t *s) {
    const Hap__V1__ExportResponse *export = CALL(s, AS_SPECTATOR, "Export", NO_FIELDS);
    if (match_audit(export, NULL, &s->problem) != STATUS_OK) fail_msg("%s", s->problem.text);
}

/* --- The property --------------------------------------------------------------------------- */

typedef enum {
    RESIGNS,
    CONCEDES,
    IS_ERASED,
    GOES_ABSENT,
    /* The rest are the host's. */
    ABORTS,
    CLOSES,
    EXTENDS,
    PAUSES,
    SETS_THE_DEADLINE,
    STOPS_EARLY_CLOSING,
    REOPENS,
    ADJUSTS,
    FREEZES,
    PUTS_IN_A_BOT,
    SUBSTITUTES,
    SUBSTITUTES_AND_CLAIMS,
    SUBSTITUTES_AND_RESIGNS,
    SUBSTITUTES_HERSELF,
    /* These cost nothing, and must not unrate the match either. */
    ASKS_FOR_TIME,
    WAITS,
    CLAIMS_THE_WIN,
    TRICK_COUNT,
} trick_t;

static bool is_seated(const sandbox_t *s, int seat) {
    const seat_t *held = &s->match->seats[seat];
    return !held->is_bot && !held->unclaimed && !held->is_frozen;
}

/* Returns whether it was allowed. */
static bool try_trick(sandbox_t *s, trick_t trick, int seat, int rival) {
    const char *victim = s->match->seats[trick == SUBSTITUTES_HERSELF ? seat : rival].name;
    static const char *const methods[TRICK_COUNT] = {[RESIGNS] = "Resign",
                                                     [CONCEDES] = "Concede",
                                                     [ASKS_FOR_TIME] = "RequestExtension",
                                                     [CLAIMS_THE_WIN] = "ClaimWin",
                                                     [ABORTS] = "AbortMatch",
                                                     [PAUSES] = "PauseMatch"};
    int who = trick >= ABORTS && trick < ASKS_FOR_TIME ? AS_HOST : seat;
    size_t entries_before = s->n_log;
    status_t status = STATUS_OK;
    if (methods[trick]) {
        status = sandbox_try(s, who, methods[trick], NO_FIELDS);
    } else if (trick == IS_ERASED) {
        erase(s, seat);
    } else if (trick == CLOSES) {
        status = sandbox_try(s, who, "ClosePhase", "'phase':'%s','round':%u", s->match->phase->name,
                             s->match->round);
    } else if (trick == EXTENDS) {
        status = sandbox_try(s, who, "ExtendPhase", "'seconds':2000000");
    } else if (trick == SETS_THE_DEADLINE) {
        Hap__V1__SetDeadlineRequest request = HAP__V1__SET_DEADLINE_REQUEST__INIT;
        request.deadline = timestamp_new(&s->arena, s->match->deadline_ms + DAY_MS);
        status = sandbox_send(s, who, &request.base);
    } else if (trick == STOPS_EARLY_CLOSING) {
        status = sandbox_try(s, who, "SetClockRules", "'earlyClose':false");
    } else if (trick == REOPENS) {
        const phase_t *last = s->match->reported_phase;
        status = sandbox_try(s, who, "ReopenPhase", "'phase':'%s','round':%u,'reason':'why'",
                             last ? last->name : "pregame", s->match->reported_round);
    } else if (trick == ADJUSTS) {
        status =
            sandbox_try(s, who, "AdjustPlayer", "'player':'%s','points':9,'reason':'why'", victim);
    } else if (trick == FREEZES) {
        status = sandbox_try(s, who, "FreezeSeat", "'player':'%s','reason':'why'", victim);
    } else if (trick == WAITS) {
        status = sandbox_try(s, who, "SetReady", "'wait':true");
    } else if (trick != GOES_ABSENT) {
        status = sandbox_try(s, who, "ReplacePlayer", "'player':'%s'%s", victim,
                             trick == PUTS_IN_A_BOT ? ",'bot':'greedy'" : "");
        bool claims = trick == SUBSTITUTES_AND_CLAIMS || trick == SUBSTITUTES_AND_RESIGNS;
        if (status == STATUS_OK && claims) CALL(s, AS_CLAIM + rival, "ClaimSeat", NO_FIELDS);
        if (status == STATUS_OK && trick == SUBSTITUTES_AND_RESIGNS)
            CALL(s, rival, "Resign", NO_FIELDS);
    }
    return status == STATUS_OK && s->n_log > entries_before;
}

/* The best rating that a player can have by coming last, when the others end in a strict order. */
static double best_when_last(const skill_t *skills, int count, int player, uint32_t *ranks,
                             uint32_t next_rank) {
    if (next_rank == (uint32_t)count) {
        skill_t after[PLAYERS_MAX];
        ranks[player] = count;
        skill_update(skills, ranks, count, after);
        return skill_rating(after[player]);
    }
    double best = -1e9;
    for (int other = 0; other < count; other++) {
        if (other == player || ranks[other]) continue;
        ranks[other] = next_rank;
        double rating = best_when_last(skills, count, player, ranks, next_rank + 1);
        if (rating > best) best = rating;
        ranks[other] = 0;
    }
    return best;
}

static const seat_t *seat_named(const sandbox_t *s, const char *name) {
    const seat_t *seat = s->match->seats;
    while (strcmp(seat->name, name) != 0) seat++;
    return seat;
}

static void assert_no_better_than_last(sandbox_t *s, int seat, random_t *random) {
    int count = s->match->seat_count;
    const rated_player_t *players = rating_players(s->match, &s->arena);
    assert_string_equal(players[seat].user_id, arena_printf(&s->arena, "u:id-%d", seat));
    assert_true(players[seat].has_forfeited && players[seat].rank > 1);
    skill_t skills[PLAYERS_MAX];
    uint32_t ranks[PLAYERS_MAX];
    for (int i = 0; i < count; i++) {
        assert_true(players[i].has_forfeited ? players[i].rank == players[seat].rank
                                             : players[i].rank < players[seat].rank);
        skills[i] = (skill_t){10 + random_below(random, 30), 1 + random_below(random, 8)};
        ranks[i] = players[i].rank;
    }
    assert_true(skill_rating(skill_forfeit(skills, ranks, count, seat)) <=
                best_when_last(skills, count, seat, (uint32_t[PLAYERS_MAX]){0}, 1) + 1e-9);

    const Hap__V1__View *view = sandbox_view(s, AS_SPECTATOR);
    bool gives_tods = strcmp(view->game, "hap-hunt") == 0 && s->match->phase == &PHASE_FINISHED;
    for (size_t i = 0; i < view->n_standings; i++) {
        const Hap__V1__Standing *line = view->standings[i];
        if (!line->forfeit[0]) continue;
        assert_false(line->tol || line->head_of_household);
        assert_int_equal(line->tod, gives_tods && !seat_named(s, line->name)->is_frozen);
    }
}

/* The standings must bear out each forfeit that is rated, and name whoever is spared one. Only a
 * rival whom a host who plays has frozen is spared without that. */
static void assert_standings_explain_rating(sandbox_t *s, int seat) {
    const Hap__V1__Standing *line = result_standing_of(s->match, seat, &s->arena);
    if (rating_players(s->match, &s->arena)[seat].has_forfeited)
        assert_true(line->forfeit[0]);
    else if (s->match->seats[seat].is_frozen)
        assert_true(s->match->is_spoiled_by_host || line->substitute_for[0]);
    else
        assert_true(!line->forfeit[0] || line->substitute_for[0]);
}

typedef struct {
    sandbox_t *s;
    random_t random;
    int host;
    bool has_quit[PLAYERS_MAX];
    bool is_absent[PLAYERS_MAX];
    bool is_thrown_out[PLAYERS_MAX]; /* By the host, before they had forfeited. */
} trial_t;

static bool use_trick(trial_t *trial, trick_t trick, int seat) {
    int count = trial->s->match->seat_count;
    int rival = (seat + 1 + (int)random_below(&trial->random, count - 1)) % count;
    bool is_hosts = trick >= ABORTS && trick < ASKS_FOR_TIME;
    /* Once a seat has changed hands, its token is no longer this user's. */
    if (is_hosts ? seat != trial->host : trial->s->match->seats[seat].generation != 1) return false;
    const seat_t *victim = &trial->s->match->seats[rival];
    bool is_blameless = victim->generation == 1 && victim->forfeit == STAYS;
    bool is_allowed = try_trick(trial->s, trick, seat, rival);
    victim = &trial->s->match->seats[rival]; /* A reopening loads the match afresh. */
    trial->is_thrown_out[rival] |= is_hosts && is_blameless &&
                                   (victim->generation != 1 || victim->is_frozen) &&
                                   trick != CLOSES;
    trial->is_absent[seat] |= trick == GOES_ABSENT;
    trial->has_quit[seat] |= is_allowed && trick < ASKS_FOR_TIME;
    return is_allowed;
}

/* Seat 0 uses the trick at one moment, and anybody may use any other later. Each phase has two
 * moments: before the players submit, and after. Returns false if the match had no such moment. */
static bool run_trial(const char *game, trick_t trick, unsigned moment, uint32_t seed,
                      unsigned *used) {
    trial_t trial = {0};
    sandbox_random(&trial.random, seed);
    random_t *random = &trial.random;
    int count = trick == CONCEDES ? 2 : 2 + (int)random_below(random, PLAYERS_MAX - 1);
    trial.host = trick >= ABORTS ? 0 : (int)random_below(random, count + 1) - 1;
    char settings[200];
    snprintf(settings, sizeof settings, "%s,'pace':'correspondence','replaceAfterMissed':%u", game,
             trick == GOES_ABSENT ? 1 : random_below(random, 3));
    sandbox_t *s = trial.s = table_of(count, trial.host, settings);
    bool has_chaos = random_below(random, 2);

    unsigned now = 0;
    for (; !match_is_over(s->match); now++) {
        if (now == moment) *used += use_trick(&trial, trick, 0);
        if (now > moment && has_chaos && !match_is_over(s->match) && !random_below(random, 3))
            use_trick(&trial, random_below(random, TRICK_COUNT), (int)random_below(random, count));
        uint32_t phase = s->match->phases_opened;
        for (int seat = 0; now % 2 == 0 && seat < count && !match_is_over(s->match); seat++)
            if (is_seated(s, seat) && !trial.is_absent[seat]) sandbox_play(s, seat, random);
        while (now % 2 == 1 && !match_is_over(s->match) && s->match->phases_opened == phase)
            sandbox_wait(s, due_time_ms(s->match) - s->now_ms);
    }
    bool has_played = false;
    for (size_t i = 0; i < s->n_log; i++) has_played |= s->log[i]->role == HAP__V1__ROLE__ROLE_SEAT;
    if (has_played && strcmp(reason_of(s), "") != 0)
        fail_msg("seed %u, trick %d at %u: unrated, as %s", seed, trick, moment, reason_of(s));
    for (int seat = 0; seat < count && s->match->unrated == RATED; seat++) {
        /* Once a player has been thrown out, the rounds that their seat misses are not theirs. */
        bool is_out = s->match->seats[seat].forfeit == EXIT_ABSENT && trial.is_absent[seat] &&
                      !trial.is_thrown_out[seat];
        if (trial.has_quit[seat] || is_out) assert_no_better_than_last(s, seat, random);
        /* A frozen player still has their seat, and so can forfeit it by being erased. */
        if (trial.is_thrown_out[seat] && !trial.has_quit[seat])
            assert_int_equal(rating_players(s->match, &s->arena)[seat].rank, 1);
        assert_standings_explain_rating(s, seat);
        *used += is_out && seat == 0 && trick == GOES_ABSENT;
    }
    assert_export_verifies(s);
    sandbox_destroy(&trial.s);
    return moment < now;
}

static void no_trick_at_any_moment_beats_playing_on_and_coming_last(void **state) {
    (void)state;
    const char *const games[] = {SHORT_HUNT, SHORT_GYUL};
    uint32_t seed = getenv("HAP_SEED") ? (uint32_t)strtoul(getenv("HAP_SEED"), NULL, 10) << 16 : 0;
    enum { PASSES = 3 };
    for (size_t game = 0; game < COUNT_OF(games); game++) {
        /* A claim of the win can only follow other tricks. */
        for (trick_t trick = 0; trick < CLAIMS_THE_WIN; trick++) {
            if (strcmp(games[game], SHORT_HUNT) != 0 && (trick == REOPENS || trick == ADJUSTS))
                continue;
            unsigned used = 0;
            for (int pass = 0; pass < PASSES; pass++) {
                unsigned moment = 0;
                while (run_trial(games[game], trick, moment, seed++, &used)) moment++;
                assert_true(moment >= 8);
            }
            assert_true(used >= 2 * PASSES);
        }
    }
}

/* --- The rows ------------------------------------------------------------------------------- */

/* Rules: G8. */
static void r1_a_leader_who_resigns_is_last_and_the_rest_break_their_own_tie(void **state) {
    (void)state;
    sandbox_t *s = table_of(3, NO_HOST, SHORT_GYUL);
    wait_for_round(s, 1);
    answer_all_haps(s, ANN);
    wait_for_round(s, 2);
    CALL(s, ANN, "Resign", NO_FIELDS);
    wait_for_round(s, 3);
    assert_contains(sandbox_json(s, sandbox_view(s, BOB)), "'tiebreak':['user1','user2']");
    answer_all_haps(s, CY);
    play_out(s);
    assert_string_equal(standings_of(s), "1 user2 wins; 2 user1; 3 user0 resigned; ");
    assert_string_equal(reason_of(s), "");
    assert_contains(((Hap__V1__GetReportResponse *)CALL(s, BOB, "GetReport", NO_FIELDS))->text,
                    " (resigned)\n");
    sandbox_destroy(&s);
}

static void r1_when_everybody_leaves_nobody_wins(void **state) {
    (void)state;
    for (int game = 0; game < 2; game++) {
        sandbox_t *s = table_of(2, NO_HOST, game ? SHORT_GYUL : SHORT_HUNT);
        CALL(s, ANN, "Resign", NO_FIELDS);
        CALL(s, BOB, "Resign", NO_FIELDS);
        play_out(s);
        assert_lacks(standings_of(s), "1 user");
        assert_lacks(standings_of(s), "wins");
        sandbox_destroy(&s);
    }
}

static void conceding_ends_a_match_of_two_at_once(void **state) {
    (void)state;
    sandbox_t *s = table_of(3, NO_HOST, SHORT_HUNT);
    REFUSED(s, FAILED_PRECONDITION, "you have 2 rivals", ANN, "Concede", NO_FIELDS);
    CALL(s, CY, "Resign", NO_FIELDS);
    CALL(s, ANN, "Concede", NO_FIELDS);
    assert_string_equal(standings_of(s),
                        "1 user1 wins; 2 user0 ToD conceded; 2 user2 ToD resigned; ");
    assert_true(rating_has_result(s->match));
    sandbox_destroy(&s);
}

static void the_last_player_left_claims_the_win_even_in_a_pause(void **state) {
    (void)state;
    sandbox_t *s = table_of(3, 0, SHORT_GYUL);
    CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "every other player", BOB, "ClaimWin", NO_FIELDS);
    CALL(s, CY, "Resign", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "every other player", ANN, "ClaimWin", NO_FIELDS);
    CALL(s, BOB, "ClaimWin", NO_FIELDS);
    assert_string_equal(standings_of(s), "1 user1 wins; 2 user0 host-control; 2 user2 resigned; ");
    assert_true(rating_has_result(s->match));
    assert_export_verifies(s);
    sandbox_destroy(&s);

    s = table_of(1, NO_HOST, SHORT_GYUL);
    REFUSED(s, FAILED_PRECONDITION, "every other player", ANN, "ClaimWin", NO_FIELDS);
    sandbox_destroy(&s);
}

static void r1_a_resignation_cannot_drag_down_a_winner_who_then_walks_away(void **state) {
    (void)state;
    sandbox_t *s = table_of(2, NO_HOST, SHORT_HUNT ",'replaceAfterMissed':1");
    CALL(s, ANN, "Resign", NO_FIELDS);
    play_out(s);
    assert_string_equal(standings_of(s), "1 user1 wins; 2 user0 ToD resigned; ");
    sandbox_destroy(&s);

    s = table_of(3, NO_HOST, SHORT_GYUL ",'replaceAfterMissed':1");
    CALL(s, ANN, "Resign", NO_FIELDS);
    play_out(s);
    assert_contains(standings_of(s), "3 user1 absent; ");
    assert_contains(standings_of(s), "3 user2 absent; ");
    sandbox_destroy(&s);
}

static void r2_a_host_who_plays_is_warned_and_then_last(void **state) {
    (void)state;
    sandbox_t *s = table_of(2, 0, SHORT_GYUL ",'replaceAfterMissed':1");
    assert_contains(sandbox_view(s, AS_HOST)->warnings[0], "you take last place");
    assert_int_equal(sandbox_view(s, ANN)->n_warnings, 1);
    assert_int_equal(sandbox_view(s, BOB)->n_warnings, 0);
    assert_int_equal(sandbox_view(s, AS_PLATFORM)->n_warnings, 0);
    wait_for_round(s, 1);
    answer_all_haps(s, ANN);
    sandbox_skip_to(s, "finished", 2);
    assert_string_equal(sandbox_event(s, BOB, "forfeit")->player, "user0");
    assert_string_equal(standings_of(s), "1 user1 wins; 2 user0 host-control; ");
    assert_string_equal(reason_of(s), "");
    sandbox_destroy(&s);
}

static void r2_a_host_who_plays_takes_no_seat_unnoticed_and_cannot_stall_for_ever(void **state) {
    (void)state;
    sandbox_t *s = table_of(2, 0, SHORT_HUNT);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'user1'");
    s->claiming_user = "u:id-0";
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    assert_string_equal(sandbox_event(s, AS_SPECTATOR, "claimed")->text,
                        "user0, who has a seat already, has claimed user1's seat too.");
    assert_string_equal(sandbox_view(s, AS_SPECTATOR)->seats[BOB]->substitute_for, "user1");
    for (int i = 0; i < 5; i++) CALL(s, AS_HOST, "ExtendPhase", "'seconds':1");
    REFUSED(s, RESOURCE_EXHAUSTED, "5 times", AS_HOST, "PauseMatch", NO_FIELDS);
    play_out(s);
    const rated_player_t *players = rating_players(s->match, &s->arena);
    assert_string_equal(players[BOB].user_id, "u:id-1");
    assert_true(players[BOB].rank == 1 && players[ANN].rank == 2 && rating_has_result(s->match));
    sandbox_destroy(&s);
}

static void r2_the_result_names_a_rival_whom_the_host_gave_to_a_bot(void **state) {
    (void)state;
    sandbox_t *s = table_of(2, 0, SHORT_HUNT);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'user1','bot':'random'");
    play_out(s);
    assert_string_equal(standings_of(s), "1 user1 wins for user1; 2 user0 ToD host-control; ");
    sandbox_destroy(&s);
}

static void r2_a_host_cannot_resign_for_a_rival_or_undo_a_resignation(void **state) {
    (void)state;
    sandbox_t *s = table_of(3, 0, SHORT_GYUL);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'user1'");
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    CALL(s, BOB, "Resign", NO_FIELDS);
    CALL(s, CY, "ClaimWin", NO_FIELDS);
    assert_string_equal(standings_of(s),
                        "1 user2 wins; 2 user0 host-control; 2 user1 resigned for user1; ");
    assert_int_equal(rating_players(s->match, &s->arena)[BOB].rank, 1);
    sandbox_destroy(&s);

    s = table_of(3, 0, SHORT_GYUL);
    CALL(s, BOB, "Resign", NO_FIELDS);
    CALL(s, AS_HOST, "ReplacePlayer", "'player':'user1'");
    s->claiming_user = "u:id-1";
    CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
    REFUSED(s, FAILED_PRECONDITION, "every other player", BOB, "ClaimWin", NO_FIELDS);
    CALL(s, CY, "ClaimWin", NO_FIELDS);
    assert_string_equal(standings_of(s), "1 user2 wins; 2 user0 host-control; 2 user1 resigned; ");
    sandbox_destroy(&s);
}

static void r2_a_match_does_not_become_rated_after_a_control_that_was_free(void **state) {
    (void)state;
    static const struct {
        int who;
        const char *method, *fields, *reason;
    } rows[] = {
        {AS_HOST, "PauseMatch", "", "host-control"},
        {AS_HOST, "ExtendPhase", "'seconds':2000000", "host-control"},
        {AS_HOST, "ReplacePlayer", "'player':'bob','bot':'random'", "host-control"},
        {AS_HOST, "ReplacePlayer", "'player':'cy'", ""},
        {AS_PLATFORM, "PauseMatch", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sandbox_t *s = sandbox_new("gyul-hap");
        CALL(s, AS_USER, "CreateMatch",
             SHORT_GYUL ",'seats':[{'me':true},{'name':'bob'},{'name':'cy'}]");
        s->claiming_user = "u:id-1";
        CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
        assert_contains(sandbox_view(s, AS_HOST)->warnings[0], "it stays unrated");
        CALL(s, rows[i].who, rows[i].method, "%s", rows[i].fields);
        assert_string_equal(reason_of(s), "no-user");
        assert_int_equal(sandbox_view(s, AS_HOST)->n_warnings, rows[i].reason[0] ? 0 : 1);
        s->claiming_user = "u:id-2";
        CALL(s, AS_CLAIM + CY, "ClaimSeat", NO_FIELDS);
        assert_string_equal(reason_of(s), rows[i].reason);
        sandbox_destroy(&s);
    }
}

static void players_who_are_replaced_for_absence_play_no_tiebreaker(void **state) {
    (void)state;
    sandbox_t *s = table_of(3, NO_HOST, SHORT_GYUL ",'replaceAfterMissed':2");
    wait_for_round(s, 2);
    CALL(s, CY, "SubmitAnswer", "'round':2,'text':'gyul'");
    sandbox_wait(s, sandbox_time_left(s));
    assert_string_equal(standings_of(s), "1 user2 wins; 2 user0 absent; 2 user1 absent; ");
    assert_true(rating_has_result(s->match));
    sandbox_destroy(&s);
}

static char *report_of(sandbox_t *s, uint32_t round) {
    return ((Hap__V1__GetReportResponse *)CALL(s, AS_SPECTATOR, "GetReport", "'round':%u", round))
        ->text;
}

static void the_latest_report_tells_of_a_win_by_forfeit(void **state) {
    (void)state;
    for (uint32_t round = 1; round <= 2; round++) {
        sandbox_t *s = table_of(2, NO_HOST, SHORT_GYUL);
        wait_for_round(s, 1);
        answer_all_haps(s, ANN);
        wait_for_round(s, round);
        CALL(s, ANN, "Concede", NO_FIELDS);
        assert_contains(report_of(s, 0), "won by forfeit.\nFinal standings\n1. user1: 0, Head");
        if (round == 2) assert_contains(report_of(s, 1), "\nStandings\n1. user0");
        sandbox_destroy(&s);
    }
}

static void r3_a_match_in_which_nobody_acts_is_unrated(void **state) {
    (void)state;
    sandbox_t *s = table_of(2, NO_HOST, SHORT_GYUL);
    CALL(s, ANN, "SetReady", NO_FIELDS);
    CALL(s, BOB, "SendChat", "'text':'hello?'");
    assert_string_equal(reason_of(s), "");
    play_out(s);
    assert_string_equal(reason_of(s), "nobody-acted");
    sandbox_destroy(&s);
}

static void r4_each_reason_is_given_and_has_a_sentence(void **state) {
    (void)state;
    static const struct {
        int host;
        const char *settings;
        int who;
        const char *method, *fields, *reason;
    } rows[] = {
        {NO_HOST, ",'unrated':true", AS_HOST, "PauseMatch", "", "asked"},
        {NO_HOST, ",'seed':'x'", AS_HOST, "PauseMatch", "", "seed"},
        {NO_HOST, "", AS_HOST, "PauseMatch", "", ""},
        {NO_HOST, "", AS_HOST, "AbortMatch", "", "aborted"},
        {NO_HOST, "", AS_PLATFORM, "ReplacePlayer", "'player':'user1','userId':'x'", "substitute"},
        {NO_HOST, "", AS_PLATFORM, "ReplacePlayer", "'player':'user1','userId':'id-1'", ""},
        {NO_HOST, "", AS_PLATFORM, "ReplacePlayer", "'player':'user1','bot':'random'", ""},
        {WATCHING_HOST, "", AS_HOST, "ExtendPhase", "'seconds':1", "host-control"},
        {WATCHING_HOST, "", AS_HOST, "SendChat", "'text':'hi'", ""},
        {WATCHING_HOST, "", AS_PLATFORM, "ClosePhase", "'phase':'pregame'", ""},
        {0, "", AS_PLATFORM, "AbortMatch", "", "aborted"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char settings[200];
        snprintf(settings, sizeof settings, SHORT_HUNT "%s", rows[i].settings);
        sandbox_t *s = table_of(2, rows[i].host, settings);
        CALL(s, rows[i].who, rows[i].method, "%s", rows[i].fields);
        assert_string_equal(reason_of(s), rows[i].reason);
        assert_true(!rows[i].reason[0] || rating_reason_text(rows[i].reason, &s->arena));
        sandbox_destroy(&s);
    }
    sandbox_t *s = sandbox_open("gyul-hap", "'seats':[{'name':'ann','userId':'a'},{},{}]");
    CALL(s, AS_HOST, "StartMatch", NO_FIELDS);
    assert_string_equal(reason_of(s), "one-player");
    sandbox_destroy(&s);
    s = sandbox_open("gyul-hap", "'seats':[{'name':'ann','userId':'a'},{}]");
    CALL(s, AS_HOST, "StartMatch", "'fillWith':'greedy'");
    assert_string_equal(reason_of(s), "bot");
    sandbox_destroy(&s);
}

static void a_link_that_is_claimed_late_hands_nobody_a_loss(void **state) {
    (void)state;
    for (int is_late = 0; is_late < 2; is_late++) {
        sandbox_t *s = sandbox_new("gyul-hap");
        CALL(s, AS_USER, "CreateMatch", SHORT_GYUL ",'seats':[{'me':true},{'name':'bob'}]");
        assert_string_equal(reason_of(s), "no-user");
        /* A new link for a seat that nobody has come for is no substitution. */
        CALL(s, AS_HOST, "ReplacePlayer", "'player':'bob'");
        assert_contains(sandbox_event(s, ANN, "replaced")->text, "a new link");
        if (is_late) sandbox_close(s);
        s->claiming_user = "u:id-1";
        CALL(s, AS_CLAIM + BOB, "ClaimSeat", NO_FIELDS);
        assert_string_equal(reason_of(s), is_late ? "late-claim" : "");
        sandbox_destroy(&s);
    }
}

static void an_erasure_leaves_a_match_rated(void **state) {
    (void)state;
    for (int is_over = 0; is_over < 2; is_over++) {
        sandbox_t *s = table_of(2, 0, SHORT_GYUL);
        wait_for_round(s, 1);
        answer_all_haps(s, ANN);
        if (!is_over) erase(s, ANN);
        play_out(s);
        if (is_over) erase(s, ANN);
        entries_t log = sandbox_log_copy(s);
        assert_true(log_erase(s->match->id, log, "u:id-0", &s->arena));
        replay_t replay;
        replay_open(&replay, s->match->id, log);
        while (replay_next(&replay)) continue;
        assert_true(rating_has_result(replay.match));
        const rated_player_t *players = rating_players(replay.match, &s->arena);
        assert_lacks(players[ANN].user_id, "id-0");
        assert_int_equal(players[BOB].rank, is_over ? 2 : 1);
        assert_int_equal(replay_close(&replay, NULL), STATUS_OK);
        sandbox_destroy(&s);
    }
}

static void a_match_of_the_first_release_keeps_its_rules(void **state) {
    (void)state;
    sandbox_t *s = sandbox_new("gyul-hap");
    s->readable = RECORD_FORMAT_1;
    CALL(s, AS_PLATFORM, "CreateMatch",
         SHORT_GYUL ",'seats':[{'name':'ann','userId':'a'},{'name':'bob','userId':'b'}]");
    s->readable = RECORD_FORMAT;
    REFUSED(s, FAILED_PRECONDITION, "version 1", ANN, "Concede", NO_FIELDS);
    wait_for_round(s, 1);
    answer_all_haps(s, ANN);
    CALL(s, ANN, "Resign", NO_FIELDS);
    play_out(s);
    assert_string_equal(standings_of(s), "1 ann wins; 2 bob; ");
    assert_string_equal(reason_of(s), "changed-hands");
    sandbox_destroy(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_trick_at_any_moment_beats_playing_on_and_coming_last),
        cmocka_unit_test(r1_a_leader_who_resigns_is_last_and_the_rest_break_their_own_tie),
        cmocka_unit_test(r1_when_everybody_leaves_nobody_wins),
        cmocka_unit_test(conceding_ends_a_match_of_two_at_once),
        cmocka_unit_test(the_last_player_left_claims_the_win_even_in_a_pause),
        cmocka_unit_test(r1_a_resignation_cannot_drag_down_a_winner_who_then_walks_away),
        cmocka_unit_test(r2_a_host_who_plays_is_warned_and_then_last),
        cmocka_unit_test(r2_a_host_who_plays_takes_no_seat_unnoticed_and_cannot_stall_for_ever),
        cmocka_unit_test(r2_the_result_names_a_rival_whom_the_host_gave_to_a_bot),
        cmocka_unit_test(r2_a_host_cannot_resign_for_a_rival_or_undo_a_resignation),
        cmocka_unit_test(r2_a_match_does_not_become_rated_after_a_control_that_was_free),
        cmocka_unit_test(players_who_are_replaced_for_absence_play_no_tiebreaker),
        cmocka_unit_test(the_latest_report_tells_of_a_win_by_forfeit),
        cmocka_unit_test(r3_a_match_in_which_nobody_acts_is_unrated),
        cmocka_unit_test(r4_each_reason_is_given_and_has_a_sentence),
        cmocka_unit_test(a_link_that_is_claimed_late_hands_nobody_a_loss),
        cmocka_unit_test(an_erasure_leaves_a_match_rated),
        cmocka_unit_test(a_match_of_the_first_release_keeps_its_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
