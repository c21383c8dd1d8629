#include "common/match/commands/banning.h"

#include "common/base/memory.h"
#include "common/match/bans.h"
#include "common/match/channels.h"
#include "common/match/commands/handlers.h"
#include "common/match/seats.h"

static status_t check_named(const match_call_t *call, const char *platform_id, problem_t *problem) {
    return bans_check_user(call->caller->screening, seats_platform_user(platform_id, call->arena),
                           true, problem);
}

status_t banning_admit(const match_t *match, const entry_t *entry, const match_call_t *call,
                       problem_t *problem) {
    const screening_t *screening = call->caller->screening;
    if (!screening) return STATUS_OK;
    bool is_by_key = call->caller->role == HAP__V1__ROLE__ROLE_PLATFORM;
    TRY(bans_check_user(screening, entry->user_id, is_by_key, problem));
    if (entry->command_case == COMMAND(CLAIM_SEAT))
        return bans_check_user(screening, match->seats[entry->seat].user_id, false, problem);
    if (is_by_key && entry->command_case == COMMAND(REPLACE_PLAYER))
        return check_named(call, entry->replace_player->user_id, problem);
    if (is_by_key && entry->command_case == COMMAND(CREATED)) {
        const Hap__V1__CreateMatchRequest *request = entry->created->request;
        for (size_t i = 0; i < request->n_seats; i++)
            TRY_WITHIN(check_named(call, request->seats[i]->user_id, problem), "seats[%zu]", i);
    }
    return STATUS_OK;
}

/* NoteBan. The lobby sends it again whenever it is in doubt, so admission stores it only if it
 * revokes something new. */

/* A command that raced with the ban may have seated the user again, or claimed their link. */
static bool has_seat_to_revoke(const match_t *match, const seat_t *seat,
                               const Hap__V1__NoteBanRequest *ban) {
    if (!screening_is_user(seat->user_id, ban->player_key) &&
        !screening_is_user(seat->claimant, ban->player_key))
        return false;
    const banned_token_t *last = bans_last_token(match, seat);
    return !last || last->from_ms != ban->from_ms || last->was_unclaimed != seat->unclaimed;
}

/* Once for each ban, as the platform may give the next token to another host. */
static bool has_host_to_revoke(const match_t *match, const Hap__V1__NoteBanRequest *ban) {
    for (size_t i = 0; i < match->banned_token_count; i++) {
        const banned_token_t *token = &match->banned_tokens[i];
        if (token->slot == HOST_SLOT && token->from_ms == ban->from_ms) return false;
    }
    return screening_is_user(match->settings.creator, ban->player_key);
}

static status_t admit_ban(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__NoteBanRequest *ban = (const void *)command->call->request;
    audience_t slots = has_host_to_revoke(match, ban) ? seat_bit(HOST_SLOT) : 0;
    for (const seat_t *seat = match->seats; seat < match->seats + match->seat_count; seat++)
        if (has_seat_to_revoke(match, seat, ban)) slots |= seat_bit(seat->slot);
    command->entry->note_ban->slots = slots;
    if (slots) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_ENTRY_NOTHING_TO_NOTE);
}

static void revoke(match_t *match, const Hap__V1__NoteBanRequest *ban, uint8_t slot,
                   uint32_t *generation, bool is_unclaimed) {
    size_t count = ++match->banned_token_count;
    match->banned_tokens = memory_resize(match->banned_tokens, count * sizeof(banned_token_t));
    match->banned_tokens[count - 1] =
        (banned_token_t){ban->from_ms, ban->until_ms, (*generation)++, slot, is_unclaimed};
}

static void apply_ban(match_t *match, const command_t *command, effects_t *effects) {
    const Hap__V1__NoteBanRequest *ban = command->entry->note_ban;
    for (unsigned i = 0; i < match->seat_count; i++) {
        seat_t *seat = &match->seats[i];
        if (!(ban->slots & seat_bit(seat->slot))) continue;
        revoke(match, ban, seat->slot, &seat->generation, seat->unclaimed);
        /* It shows what the token did, and without a token its player could not turn it off. */
        channels_clear_seat(match, i);
    }
    if (ban->slots & seat_bit(HOST_SLOT)) {
        revoke(match, ban, HOST_SLOT, &match->links.host_generation, false);
        /* Otherwise the secret of their last ReissueLinks would fetch the next token. */
        memset(match->links.secret_digest, 0, sizeof match->links.secret_digest);
    }
    effects->keeps_duties = true;
}

const handler_t banning_handlers[] = {
    {COMMAND(NOTE_BAN), COMMAND_PLAY | COMMAND_AFTER_END, NULL, apply_ban, admit_ban},
    {0},
};
