/* The match layer's inputs: clients' calls, stored records and exports. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/games.h"
#include "common/json/json.h"
#include "common/match/cohosts.h"
#include "common/match/commands/admit.h"
#include "common/match/due.h"
#include "common/match/lifetime.h"
#include "common/match/reads.h"
#include "common/match/undo.h"
#include "common/record/audit.h"
#include "common/record/erase.h"
#include "common/record/journal.h"
#include "common/record/users.h"
#include "common/runtime/zones.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/new_entry.h"
#include "tests/support/past_reads.h"

enum { STEPS_MAX = 400 };

typedef struct {
    arena_t *arena;
    match_t *match;
    journal_t journal;
    int64_t now_ms;
    uint32_t format; /* In which a new match is made. */
} play_t;

static void play_fini(play_t *play) {
    match_destroy(&play->match);
    journal_fini(&play->journal);
}

/* Only a new entry comes with `zones`. A stored one holds its deadline. */
static bool apply(play_t *play, entry_t *entry, const zones_t *zones) {
    effects_t effects = {.arena = play->arena,
                         .keys = &fuzz_keys,
                         .zones = zones,
                         .wants_reply = true,
                         .wants_events = true};
    problem_t problem;
    command_t command = {entry, play->arena};
    if (!fuzz_passed(new_entry_apply(play->match, &command, &effects, &problem), &problem))
        return false;
    if (!command.is_repeat) journal_add(&play->journal, entry, play->match->settings.format);
    return true;
}

static bool add_new(play_t *play, entry_t *entry) {
    uint32_t format;
    problem_t problem;
    return fuzz_passed(
               format_prepare(play->match, entry, play->format, play->arena, &format, &problem),
               &problem) &&
           apply(play, entry, &system_zones);
}

/* Lets bots act and deadlines pass, until `until_ms`. */
static void advance(play_t *play, int64_t until_ms) {
    for (int step = 0; step < STEPS_MAX && match_exists(play->match); step++) {
        int64_t due_ms = due_time_ms(play->match);
        if (due_ms == 0 || due_ms > until_ms) return;
        if (due_ms > play->now_ms) play->now_ms = due_ms;
        entry_t *entry = due_next(play->match, play->now_ms, play->arena);
        bool accepted = !entry || add_new(play, entry);
        assert(accepted);
    }
}

/* Returns a read's reply. */
static ProtobufCMessage *call(play_t *play, const Hap__Internal__V1__Caller *caller,
                              const ProtobufCMessage *request) {
    static const uint8_t entropy[MATCH_ENTROPY_SIZE];
    match_call_t asked = {caller, request, play->now_ms, &fuzz_keys, play->arena, entropy};
    static const char *discord_hosts[] = {"discord.test"};
    asked.discord_hosts = (text_list_t){.items = discord_hosts, .count = COUNT_OF(discord_hosts)};
    asked.zones = &system_zones;
    problem_t problem;
    const method_spec_t *spec = method_of_request(request->descriptor);
    if (spec->command) {
        entry_t *entry = NULL;
        if (fuzz_passed(match_admit(play->match, &asked, &entry, &problem), &problem))
            add_new(play, entry);
        advance(play, play->now_ms);
        return NULL;
    }
    ProtobufCMessage *reply = NULL;
    status_t status = history_read_serves(asked.request)
                          ? read_past(play->match, journal_entries(&play->journal, play->arena),
                                      &asked, &reply, &problem)
                          : match_read(play->match, &asked, &reply, &problem);
    return fuzz_passed(status, &problem) ? reply : NULL;
}

/* The request of a call that a worker answers, or NULL. */
static const ProtobufCMessageDescriptor *request_of(const char *method) {
    for (const method_spec_t *spec = method_specs; spec < method_specs + method_count; spec++) {
        bool reads_reports = spec->request == &hap__v1__list_reports_request__descriptor ||
                             spec->request == &hap__v1__read_report_request__descriptor;
        bool is_workers = !spec->is_stream && (spec->command || reads_reports ||
                                               spec->route == HAP__V1__ROUTE__ROUTE_MATCH);
        if (is_workers && strcmp(spec->service->methods[spec->index].name, method) == 0)
            return spec->request;
    }
    return NULL;
}

/* A line is `wait SECONDS`, or `WHO METHOD JSON`. WHO is a letter for the role (p, u, h, s, w or c,
 * in the order of Role, or m for a moderator), and then a digit for the seat, the user or the
 * co-host. Returns a read's reply. */
static ProtobufCMessage *run_line(play_t *play, char *line) {
    static const char roles[] = "puhswcm";
    const char *who = strsep(&line, " ");
    const char *method = strsep(&line, " ");
    if (method && strcmp(who, "wait") == 0) {
        advance(play, play->now_ms + (int64_t)(strtoul(method, NULL, 10) % 10000000) * 1000);
    }
    const ProtobufCMessageDescriptor *type = line ? request_of(method) : NULL;
    ProtobufCMessage *request = NULL;
    if (!type || !*who || !strchr(roles, *who) ||
        json_read(play->arena, type, text_bytes(line), &request, NULL) != STATUS_OK) {
        return NULL;
    }
    Hap__Internal__V1__Caller caller = HAP__INTERNAL__V1__CALLER__INIT;
    caller.role = (Hap__V1__Role)(strchr(roles, *who) - roles + 1);
    if (*who == 'm') caller.role = HAP__V1__ROLE__ROLE_MODERATOR;
    caller.seat = who[1] & 7;
    const cohost_t *cohost = *who == 'h' ? cohosts_find(play->match, caller.seat) : NULL;
    if (cohost) caller.generation = cohosts_generation(play->match, cohost);
    if (caller.role == HAP__V1__ROLE__ROLE_USER) {
        caller.user_id = arena_printf(play->arena, "g:%u", caller.seat);
        caller.name = arena_printf(play->arena, "Guest %u", caller.seat);
    }
    return call(play, &caller, request);
}

/* Returns the export, if the match is over. */
static Hap__V1__ExportResponse *run_script(play_t *play, const char *script) {
    play->match = match_new(FUZZ_MATCH_ID(strstr(script, "\"gyul-")), all_games);
    if (strstr(script, "ReopenPhase")) undo_enable(play->match);
    play->now_ms = FUZZ_NOW_MS;
    char *rest = arena_string(play->arena, script);
    while (rest) run_line(play, strsep(&rest, "\n"));
    return (Hap__V1__ExportResponse *)run_line(play, arena_string(play->arena, "h Export {}"));
}

/* Whatever clients do, a match that ends must pass its audit. */
void fuzz_calls(arena_t *arena, bytes_t input) {
    play_t play = {.arena = arena, .format = RECORD_FORMAT};
    const Hap__V1__ExportResponse *export = run_script(&play, fuzz_text(arena, input));
    problem_t problem;
    assert(!export || match_audit(export, NULL, &problem) == STATUS_OK);
    play_fini(&play);
}

/* Everything that a service does with a match that it has loaded. */
static void use_match(play_t *play) {
    static const char *const lines[] = {
        "s0 GetView {}",   "h ListEvents {}", "s0 ListRounds {}", "s0 GetReport {}",
        "h GetPicture {}", "wait 100",        "h AbortMatch {}",  "h GetHistory {\"round\":1}",
        "h Export {}"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        run_line(play, arena_string(play->arena, lines[i]));
    entries_t entries = journal_entries(&play->journal, play->arena);
    log_users_t named = log_users(entries, play->arena);
    log_drop_deleted_texts(play->match, entries);
    if (named.n_users) log_erase(play->match->id, entries, named.users[0].id, play->arena);
}

/* Nothing that is stored may reach an assertion. Unlike a worker, this goes on past a refused
 * entry, which must have changed nothing. */
void fuzz_record(arena_t *arena, bytes_t input) {
    journal_t stored = {0};
    entries_t entries = {0};
    problem_t problem;
    fuzz_passed(journal_add_stored(&stored, &input, 1, arena, &entries, &problem), &problem);
    for (int is_gyul = 0; is_gyul < 2 && entries.count; is_gyul++) {
        play_t play = {.arena = arena,
                       .match = match_new(FUZZ_MATCH_ID(is_gyul), all_games),
                       .format = RECORD_FORMAT};
        if (stored.needs_undo) undo_enable(play.match);
        for (size_t i = 0; i < entries.count; i++) {
            if (apply(&play, entries.items[i], NULL)) play.now_ms = entries.items[i]->at_ms;
        }
        use_match(&play);
        play_fini(&play);
    }
    journal_fini(&stored);
}

void fuzz_export(arena_t *arena, bytes_t input) {
    const Hap__V1__ExportResponse *export = MESSAGE_UNPACK(arena, hap__v1__export_response, input);
    if (!export) return;
    buffer_t text = {0};
    problem_t problem;
    fuzz_passed(match_audit(export, &text, &problem), &problem);
    fuzz_passed(match_scenario(export, 1, arena, &(Hap__V1__Scenario *){0}, &problem), &problem);
    buffer_fini(&text);
}

static void seed_matches(arena_t *arena, bool as_export) {
    static const char *const scripts[] = {
        "p CreateMatch {\"game\":\"hap-hunt\",\"houseRules\":{\"rounds\":3},\"seats\":"
        "[{\"name\":\"a\",\"userId\":\"u\"},{\"name\":\"b\"},{\"bot\":\"random\"}]}\n"
        "s0 SendChat {\"text\":\"Hi\"}\nh PauseMatch {}\nh ResumeMatch {}\n"
        "h ExtendPhase {\"seconds\":5}\ns1 Resign {}\nwait 99999",
        "p CreateMatch {\"game\":\"gyul-hap\",\"phaseSeconds\":20,\"seats\":"
        "[{\"name\":\"a\"},{\"bot\":\"greedy\"}]}\nwait 99999",
        "p CreateMatch {\"game\":\"gyul-duel\",\"seed\":\"d\",\"gyulRules\":{\"rounds\":1},"
        "\"seats\":[{\"name\":\"a\"},{\"bot\":\"greedy\"}]}\n"
        "s0 SubmitAnswer {\"round\":1,\"text\":\"123\"}\nh PauseMatch {}\nh ResumeMatch {}\nwait "
        "9999",
        "u0 CreateMatch {\"game\":\"gyul-hap\",\"listed\":true,\"seats\":[{\"me\":true},{}]}\n"
        "u1 JoinMatch {}\nh PauseMatch {}\nh ReplacePlayer {\"player\":\"guest 1\"}\nh AbortMatch "
        "{}",
        "p CreateMatch {\"game\":\"hap-hunt\",\"hostSees\":\"all\",\"houseRules\":{\"rounds\":2},"
        "\"schedule\":{\"at\":\"21:00\",\"zone\":\"UTC\"},\"seats\":"
        "[{\"name\":\"a\",\"userId\":\"u\"},{\"name\":\"b\"},{\"bot\":\"random\"}]}\n"
        "h AddCohost {\"name\":\"c\"}\nh1 ClosePhase {\"phase\":\"pregame\"}\n"
        "h EnterSubmission {\"player\":\"a\",\"round\":1,\"picks\":[\"card-2\",\"bonus-1\"]}\n"
        "h ClosePhase {\"phase\":\"draft\",\"round\":1}\n"
        "h ReopenPhase {\"phase\":\"draft\",\"round\":1,\"reason\":\"r\"}\n"
        "h AdjustPlayer {\"player\":\"a\",\"points\":1,\"reason\":\"r\"}\n"
        "h FreezeSeat {\"player\":\"b\",\"reason\":\"r\"}\nh SetClockRules {\"extensions\":2}\n"
        "s0 SendPrivateChat {\"host\":true,\"text\":\"Hi\"}\n"
        "s0 SetMention {\"discordId\":\"100000000000000001\"}\n"
        "h RemoveCohost {\"name\":\"c\"}\nwait 9999999",
    };
    for (size_t i = 0; i < RECORD_FORMAT * COUNT_OF(scripts); i++) {
        play_t play = {.arena = arena, .format = 1 + i / COUNT_OF(scripts)};
        /* Format 1 has no room for such a host, or for a duel. */
        if (play.format == RECORD_FORMAT_1 &&
            (strstr(scripts[i], "hostSees") || strstr(scripts[i], "gyul-duel")))
            continue;
        const Hap__V1__ExportResponse *export = run_script(&play, scripts[i % COUNT_OF(scripts)]);
        assert(export);
        fuzz_add_seed(as_export ? message_encode(arena, &export->base)
                                : journal_unstored(&play.journal));
        play_fini(&play);
    }
}

void seed_record(arena_t *arena) {
    seed_matches(arena, false);
}

void seed_export(arena_t *arena) {
    seed_matches(arena, true);
}
