/* Getting out of a match that has begun: resigning, conceding, claiming the win and being
 * replaced. */
#include "common/match/access.h"
#include "common/match/claims.h"
#include "common/match/commands/freezing.h"
#include "common/match/commands/handlers.h"
#include "common/match/commands/naming.h"
#include "common/match/events.h"
#include "common/match/people.h"
#include "common/match/phase.h"
#include "common/match/rating.h"
#include "common/match/result.h"
#include "common/match/seats.h"

/* Resign */

static status_t check_resign(const match_t *match, command_t *command, problem_t *problem) {
    if (match->phase != &PHASE_OPEN) return seats_check_in_play(match, command->seat, problem);
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_RESIGN_NOT_STARTED);
}

static void apply_resign(match_t *match, const command_t *command, effects_t *effects) {
    match->has_acted = true;
    result_forfeit(match, command->seat, EXIT_RESIGNED);
    seats_hand_to_bot(match, command->seat, EXIT_RESIGNED, BOT_GREEDY);
    effects->replaced |= seat_bit(command->seat);
    EVENT(match, effects, EVERYBODY, "resigned", command->seat, KEY_EVENT_RESIGNED);
}

/* Concede */

static status_t check_concede(const match_t *match, command_t *command, problem_t *problem) {
    TRY(check_resign(match, command, problem));
    if (match_is_version_1(match))
        return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_CONCEDE_OLD_RULES);
    audience_t out = result_forfeits(match, NULL) | seat_bit(command->seat);
    unsigned rivals = match->seat_count - (unsigned)__builtin_popcountll(out);
    if (rivals == 1) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION,
                  rivals ? KEY_CONCEDE_TOO_MANY : KEY_CONCEDE_TO_NOBODY, .count = rivals);
}

static void finish_early(match_t *match, unsigned winner, effects_t *effects) {
    match->has_acted = match->is_won_by_forfeit = true;
    if (match->game->won_by_forfeit) match->game->won_by_forfeit(match, winner);
    phase_end_match(match, effects, &PHASE_FINISHED, KEY_EVENT_FINISHED, PARAMS());
}

static void apply_concede(match_t *match, const command_t *command, effects_t *effects) {
    result_forfeit(match, command->seat, EXIT_CONCEDED);
    unsigned winner = (unsigned)__builtin_ctzll(~result_forfeits(match, NULL));
    EVENT(match, effects, EVERYBODY, "conceded", command->seat, KEY_EVENT_CONCEDED,
          .other_player = match->seats[winner].name);
    finish_early(match, winner, effects);
}

/* ClaimWin */

static status_t check_claim_win(const match_t *match, command_t *command, problem_t *problem) {
    if (result_is_last_left(match, command->seat)) return STATUS_OK;
    return REFUSE(problem, STATUS_FAILED_PRECONDITION, KEY_WIN_HAS_RIVALS);
}

static void apply_claim_win(match_t *match, const command_t *command, effects_t *effects) {
    EVENT(match, effects, EVERYBODY, "win-claimed", command->seat, KEY_EVENT_WIN_CLAIMED);
    finish_early(match, command->seat, effects);
}

/* ReplacePlayer */

typedef struct {
    unsigned seat;
    name_t name;
    const char *user_id;
    bool is_bot;
    bot_kind_t kind;
} substitute_t;

static status_t admit_replace(const match_t *match, command_t *command, problem_t *problem) {
    Hap__V1__ReplacePlayerRequest *request = command->entry->replace_player;
    unsigned seat;
    TRY(seats_find(match, "player", request->player, &seat, problem));
    if (!notation_is_blank(request->name)) {
        taken_names_t taken;
        naming_list_seats(match, seat, &taken);
        TRY(naming_admit(&taken, &request->name, !notation_is_blank(request->bot), command->arena,
                         problem));
    }
    TRY(seats_admit_user_id(command->entry, request->user_id, problem));
    return access_check_may_sit(match, seats_platform_user(request->user_id, command->arena),
                                problem);
}

static status_t check_replace(const match_t *match, command_t *command, problem_t *problem) {
    const Hap__V1__ReplacePlayerRequest *request = command->entry->replace_player;
    substitute_t *next = COMMAND_KEEP(command, substitute_t);
    TRY(seats_find(match, "player", request->player, &next->seat, problem));
    const char *name =
        notation_is_blank(request->name) ? match->seats[next->seat].name : request->name;
    TRY(seats_read_name(match->seats, match->seat_count, next->seat, name, next->name, problem));
    next->user_id = seats_platform_user(request->user_id, command->arena);
    next->is_bot = !notation_is_blank(request->bot);
    if (next->user_id && next->is_bot)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEAT_BOT_AND_USER, .field = "bot");
    unsigned held = next->user_id ? access_user_seat(match, next->user_id) : NOBODY;
    if (held != NOBODY && held != next->seat)
        return REFUSE(problem, STATUS_ALREADY_EXISTS, KEY_SEAT_USER_ELSEWHERE, .field = "userId");
    return next->is_bot ? seats_read_bot(request->bot, &next->kind, problem) : STATUS_OK;
}

/* Whether it only swaps a link that nobody has used for a new one, as when that has leaked. */
static bool renews_link(const match_t *match, const substitute_t *next) {
    const seat_t *seat = &match->seats[next->seat];
    return seat->unclaimed && !seat->user_id && !next->is_bot && !match_is_version_1(match);
}

/* G8, for a match that has begun. It runs while the seat is still its last player's. */
static void settle_result(match_t *match, const substitute_t *next, const effects_t *effects) {
    const char *starter = people_starting_user(match, next->seat);
    bool is_back = next->user_id && starter && strcmp(next->user_id, starter) == 0;
    if (effects->is_by_playing_host)
        match->is_spoiled_by_host = true;
    else if (next->is_bot)
        result_forfeit(match, next->seat, EXIT_REPLACED);
    else if (match_is_version_1(match))
        rating_cancel(match, UNRATED_CHANGED_HANDS);
    else if (!is_back && !renews_link(match, next))
        rating_cancel(match, UNRATED_SUBSTITUTE);
}

static phrase_key_t replacement_key(const match_t *match, const substitute_t *next) {
    bool is_renamed = strcmp(match->seats[next->seat].name, next->name) != 0;
    if (next->is_bot)
        return is_renamed ? KEY_EVENT_REPLACED_BY_BOT_RENAMED : KEY_EVENT_REPLACED_BY_BOT;
    if (is_renamed) return KEY_EVENT_REPLACED_RENAMED;
    return renews_link(match, next) ? KEY_EVENT_REPLACED_LINK : KEY_EVENT_REPLACED;
}

static void apply_replace(match_t *match, const command_t *command, effects_t *effects) {
    const substitute_t *next = command->checked;
    seat_t *seat = &match->seats[next->seat];
    const char *former = arena_string(effects->arena, seat->name);
    phrase_key_t key = replacement_key(match, next);
    if (match->has_started) settle_result(match, next, effects);
    if (next->is_bot) {
        seats_hand_to_bot(match, next->seat, EXIT_REPLACED, next->kind);
    } else {
        seats_hand_over(match, next->seat, EXIT_SUBSTITUTED, next->user_id);
        /* A substitute can win. But a host who plays lifts no forfeit, and nobody lifts hers. */
        if (!effects->is_by_playing_host && seat->forfeit != EXIT_HOST_CONTROL)
            seat->forfeit = STAYS;
    }
    seat->unclaimed = !next->is_bot && command->entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
    memcpy(seat->name, next->name, sizeof seat->name);
    if (match->game->renamed) match->game->renamed(match, next->seat);
    claims_note_change(match, command);
    effects->replaced |= seat_bit(next->seat);

    EVENT(match, effects, EVERYBODY, "replaced", next->seat, key, .other_player = former,
          .value = next->is_bot ? seats_bot_name(next->kind) : NULL);
    freezing_undo(match, next->seat, effects);
    Hap__V1__ReplacePlayerResponse *reply = effects->reply;
    if (reply) reply->seat = access_to_seat(match, next->seat, true, effects->keys, effects->arena);
}

const handler_t leaving_handlers[] = {
    {COMMAND(RESIGN), 0, check_resign, apply_resign},
    {COMMAND(CONCEDE), 0, check_concede, apply_concede},
    {COMMAND(CLAIM_WIN), 0, check_claim_win, apply_claim_win},
    {COMMAND(REPLACE_PLAYER), COMMAND_CONTROL, check_replace, apply_replace, admit_replace},
    {0},
};
