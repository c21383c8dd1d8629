#include "common/record/format1/format1.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/base/utf8.h"
#include "common/games/gyul/game.h"
#include "common/games/gyul/state.h"
#include "common/games/hunt/game.h"
#include "common/games/hunt/score_call.h"
#include "common/games/hunt/state.h"
#include "common/match/clock.h"
#include "common/match/clock_rules.h"
#include "common/match/commands/dispatch.h"
#include "common/match/seats.h"
#include "common/record/format1/answers.h"
#include "common/record/format1/haps.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LAST_COMMAND = COMMAND(NOTE_REMATCH) };

typedef Hap__V1__CreateMatchRequest request_t;

static uint32_t given_or(uint32_t given, uint32_t usual) {
    return given ? given : usual;
}

static void decide_hunt(const request_t *request, bool correspondence,
                        Hap__V1__DecidedSettings *decided, arena_t *arena) {
    static char *const squares[] = {"A1", "F6", "E2", "B5", "D1", "F3", "A4", "C3", "D4"};
    Hap__V1__PhaseLengths *lengths = decided->phase_lengths;
    uint32_t usual = given_or(request->phase_seconds, correspondence ? DAY : MINUTE);
    lengths->pregame = given_or(lengths->pregame, usual);
    lengths->draft = given_or(lengths->draft, usual);
    lengths->placement = given_or(lengths->placement, usual);
    lengths->round = given_or(lengths->round, usual);

    decided->house_rules = MESSAGE_NEW(arena, hap__v1__house_rules);
    if (request->house_rules) *decided->house_rules = *request->house_rules;
    decided->house_rules->rounds = given_or(decided->house_rules->rounds, 20);
    decided->spaces = request->spaces;
    decided->n_spaces = request->n_spaces;
    for (uint32_t i = 0; request->n_spaces == 0 && i < 9; i++) {
        Hap__V1__Space *space = MESSAGE_NEW(arena, hap__v1__space);
        space->at = squares[i];
        space->number = i + 1;
        ARENA_PUSH(arena, decided, spaces, space);
    }
}

static void decide_gyul(const request_t *request, Hap__V1__DecidedSettings *decided,
                        arena_t *arena) {
    Hap__V1__PhaseLengths *lengths = decided->phase_lengths;
    uint32_t usual = given_or(request->phase_seconds, 5 * MINUTE);
    lengths->round = given_or(lengths->round, usual);
    lengths->countdown = given_or(lengths->countdown, usual < 10 ? usual : 10);
    decided->gyul_rules = MESSAGE_NEW(arena, hap__v1__gyul_rules);
    if (request->gyul_rules) *decided->gyul_rules = *request->gyul_rules;
    decided->gyul_rules->rounds = given_or(decided->gyul_rules->rounds, 3);
    decided->gyul_rules->window_seconds = 0;
}

static Hap__V1__DecidedSettings *decide_settings(const match_t *match, const entry_t *entry,
                                                 arena_t *arena) {
    const request_t *request = entry->created->request;
    Hap__V1__DecidedSettings *decided = MESSAGE_NEW(arena, hap__v1__decided_settings);
    bool correspondence = strcmp(notation_word(request->pace).text, "correspondence") == 0;
    decided->format = RECORD_FORMAT_1;
    decided->pace = correspondence ? "correspondence" : "live";
    decided->extension_seconds = 12 * HOUR;

    Hap__V1__PhaseLengths *lengths = decided->phase_lengths =
        MESSAGE_NEW(arena, hap__v1__phase_lengths);
    if (request->phase_lengths) *lengths = *request->phase_lengths;
    decided->waits_for_claims = !request->phase_seconds && !lengths->pregame && !lengths->countdown;
    lengths->open = given_or(lengths->open, correspondence ? 7 * DAY : 30 * MINUTE);
    if (match_id_service(match->id) == SERVICE_RESOLVER)
        decide_hunt(request, correspondence, decided, arena);
    else
        decide_gyul(request, decided, arena);

    bool knows_boards = request->n_gyul_boards > 0 && entry->role == HAP__V1__ROLE__ROLE_USER;
    decided->rated = !request->seed[0] && !knows_boards && request->n_seats > 1;
    for (size_t i = 0; i < request->n_seats; i++)
        if (!notation_is_blank(request->seats[i]->bot)) decided->rated = false;
    return decided;
}

status_t format1_check(const match_t *match, command_t *command, problem_t *problem) {
    if (command->entry->command_case > (unsigned)LAST_COMMAND)
        return match_check(match, command, problem);
    arena_t *arena = command->arena;
    entry_t *entry = command->entry = arena_copy(arena, command->entry, sizeof *entry);
    if (entry->at_ms < match->now_ms)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_BEFORE_THE_LAST, .field = "atMs");

    entry->decided = NULL;
    if (entry->command_case == COMMAND(CREATED) && entry->created && entry->created->request) {
        entry->decided = MESSAGE_NEW(arena, hap__v1__decisions);
        entry->decided->settings = decide_settings(match, entry, arena);
    } else if (entry->command_case == COMMAND(SUBMIT_ANSWER) && entry->submit_answer) {
        entry->decided = format1_read_answers(entry->submit_answer->text, arena);
        if (!entry->decided)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_LOG_FORMAT_1_ANSWER,
                          .field = "text");
    }
    TRY(match_check(match, command, problem));
    if (!command->subcall.request) return STATUS_OK;

    score_response_t *response = NULL;
    TRY(score_call_answer((const score_request_t *)command->subcall.request, format1_haps_choose,
                          arena, &response, problem));
    return match_resume_check(match, command, &response->base, problem);
}

static bool fits(const char *text, size_t characters) {
    return utf8_length(text) <= characters;
}

static bool person_fits(const char *name, const char *user_id) {
    char trimmed[NAME_BYTES_MAX + 1] = "";
    if (!notation_is_blank(name) && player_name_copy(name, trimmed, NULL) != STATUS_OK)
        return false;
    return fits(trimmed, 32) && strlen(trimmed) <= 64 && strlen(user_id) <= 128;
}

static bool bot_fits(const char *name) {
    bot_kind_t kind;
    return seats_read_bot(name, &kind, NULL) != STATUS_OK || kind <= BOT_GREEDY;
}

static bool gyul_rules_fit(const Hap__V1__GyulRules *rules) {
    return !rules || (rules->rounds <= 20 && !rules->window_seconds && !rules->lock_chat);
}

static bool creation_fits(const match_t *match, const request_t *request) {
    const game_t *game = game_find(match->games, request->game);
    const Hap__V1__PhaseLengths *given = request->phase_lengths;
    for (size_t i = 0; i < request->n_seats; i++)
        if (!person_fits(request->seats[i]->name, request->seats[i]->user_id) ||
            !bot_fits(request->seats[i]->bot))
            return false;
    if (given &&
        (given->open > 30 * DAY || given->pregame > 30 * DAY || given->draft > 30 * DAY ||
         given->placement > 30 * DAY || given->round > 30 * DAY || given->countdown > 30 * DAY))
        return false;
    if (request->unrated || request->min_players || request->starts_at) return false;
    if (clock_rules_are_asked(request)) return false;
    if (request->host_sees[0]) return false;
    if (request->n_metadata > 0 || (request->webhook && request->webhook->n_types > 0))
        return false;
    return (game == &hunt_game || game == &gyul_game) && request->phase_seconds <= 30 * DAY &&
           fits(request->title, 80) && fits(request->seed, 200) &&
           (!request->webhook || fits(request->webhook->url, 1000)) &&
           (!request->house_rules || request->house_rules->rounds <= 100) &&
           gyul_rules_fit(request->gyul_rules) && bot_fits(request->fill_with) &&
           request->replace_after_missed <= 100;
}

static bool extension_fits(const match_t *match, const entry_t *entry, uint32_t seconds) {
    int64_t left_ms = match->deadline_ms - (match->paused_ms ? match->paused_ms : entry->at_ms);
    return (left_ms > 0 ? left_ms : 0) + seconds * INT64_C(1000) <= 30 * DAY * INT64_C(1000);
}

static bool offer_fits(const match_t *match, const entry_t *entry) {
    const hunt_state_t *state = hunt_state(match);
    unsigned open = 0;
    for (size_t i = 0; i < state->offer_count; i++)
        open += state->offers[i].trade.from == entry->seat;
    return open < 10;
}

static bool read_alike(const Hap__V1__Decisions *one, const Hap__V1__Decisions *other) {
    if (!one || one->n_answers != other->n_answers) return false;
    for (size_t i = 0; i < one->n_answers; i++)
        if (strcmp(one->answers[i], other->answers[i]) != 0) return false;
    return true;
}

/* A replay reads the text with format 1's parser. If that would not give the answers that were
 * admitted, as with a numbered list, the entry gets those answers in place of what was typed. */
static void keep_answers_as_read(entry_t *entry, const Hap__V1__Decisions *admitted,
                                 arena_t *arena) {
    char **text = &entry->submit_answer->text;
    if (read_alike(format1_read_answers(*text, arena), admitted)) return;
    for (size_t i = 0; i < admitted->n_answers; i++)
        *text =
            i ? arena_printf(arena, "%s %s", *text, admitted->answers[i]) : admitted->answers[0];
}

static bool answers_fit(const match_t *match, const entry_t *entry) {
    arena_t arena = {0};
    const Hap__V1__Decisions *read = format1_read_answers(entry->submit_answer->text, &arena);
    size_t count = read ? read->n_answers : 0;
    arena_fini(&arena);
    const gyul_round_t *round = gyul_present(match, entry->seat);
    return (round ? round->sheets[entry->seat].mark_count : 0) + count <= 200;
}

/* Format 1's replay works out for itself when a reminder may come, and when a pause runs out. */
static bool reminder_fits(const match_t *match, const entry_t *entry) {
    int64_t seconds = clock_phase_seconds(match, match->phase) / 4;
    return entry->at_ms >= match->deadline_ms - (seconds < 4 * HOUR ? seconds : 4 * HOUR) * 1000;
}

bool format1_convert(const match_t *match, entry_t *entry, arena_t *arena) {
    if (entry->command_case > (unsigned)LAST_COMMAND || entry->blocks) return false;
    const Hap__V1__Decisions *admitted = entry->decided;
    entry->decided = NULL;
    switch (entry->command_case) {
    case COMMAND(CREATED):
        entry->created->rules_version = 1;
        if (admitted && admitted->settings->chat[0]) return false;
        return creation_fits(match, entry->created->request);
    case COMMAND(JOIN_MATCH):
        return person_fits(entry->join_match->name, "");
    case COMMAND(REPLACE_PLAYER):
        return person_fits(entry->replace_player->name, entry->replace_player->user_id) &&
               bot_fits(entry->replace_player->bot);
    case COMMAND(START_MATCH):
        return bot_fits(entry->start_match->fill_with);
    case COMMAND(LEAVE_MATCH):
        return match->leaves < 100;
    case COMMAND(SEND_CHAT):
        return fits(entry->send_chat->text, 500);
    case COMMAND(ABORT_MATCH):
        return fits(entry->abort_match->reason, 200);
    case COMMAND(EXTEND_PHASE):
        return extension_fits(match, entry, entry->extend_phase->seconds);
    case COMMAND(REQUEST_EXTENSION):
        return extension_fits(match, entry, 12 * HOUR);
    case COMMAND(OFFER_TRADE):
        return offer_fits(match, entry);
    case COMMAND(SUBMIT_ANSWER):
        if (admitted) keep_answers_as_read(entry, admitted, arena);
        return answers_fit(match, entry);
    case COMMAND(REMINDED):
        return reminder_fits(match, entry);
    case COMMAND(RESUME_MATCH):
        return entry->role || entry->at_ms >= match->paused_ms + 30 * DAY * INT64_C(1000);
    default:
        return true;
    }
}
