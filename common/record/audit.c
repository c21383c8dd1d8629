#include "common/record/audit.h"

#include <sodium.h>
#include <strings.h>

#include "common/base/format.h"
#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/standings.h"
#include "common/match/phase.h"
#include "common/match/result.h"
#include "common/match/text.h"
#include "common/record/export.h"
#include "common/record/report.h"

/* Checks as much as it takes to start a replay. */
static status_t check_form(const Hap__V1__ExportResponse *export, problem_t *problem) {
    const Hap__V1__MatchRecord *record = export->record;
    if (!record)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record: this is missing; give the whole answer of MatchService/Export");
    if (record->format < RECORD_FORMAT_1 || record->format > RECORD_FORMAT)
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record.format: this is format %u, and this program reads 1 to %d",
                           record->format, RECORD_FORMAT);
    if (!match_id_is_valid(record->match_id))
        return problem_set(problem, STATUS_INVALID_ARGUMENT,
                           "record.matchId: this is no match's id");
    if (record->n_entries == 0 || record->entries[0]->command_case != COMMAND(CREATED))
        return problem_set(problem, STATUS_DATA_LOSS, "entries[0]: a log begins with \"created\"");
    return STATUS_OK;
}

static status_t check_seed(const Hap__V1__MatchRecord *record, arena_t *arena, problem_t *problem) {
    const char *hash = text_hash(record->entries[0]->created->seed, arena);
    if (strcasecmp(hash, record->seed_hash) == 0) return STATUS_OK;
    return problem_set(problem, STATUS_DATA_LOSS,
                       "the seed is not the one that was promised: its hash is %s, not %.64s", hash,
                       record->seed_hash);
}

static status_t compare_seats(const match_t *match, const char *phase, char *const *replayed,
                              char *const *recorded, const char *what, problem_t *problem) {
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (strcmp(replayed[seat], recorded[seat]) != 0)
            return problem_set(problem, STATUS_DATA_LOSS,
                               "%s: what %s %s differs from the record's checkpoint", phase,
                               match->seats[seat].name, what);
    return STATUS_OK;
}

/* `recorded` is NULL once the record's checkpoints have run out. */
static status_t compare_checkpoint(replay_t *replay, const Hap__V1__Checkpoint *replayed,
                                   const Hap__V1__Checkpoint *recorded, problem_t *problem) {
    const match_t *match = replay->match;
    const char *phase =
        phase_text(replay->effects.closed, replay->effects.closed_round, &replay->scratch);
    if (!recorded || strcmp(recorded->phase, replayed->phase) != 0 ||
        recorded->round != replayed->round || recorded->n_submitted != replayed->n_submitted ||
        recorded->n_held != replayed->n_held)
        return problem_set(problem, STATUS_DATA_LOSS, "%s: the record has no checkpoint for it",
                           phase);
    TRY(compare_seats(match, phase, replayed->submitted, recorded->submitted, "submitted",
                      problem));
    return compare_seats(match, phase, replayed->held, recorded->held, "then held", problem);
}

static void append_opening(const match_t *match, buffer_t *text) {
    const match_settings_t *settings = &match->settings;
    buffer_printf(text, "Match %s: %s, under version %u of the rules\nSeed%s: %s\n", match->id,
                  match->game->name, settings->rules_version,
                  settings->seed_chosen ? " (chosen by the creator)" : "", settings->seed);
    if (settings->host_sees_all) buffer_append_text(text, "The host saw every player's secrets.\n");
}

/* Appends what the host did, and changes of player. */
static void append_notices(const effects_t *effects, buffer_t *text) {
    static const char *const kinds[] = {
        "extended",       "paused",   "resumed",  "closed",      "outage",
        "clock",          "replaced", "void",     "resigned",    "reissued",
        "conceded",       "forfeit",  "removed",  "win-claimed", "cohost-added",
        "cohost-removed", "reopened", "adjusted", "adjustment",  "frozen",
        "unfrozen",       "entered",  "returned", "not-entered", "round-void"};
    for (size_t i = 0; i < effects->n_events; i++) {
        const Hap__V1__Event *event = effects->events[i].event;
        bool is_notice = strcmp(event->phase, "aborted") == 0 ||
                         strcmp(event->key, phrase_key_name(KEY_EVENT_ADJUSTMENT_UNDONE)) == 0;
        for (size_t n = 0; n < COUNT_OF(kinds); n++)
            is_notice |= strcmp(event->kind, kinds[n]) == 0;
        if (is_notice && event->cohost[0])
            buffer_printf(text, "\n* %s (co-host %s)\n", event->text, event->cohost);
        else if (is_notice)
            buffer_printf(text, "\n* %s\n", event->text);
    }
}

static bool standings_equal(const Hap__V1__Standing *one, const Hap__V1__Standing *other) {
    return strcmp(one->name, other->name) == 0 && one->score == other->score &&
           one->rank == other->rank && one->tol == other->tol && one->tod == other->tod &&
           one->moe == other->moe && one->head_of_household == other->head_of_household &&
           strcmp(one->forfeit, other->forfeit) == 0;
}

static status_t check_standings(const Hap__V1__MatchRecord *record, const match_t *match,
                                arena_t *arena, problem_t *problem) {
    size_t count = 0;
    Hap__V1__Standing **standings = result_standings(match, arena, &count);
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

/* If the replay itself stops, this returns STATUS_OK and replay_close() gives the failure. */
static status_t check_log(const Hap__V1__MatchRecord *record, replay_t *replay, buffer_t *text,
                          problem_t *problem) {
    const match_t *match = replay->match;
    size_t checked = 0;
    replay->audits = true;
    replay->wants_events = text != NULL;
    while (replay_next(replay)) {
        if (text && replay->taken == 1) append_opening(match, text);
        if (text) append_notices(&replay->effects, text);
        const Hap__V1__Checkpoint *replayed = export_checkpoint(replay, &replay->scratch);
        if (!replayed || replay_close_is_undone(replay)) continue;
        const Hap__V1__Checkpoint *recorded =
            checked < record->n_checkpoints ? record->checkpoints[checked++] : NULL;
        TRY(compare_checkpoint(replay, replayed, recorded, problem));
        if (!text) continue;
        buffer_append_text(text, "\n");
        report_revealed(match, &replay->scratch, text);
    }
    if (replay->status != STATUS_OK) return STATUS_OK;
    if (!match_is_over(match) || checked < record->n_checkpoints)
        return problem_set(problem, STATUS_DATA_LOSS, "the log stops short, in %s",
                           phase_text(match->phase, match->round, &replay->scratch));
    return check_standings(record, match, &replay->scratch, problem);
}

static bool read_hex(const char *text, uint8_t *bytes, size_t size) {
    return strlen(text) == 2 * size &&
           sodium_hex2bin(bytes, size, text, 2 * size, NULL, NULL, NULL) == 0;
}

/* Whether the signature covers `record`. An export without the signed bytes is encoded again. */
static bool is_signed(const Hap__V1__ExportResponse *export, const uint8_t *key,
                      const uint8_t *signature, arena_t *arena) {
    bytes_t shown = message_encode(arena, &export->record->base);
    bytes_t bytes = {export->signed_record.data, export->signed_record.len};
    if (bytes.size == 0) return signature_is_valid(key, shown, signature);
    if (!signature_is_valid(key, bytes, signature)) return false;
    bytes = message_encode(arena, MESSAGE_UNPACK(arena, hap__v1__match_record, bytes));
    return bytes.size == shown.size && memcmp(bytes.data, shown.data, shown.size) == 0;
}

/* A client of the first release saves a record without the fields that it does not know. */
static bool lacks_decisions(const Hap__V1__MatchRecord *record) {
    return record->format > RECORD_FORMAT_1 && !record->entries[0]->decided;
}

/* Such a record replays as format 1, which works the decisions out. If the signature covers the
 * record with those put back, they are the ones that were dropped. */
static bool is_signed_once_restored(const Hap__V1__MatchRecord *saved, const uint8_t *key,
                                    const uint8_t *signature, arena_t *arena) {
    Hap__V1__MatchRecord *record = message_copy(arena, &saved->base);
    replay_t replay;
    replay_open(&replay, saved->match_id, (entries_t){saved->entries, saved->n_entries});
    while (replay_next(&replay))
        if (replay.decided)
            record->entries[replay.taken - 1]->decided = message_copy(arena, &replay.decided->base);
    if (replay_close(&replay, NULL) != STATUS_OK) return false;
    record->entries[0]->decided->settings->format = record->format;
    return signature_is_valid(key, message_encode(arena, &record->base), signature);
}

static status_t check_signature(const Hap__V1__ExportResponse *export, arena_t *arena,
                                problem_t *problem) {
    uint8_t key[KEY_SIZE];
    uint8_t signature[SIGNATURE_SIZE];
    if (!read_hex(export->server_key, key, sizeof key))
        return problem_set(problem, STATUS_DATA_LOSS, "serverKey: this is not %d hex digits",
                           2 * KEY_SIZE);
    if (!read_hex(export->signature, signature, sizeof signature))
        return problem_set(problem, STATUS_DATA_LOSS, "signature: this is not %d hex digits",
                           2 * SIGNATURE_SIZE);
    if (is_signed(export, key, signature, arena)) return STATUS_OK;
    if (lacks_decisions(export->record) && export->signed_record.len == 0 &&
        is_signed_once_restored(export->record, key, signature, arena))
        return STATUS_OK;
    return problem_set(problem, STATUS_DATA_LOSS,
                       "the signature does not match: the record was changed after it was signed");
}

static status_t open_export(const Hap__V1__ExportResponse *export, replay_t *replay,
                            problem_t *problem) {
    TRY(check_form(export, problem));
    const Hap__V1__MatchRecord *record = export->record;
    replay_open(replay, record->match_id, (entries_t){record->entries, record->n_entries});
    return STATUS_OK;
}

status_t match_audit(const Hap__V1__ExportResponse *export, buffer_t *text, problem_t *problem) {
    replay_t replay;
    TRY(open_export(export, &replay, problem));
    /* The signature comes last, as it cannot say where a difference lies. */
    status_t status = check_seed(export->record, &replay.scratch, problem);
    if (status == STATUS_OK) status = check_log(export->record, &replay, text, problem);
    if (status == STATUS_OK) status = check_signature(export, &replay.scratch, problem);
    status_t replayed = replay_close(&replay, problem);
    if (replayed != STATUS_OK) status = replayed;
    if (status == STATUS_OK || !lacks_decisions(export->record)) return status;
    return problem_prefix(problem, status,
                          "this file lacks part of the record, as when an older client saves it; "
                          "export the match again with this hap");
}

/* `number` is one of the rounds that the match has just closed. */
static Hap__V1__Scenario *scenario_of(const match_t *match, uint32_t number, arena_t *arena) {
    match =
        phase_reported_at(match, match->reported_earlier - (match->reported_round - number), arena);
    Hap__V1__Scenario *scenario = MESSAGE_NEW(arena, hap__v1__scenario);
    Hap__V1__ScenarioRound *round = MESSAGE_NEW(arena, hap__v1__scenario_round);
    scenario->title = arena_printf(arena, "Round %u of match %s", match->reported_round, match->id);
    scenario->game = (char *)match->game->name;
    scenario->seed = match->settings.seed;
    ARENA_PUSH(arena, scenario, rounds, round);
    match->game->record->scenario(match, scenario, round, arena);
    return scenario;
}

status_t match_scenario(const Hap__V1__ExportResponse *export, uint32_t round, arena_t *arena,
                        Hap__V1__Scenario **scenario, problem_t *problem) {
    replay_t replay;
    TRY(open_export(export, &replay, problem));
    /* The first entry says which game it is. */
    if (replay_next(&replay) &&
        replay_until_closed(&replay, replay.match->game->record->round_phase, round))
        *scenario = message_copy(arena, &scenario_of(replay.match, round, &replay.scratch)->base);
    return replay_close(&replay, problem);
}
