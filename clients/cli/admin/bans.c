/* The actions that ban users, and list the bans. */
#include <stdio.h>

#include "clients/cli/admin/remote.h"
#include "clients/cli/base/duration.h"
#include "common/auth/user.h"
#include "common/match/limits.h"
#include "common/service/paging.h"

static void name_user(const remote_t *remote, ProtobufCMessage *request) {
    message_default_text(request, remote->is_player_id ? "player_id" : "user_id",
                         remote->words.at[0]);
}

/* Any id can be banned, so the server cannot refuse one that is mistaken. */
static const char *advice_on_id(const remote_t *remote) {
    return remote->is_player_id
               ? "Check that this is a playerId. A user id takes no --player-id."
               : "Check that this is the platform's id of the user, letter for letter, and not "
                 "their name. A playerId needs --player-id.";
}

static status_t ban(remote_t *remote) {
    Hap__V1__BanUserRequest request = HAP__V1__BAN_USER_REQUEST__INIT;
    Hap__V1__BanUserResponse *reply;
    const char *length = words_joined(remote->cli->arena, remote->words, 1);
    /* Elsewhere a number alone counts seconds, which nobody means by a ban of 7. */
    if (word_number(length, &request.seconds)) {
        return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                           "Give the ban's length a unit, as in %sd or %sh.", length, length);
    }
    if (duration_parse(length, &request.seconds, remote->cli->problem) != STATUS_OK ||
        request.seconds > BAN_SECONDS_MAX) {
        return problem_set(remote->cli->problem, STATUS_INVALID_ARGUMENT,
                           "A ban lasts from a second to ten years. Give its length as in 12h or "
                           "7d; the longest is %dd.",
                           BAN_SECONDS_MAX / DAY_SECONDS);
    }
    name_user(remote, &request.base);
    TRY(remote_call(remote, "BanUser", &request, &reply));
    remote_say(remote, &reply->base, "%s is banned for %s, until %s, and has %u stored %s.",
               remote->words.at[0], duration_text(remote->cli->arena, request.seconds),
               remote_time(remote, reply->until), reply->matches,
               reply->matches == 1 ? "match" : "matches");
    if (reply->matches > 0) return STATUS_OK;
    fflush(stdout);
    fprintf(stderr,
            "Warning: no stored match has this user, so you may have banned nobody. %s If the id "
            "is right, they have not played yet, or their matches have expired.\n",
            advice_on_id(remote));
    return STATUS_OK;
}

static status_t unban(remote_t *remote) {
    Hap__V1__UnbanUserRequest request = HAP__V1__UNBAN_USER_REQUEST__INIT;
    Hap__V1__UnbanUserResponse *reply;
    name_user(remote, &request.base);
    TRY(remote_call(remote, "UnbanUser", &request, &reply));
    if (reply->was_banned) {
        remote_say(remote, &reply->base, "%s is no longer banned.", remote->words.at[0]);
    } else {
        remote_say(remote, &reply->base, "%s was not banned, so nothing has changed. %s",
                   remote->words.at[0], advice_on_id(remote));
    }
    return STATUS_OK;
}

static status_t bans(remote_t *remote) {
    Hap__V1__ListBansRequest request = HAP__V1__LIST_BANS_REQUEST__INIT;
    request.page_size = PAGE_SIZE_MAX;
    do {
        Hap__V1__ListBansResponse *page;
        TRY(remote_call(remote, "ListBans", &request, &page));
        for (size_t i = 0; i < page->n_bans; i++) {
            const Hap__V1__Ban *one = page->bans[i];
            remote_list(remote, &one->base,
                        json_pack("{ss ss ss}", "until", remote_time(remote, one->until),
                                  "playerId", one->player_id, "user", one->user_id));
        }
        request.page_token = page->next_page_token;
    } while (*request.page_token);
    remote_end_list(remote, "Nobody is banned.");
    return STATUS_OK;
}

const remote_action_t ban_actions[] = {
    {"ban", "USER TIME", "Shut a user out for a time, such as 7d", ban, 2, WORDS_ANY, "player-id ",
     "USER is the platform's id of the user. A second ban takes the place of the first."},
    {"unban", "USER", "End a ban early", unban, 1, 1, "player-id "},
    {"bans", "", "The bans that are in force", bans},
    {0},
};
