#include "common/match/create.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/match/access.h"
#include "common/match/gyul_table.h"
#include "common/match/hunt_table.h"
#include "common/match/phase.h"
#include "common/match/seats.h"
#include "common/match/text.h"

enum {
    LIVE_SECONDS = 60,
    LIVE_OPEN_SECONDS = 30 * 60,
    CORRESPONDENCE_OPEN_SECONDS = 7 * DAY_SECONDS,
    GYUL_ROUND_SECONDS = 5 * 60,
    GYUL_COUNTDOWN_SECONDS = 10,
    GYUL_ROUNDS_DEFAULT = 3,
};

typedef Hap__V1__CreateMatchRequest request_t;

char *create_seed_hash(const char *seed, arena_t *arena) {
    uint8_t hash[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(hash, (const uint8_t *)seed, strlen(seed));
    return text_hex(hash, sizeof hash, arena);
}

static status_t check_seconds(const char *field, uint32_t seconds, problem_t *problem) {
    if (seconds <= PHASE_SECONDS_MAX) return STATUS_OK;
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s: give 1 to %d seconds (%d days)",
                       field, PHASE_SECONDS_MAX, PHASE_SECONDS_MAX / DAY_SECONDS);
}

static status_t other_game(const char *field, game_kind_t game, problem_t *problem) {
    return problem_set(problem, STATUS_INVALID_ARGUMENT, "%s: %s has no such setting; leave it out",
                       field, game_name(game));
}

/* G2, Y3. */
static status_t read_lengths(const request_t *request, game_kind_t game, match_settings_t *settings,
                             problem_t *problem) {
    word_t pace = notation_word(request->pace);
    settings->correspondence = strcmp(pace.text, "correspondence") == 0;
    if (!settings->correspondence && pace.text[0] && strcmp(pace.text, "live") != 0)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "pace: \"%.40s\" is no pace; use live or correspondence", request->pace);
    TRY(check_seconds("phaseSeconds", request->phase_seconds, problem));

    bool is_hunt = game == GAME_HUNT;
    uint32_t usual =
        !is_hunt ? GYUL_ROUND_SECONDS : (settings->correspondence ? DAY_SECONDS : LIVE_SECONDS);
    if (request->phase_seconds) usual = request->phase_seconds;
    uint32_t open = settings->correspondence ? CORRESPONDENCE_OPEN_SECONDS : LIVE_OPEN_SECONDS;
    uint32_t countdown = usual < GYUL_COUNTDOWN_SECONDS ? usual : GYUL_COUNTDOWN_SECONDS;
    const Hap__V1__PhaseLengths none = HAP__V1__PHASE_LENGTHS__INIT;
    const Hap__V1__PhaseLengths *given = request->phase_lengths ? request->phase_lengths : &none;
    const struct {
        const char *field;
        uint32_t given;
        uint32_t usual; /* 0 if the game has no such phase. */
    } lengths[PHASE_FINISHED] = {
        [PHASE_OPEN] = {"phaseLengths.open", given->open, open},
        [PHASE_PREGAME] = {"phaseLengths.pregame", given->pregame, is_hunt ? usual : 0},
        [PHASE_DRAFT] = {"phaseLengths.draft", given->draft, is_hunt ? usual : 0},
        [PHASE_PLACEMENT] = {"phaseLengths.placement", given->placement, is_hunt ? usual : 0},
        [PHASE_BREAK] = {"phaseLengths.countdown", given->countdown, is_hunt ? 0 : countdown},
        [PHASE_ROUND] = {"phaseLengths.round", given->round, usual},
    };
    for (phase_t phase = PHASE_OPEN; phase < PHASE_FINISHED; phase++) {
        TRY(check_seconds(lengths[phase].field, lengths[phase].given, problem));
        if (lengths[phase].given && !lengths[phase].usual)
            return other_game(lengths[phase].field, game, problem);
        settings->seconds[phase] =
            lengths[phase].given ? lengths[phase].given : lengths[phase].usual;
    }
    settings->waits_for_claims = !request->phase_seconds && !given->pregame && !given->countdown;
    return STATUS_OK;
}

static status_t read_hunt_rules(const Hap__V1__Created *created, match_settings_t *settings,
                                problem_t *problem) {
    const request_t *request = created->request;
    if (request->gyul_rules) return other_game("gyulRules", GAME_HUNT, problem);
    if (request->n_gyul_boards) return other_game("gyulBoards", GAME_HUNT, problem);
    hunt_setup_t setup = hunt_table_layout(request, created->rules_version);
    TRY(hunt_setup_check(&setup, problem));
    const Hap__V1__HouseRules *rules = request->house_rules;
    settings->rounds = rules && rules->rounds ? rules->rounds : HUNT_ROUNDS_DEFAULT;
    settings->refill_dead_hand = rules && rules->refill_dead_hand;
    settings->open_tomes = rules && rules->open_tomes;
    return STATUS_OK;
}

static status_t read_gyul_rules(const request_t *request, match_settings_t *settings,
                                gyul_board_t boards[GYUL_BOARDS_MAX], problem_t *problem) {
    if (request->house_rules) return other_game("houseRules", GAME_GYUL, problem);
    if (request->n_spaces) return other_game("spaces", GAME_GYUL, problem);
    if (request->n_board) return other_game("board", GAME_GYUL, problem);
    const Hap__V1__GyulRules *rules = request->gyul_rules;
    if (rules && rules->rounds > GYUL_ROUNDS_MAX)
        return problem_set(problem, STATUS_INVALID_ARGUMENT, "gyulRules.rounds: give 1 to %d",
                           GYUL_ROUNDS_MAX);
    settings->rounds = rules && rules->rounds ? rules->rounds : GYUL_ROUNDS_DEFAULT;
    settings->skip_test = rules && rules->skip_test;
    settings->verdicts_at_end = rules && rules->verdicts_at_end;

    unsigned boards_max = !settings->skip_test + settings->rounds + GYUL_TIEBREAKERS_MAX;
    if (request->n_gyul_boards > boards_max)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "gyulBoards: this match can use %u boards at most, tiebreakers included",
                           boards_max);
    for (size_t i = 0; i < request->n_gyul_boards; i++) {
        const Hap__V1__GyulBoard *board = request->gyul_boards[i];
        status_t status = gyul_board_parse(&boards[i], board->symbols, board->n_symbols, problem);
        if (status != STATUS_OK) return problem_prefix(problem, status, "gyulBoards[%zu]", i);
    }
    return STATUS_OK;
}

static status_t read_webhook(const step_t *step, const Hap__V1__Webhook *webhook,
                             match_settings_t *settings) {
    if (!webhook) return STATUS_OK;
    if (step->entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return problem_set(step->problem, STATUS_PERMISSION_DENIED,
                           "webhook: only an API key may set one");
    TRY(text_check_line("webhook.url", webhook->url, URL_CHARACTERS_MAX, step->problem));
    if (strncasecmp(webhook->url, "http://", 7) != 0 &&
        strncasecmp(webhook->url, "https://", 8) != 0)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "webhook.url: give an address that begins with http:// or https://");
    word_t format = notation_word(webhook->format);
    settings->webhook_is_discord = strcmp(format.text, "discord") == 0;
    if (!settings->webhook_is_discord && format.text[0] && strcmp(format.text, "standard") != 0)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "webhook.format: use standard or discord");
    return STATUS_OK;
}

static status_t check_origin(const step_t *step) {
    const Hap__V1__Created *created = step->entry->created;
    const match_t *match = step->match;
    if (match_exists(match))
        return problem_set(step->problem, STATUS_ALREADY_EXISTS,
                           "that requestId has made another match; use a new one");
    game_kind_t game = GAME_COUNT;
    if (!created->request || !game_parse(created->request->game, &game) || game != match->game)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "game: use hap-hunt or gyul-hap, as the match's id does");
    uint32_t newest = game == GAME_HUNT ? hunt_rules_version() : GYUL_RULES_VERSION;
    if (created->rules_version < 1 || created->rules_version > newest)
        return problem_set(
            step->problem, STATUS_FAILED_PRECONDITION,
            "the match is under version %u of the rules, and this program knows 1 to %u",
            created->rules_version, newest);
    const char *chosen = created->request->seed;
    if (!created->seed[0] || (chosen[0] && strcmp(chosen, created->seed) != 0))
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "seed: this is not the seed that was asked for");
    return text_check_line("seed", created->seed, SEED_CHARACTERS_MAX, step->problem);
}

/* Reads all but the texts, which need memory. */
static status_t read_settings(const step_t *step, match_settings_t *settings,
                              gyul_board_t boards[GYUL_BOARDS_MAX]) {
    const Hap__V1__Created *created = step->entry->created;
    const request_t *request = created->request;
    game_kind_t game = step->match->game;
    TRY(text_check_line("title", request->title, TITLE_CHARACTERS_MAX, step->problem));
    TRY(read_lengths(request, game, settings, step->problem));
    TRY(game == GAME_HUNT ? read_hunt_rules(created, settings, step->problem)
                          : read_gyul_rules(request, settings, boards, step->problem));
    TRY(read_webhook(step, request->webhook, settings));
    if (request->replace_after_missed > HUNT_ROUNDS_MAX)
        return problem_set(step->problem, STATUS_INVALID_ARGUMENT,
                           "replaceAfterMissed: give 1 to %d rounds, or 0 for never",
                           HUNT_ROUNDS_MAX);
    fill_t fill = FILL_NEVER;
    TRY(seats_read_fill(request->fill_with, &fill, step->problem));
    settings->fill = fill;
    settings->replace_after_missed = request->replace_after_missed;
    settings->rules_version = created->rules_version;
    settings->seed_chosen = request->seed[0] != '\0';
    settings->listed = request->listed;
    /* A person who supplied the boards has seen them. */
    bool knows_boards = request->n_gyul_boards > 0 && step->entry->role == HAP__V1__ROLE__ROLE_USER;
    settings->rated = !settings->seed_chosen && !knows_boards && request->n_seats > 1;
    for (size_t i = 0; i < request->n_seats; i++)
        if (!notation_is_blank(request->seats[i]->bot)) settings->rated = false;
    return STATUS_OK;
}

static char *text_dup(const char *text) {
    return text[0] ? string_dup(text) : NULL;
}

static void reply_to_creator(const step_t *step) {
    Hap__V1__CreateMatchResponse *reply = step->reply;
    const match_t *match = step->match;
    const keys_t *keys = step->effects->keys;
    arena_t *arena = step->arena;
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

status_t apply_created(step_t *step) {
    match_t *match = step->match;
    const request_t *request = step->entry->created->request;
    match_settings_t settings = {0};
    gyul_board_t boards[GYUL_BOARDS_MAX];
    TRY(check_origin(step));
    TRY(read_settings(step, &settings, boards));
    TRY(seats_create(step, request));

    settings.seed = string_dup(step->entry->created->seed);
    settings.title = text_dup(request->title);
    settings.creator = text_dup(step->entry->user_id);
    settings.webhook_url = request->webhook ? string_dup(request->webhook->url) : NULL;
    match->settings = settings;
    if (settings.creator) match->has_users = true;
    match->seed = seed_from_text(settings.seed);
    match->created_ms = step->at_ms;
    if (match->game == GAME_GYUL)
        match->gyul = gyul_table_new(match->seat_count, boards, request->n_gyul_boards);
    else
        hunt_table_keep_layout(match, request);

    if (seats_free(match) > 0)
        phase_open(step, PHASE_OPEN, 0);
    else
        seats_start(step);
    if (step->reply) reply_to_creator(step);
    return STATUS_OK;
}
