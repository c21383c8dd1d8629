/* Seeded duels with every kind of disturbance, each compared with a plain model of the rules. */
#include <stdio.h>
#include <string.h>

#include "common/base/message.h"
#include "common/record/audit.h"
#include "tests/support/sandbox.h"

enum { MATCHES = 40, BOARDS = 2, TURN_MS = 9000, AFTER_HAP_MS = 5000, STEPS_MAX = 2000 };

/* It shares no code with the game, and finds haps from the symbols' names. */
typedef struct {
    uint32_t board, step;
    int starter, turn, barren, scores[2], wrong[2];
    bool after_hap, is_over;
    int64_t deadline_ms;
    size_t left_count;
    char left[12][4];
} model_t;

static bool is_hap(char *const *symbols, const int places[3]) {
    char traits[3][3][8];
    for (int i = 0; i < 3; i++)
        assert_int_equal(sscanf(symbols[places[i]], "%7[a-z]-%7[a-z]-%7[a-z]", traits[i][0],
                                traits[i][1], traits[i][2]),
                         3);
    for (int trait = 0; trait < 3; trait++) {
        int alike = 0;
        for (int i = 0; i < 3; i++) alike += !strcmp(traits[i][trait], traits[(i + 1) % 3][trait]);
        if (alike == 1) return false;
    }
    return true;
}

static void open_board(model_t *model, sandbox_t *s) {
    char **symbols = sandbox_view(s, AS_SPECTATOR)->symbols;
    model->turn = model->starter = model->board++ ? !model->starter : model->starter;
    model->barren = 0;
    model->left_count = 0;
    for (int a = 0; a < 9; a++)
        for (int b = a + 1; b < 9; b++)
            for (int c = b + 1; c < 9; c++)
                if (is_hap(symbols, (int[]){a, b, c}))
                    memcpy(model->left[model->left_count++],
                           (char[]){(char)('1' + a), (char)('1' + b), (char)('1' + c), 0}, 4);
}

static bool take_hap(model_t *model, const char *text) {
    for (size_t i = 0; i < model->left_count; i++) {
        if (strcmp(model->left[i], text) != 0) continue;
        memmove(model->left[i], model->left[--model->left_count], 4);
        return true;
    }
    return false;
}

/* Follows a call that the match has just taken. */
static void follow(model_t *model, sandbox_t *s, const char *text) {
    int points = !strcmp(text, "pass")   ? 0
                 : !strcmp(text, "gyul") ? (model->left_count ? -1 : 3)
                 : take_hap(model, text) ? 1
                                         : -1;
    model->scores[model->turn] += points;
    model->wrong[model->turn] += points < 0;
    model->barren = points > 0 || model->after_hap ? 0 : model->barren + 1;
    model->after_hap = points == 1;
    model->deadline_ms = s->now_ms + (model->after_hap ? AFTER_HAP_MS : TURN_MS);
    if (model->after_hap) return;
    model->step++;
    model->turn = !model->turn;
    if (points != 3 && model->barren < 6) return;
    model->is_over = model->board == BOARDS + 3 ||
                     (model->board >= BOARDS && model->scores[0] != model->scores[1]);
    if (!model->is_over) open_board(model, s);
}

static void try_call(model_t *model, sandbox_t *s, random_t *random) {
    static const char *const others[] = {"pass", "pass", "pass", "gyul", "123", "159", "468"};
    int seat = random_below(random, 6) ? model->turn : !model->turn;
    bool knows = model->left_count && random_below(random, 4) == 0;
    const char *text =
        arena_string(&s->arena, knows ? model->left[0] : others[random_below(random, 7)]);
    bool is_allowed = seat == model->turn && !(model->after_hap && text[0] <= '9');
    status_t status = sandbox_try(s, seat, "SubmitAnswer", "'round':%u,'step':%u,'text':'%s'",
                                  model->board, model->step, text);
    assert_int_equal(status, is_allowed ? STATUS_OK : STATUS_FAILED_PRECONDITION);
    if (is_allowed) follow(model, s, text);
}

static void disturb(model_t *model, sandbox_t *s, random_t *random) {
    int64_t away_ms = 1 + random_below(random, 30000);
    if (random_below(random, 2)) {
        assert_true(sandbox_outage(s, away_ms));
    } else {
        CALL(s, AS_HOST, "PauseMatch", NO_FIELDS);
        sandbox_wait(s, away_ms);
        CALL(s, AS_HOST, "ResumeMatch", NO_FIELDS);
    }
    model->deadline_ms = s->now_ms + (model->after_hap ? AFTER_HAP_MS : TURN_MS);
}

static void compare(const model_t *model, sandbox_t *s) {
    for (int seat = ANN; seat <= BOB; seat++) {
        const Hap__V1__View *view = sandbox_view(s, seat);
        assert_int_equal((int)view->you->score, model->scores[seat]);
        assert_int_equal(view->round, model->board);
        assert_int_equal(view->step, model->step);
        assert_string_equal(view->phase, model->is_over ? "finished" : "round");
        if (model->is_over) continue;
        assert_string_equal(view->turn, view->seats[model->turn]->name);
        assert_int_equal(timestamp_ms(view->deadline), model->deadline_ms);
        assert_int_equal(view->duel->turns_left, 6 - model->barren);
        assert_int_equal(view->duel->after_hap, model->after_hap);
    }
}

static void check_result(const model_t *model, sandbox_t *s) {
    Hap__V1__Standing **standings = sandbox_view(s, AS_HOST)->standings;
    assert_int_equal(standings[0]->rank, 1);
    assert_int_equal(standings[1]->rank, 2);
    int winner = strcmp(standings[0]->name, "bob") == 0;
    assert_true(model->scores[winner] >= model->scores[!winner]);
    if (model->scores[0] == model->scores[1])
        assert_true(model->wrong[winner] <= model->wrong[!winner]);
    sandbox_reload(s);
    assert_int_equal(match_audit(CALL(s, AS_HOST, "Export", NO_FIELDS), NULL, NULL), STATUS_OK);
}

static uint32_t playing_seed;

/* Rules: X1, X2, X3, X4, X5. */
static void random_duels_follow_the_model(void **state) {
    (void)state;
    unsigned with_extra_boards = 0;
    for (playing_seed = 1; playing_seed <= MATCHES; playing_seed++) {
        random_t random;
        sandbox_random(&random, playing_seed);
        sandbox_t *s = sandbox_open(
            "gyul-duel", TWO_SEATS ",'seed':'%u','phaseSeconds':%d,'gyulRules':{'rounds':%d}",
            playing_seed, TURN_MS / 1000, BOARDS);
        model_t model = {.step = 1,
                         .starter = strcmp(sandbox_view(s, ANN)->turn, "bob") == 0,
                         .deadline_ms = s->now_ms + TURN_MS};
        open_board(&model, s);
        for (int i = 0; !model.is_over; i++) {
            assert_true(i < STEPS_MAX);
            uint32_t choice = random_below(&random, 10);
            int64_t left_ms = model.deadline_ms - s->now_ms;
            sandbox_wait(s, choice == 0 ? left_ms : random_below(&random, (uint32_t)left_ms));
            if (choice == 0)
                follow(&model, s, "pass");
            else if (choice == 1)
                disturb(&model, s, &random);
            else
                try_call(&model, s, &random);
            compare(&model, s);
        }
        check_result(&model, s);
        with_extra_boards += model.board > BOARDS;
        sandbox_destroy(&s);
    }
    assert_true(with_extra_boards > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_duels_follow_the_model)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed) print_error("The seed was %u.\n", playing_seed);
    return failed;
}
