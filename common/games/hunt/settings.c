#include "common/games/hunt/settings.h"

#include "common/base/message.h"
#include "common/games/hunt/state.h"

enum { HUNT_ROUNDS_DEFAULT = 20 };

const game_setting_t hunt_own_settings[] = {
    {"house_rules", "houseRules"},
    {"spaces", "spaces"},
    {"board", "board"},
    {"host_sees", "hostSees", KEY_HUNT_CALL_ONLY_HUNT_HAS_OVERSIGHT},
    {"tome", "tome", KEY_HUNT_CALL_ONLY_HUNT_HAS_TOMES},
    {0},
};

status_t hunt_admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                             arena_t *arena, problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    hunt_setup_t setup = {.n_spaces = request->n_spaces,
                          .spaces = request->spaces,
                          .n_cards = request->n_board,
                          .cards = request->board,
                          .house_rules = request->house_rules};
    TRY(hunt_setup_check(&setup, problem));
    decided->spaces = hunt_setup_spaces(&setup, arena, &decided->n_spaces);
    decided->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
    if (request->house_rules) *decided->house_rules = *request->house_rules;
    if (!decided->house_rules->rounds) decided->house_rules->rounds = HUNT_ROUNDS_DEFAULT;
    return STATUS_OK;
}

/* Starts the game with a nameless player for each slot. They get their names when it begins. */
status_t hunt_check_settings(const entry_t *entry, arena_t *arena, void **checked,
                             problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    const Hap__V1__DecidedSettings *decided = entry->decided->settings;
    if (!decided->house_rules || !decided->house_rules->rounds || !decided->n_spaces)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    hunt_setup_t setup = {.seed = seed_from_text(entry->created->seed),
                          .rules_version = entry->created->rules_version,
                          .player_count = request->n_seats,
                          .n_spaces = decided->n_spaces,
                          .spaces = decided->spaces,
                          .n_cards = request->n_board,
                          .cards = request->board,
                          .house_rules = decided->house_rules};
    for (size_t slot = 0; slot < request->n_seats; slot++) {
        setup.names[slot] = "";
        setup.tomes[slot] = request->seats[slot]->tome;
    }
    *checked = arena_alloc(arena, sizeof(hunt_t));
    return hunt_start(*checked, &setup, problem);
}

void hunt_settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    const hunt_t *game = &hunt_state(match)->game;
    settings->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
    settings->house_rules->rounds = game->last_round;
    settings->house_rules->refill_dead_hand = game->refill_dead_hand;
    settings->house_rules->open_tomes = game->open_tomes;
}
