#include "common/match/seats.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/games/bot.h"
#include "common/match/access.h"
#include "common/match/events.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"
#include "common/match/phase.h"
#include "common/match/talk.h"
#include "common/match/text.h"

typedef char name_t[NAME_BYTES_MAX + 1];

static unsigned seat_named(const seat_t *seats, size_t count, const char *name) {
    for (unsigned seat = 0; seat < count; seat++)
        if (seats[seat].name[0] && player_name_matches(seats[seat].name, name)) return seat;
    return NOBODY;
}

status_t seats_find(const match_t *match, const char *field, const char *name, unsigned *seat,
                    problem_t *problem) {
    *seat = seat_named(match->seats, match->seat_count, name);
    if (*seat != NOBODY) return STATUS_OK;
    buffer_t names = {0};
    for (unsigned i = 0; i < match->seat_count; i++)
        if (match->seats[i].name[0])
            buffer_printf(&names, "%s%s", names.size ? ", " : "", match->seats[i].name);
    problem_set(problem, STATUS_INVALID_ARGUMENT,
                "%s: nobody here is called \"%.64s\"; the players are %s", field, name,
                buffer_text(&names));
    buffer_fini(&names);
    return STATUS_INVALID_ARGUMENT;
}

unsigned seats_free(const match_t *match) {
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) count += !match->seats[seat].name[0];
    return count;
}

unsigned seats_unclaimed(const match_t *match) {
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++) count += match->seats[seat].unclaimed;
    return count;
}

static unsigned seats_min(const match_t *match) {
    return match->game == GAME_HUNT ? HUNT_PLAYERS_MIN : 1;
}

/* `user_id` may be NULL or empty, for none. */
static void seat_user(match_t *match, seat_t *seat, const char *user_id) {
    seat->user_id = user_id && user_id[0] ? string_dup(user_id) : NULL;
    if (seat->user_id) match->has_users = true;
}

/* Reads a name that no seat but `own` has. */
static status_t read_name(const seat_t *seats, size_t count, unsigned own, const char *text,
                          name_t name, problem_t *problem) {
    TRY(in_field("name", player_name_parse(text, name, problem), problem));
    unsigned holder = seat_named(seats, count, name);
    if (holder == NOBODY || holder == own) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "name: another player is called \"%s\"; choose another name", name);
}

static status_t read_bot(const char *field, const char *text, bot_kind_t *kind,
                         problem_t *problem) {
    if (bot_parse(text, kind)) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "%s: \"%.40s\" is no bot; use random or greedy", field, text);
}

static void name_bot(seat_t *seats, size_t count, unsigned seat) {
    name_t name;
    unsigned number = 1;
    do {
        snprintf(name, sizeof name, "%s-%u", bot_name(seats[seat].bot_kind), number++);
    } while (seat_named(seats, count, name) != NOBODY);
    memcpy(seats[seat].name, name, sizeof name);
}

/* The id by which a platform's user is known, in the arena; NULL if `id` is empty. */
static status_t read_user_id(const step_t *step, const char *id, char **user_id) {
    *user_id = NULL;
    if (!id[0]) return STATUS_OK;
    if (step->entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return problem_set(step->problem, STATUS_PERMISSION_DENIED,
                           "userId: only an API key may seat a user");
    TRY(text_check_line("userId", id, USER_ID_BYTES_MAX, step->problem));
    if (strlen(id) > USER_ID_BYTES_MAX)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT, "userId: the most is %d bytes",
                           USER_ID_BYTES_MAX);
    *user_id = arena_printf(step->arena, "u:%s", id);
    return STATUS_OK;
}

/* Reads the seat after the `count` that are set already. Its user id is lent. */
static status_t read_seat(const step_t *step, const Hap__V1__SeatSpec *spec, seat_t *seats,
                          unsigned count) {
    problem_t *problem = step->problem;
    bool by_user = step->entry->role == HAP__V1__ROLE__ROLE_USER;
    seat_t *seat = &seats[count];
    *seat = (seat_t){.slot = count, .tome = spec->tome, .is_bot = !notation_is_blank(spec->bot)};
    if (!notation_is_blank(spec->name) || spec->me || spec->user_id[0]) {
        name_t name;
        TRY(read_name(seats, count, NOBODY, spec->name, name, problem));
        memcpy(seat->name, name, sizeof name);
    }
    bot_kind_t kind = BOT_RANDOM;
    if (seat->is_bot) TRY(read_bot("bot", spec->bot, &kind, problem));
    seat->bot_kind = kind;
    if (spec->tome && step->match->game != GAME_HUNT)
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "tome: only hap-hunt has tomes");
    if (spec->me && !by_user)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "me: an API key is no player; give a userId instead");
    TRY(read_user_id(step, spec->user_id, &seat->user_id));
    if (seat->is_bot && (spec->me || seat->user_id))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "bot: a seat is a bot's or a user's, not both");
    if (spec->me && step->entry->user_id[0]) seat->user_id = step->entry->user_id;
    for (unsigned other = 0; seat->user_id && other < count; other++)
        if (seats[other].user_id && strcmp(seats[other].user_id, seat->user_id) == 0)
            return problem_set(problem, STATUS_INVALID_ARGUMENT,
                               "that user has seats[%u] already, and may have only one", other);
    bool gets_link = by_user || step->entry->created->request->links;
    seat->unclaimed = gets_link && seat->name[0] && !seat->is_bot && !spec->me;
    return STATUS_OK;
}

status_t seats_create(step_t *step, const Hap__V1__CreateMatchRequest *request) {
    match_t *match = step->match;
    size_t count = request->n_seats;
    unsigned seats_max = match->game == GAME_HUNT ? HUNT_PLAYERS_MAX : GYUL_PLAYERS_MAX;
    if (count < seats_min(match) || count > seats_max)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "seats: %s takes %u to %u, not %zu", game_name(match->game),
                           seats_min(match), seats_max, count);
    seat_t seats[MATCH_SEATS_MAX];
    for (unsigned i = 0; i < count; i++) {
        status_t status = read_seat(step, request->seats[i], seats, i);
        if (status != STATUS_OK) return problem_prefix(step->problem, status, "seats[%u]", i);
    }
    for (unsigned i = 0; i < count; i++) {
        if (seats[i].is_bot && !seats[i].name[0]) name_bot(seats, count, i);
        seat_user(match, &seats[i], seats[i].user_id);
    }
    match->seats = memory_dup(seats, count * sizeof *seats);
    match->seat_count = match->slot_count = count;
    return STATUS_OK;
}

void seats_start(step_t *step) {
    match_t *match = step->match;
    unsigned count = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].name[0]) match->seats[count++] = match->seats[seat];
    match->seat_count = count;
    if (match->game == GAME_HUNT)
        hunt_table_start(step);
    else
        gyul_table_start(step);
}

static status_t expect_open(const step_t *step, const char *advice) {
    if (step->match->phase == PHASE_OPEN) return STATUS_OK;
    return problem_set(step->problem, STATUS_FAILED_PRECONDITION, "the match has started; %s",
                       advice);
}

/* Begins a new player's time in a seat: nothing personal is inherited. */
static void hand_over(step_t *step, unsigned index, const char *user_id) {
    match_t *match = step->match;
    seat_t *seat = &match->seats[index];
    free(seat->user_id);
    seat_user(match, seat, user_id);
    seat->generation++;
    seat->inherited_seq = seat->seq;
    seat->is_bot = seat->unclaimed = seat->ready = false;
    seat->missed = 0;
    seat->actions = 0;
    talk_hand_over(match, index);
}

static void hand_to_bot(step_t *step, unsigned index, bot_kind_t kind) {
    hand_over(step, index, NULL);
    seat_t *seat = &step->match->seats[index];
    seat->is_bot = true;
    seat->bot_kind = kind;
    seat->wake_ms = WAKE_UNKNOWN;
    step->match->changed_hands = true;
}

status_t seats_read_fill(const char *text, fill_t *fill, problem_t *problem) {
    static const char *const names[] = {"", "nobody", "random", "greedy"};
    for (*fill = FILL_NEVER; *fill <= FILL_GREEDY; ++*fill)
        if (strcmp(notation_word(text).text, names[*fill]) == 0) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT,
                       "fillWith: use random, greedy or nobody, not \"%.40s\"", text);
}

static bool can_start(const match_t *match, fill_t fill) {
    return fill >= FILL_RANDOM || match->seat_count - seats_free(match) >= seats_min(match);
}

static void fill_and_start(step_t *step, fill_t fill) {
    match_t *match = step->match;
    for (unsigned seat = 0; fill >= FILL_RANDOM && seat < match->seat_count; seat++) {
        if (match->seats[seat].name[0]) continue;
        hand_to_bot(step, seat, fill == FILL_GREEDY ? BOT_GREEDY : BOT_RANDOM);
        name_bot(match->seats, match->seat_count, seat);
    }
    seats_start(step);
}

status_t seats_start_early(step_t *step, fill_t fill) {
    if (!can_start(step->match, fill))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "too few are seated: %s needs %u; wait for more, or start with fillWith",
                           game_name(step->match->game), seats_min(step->match));
    event_tell(step, EVERYBODY, "closed", NOBODY, "The host started the match.");
    fill_and_start(step, fill);
    return STATUS_OK;
}

void seats_expire(step_t *step) {
    const match_t *match = step->match;
    fill_t fill = match->settings.fill;
    if (fill != FILL_NEVER && seats_free(match) < match->seat_count && can_start(match, fill))
        fill_and_start(step, fill);
    else
        phase_end_match(step, PHASE_ABORTED, "The match expired before its seats were filled.");
}

status_t apply_start_match(step_t *step) {
    fill_t fill = FILL_NEVER;
    TRY(seats_read_fill(step->entry->start_match->fill_with, &fill, step->problem));
    TRY(expect_open(step, "it can start only once"));
    return seats_start_early(step, fill);
}

static char *seat_token(const step_t *step, unsigned seat) {
    return access_token(step->match, HAP__V1__ROLE__ROLE_SEAT, seat, step->effects->keys,
                        step->arena);
}

status_t apply_join_match(step_t *step) {
    match_t *match = step->match;
    if (access_user_seat(match, step->entry->user_id) != NOBODY)
        return problem_set(step->problem, STATUS_ALREADY_EXISTS,
                           "you have a seat in this match already; EnterMatch gives its token");
    TRY(expect_open(step, "its seats are all taken"));
    name_t name;
    TRY(read_name(match->seats, match->seat_count, NOBODY, step->entry->join_match->name, name,
                  step->problem));
    unsigned seat = 0;
    while (match->seats[seat].name[0]) seat++; /* An open match has a free seat. */
    hand_over(step, seat, step->entry->user_id);
    memcpy(match->seats[seat].name, name, sizeof name);
    event_tell(step, EVERYBODY, "joined", seat, "joined.");
    Hap__V1__JoinMatchResponse *reply = step->reply;
    if (reply) {
        reply->name = arena_string(step->arena, name);
        reply->token = seat_token(step, seat);
    }
    if (seats_free(match) == 0) seats_start(step);
    return STATUS_OK;
}

status_t apply_leave_match(step_t *step) {
    match_t *match = step->match;
    TRY(expect_open(step, "resign to leave your seat to a bot"));
    if (match->leaves >= LEAVES_MAX)
        return problem_set(step->problem, STATUS_RESOURCE_EXHAUSTED,
                           "seats here have been left %d times, which is the most; you can resign "
                           "once the match starts",
                           LEAVES_MAX);
    match->leaves++;
    event_tell(step, EVERYBODY, "left", step->seat, "left.");
    hand_over(step, step->seat, NULL);
    match->seats[step->seat].name[0] = '\0';
    return STATUS_OK;
}

status_t apply_claim_seat(step_t *step) {
    match_t *match = step->match;
    seat_t *seat = &match->seats[step->seat];
    if (!seat->unclaimed)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "this link has been claimed already; if that was not you, ask the host "
                           "to replace the player, which makes a new link");
    seat->unclaimed = false;
    const char *user_id = step->entry->user_id;
    if (!seat->user_id && access_user_seat(match, user_id) == NOBODY)
        seat_user(match, seat, user_id);

    /* The first phase was waiting for this, unless the host has since set its time. */
    if (match->phases_opened == 1 && match->phase != PHASE_OPEN && match->host_controls == 0 &&
        match->settings.waits_for_claims && !match->settings.correspondence &&
        seats_unclaimed(match) == 0) {
        int64_t usual_ms = step->at_ms + (int64_t)match->settings.seconds[match->phase] * SECOND_MS;
        if (usual_ms < match->deadline_ms) match->deadline_ms = usual_ms;
    }
    event_tell(step, EVERYBODY, "claimed", step->seat, "has claimed their seat.");
    Hap__V1__ClaimSeatResponse *reply = step->reply;
    if (reply) {
        reply->name = arena_string(step->arena, seat->name);
        reply->token = seat_token(step, step->seat);
    }
    return STATUS_OK;
}

status_t apply_resign(step_t *step) {
    if (step->match->phase == PHASE_OPEN)
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "the match has not started; LeaveMatch frees your seat");
    hand_to_bot(step, step->seat, BOT_GREEDY);
    event_tell(step, EVERYBODY, "resigned", step->seat, "resigned. A bot plays on.");
    return STATUS_OK;
}

status_t apply_note_rematch(step_t *step) {
    const char *id = step->entry->note_rematch->rematch_id;
    if (!match_is_over(step->match) || !match_id_is_valid(id))
        return problem_set(step->problem, STATUS_FAILED_PRECONDITION,
                           "A rematch needs a match that is over, and the id of the new one.");
    memcpy(step->match->rematch_id, id, MATCH_ID_SIZE);
    event_tell(step, EVERYBODY, "rematch", step->seat, "wants a rematch.");
    return STATUS_OK;
}

void seats_count_round(step_t *step, unsigned index, bool missed) {
    seat_t *seat = &step->match->seats[index];
    unsigned limit = step->match->settings.replace_after_missed;
    seat->missed = missed && !seat->is_bot ? seat->missed + 1 : 0;
    if (limit == 0 || seat->missed < limit) return;
    hand_to_bot(step, index, BOT_GREEDY);
    event_tell(step, EVERYBODY, "replaced", index,
               limit == 1 ? "missed a round. A bot plays on."
                          : EVENT_TEXT(step, "missed %u rounds in a row. A bot plays on.", limit));
}

static status_t read_substitute(const step_t *step, unsigned seat, name_t name, char **user_id) {
    const Hap__V1__ReplacePlayerRequest *request = step->entry->replace_player;
    const match_t *match = step->match;
    const char *text = notation_is_blank(request->name) ? match->seats[seat].name : request->name;
    TRY(read_name(match->seats, match->seat_count, seat, text, name, step->problem));
    TRY(read_user_id(step, request->user_id, user_id));
    if (!*user_id) return STATUS_OK;
    if (!notation_is_blank(request->bot))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "bot: a seat is a bot's or a user's, not both");
    unsigned held = access_user_seat(match, *user_id);
    if (held == NOBODY || held == seat) return STATUS_OK;
    return problem_set(step->problem, STATUS_ALREADY_EXISTS,
                       "userId: that user has another seat in this match");
}

status_t apply_replace_player(step_t *step) {
    const Hap__V1__ReplacePlayerRequest *request = step->entry->replace_player;
    match_t *match = step->match;
    unsigned index = NOBODY;
    name_t name;
    char *user_id = NULL;
    bot_kind_t kind = BOT_RANDOM;
    bool is_bot = !notation_is_blank(request->bot);
    TRY(seats_find(match, "player", request->player, &index, step->problem));
    TRY(read_substitute(step, index, name, &user_id));
    if (is_bot) TRY(read_bot("bot", request->bot, &kind, step->problem));
    if (match->hunt) strncpy(match->hunt->game.players[index].name, name, NAME_BYTES_MAX + 1);

    seat_t *seat = &match->seats[index];
    const char *by = is_bot ? EVENT_TEXT(step, "the %s bot", bot_name(kind)) : "a substitute";
    const char *text =
        strcmp(name, seat->name) == 0
            ? EVENT_TEXT(step, "The host gave %s's seat to %s.", name, by)
            : EVENT_TEXT(step, "The host gave %s's seat to %s, %s.", seat->name, by, name);
    if (is_bot)
        hand_to_bot(step, index, kind);
    else
        hand_over(step, index, user_id);
    match->changed_hands |= match->phase != PHASE_OPEN;
    seat->unclaimed = !is_bot && step->entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
    memcpy(seat->name, name, sizeof name);
    Hap__V1__Event *event = event_tell(step, EVERYBODY, "replaced", index, "");
    if (event) event->text = (char *)text;
    Hap__V1__ReplacePlayerResponse *reply = step->reply;
    if (reply) reply->seat = access_to_seat(match, index, true, step->effects->keys, step->arena);
    return STATUS_OK;
}
