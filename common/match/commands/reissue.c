/* ReissueLinks: revoking the host's and the spectators' tokens.
 *
 * Its reply holds no token, because a resend is answered from the log even once its sender has been
 * revoked. A host who revokes their own token chooses a secret first, and GetLinks gives the new
 * token for that secret as often as they ask. No lost reply can therefore lock them out. */
#include <stdio.h>

#include "common/base/utf8.h"
#include "common/match/access.h"
#include "common/match/cohosts.h"
#include "common/match/commands/handlers.h"
#include "common/match/events.h"
#include "common/match/limits.h"

static bool is_by_key(const command_t *command) {
    return command->entry->role == HAP__V1__ROLE__ROLE_PLATFORM;
}

static status_t check_reissue(const match_t *match, command_t *command, problem_t *problem) {
    (void)match;
    const Hap__V1__ReissueLinksRequest *request = command->entry->reissue_links;
    if (request->host) return cohosts_refuse(command->entry, problem);
    if (request->spectators) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_REISSUE_NOTHING);
}

/* It leaves in the entry the secret's digest, or nothing where no secret is needed. */
static status_t admit_reissue(const match_t *match, command_t *command, problem_t *problem) {
    Hap__V1__ReissueLinksRequest *request = command->entry->reissue_links;
    const links_t *links = &match->links;
    if (request->host) TRY(cohosts_refuse(command->entry, problem));
    /* Co-hosts spend the host's reissues, and must leave some for the host's own link. */
    unsigned max = command->entry->cohost ? REISSUES_MAX / 2 : REISSUES_MAX;
    if ((is_by_key(command) ? links->reissues_by_key : links->reissues_by_host) >= max)
        return REFUSE(problem, STATUS_RESOURCE_EXHAUSTED, KEY_QUOTA_REISSUES, .max = max);
    if (!request->host || is_by_key(command)) {
        request->secret = "";
        return STATUS_OK;
    }
    size_t length = utf8_length(request->secret);
    if (length < REISSUE_SECRET_CHARACTERS_MIN || length > REISSUE_SECRET_CHARACTERS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_REISSUE_SECRET, .field = "secret",
                      .min = REISSUE_SECRET_CHARACTERS_MIN, .max = REISSUE_SECRET_CHARACTERS_MAX);
    request->secret =
        access_secret_digest(match, request->secret, command->call->keys, command->arena);
    return STATUS_OK;
}

static void apply_reissue(match_t *match, const command_t *command, effects_t *effects) {
    const Hap__V1__ReissueLinksRequest *request = command->entry->reissue_links;
    links_t *links = &match->links;
    if (is_by_key(command))
        links->reissues_by_key++;
    else
        links->reissues_by_host++;
    if (request->spectators) links->spectator_generation++;
    if (request->host) {
        links->host_generation++;
        snprintf(links->secret_digest, sizeof links->secret_digest, "%s", request->secret);
    }
    effects->keeps_duties = true;

    phrase_key_t key = request->host ? KEY_EVENT_REISSUED_HOST : KEY_EVENT_REISSUED_SPECTATORS;
    if (request->host && request->spectators) key = KEY_EVENT_REISSUED_BOTH;
    EVENT(match, effects, EVERYBODY, "reissued", NOBODY, key);
}

const handler_t reissue_handlers[] = {
    {COMMAND(REISSUE_LINKS), COMMAND_PLAY | COMMAND_AFTER_END, check_reissue, apply_reissue,
     admit_reissue},
    {0},
};
