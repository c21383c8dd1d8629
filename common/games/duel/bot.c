/* A bot searches the board from when it opens, in its rival's turns too. It follows the same plan
 * as in the race, and leaves out whatever has been called. */
#include "common/games/duel/bot.h"

#include <string.h>

#include "common/games/gyul/bot_plan.h"

enum {
    UNHURRIED_TURN_MS = 15000, /* With shorter turns it thinks faster in proportion. */
    REACTION_MS = 1200,
    TIME_USED_PERCENT = 80, /* It makes its call within this much of its time. */
};

/* The call that named this triple, or NULL. */
static const Hap__V1__DuelCall *find_call(const Hap__V1__Duel *duel, gyul_answer_t answer) {
    for (size_t i = 0; i < duel->n_calls; i++)
        if (strcmp(duel->calls[i]->verdict->answer, gyul_answer_text(answer).text) == 0)
            return duel->calls[i];
    return NULL;
}

/* A wrong GYUL since the last hap tells both players that there is another. */
static bool is_hap_known_left(const Hap__V1__Duel *duel) {
    for (size_t i = duel->n_calls; i-- > 0;) {
        const char *result = duel->calls[i]->verdict->result;
        if (strcmp(result, "hap") == 0) break;
        if (strcmp(result, "early-gyul") == 0) return true;
    }
    return false;
}

/* Where the bot's search stands. Its times are from the board's opening. */
typedef struct {
    gyul_answer_t next;
    int64_t next_ms;
    unsigned left;   /* How many haps it believes are left, */
    int64_t sure_ms; /* and when it is sure of that. */
} outlook_t;

static outlook_t look(const bot_plan_t *plan, const Hap__V1__View *view) {
    outlook_t outlook = {.next = GYUL_CALL};
    size_t gyul = is_hap_known_left(view->duel) ? plan->count - 1 : plan->first_gyul;
    for (size_t i = 0; i <= gyul; i++) {
        const bot_step_t *step = &plan->steps[i];
        bool is_triple = step->answer != GYUL_CALL;
        const Hap__V1__DuelCall *call = is_triple ? find_call(view->duel, step->answer) : NULL;
        /* What the rival found has cost the bot no time. */
        if (!call || strcmp(call->player, view->you->name) == 0) outlook.sure_ms += step->think_ms;
        if (!is_triple || call || outlook.left++ > 0) continue;
        outlook.next = step->answer;
        outlook.next_ms = outlook.sure_ms;
    }
    if (outlook.left == 0) outlook.next_ms = outlook.sure_ms;
    return outlook;
}

static int64_t paced(int64_t time_ms, const Hap__V1__View *view) {
    int64_t turn_ms = view->settings->phase_lengths->turn * INT64_C(1000);
    return turn_ms < UNHURRIED_TURN_MS ? time_ms * turn_ms / UNHURRIED_TURN_MS : time_ms;
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return value > most || least > most ? most : value < least ? least : value;
}

bot_move_t duel_bot_act(arena_t *arena, const bot_situation_t *situation, random_t *random) {
    const Hap__V1__View *view = situation->view;
    gyul_board_t board;
    if (!view->duel || !view->duel->started || strcmp(view->turn, view->you->name) != 0 ||
        gyul_board_parse(&board, view->symbols, view->n_symbols, NULL) != STATUS_OK)
        return (bot_move_t){0};
    bot_plan_t plan = bot_plan_draw(&board, situation->kind, random);
    outlook_t outlook = look(&plan, view);

    int64_t started_ms = timestamp_ms(view->duel->started);
    int64_t last_ms =
        started_ms + (timestamp_ms(view->deadline) - started_ms) * TIME_USED_PERCENT / 100;
    /* An expert counts before it calls. Of the last two haps it calls neither, since its rival
     * would then get the other and the GYUL. */
    bool counts = situation->kind == BOT_EXPERT;
    int64_t ready_ms =
        situation->opened_ms + paced(counts ? outlook.sure_ms : outlook.next_ms, view);
    bool has_call = situation->opened_ms + paced(outlook.next_ms, view) <= last_ms;
    if (counts && outlook.left == 2 && ready_ms <= last_ms) has_call = false;
    if (view->duel->after_hap && outlook.left > 0) {
        has_call = false;
        ready_ms = started_ms;
    }

    int64_t due_ms = clamp(ready_ms, started_ms + paced(REACTION_MS, view), last_ms);
    if (situation->now_ms < due_ms) return (bot_move_t){.wake_ms = due_ms};
    return (bot_move_t){.entry =
                            bot_answer(arena, view->round,
                                       has_call ? gyul_answer_text(outlook.next).text : "pass")};
}
