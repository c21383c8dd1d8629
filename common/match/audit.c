#include "common/match/audit.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>

#include "common/base/message.h"
#include "common/match/create.h"
#include "common/match/export.h"
#include "common/match/gyul_table.h"
#include "common/match/phase.h"
#include "common/match/report.h"
#include "common/match/standings.h"

/* Enough to start a replay. */
static status_t check_form(const Hap__V1__ExportResponse *export, problem_t *problem) {
    const Hap__V1__MatchRecord *record = export->record;
    if (!record)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record: this is missing; give the whole answer of MatchService/Export");
    if (record->format != EXPORT_FORMAT)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record.format: this is format %u, and this program reads format %d",
                           record->format, EXPORT_FORMAT);
    if (!match_id_is_valid(record->match_id))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record.matchId: this is no match's id");
    if (record->n_entries == 0 ||
        record->entries[0]->command_case != HAP__V1__ENTRY__COMMAND_CREATED)
        return problem_set(problem, STATUS_DATA_LOSS, "entries[0]: a log begins with \"created\"");
    return STATUS_OK;
}

static status_t check_seed(const Hap__V1__MatchRecord *record, arena_t *arena, problem_t *problem) {
    const char *hash = create_seed_hash(record->entries[0]->created->seed, arena);
    if (strcasecmp(hash, record->seed_hash) == 0) return STATUS_OK;
    return problem_set(problem, STATUS_DATA_LOSS,
                       "the seed is not the one that was promised: its hash is %s, not %.64s", hash,
                       record->seed_hash);
}

static status_t compare_seats(const replay_t *replay, char *const *replayed, char *const *recorded,
                              const char *what, problem_t *problem) {
    for (unsigned seat = 0; seat < replay->match->seat_count; seat++)
        if (strcmp(replayed[seat], recorded[seat]) != 0)
            return problem_set(problem, STATUS_DATA_LOSS,
                               "%s: what %s %s differs from the record's checkpoint",
                               phase_text(replay->phase, replay->round).text,
                               replay->match->seats[seat].name, what);
    return STATUS_OK;
}

/* `recorded` is NULL once the record's checkpoints have run out. */
static status_t compare_checkpoint(const replay_t *replay, const Hap__V1__Checkpoint *replayed,
                                   const Hap__V1__Checkpoint *recorded, problem_t *problem) {
    if (!recorded || strcmp(recorded->phase, replayed->phase) != 0 ||
        recorded->round != replayed->round || recorded->n_submitted != replayed->n_submitted ||
        recorded->n_held != replayed->n_held)
        return problem_set(problem, STATUS_DATA_LOSS, "%s: the record has no checkpoint for it",
                           phase_text(replay->phase, replay->round).text);
    TRY(compare_seats(replay, replayed->submitted, recorded->submitted, "submitted", problem));
    return compare_seats(replay, replayed->held, recorded->held, "then held", problem);
}

static void append_opening(const match_t *match, buffer_t *text) {
    const match_settings_t *settings = &match->settings;
    buffer_printf(text, "Match %s: %s, under version %u of the rules\nSeed%s: %s\n", match->id,
                  game_name(match->game), settings->rules_version,
                  settings->seed_chosen ? " (chosen by the creator)" : "", settings->seed);
}

/* The host's doings, and changes of player. */
static void append_notices(const match_effects_t *effects, buffer_t *text) {
    static const char *const kinds[] = {"extended", "paused",   "resumed", "closed",
                                        "outage",   "replaced", "void",    "resigned"};
    for (size_t i = 0; i < effects->n_events; i++) {
        const Hap__V1__Event *event = effects->events[i].event;
        bool is_notice = strcmp(event->phase, "aborted") == 0;
        for (size_t n = 0; n < sizeof kinds / sizeof *kinds; n++)
            is_notice |= strcmp(event->kind, kinds[n]) == 0;
        if (is_notice) buffer_printf(text, "\n* %s\n", event->text);
    }
}

static status_t check_log(const Hap__V1__MatchRecord *record, replay_t *replay, buffer_t *text,
                          problem_t *problem) {
    size_t checked = 0;
    while (replay_has_more(replay)) {
        TRY(replay_step(replay, text != NULL, problem));
        if (text && replay->taken == 1) append_opening(replay->match, text);
        if (text) append_notices(&replay->effects, text);
        const Hap__V1__Checkpoint *replayed = export_checkpoint(replay, &replay->scratch);
        if (!replayed) continue;
        const Hap__V1__Checkpoint *recorded =
            checked < record->n_checkpoints ? record->checkpoints[checked++] : NULL;
        TRY(compare_checkpoint(replay, replayed, recorded, problem));
        if (!text) continue;
        buffer_append_text(text, "\n");
        report_revealed(replay, text);
    }
    const match_t *match = replay->match;
    if (!match_is_over(match) || checked < record->n_checkpoints)
        return problem_set(problem, STATUS_DATA_LOSS, "the log stops short, in %s",
                           phase_text(match->phase, match->round).text);
    return STATUS_OK;
}

static bool standings_equal(const Hap__V1__Standing *one, const Hap__V1__Standing *other) {
    return strcmp(one->name, other->name) == 0 && one->score == other->score &&
           one->rank == other->rank && one->tol == other->tol && one->tod == other->tod &&
           one->moe == other->moe && one->head_of_household == other->head_of_household;
}

static status_t check_standings(const Hap__V1__MatchRecord *record, const match_t *match,
                                arena_t *arena, problem_t *problem) {
    size_t count = 0;
    Hap__V1__Standing **standings = standings_of(match, arena, &count);
    if (count != record->n_standings)
        return problem_set(problem, STATUS_DATA_LOSS,
                           "standings: the record has %zu lines, and the replay gives %zu",
                           record->n_standings, count);
    for (size_t i = 0; i < count; i++) {
        if (standings_equal(standings[i], record->standings[i])) continue;
        buffer_t line = {0};
        standings_text(&standings[i], 1, &line);
        line.size--; /* The line break. */
        problem_set(problem, STATUS_DATA_LOSS, "standings[%zu] differs: the replay gives \"%s\"", i,
                    buffer_text(&line));
        buffer_fini(&line);
        return STATUS_DATA_LOSS;
    }
    return STATUS_OK;
}

static bool read_hex(const char *text, uint8_t *bytes, size_t size) {
    return strlen(text) == 2 * size &&
           sodium_hex2bin(bytes, size, text, 2 * size, NULL, NULL, NULL) == 0;
}

static status_t check_signature(const Hap__V1__ExportResponse *export, problem_t *problem) {
    uint8_t key[KEY_SIZE];
    uint8_t signature[SIGNATURE_SIZE];
    if (!read_hex(export->server_key, key, sizeof key))
        return problem_set(problem, STATUS_DATA_LOSS, "serverKey: this is not %d hex digits",
                           2 * KEY_SIZE);
    if (!read_hex(export->signature, signature, sizeof signature))
        return problem_set(problem, STATUS_DATA_LOSS, "signature: this is not %d hex digits",
                           2 * SIGNATURE_SIZE);
    buffer_t packed = {0};
    message_pack(&export->record->base, &packed);
    bool is_valid = signature_is_valid(key, buffer_bytes(&packed), signature);
    buffer_fini(&packed);
    if (is_valid) return STATUS_OK;
    return problem_set(problem, STATUS_DATA_LOSS,
                       "the signature does not match: the record was changed after it was signed");
}

status_t match_audit(const Hap__V1__ExportResponse *export, buffer_t *text, problem_t *problem) {
    TRY(check_form(export, problem));
    const Hap__V1__MatchRecord *record = export->record;
    replay_t replay;
    replay_init(&replay, record->match_id, record->entries, record->n_entries);
    /* The signature comes last, as it cannot say where a difference lies. */
    status_t status = check_seed(record, &replay.scratch, problem);
    if (status == STATUS_OK) status = check_log(record, &replay, text, problem);
    if (status == STATUS_OK)
        status = check_standings(record, replay.match, &replay.scratch, problem);
    replay_fini(&replay);
    return status == STATUS_OK ? check_signature(export, problem) : status;
}

static void fill_gyul_round(const replay_t *replay, Hap__V1__Scenario *scenario,
                            Hap__V1__ScenarioRound *round, arena_t *arena) {
    const match_t *match = replay->match;
    const gyul_table_t *table = match->gyul;
    Hap__V1__Position *given = scenario->given = MESSAGE_NEW(arena, hap__v1__position);
    given->phase = phase_name(PHASE_ROUND);
    given->round = replay->round;
    for (unsigned seat = 0; seat < match->seat_count; seat++) {
        Hap__V1__Player *player = MESSAGE_NEW(arena, hap__v1__player);
        player->name = (char *)match->seats[seat].name;
        player->score = table->totals[seat];
        if (gyul_table_is_scored(match, replay->round))
            player->score -= table->last.sheets[seat].sheet.points;
        ARENA_PUSH(arena, given, players, player);
    }
    round->symbols = gyul_board_names(&table->last.board, arena, &round->n_symbols);
    for (size_t i = replay->first_entry; i < replay->taken; i++) {
        const Hap__V1__Entry *entry = replay->log[i];
        if (entry->command_case != HAP__V1__ENTRY__COMMAND_SUBMIT_ANSWER) continue;
        Hap__V1__ScenarioAnswer *answer = MESSAGE_NEW(arena, hap__v1__scenario_answer);
        answer->player = (char *)match->seats[entry->seat].name;
        answer->text = entry->submit_answer->text;
        ARENA_PUSH(arena, round, answers, answer);
    }
}

static Hap__V1__Scenario *scenario_of(replay_t *replay) {
    const match_t *match = replay->match;
    arena_t *arena = &replay->scratch;
    Hap__V1__Scenario *scenario = MESSAGE_NEW(arena, hap__v1__scenario);
    Hap__V1__ScenarioRound *round = MESSAGE_NEW(arena, hap__v1__scenario_round);
    scenario->title = arena_printf(arena, "Round %u of match %s", replay->round, match->id);
    scenario->game = (char *)game_name(match->game);
    scenario->seed = match->settings.seed;
    ARENA_PUSH(arena, scenario, rounds, round);
    if (match->gyul) {
        fill_gyul_round(replay, scenario, round, arena);
        return scenario;
    }
    scenario->given = hunt_position(&replay->opened, arena);
    round->trades = replay_trade_messages(replay, arena, &round->n_trades);
    round->orders = replay_orders(replay, arena, &round->n_orders);
    return scenario;
}

status_t match_scenario(const Hap__V1__ExportResponse *export, uint32_t round, arena_t *arena,
                        Hap__V1__Scenario **scenario, problem_t *problem) {
    TRY(check_form(export, problem));
    const Hap__V1__MatchRecord *record = export->record;
    replay_t replay;
    replay_init(&replay, record->match_id, record->entries, record->n_entries);
    status_t status = replay_until(&replay, PHASE_ROUND, round, problem);
    if (status == STATUS_OK) *scenario = message_copy(arena, &scenario_of(&replay)->base);
    replay_fini(&replay);
    return status;
}
