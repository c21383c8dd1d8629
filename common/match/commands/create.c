/* A match's first entry. Its settings are checked here, so that none can fail later. */
#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/clock.h"
#include "common/match/commands/deadlines.h"
#include "common/match/commands/handlers.h"
#include "common/match/commands/settings.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/talk.h"
#include "common/match/webhook_types.h"

typedef Hap__V1__CreateMatchRequest request_t;

typedef struct {
    const game_t *game;
    fill_t fill;
    chat_level_t chat;
    clock_choices_t clock;
    seat_t *seats; /* Their user ids are lent. */
    void *game_settings;
} creation_t;

static status_t find_game(const match_t *match, const entry_t *entry, const game_t **game,
                          problem_t *problem) {
    if (match_exists(match))
        return REFUSE(problem, STATUS_ALREADY_EXISTS, KEY_CREATE_REQUEST_ID_USED);
    if (!entry->created->request) return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_EMPTY);
    const char *name = entry->created->request->game;
    *game = game_find(match->games, name);
    if (!*game)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_NEWER_GAME,
                      .text = excerpt(name, 40).text);
    if ((*game)->service == match_id_service(match->id)) return STATUS_OK;
    return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_GAME_NOT_OF_ID, .field = "game");
}

static status_t admit_created(const match_t *match, command_t *command, problem_t *problem) {
    const game_t *game = NULL;
    TRY(find_game(match, command->entry, &game, problem));
    return settings_admit(match->games, game, command, problem);
}

/* Reads the seat after the `count` that are set already. */
static status_t read_seat(const command_t *command, const Hap__V1__SeatSpec *spec, seat_t *seats,
                          unsigned count, problem_t *problem) {
    const entry_t *entry = command->entry;
    seat_t *seat = &seats[count];
    *seat = (seat_t){.slot = count, .is_bot = !notation_is_blank(spec->bot)};
    seat->user_id = seats_platform_user(spec->user_id, command->arena);
    if (spec->me && entry->user_id[0]) seat->user_id = entry->user_id;
    if (!notation_is_blank(spec->name) || seat->user_id)
        TRY(seats_read_name(seats, count, NOBODY, spec->name, seat->name, problem));
    bot_kind_t kind = BOT_RANDOM;
    if (seat->is_bot) TRY(seats_read_bot(spec->bot, &kind, problem));
    seat->bot_kind = kind;
    for (unsigned other = 0; seat->user_id && other < count; other++)
        if (seats[other].user_id && strcmp(seats[other].user_id, seat->user_id) == 0)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_SEAT_USER_TWICE, .count = other);

    bool gets_link = entry->role == HAP__V1__ROLE__ROLE_USER || entry->created->request->links;
    seat->unclaimed = gets_link && seat->name[0] && !seat->is_bot && !spec->me;
    return STATUS_OK;
}

static status_t read_seats(const command_t *command, creation_t *creation, problem_t *problem) {
    const request_t *request = command->entry->created->request;
    const game_t *game = creation->game;
    size_t count = request->n_seats;
    if (count < game->seats_min || count > game->seats_max)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT,
                      game->seats_min == game->seats_max ? KEY_SETTING_SEAT_COUNT_EXACT
                                                         : KEY_SETTING_SEAT_COUNT,
                      .field = "seats", .value = game->name, .min = game->seats_min,
                      .max = game->seats_max, .count = count);
    seat_t *seats = creation->seats = ARENA_ARRAY(command->arena, seat_t, count);
    for (unsigned i = 0; i < count; i++)
        TRY_FIELD(read_seat(command, request->seats[i], seats, i, problem), "seats[%u]", i);
    for (unsigned i = 0; i < count; i++)
        if (seats[i].is_bot && !seats[i].name[0]) seats_name_bot(seats, count, i);
    return STATUS_OK;
}

static status_t check_created(const match_t *match, command_t *command, problem_t *problem) {
    const entry_t *entry = command->entry;
    const Hap__V1__Created *created = entry->created;
    creation_t *creation = COMMAND_KEEP(command, creation_t);
    TRY(find_game(match, entry, &creation->game, problem));
    uint32_t newest = creation->game->rules_version();
    if (created->rules_version < 1 || created->rules_version > newest)
        return REFUSE(problem,
                      created->rules_version ? STATUS_UNAVAILABLE : STATUS_INVALID_ARGUMENT,
                      KEY_LOG_NEWER_RULES, .count = created->rules_version, .max = newest);
    const char *chosen = created->request->seed;
    if (!created->seed[0] || (chosen[0] && strcmp(chosen, created->seed) != 0))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_OTHER_SEED, .field = "seed");
    const Hap__V1__DecidedSettings *decided = entry->decided ? entry->decided->settings : NULL;
    if (!decided || !decided->phase_lengths || !decided->format)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_UNDECIDED, .field = "decided");
    if (decided->format > RECORD_FORMAT)
        return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_NEWER_FORMAT, .count = decided->format,
                      .max = RECORD_FORMAT);

    int64_t starts_ms = timestamp_ms(created->request->starts_at);
    if (starts_ms < 0 || starts_ms > TIME_MAX_MS)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_ENTRY_BAD_TIME, .field = "startsAt");
    TRY(seats_read_fill(created->request->fill_with, &creation->fill, problem));
    if (decided->chat[0]) TRY(talk_read_level(decided->chat, &creation->chat, problem));
    creation->clock = clock_choices_of(created->request);
    TRY(deadlines_check_choices(&creation->clock, problem));
    TRY(read_seats(command, creation, problem));
    return creation->game->check_settings(entry, command->arena, &creation->game_settings, problem);
}

static char *text_dup(const char *text) {
    return text[0] ? string_dup(text) : NULL;
}

static void copy_labels(const request_t *request, match_settings_t *settings) {
    if (request->n_metadata == 0) return;
    settings->label_count = request->n_metadata;
    settings->labels = memory_new(request->n_metadata * sizeof *settings->labels);
    for (size_t i = 0; i < request->n_metadata; i++) {
        hap__v1__label__init(&settings->labels[i]);
        settings->labels[i].key = string_dup(request->metadata[i]->key);
        settings->labels[i].value = string_dup(request->metadata[i]->value);
    }
}

static match_settings_t settings_of(const entry_t *entry, fill_t fill) {
    const request_t *request = entry->created->request;
    const Hap__V1__DecidedSettings *decided = entry->decided->settings;
    match_settings_t settings = {
        .seed = string_dup(entry->created->seed),
        .title = text_dup(request->title),
        .creator = text_dup(entry->user_id),
        .lengths = *decided->phase_lengths,
        .starts_ms = timestamp_ms(request->starts_at),
        .format = decided->format,
        .rules_version = entry->created->rules_version,
        .extension_seconds = decided->extension_seconds,
        .replace_after_missed = request->replace_after_missed,
        .min_players = request->min_players,
        .fill = fill,
        .correspondence = strcmp(decided->pace, "correspondence") == 0,
        .waits_for_claims = decided->waits_for_claims,
        .seed_chosen = request->seed[0] != '\0',
        .listed = request->listed,
        .host_sees_all = request->host_sees[0] != '\0',
        .posts_whole_game = decided->posts_whole_game,
    };
    settings.lengths.base.n_unknown_fields = 0; /* They lie in the entry's arena. */
    copy_labels(request, &settings);
    if (request->webhook) {
        settings.webhook_types =
            webhook_types_named(request->webhook->types, request->webhook->n_types);
        settings.webhook_url = string_dup(request->webhook->url);
        settings.webhook_is_users = entry->role != HAP__V1__ROLE__ROLE_PLATFORM;
        settings.webhook_is_discord =
            strcmp(notation_word(request->webhook->format).text, "discord") == 0;
    }
    return settings;
}

/* Admission has decided whether the settings allow a rating. This says which of them does not. */
static unrated_t unrated_by_settings(const entry_t *entry) {
    const request_t *request = entry->created->request;
    if (entry->decided->settings->rated) return RATED;
    if (request->host_sees[0]) return UNRATED_HOST_SEES_ALL;
    if (request->unrated) return UNRATED_ASKED;
    if (request->seed[0]) return UNRATED_SEED;
    for (size_t i = 0; i < request->n_seats; i++)
        if (!notation_is_blank(request->seats[i]->bot)) return UNRATED_BOT;
    return request->n_seats < 2 ? UNRATED_ONE_PLAYER : UNRATED_BOARDS;
}

static void reply_to_creator(const match_t *match, const effects_t *effects) {
    Hap__V1__CreateMatchResponse *reply = effects->reply;
    const keys_t *keys = effects->keys;
    arena_t *arena = effects->arena;
    reply->match_id = arena_string(arena, match->id);
    reply->host_token = access_token(match, HAP__V1__ROLE__ROLE_HOST, NOBODY, keys, arena);
    reply->spectator_token =
        access_token(match, HAP__V1__ROLE__ROLE_SPECTATOR, NOBODY, keys, arena);
    reply->invitation = access_invitation(match, keys, arena);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        ARENA_PUSH(arena, reply, seats, access_to_seat(match, seat, true, keys, arena));
    if (keys && match->settings.webhook_url) {
        reply->webhook_secret = arena_alloc(arena, WEBHOOK_SECRET_SIZE);
        keys_webhook_secret(keys, match->id, reply->webhook_secret);
    }
}

static void apply_created(match_t *match, const command_t *command, effects_t *effects) {
    const creation_t *creation = command->checked;
    size_t count = command->entry->created->request->n_seats;
    match->game = creation->game;
    match->settings = settings_of(command->entry, creation->fill);
    match->settings.chat = creation->chat;
    clock_rules_change(match, &creation->clock, effects->arena);
    match->unrated_for_good = unrated_by_settings(command->entry);
    match->created_ms = match->now_ms;
    match->has_users = match->settings.creator != NULL;
    match->seats = memory_dup(creation->seats, count * sizeof *match->seats);
    match->seat_count = match->slot_count = count;
    for (size_t i = 0; i < count; i++)
        seats_set_user(match, &match->seats[i], creation->seats[i].user_id);
    match->state = match->game->state_new(match, creation->game_settings);

    if (seats_free(match) > 0 || match->settings.starts_ms)
        phase_open(match, effects, &PHASE_OPEN, 0);
    else
        seats_start(match, effects, FILL_NEVER);
    if (effects->reply) reply_to_creator(match, effects);
}

const handler_t create_handlers[] = {
    {COMMAND(CREATED), 0, check_created, apply_created, admit_created},
    {0},
};
