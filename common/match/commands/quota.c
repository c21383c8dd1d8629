#include "common/match/commands/quota.h"

#include "common/match/limits.h"
#include "common/match/phase.h"

static unsigned actions_in(const entry_t *entry) {
    return 1 + protobuf_c_message_get_packed_size(entry_command(entry)) / ACTION_BYTES;
}

static size_t talk_bytes_in(const entry_t *entry) {
    return protobuf_c_message_get_packed_size(entry_command(entry)) + TALK_OVERHEAD_BYTES;
}

static status_t check_talk(const match_t *match, const entry_t *entry, problem_t *problem) {
    bool is_seats = sender_of(entry->role) & (BY_SEAT | BY_BOT);
    const talk_spent_t *talk = is_seats ? &match->seats[entry->seat].talk : &match->host_talk;
    if (talk->in_phase >= PHASE_TALKS_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_MESSAGES,
                      .max = PHASE_TALKS_MAX);
    if (talk->bytes + talk_bytes_in(entry) > match->game->talk_bytes_max)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_MESSAGE_BYTES,
                      .max = match->game->talk_bytes_max);
    return STATUS_OK;
}

/* A host who enters submissions has as many actions as all the seats, and spends none of theirs. */
static status_t check_actions(const match_t *match, const entry_t *entry, problem_t *problem) {
    unsigned spent = entry->entered ? match->host_actions : match->seats[entry->seat].actions;
    unsigned max = match->game->actions_max * (entry->entered ? match->seat_count : 1);
    max *= phase_round_count(match);
    if (max > UINT16_MAX) max = UINT16_MAX;
    if (spent + actions_in(entry) <= max) return STATUS_OK;
    return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED,
                  entry->entered ? KEY_QUOTA_ENTERED : KEY_QUOTA_ACTIONS, .max = max);
}

status_t quota_check(const match_t *match, const entry_t *entry, problem_t *problem) {
    Hap__V1__Cost cost = method_of_command(entry->command_case)->cost;
    if (cost == HAP__V1__COST__COST_ACTION) return check_actions(match, entry, problem);
    if (cost == HAP__V1__COST__COST_CONTROL && match->host_controls >= HOST_CONTROLS_MAX)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_CONTROLS,
                      .max = HOST_CONTROLS_MAX);
    return cost == HAP__V1__COST__COST_TALK ? check_talk(match, entry, problem) : STATUS_OK;
}

void quota_spend(match_t *match, const command_t *command) {
    Hap__V1__Cost cost = command->spec->cost;
    seat_t *seat = command->seat == NOBODY ? NULL : &match->seats[command->seat];
    if (cost == HAP__V1__COST__COST_CONTROL) match->host_controls++;
    if (cost == HAP__V1__COST__COST_ACTION && seat) {
        uint16_t *spent = command->entry->entered ? &match->host_actions : &seat->actions;
        *spent += actions_in(command->entry);
    }
    if (cost == HAP__V1__COST__COST_TALK) {
        talk_spent_t *talk = seat ? &seat->talk : &match->host_talk;
        talk->in_phase++;
        talk->bytes += talk_bytes_in(command->entry);
    }
}

void quota_renew_round(match_t *match, unsigned seat) {
    uint16_t *spent = &match->seats[seat].actions;
    *spent = *spent > match->game->actions_max ? *spent - match->game->actions_max : 0;
}
