/* What a match that is over shows of its rematch. The lobby sends both of these commands. */
#include "common/match/commands/handlers.h"
#include "common/match/events.h"

static status_t check_id(const match_t *match, const char *id, problem_t *problem) {
    if (match_is_over(match) && match_id_is_valid(id)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_BAD_REMATCH);
}

/* A note that comes late must not bring back a rematch that has ended meanwhile. */
static status_t admit_id(const match_t *match, const char *id, problem_t *problem) {
    if (strcmp(id, match->ended_rematch_id) != 0) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REMATCH_ENDED);
}

/* NoteRematch: a player has taken a seat in it. */

static status_t admit_offer(const match_t *match, command_t *command, problem_t *problem) {
    return admit_id(match, command->entry->note_rematch->rematch_id, problem);
}

static status_t check_offer(const match_t *match, command_t *command, problem_t *problem) {
    return check_id(match, command->entry->note_rematch->rematch_id, problem);
}

static void apply_offer(match_t *match, const command_t *command, effects_t *effects) {
    memcpy(match->rematch_id, command->entry->note_rematch->rematch_id, MATCH_ID_SIZE);
    EVENT(match, effects, EVERYBODY, "rematch", command->seat, KEY_EVENT_REMATCH);
}

/* NoteRematchEnded: everybody has left it, or it ran out. */

static status_t admit_end(const match_t *match, command_t *command, problem_t *problem) {
    const char *id = command->entry->note_rematch_ended->rematch_id;
    if (match->rematch_id[0] && strcmp(id, match->rematch_id) != 0)
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_REMATCH_ENDED);
    return admit_id(match, id, problem);
}

static status_t check_end(const match_t *match, command_t *command, problem_t *problem) {
    return check_id(match, command->entry->note_rematch_ended->rematch_id, problem);
}

static void apply_end(match_t *match, const command_t *command, effects_t *effects) {
    memcpy(match->ended_rematch_id, command->entry->note_rematch_ended->rematch_id, MATCH_ID_SIZE);
    match->rematches_ended++;
    if (!match->rematch_id[0]) return;
    match->rematch_id[0] = '\0';
    EVENT(match, effects, EVERYBODY, "rematch-ended", NOBODY, KEY_EVENT_REMATCH_ENDED);
}

const handler_t rematch_handlers[] = {
    {COMMAND(NOTE_REMATCH), COMMAND_AFTER_END, check_offer, apply_offer, admit_offer},
    {COMMAND(NOTE_REMATCH_ENDED), COMMAND_AFTER_END, check_end, apply_end, admit_end},
    {0},
};
