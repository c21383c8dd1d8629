/* Adding and removing co-hosts. As with ReissueLinks, no reply holds a token: GetLinks gives it. */
#include "common/base/message.h"
#include "common/match/cohosts.h"
#include "common/match/commands/handlers.h"
#include "common/match/commands/naming.h"
#include "common/match/events.h"
#include "common/match/limits.h"

/* The names by number, counted from 0. Those of removed co-hosts are empty. */
static char **names_of(const match_t *match, arena_t *arena) {
    char **names = ARENA_ARRAY(arena, char *, cohosts_count(match) + 1);
    for (uint32_t i = 0; i < cohosts_count(match); i++) {
        const cohost_t *cohost = cohosts_find(match, i + 1);
        names[i] = cohost ? (char *)cohost->name : "";
    }
    return names;
}

/* AddCohost */

static status_t check_add(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    return cohosts_refuse(command->entry, problem);
}

static status_t admit_add(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_add(match, command, problem));
    if (cohosts_count(match) >= COHOSTS_EVER_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_COHOST_TOO_MANY_EVER,
                      .max = COHOSTS_EVER_MAX);
    char **name = &command->entry->add_cohost->name;
    TRY(naming_admit(&(taken_names_t){0}, name, false, command->arena, problem));
    unsigned present = 0;
    for (uint32_t number = 1; number <= cohosts_count(match); number++) {
        const cohost_t *cohost = cohosts_find(match, number);
        if (cohost && names_look_alike(cohost->name, *name))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_COHOST_NAME_TAKEN, .field = "name",
                          .value = cohost->name);
        present += cohost != NULL;
    }
    if (present < COHOSTS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_COHOST_TOO_MANY, .max = COHOSTS_MAX);
}

static void apply_add(match_t *match, const command_t *command, effects_t *effects) {
    /* Erasing the host empties all that they wrote. */
    const char *name = command->entry->add_cohost->name;
    if (!name[0]) name = "(erased)";
    cohosts_add(match, name);
    effects->keeps_duties = true;
    EVENT(match, effects, EVERYBODY, "cohost-added", NOBODY,
          match->settings.host_sees_all ? KEY_EVENT_COHOST_ADDED_SEES_ALL : KEY_EVENT_COHOST_ADDED,
          .value = name);
}

/* RemoveCohost. The entry holds a number and no name, since erasure may take the name away. */

static status_t admit_remove(const match_t *match, command_t *command, problem_t *problem) {
    TRY(cohosts_refuse(command->entry, problem));
    const char *name = ((const Hap__V1__RemoveCohostRequest *)command->call->request)->name;
    unsigned index;
    if (name_find(names_of(match, command->arena), cohosts_count(match), "name", name, &index,
                  NULL) != STATUS_OK)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_COHOST_UNKNOWN, .field = "name",
                      .text = excerpt(name, 40).text);
    command->entry->decided = MESSAGE_NEW(command->arena, hap__v1__decisions);
    command->entry->decided->cohost = index + 1;
    return STATUS_OK;
}

static status_t check_remove(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    TRY(cohosts_refuse(entry, problem));
    if (entry->decided && cohosts_find(match, entry->decided->cohost)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
}

static void apply_remove(match_t *match, const command_t *command, effects_t *effects) {
    cohost_t *cohost = &match->cohosts->items[command->entry->decided->cohost - 1];
    cohost->is_removed = true;
    effects->keeps_duties = true;
    EVENT(match, effects, EVERYBODY, "cohost-removed", NOBODY, KEY_EVENT_COHOST_REMOVED,
          .value = cohost->name);
}

const handler_t cohosting_handlers[] = {
    {COMMAND(ADD_COHOST), COMMAND_PLAY, check_add, apply_add, admit_add},
    {COMMAND(REMOVE_COHOST), COMMAND_PLAY | COMMAND_AFTER_END, check_remove, apply_remove,
     admit_remove},
    {0},
};
