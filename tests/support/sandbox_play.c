/* The part of sandbox.h that plays. */
#include <string.h>

#include "common/base/memory.h"
#include "tests/support/sandbox.h"

void sandbox_random(random_t *random, uint32_t seed) {
    seed_t key = seed_from_text("match tests");
    random_init(random, &key, seed, PURPOSE_BOT, 0);
}

void sandbox_close(sandbox_t *sandbox) {
    const Hap__V1__View *view = sandbox_view(sandbox, AS_HOST);
    CALL(sandbox, AS_HOST, "ClosePhase", "'phase':'%s','round':%u", view->phase, view->round);
}

void sandbox_skip_to(sandbox_t *sandbox, const char *phase, uint32_t round) {
    for (;;) {
        const Hap__V1__View *view = sandbox_view(sandbox, AS_HOST);
        if (strcmp(view->phase, phase) == 0 && view->round == round) return;
        sandbox_close(sandbox);
    }
}

void sandbox_draft_mild_powers(sandbox_t *sandbox) {
    static const char *const picks[] = {"'card-2','bonus-1'", "'card-5','bonus-3'",
                                        "'card-4','bonus-4'", "'card-1','interaction-3'"};
    sandbox_skip_to(sandbox, "draft", 1);
    size_t count = sandbox_view(sandbox, AS_HOST)->n_seats;
    for (size_t seat = 0; seat < count && seat < COUNT_OF(picks); seat++)
        CALL(sandbox, (int)seat, "PickPowers", "'round':1,'picks':[%s],'wait':true", picks[seat]);
    sandbox_close(sandbox);
    assert_phase(sandbox, "placement", 0);
}

char *sandbox_move(sandbox_t *sandbox, const Hap__V1__View *view, size_t index) {
    if (view->you->n_legal_moves == 0) return "'stay':true";
    Hap__V1__LegalMove move = *view->you->legal_moves[index % view->you->n_legal_moves];
    move.to = "";
    char *json = sandbox_json(sandbox, &move);
    json[strlen(json) - 1] = '\0';
    return json + 1;
}

static void pick(sandbox_t *sandbox, int seat, const Hap__V1__View *view, random_t *random) {
    const Hap__V1__Player *you = view->you;
    if (you->picks_owed == 0) return;
    const char *first = you->legal_picks[random_below(random, you->n_legal_picks)];
    const char *second = first;
    /* Categories differ in their first letters. */
    while (you->picks_owed == 2 && second[0] == first[0])
        second = you->legal_picks[random_below(random, you->n_legal_picks)];
    CALL(sandbox, seat, "PickPowers", "'round':%u,'wait':true,'picks':['%s'%s]", view->round, first,
         second == first ? "" : arena_printf(&sandbox->arena, ",'%s'", second));
}

void sandbox_play(sandbox_t *sandbox, int seat, random_t *random) {
    const Hap__V1__View *view = sandbox_view(sandbox, seat);
    if (strcmp(view->phase, "draft") == 0) {
        pick(sandbox, seat, view, random);
    } else if (strcmp(view->phase, "placement") == 0) {
        CALL(sandbox, seat, "ChooseStart", "'at':'%s','wait':true",
             view->board[random_below(random, view->n_board)]->at);
    } else if (view->sheet) {
        uint32_t first = 1 + random_below(random, 3);
        uint32_t second = 4 + random_below(random, 3);
        CALL(sandbox, seat, "SubmitAnswer", "'round':%u,'text':'%u %u %u'", view->round, first,
             second, 7 + random_below(random, 3));
    } else if (strcmp(view->phase, "round") == 0 && view->n_spaces > 0) {
        CALL(sandbox, seat, "SubmitOrder", "'round':%u,'wait':true,'order':{%s}", view->round,
             sandbox_move(sandbox, view, random_below(random, 1000)));
    }
}
