/* The match layer's inputs: clients' calls, stored records and exports. */
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/json/json.h"
#include "common/match/audit.h"
#include "common/worker/journal.h"
#include "tests/fuzz/fuzz.h"

enum { STEPS_MAX = 400 };

typedef struct {
    arena_t *arena;
    match_t *match;
    journal_t journal;
    int64_t now_ms;
} play_t;

static void play_fini(play_t *play) {
    match_destroy(&play->match);
    journal_fini(&play->journal);
}

static bool apply(play_t *play, Hap__V1__Entry *entry) {
    match_effects_t effects = {
        .arena = play->arena, .keys = &fuzz_keys, .wants_reply = true, .wants_events = true};
    problem_t problem;
    if (!fuzz_passed(match_apply(play->match, entry, &effects, &problem), &problem)) return false;
    journal_add(&play->journal, entry);
    return true;
}

/* Lets bots act and deadlines pass, until `until_ms`. */
static void advance(play_t *play, int64_t until_ms) {
    for (int step = 0; step < STEPS_MAX && match_exists(play->match); step++) {
        int64_t due_ms = match_due_ms(play->match);
        if (due_ms == 0 || due_ms > until_ms) return;
        if (due_ms > play->now_ms) play->now_ms = due_ms;
        Hap__V1__Entry *entry = match_next(play->match, play->now_ms, play->arena);
        bool accepted = !entry || apply(play, entry);
        assert(accepted);
    }
}

/* Returns a read's reply. */
static ProtobufCMessage *call(play_t *play, const Hap__Internal__V1__Caller *caller,
                              const ProtobufCMessage *request) {
    static const uint8_t entropy[MATCH_ENTROPY_SIZE];
    match_call_t asked = {caller, request, play->now_ms, &fuzz_keys, play->arena, entropy};
    problem_t problem;
    if (match_is_command(request->descriptor)) {
        Hap__V1__Entry *entry = NULL;
        if (fuzz_passed(match_admit(play->match, &asked, &entry, &problem), &problem))
            apply(play, entry);
        advance(play, play->now_ms);
        return NULL;
    }
    entries_t log = journal_entries(&play->journal, play->arena);
    asked.log = log.items;
    asked.log_count = log.count;
    ProtobufCMessage *reply = NULL;
    return fuzz_passed(match_read(play->match, &asked, &reply, &problem), &problem) ? reply : NULL;
}

static const ProtobufCMessageDescriptor *request_of(const char *method) {
    static const ProtobufCServiceDescriptor *const services[] = {
        &hap__v1__lobby_service__descriptor, &hap__v1__match_service__descriptor,
        &hap__v1__hunt_service__descriptor,  &hap__v1__gyul_service__descriptor,
        &hap__v1__table_service__descriptor, &hap__v1__host_service__descriptor};
    for (size_t i = 0; i < COUNT_OF(services) && strcmp(method, "Watch") != 0; i++) {
        const ProtobufCMethodDescriptor *found =
            protobuf_c_service_descriptor_get_method_by_name(services[i], method);
        if (found) return found->input;
    }
    return NULL;
}

/* A line is `wait SECONDS`, or `WHO METHOD JSON`. WHO is a letter for the role (p, u, h, s, w or c,
 * in the order of Role), and then a digit for the seat or the user. Returns a read's reply. */
static ProtobufCMessage *run_line(play_t *play, char *line) {
    static const char roles[] = "puhswc";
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
    caller.seat = who[1] & 7;
    if (caller.role == HAP__V1__ROLE__ROLE_USER) {
        caller.user_id = arena_printf(play->arena, "g:%u", caller.seat);
        caller.name = arena_printf(play->arena, "Guest %u", caller.seat);
    }
    return call(play, &caller, request);
}

/* Returns the export, if the match is over. */
static Hap__V1__ExportResponse *run_script(play_t *play, const char *script) {
    play->match = match_new(FUZZ_MATCH_ID(strstr(script, "gyul-hap")));
    play->now_ms = FUZZ_NOW_MS;
    char *rest = arena_string(play->arena, script);
    while (rest) run_line(play, strsep(&rest, "\n"));
    return (Hap__V1__ExportResponse *)run_line(play, arena_string(play->arena, "h Export {}"));
}

/* Whatever clients do, a match that ends must pass its audit. */
void fuzz_calls(arena_t *arena, bytes_t input) {
    play_t play = {.arena = arena};
    const Hap__V1__ExportResponse *export = run_script(&play, fuzz_text(arena, input));
    problem_t problem;
    assert(!export || match_audit(export, NULL, &problem) == STATUS_OK);
    play_fini(&play);
}

/* Unlike a worker, this goes on past a refused entry, which must have changed nothing. */
void fuzz_record(arena_t *arena, bytes_t input) {
    journal_t stored = {0};
    entries_t entries = {0};
    problem_t problem;
    fuzz_passed(journal_add_stored(&stored, input, arena, &entries, &problem), &problem);
    for (int is_gyul = 0; is_gyul < 2 && entries.count; is_gyul++) {
        play_t play = {.arena = arena, .match = match_new(FUZZ_MATCH_ID(is_gyul))};
        for (size_t i = 0; i < entries.count; i++) {
            if (apply(&play, entries.items[i])) play.now_ms = entries.items[i]->at_ms;
        }
        advance(&play, play.now_ms);
        run_line(&play, arena_string(arena, "s0 GetView {}"));
        run_line(&play, arena_string(arena, "h ListEvents {}"));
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
        "[{\"name\":\"a\"},{\"name\":\"b\"},{\"bot\":\"random\"}]}\n"
        "s0 SendChat {\"text\":\"Hi\"}\nh PauseMatch {}\nh ResumeMatch {}\n"
        "h ExtendPhase {\"seconds\":5}\ns1 Resign {}\nwait 99999",
        "p CreateMatch {\"game\":\"gyul-hap\",\"phaseSeconds\":20,\"seats\":"
        "[{\"name\":\"a\"},{\"bot\":\"greedy\"}]}\nwait 99999",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        play_t play = {.arena = arena};
        const Hap__V1__ExportResponse *export = run_script(&play, scripts[i]);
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
