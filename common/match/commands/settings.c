#include "common/match/commands/settings.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/match/commands/deadlines.h"
#include "common/match/commands/integration.h"
#include "common/match/commands/naming.h"
#include "common/match/limits.h"
#include "common/match/seats.h"
#include "common/match/talk.h"
#include "common/match/text.h"

typedef Hap__V1__CreateMatchRequest request_t;

static bool has_setting(const game_t *game, const char *field) {
    const game_setting_t *setting = game->settings;
    while (setting->field && strcmp(setting->field, field) != 0) setting++;
    return setting->field != NULL;
}

/* Refuses a field of the request, or of one of its seats, that only other games have. */
static status_t admit_own_fields(const game_t *const *games, const game_t *game,
                                 const ProtobufCMessage *message, problem_t *problem) {
    for (; *games; games++) {
        for (const game_setting_t *setting = (*games)->settings; setting->field; setting++) {
            if (!message_has(message, setting->field) || has_setting(game, setting->field))
                continue;
            return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                          setting->refusal ? setting->refusal : KEY_SETTING_NOT_IN_GAME,
                          .field = setting->json_name, .value = game->name);
        }
    }
    return STATUS_OK;
}

static status_t check_seconds(const char *field, uint32_t seconds, problem_t *problem) {
    if (seconds <= PHASE_SECONDS_MAX) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_SECONDS, .field = field,
                  .max = PHASE_SECONDS_MAX, .count = PHASE_SECONDS_MAX / DAY_SECONDS);
}

static uint32_t *length_at(Hap__V1__PhaseLengths *lengths, size_t offset) {
    return (uint32_t *)((char *)lengths + offset);
}

static uint32_t default_seconds(const phase_t *phase, bool correspondence, bool trading,
                                uint32_t asked) {
    uint32_t usual = correspondence ? phase->correspondence_seconds
                     : trading      ? phase->trading_seconds
                                    : phase->live_seconds;
    return asked && !(phase->stays_short && asked > usual) ? asked : usual;
}

static status_t admit_preset(const game_t *game, const char *preset, bool correspondence,
                             problem_t *problem) {
    if (strcmp(notation_word(preset).text, "trading") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PRESET_UNKNOWN, .field = "preset",
                      .text = excerpt(preset, 40).text);
    if (!game->phases[0]->trading_seconds)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_NOT_IN_GAME, .field = "preset",
                      .value = game->name);
    if (!correspondence) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_PRESET_NOT_LIVE, .field = "preset");
}

static status_t decide_lengths(const game_t *game, const request_t *request,
                               Hap__V1__DecidedSettings *decided, arena_t *arena,
                               problem_t *problem) {
    word_t pace = notation_word(request->pace);
    bool correspondence =
        pace.text[0] ? strcmp(pace.text, "correspondence") == 0 : request->schedule != NULL;
    if (!correspondence && pace.text[0] && strcmp(pace.text, "live") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_PACE, .field = "pace",
                      .text = excerpt(request->pace, 40).text);
    decided->pace = correspondence ? "correspondence" : "live";
    bool trading = !notation_is_blank(request->preset);
    if (trading) TRY(admit_preset(game, request->preset, correspondence, problem));
    TRY(check_seconds("phaseSeconds", request->phase_seconds, problem));

    Hap__V1__PhaseLengths *lengths = decided->phase_lengths =
        MESSAGE_NEW(arena, hap__v1__phase_lengths);
    lengths->open = default_seconds(&PHASE_OPEN, correspondence, false, 0);
    for (const phase_t *const *phase = game->phases; *phase; phase++)
        if (!(*phase)->seconds)
            *length_at(lengths, (*phase)->length) =
                default_seconds(*phase, correspondence, trading, request->phase_seconds);
    decided->waits_for_claims = !request->phase_seconds;

    const ProtobufCMessageDescriptor *type = &hap__v1__phase_lengths__descriptor;
    for (unsigned i = 0; request->phase_lengths && i < type->n_fields; i++) {
        size_t offset = type->fields[i].offset;
        uint32_t given = *length_at(request->phase_lengths, offset);
        if (!given) continue;
        const char *field = arena_printf(arena, "phaseLengths.%s", type->fields[i].name);
        TRY(check_seconds(field, given, problem));
        if (!*length_at(lengths, offset))
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_NOT_IN_GAME, .field = field,
                          .value = game->name);
        *length_at(lengths, offset) = given;
        if (offset == game->phases[0]->length) decided->waits_for_claims = false;
    }
    return STATUS_OK;
}

static status_t admit_seat(const game_t *const *games, const game_t *game, const entry_t *entry,
                           const Hap__V1__SeatSpec *spec, problem_t *problem) {
    bool is_bot = !notation_is_blank(spec->bot);
    if (is_bot) TRY(seats_read_bot(spec->bot, &(bot_kind_t){0}, problem));
    TRY(admit_own_fields(games, game, &spec->base, problem));
    if (spec->me && entry->role != HAP__V1__ROLE__ROLE_USER)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEAT_KEY_IS_NO_PLAYER, .field = "me");
    if (spec->me && entry->created->request->host_sees[0])
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_OVERSIGHT_HOST_MAY_NOT_SIT);
    TRY(seats_admit_user_id(entry, spec->user_id, problem));
    if (is_bot && (spec->me || spec->user_id[0]))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEAT_BOT_AND_USER, .field = "bot");
    return STATUS_OK;
}

/* Admits the names that were given, and then fits the creator's own in among them. The request's
 * seats are copied first. */
static status_t admit_names(request_t *request, const match_call_t *call, problem_t *problem) {
    arena_t *arena = call->arena;
    taken_names_t taken = {0};
    request->seats = arena_copy(arena, request->seats, request->n_seats * sizeof(void *));
    for (size_t i = 0; i < request->n_seats; i++) {
        Hap__V1__SeatSpec *spec = request->seats[i] =
            arena_copy(arena, request->seats[i], sizeof *spec);
        if (spec->me && naming_is_fixed(call)) spec->name = "";
        if (notation_is_blank(spec->name) && !spec->user_id[0]) continue;
        TRY_FIELD(naming_admit(&taken, &spec->name, !notation_is_blank(spec->bot), arena, problem),
                  "seats[%zu]", i);
    }
    for (size_t i = 0; i < request->n_seats; i++)
        if (request->seats[i]->me && notation_is_blank(request->seats[i]->name))
            request->seats[i]->name = naming_fit(&taken, call->caller->name, arena);
    return STATUS_OK;
}

/* The request's own field is emptied. A match that has all its chat is then stored exactly as one
 * that never asked, and so still fits format 1. */
static status_t decide_chat(request_t *request, chat_level_t allowed,
                            Hap__V1__DecidedSettings *decided, problem_t *problem) {
    chat_level_t level = allowed;
    if (!notation_is_blank(request->chat)) TRY(talk_read_level(request->chat, &level, problem));
    if (level < allowed)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_CHAT_NOT_ALLOWED,
                      .field = "chat", .value = talk_level_name(allowed));
    request->chat = "";
    if (level != CHAT_ON) decided->chat = talk_level_name(level);
    return STATUS_OK;
}

/* It leaves the request's field empty or exactly "all". */
static status_t admit_host_sees(request_t *request, problem_t *problem) {
    if (notation_is_blank(request->host_sees)) {
        request->host_sees = "";
        return STATUS_OK;
    }
    if (strcmp(notation_word(request->host_sees).text, "all") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_HOST_SEES, .field = "hostSees",
                      .text = excerpt(request->host_sees, 40).text);
    request->host_sees = "all";
    return STATUS_OK;
}

static status_t admit_start(const request_t *request, int64_t now_ms, problem_t *problem) {
    int64_t starts_ms = timestamp_ms(request->starts_at);
    int64_t latest_ms = now_ms + (int64_t)PHASE_SECONDS_MAX * SECOND_MS;
    if (!request->starts_at || (starts_ms > now_ms && starts_ms <= latest_ms)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_START_TIME, .field = "startsAt",
                  .max = PHASE_SECONDS_MAX / DAY_SECONDS);
}

static status_t admit_clock(const game_t *game, request_t *request, const command_t *command,
                            problem_t *problem) {
    clock_choices_t choices = clock_choices_of(request);
    bool correspondence = strcmp(command->entry->decided->settings->pace, "live") != 0;
    TRY(deadlines_admit_choices(&choices, game, correspondence, command->call, problem));
    request->schedule = choices.schedule;
    return STATUS_OK;
}

static bool is_rated(const request_t *request) {
    for (size_t i = 0; i < request->n_seats; i++)
        if (!notation_is_blank(request->seats[i]->bot)) return false;
    return !request->unrated && !request->seed[0] && !request->host_sees[0] && request->n_seats > 1;
}

status_t settings_admit(const game_t *const *games, const game_t *game, command_t *command,
                        problem_t *problem) {
    entry_t *entry = command->entry;
    arena_t *arena = command->arena;
    request_t *request = entry->created->request;
    entry->created->rules_version = game->rules_version();
    entry->created->seed = request->seed[0]
                               ? request->seed
                               : text_hex(command->call->entropy, MATCH_ENTROPY_SIZE, arena);
    entry->decided = MESSAGE_NEW(arena, hap__v1__decisions);
    Hap__V1__DecidedSettings *decided = entry->decided->settings =
        MESSAGE_NEW(arena, hap__v1__decided_settings);
    decided->format = RECORD_FORMAT;
    decided->extension_seconds = PLAYER_EXTENSION_SECONDS;
    TRY(admit_host_sees(request, problem));
    decided->rated = is_rated(request);
    decided->posts_whole_game =
        request->webhook && strcmp(notation_word(request->webhook->format).text, "discord") == 0;

    TRY(text_check_line("seed", request->seed, SEED_CHARACTERS_MAX, problem));
    TRY(text_check_line("title", request->title, TITLE_CHARACTERS_MAX, problem));
    TRY(decide_lengths(game, request, decided, arena, problem));
    TRY(admit_clock(game, request, command, problem));
    TRY(admit_start(request, entry->at_ms, problem));
    TRY(decide_chat(request, command->call->chat_allowed, decided, problem));
    TRY(admit_own_fields(games, game, &request->base, problem));
    TRY(game->admit_settings(entry, decided, arena, problem));
    TRY(integration_admit(entry, arena, problem));
    if (request->replace_after_missed > MISSED_ROUNDS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SETTING_MISSED_ROUNDS,
                      .field = "replaceAfterMissed", .max = MISSED_ROUNDS_MAX);
    TRY(seats_read_fill(request->fill_with, &(fill_t){0}, problem));
    if (request->min_players > request->n_seats)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_NUMBER_OUT_OF_RANGE,
                      .field = "minPlayers", .min = 1, .max = request->n_seats);
    /* The check refuses a wrong number of seats, which is the first thing to mend. */
    if (request->n_seats < game->seats_min || request->n_seats > game->seats_max) return STATUS_OK;
    for (size_t i = 0; i < request->n_seats; i++)
        TRY_FIELD(admit_seat(games, game, entry, request->seats[i], problem), "seats[%zu]", i);
    return admit_names(request, command->call, problem);
}
