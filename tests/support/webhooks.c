#include "tests/support/webhooks.h"

#include "common/match/undo.h"

static char *tell(sandbox_t *sandbox, webhook_number_t kind, size_t first_entry,
                  bool wants_bodies) {
    notices_t notices;
    notices_init(&notices, sandbox->match->id, kind, "");
    if (sandbox->match->undo) undo_enable(notices.replay.match);
    buffer_t text = {0};
    for (size_t i = 0; i < sandbox->n_log; i++) {
        assert_int_equal(notices_take(&notices, sandbox->log[i], 0, &sandbox->problem), STATUS_OK);
        for (size_t n = 0; i >= first_entry && n < notices.n_items; n++) {
            const notice_t *notice = &notices.items[n];
            if (wants_bodies) {
                buffer_printf(&text, "%s\n",
                              notices_body(&notices, notice, &sandbox->keys, &sandbox->arena));
                continue;
            }
            buffer_printf(&text, "%s%s", text.size ? " " : "", webhook_type_name(notice->type));
            if (notice->seat != NOBODY)
                buffer_printf(&text, ":%s", notices.replay.match->seats[notice->seat].name);
        }
    }
    char *told = arena_string(&sandbox->arena, buffer_text(&text));
    buffer_fini(&text);
    notices_fini(&notices);
    return told;
}

char *sandbox_webhooks(sandbox_t *sandbox, webhook_number_t kind) {
    return tell(sandbox, kind, 0, true);
}

char *sandbox_last_webhooks(sandbox_t *sandbox, webhook_number_t kind, size_t count) {
    return tell(sandbox, kind, sandbox->n_log - count, false);
}
