#include "common/worker/search_terms.h"

#include <string.h>

#include "common/auth/user.h"
#include "common/match/abuse.h"
#include "common/match/describe.h"

/* Stored hashes depend on these texts. A user's id is a term as it is, since it begins with "u:".
 */
static const char ANY[] = "any";
static const char REPORTED[] = "reported";

static bool has(search_terms_t terms, const char *term) {
    for (size_t i = 0; i < terms.n_items; i++)
        if (strcmp(terms.items[i], term) == 0) return true;
    return false;
}

static void add(search_terms_t *terms, const char *term, arena_t *arena) {
    if (!has(*terms, term)) ARENA_PUSH(arena, terms, items, term);
}

/* Nobody can search for a guest, as the platform has no id for one. */
static void add_user(search_terms_t *terms, const char *user_id, arena_t *arena) {
    if (user_id && user_is_platforms(user_id)) add(terms, user_id, arena);
}

/* The key's length tells where it ends, whatever characters it holds. */
static void add_label(search_terms_t *terms, const Hap__V1__Label *label, arena_t *arena) {
    add(terms, arena_printf(arena, "label:%zu:%s%s", strlen(label->key), label->key, label->value),
        arena);
}

static search_terms_t terms_of(const search_conditions_t *facts, arena_t *arena) {
    search_terms_t terms = {0};
    if (facts->state) add(&terms, arena_printf(arena, "state:%s", facts->state), arena);
    if (facts->game) add(&terms, arena_printf(arena, "game:%s", facts->game->name), arena);
    add_user(&terms, facts->user_id, arena);
    for (size_t i = 0; i < facts->label_count; i++) add_label(&terms, facts->labels[i], arena);
    if (facts->is_reported) add(&terms, REPORTED, arena);
    return terms;
}

search_terms_t search_terms_wanted(const search_conditions_t *conditions, arena_t *arena) {
    search_terms_t terms = terms_of(conditions, arena);
    if (terms.n_items == 0) add(&terms, ANY, arena);
    return terms;
}

static search_terms_t terms_of_match(const match_t *match, arena_t *arena) {
    search_conditions_t facts = {.state = describe_state(match),
                                 .game = match->game,
                                 .user_id = match->settings.creator,
                                 .is_reported = abuse_open_count(match) > 0};
    search_terms_t terms = terms_of(&facts, arena);
    add(&terms, ANY, arena);
    for (size_t i = 0; i < match->settings.label_count; i++)
        add_label(&terms, &match->settings.labels[i], arena);
    for (size_t i = 0; i < match->seat_count; i++) add_user(&terms, match->seats[i].user_id, arena);
    for (size_t i = 0; i < match->former_count; i++)
        add_user(&terms, match->formers[i].user_id, arena);
    return terms;
}

bool search_terms_fit(search_terms_t wanted, const match_t *match, arena_t *arena) {
    search_terms_t terms = terms_of_match(match, arena);
    for (size_t i = 0; i < wanted.n_items; i++)
        if (!has(terms, wanted.items[i])) return false;
    return true;
}

search_entry_t search_entry_of(const match_t *match, arena_t *arena) {
    return (search_entry_t){.id = match->id,
                            .terms = terms_of_match(match, arena),
                            .created_ms = match->created_ms,
                            .ended_ms = match_is_over(match) ? match->opened_ms : 0};
}
