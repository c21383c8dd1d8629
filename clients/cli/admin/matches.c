/* The actions on matches, which replay the stored logs. They show only what a spectator may see. */
#include <stdio.h>
#include <time.h>

#include "clients/cli/admin/admin.h"
#include "clients/cli/base/terminal.h"
#include "common/base/hash_map.h"
#include "common/games/games.h"
#include "common/json/json.h"
#include "common/match/clock.h"
#include "common/match/lifetime.h"
#include "common/match/reads.h"
#include "common/match/seats.h"
#include "common/match/text.h"
#include "common/record/journal.h"
#include "common/store/scan.h"

typedef struct {
    admin_t *admin;
    match_t *match;
    size_t entry_count;
    size_t size;
} replayed_t;

static status_t replay(replayed_t *replayed, const store_loaded_t *loaded, problem_t *problem) {
    journal_t journal = {0};
    arena_t arena = {0};
    entries_t entries;
    status_t status =
        journal_add_stored(&journal, loaded->records, loaded->count, &arena, &entries, problem);
    if (status == STATUS_OK) {
        replay_t replay;
        replay_open_on(&replay, replayed->match, 0, entries);
        while (replay_next(&replay)) continue;
        status = replay_close(&replay, problem);
    }
    replayed->entry_count = journal.stored_count;
    replayed->size = journal.stored_size;
    journal_fini(&journal);
    arena_fini(&arena);
    return status;
}

static void on_loaded(void *context, const store_loaded_t *loaded) {
    replayed_t *replayed = context;
    problem_t problem;
    bool is_loaded = loaded->status == STATUS_OK;
    status_t status = is_loaded ? replay(replayed, loaded, &problem) : loaded->status;
    admin_finish(replayed->admin, status, is_loaded ? &problem : loaded->problem);
}

/* The caller must destroy the match, even if this fails. */
static status_t load(admin_t *admin, const char *id, replayed_t *replayed) {
    *replayed = (replayed_t){admin, match_new(id, all_games)};
    store_load(admin->store, id, (store_version_t){0}, on_loaded, replayed);
    return admin_wait(admin);
}

typedef struct {
    admin_t *admin;
    hash_map_t seen;
    words_t ids;
} id_set_t;

static void add_id(void *context, const store_scan_item_t *item) {
    id_set_t *found = context;
    if (hash_map_get(&found->seen, text_bytes(item->id))) return;
    hash_map_put(&found->seen, text_bytes(item->id), found);
    arena_t *arena = &found->admin->arena;
    words_push(arena, &found->ids, arena_string(arena, item->id));
}

static void end_ids(void *context, status_t status, const problem_t *problem) {
    admin_finish(((id_set_t *)context)->admin, status, problem);
}

static const char *text_of(const json_t *row, const char *key) {
    return json_string_value(json_object_get(row, key));
}

/* Keeps the rows sorted by game, then phase. */
static void tally(json_t *rows, const char *id, const char *game, const char *phase) {
    size_t place = 0;
    for (; place < json_array_size(rows); place++) {
        json_t *row = json_array_get(rows, place);
        int order = strcmp(game, text_of(row, "game"));
        if (order == 0) order = strcmp(phase, text_of(row, "phase"));
        if (order < 0) break;
        if (order > 0) continue;
        json_t *count = json_object_get(row, "matches");
        json_integer_set(count, json_integer_value(count) + 1);
        return;
    }
    json_array_insert_new(
        rows, place,
        json_pack("{ss ss si ss}", "game", game, "phase", phase, "matches", 1, "example", id));
}

/* A match whose first entry cannot be read counts for the first game of its id's service. */
static const char *game_of(const match_t *match) {
    const game_t *const *game = all_games;
    while (game[1] && (*game)->service != match_id_service(match->id)) game++;
    return match->game ? match->game->name : (*game)->name;
}

/* A damaged match is as far as it replayed. */
typedef void match_visitor_fn(void *context, const match_t *match, bool is_damaged);

static status_t replay_all(admin_t *admin, match_visitor_fn *visit, void *context) {
    id_set_t found = {admin};
    store_scan(admin->store, STORE_SCAN_MATCHES, add_id, end_ids, &found);
    status_t status = admin_wait(admin);
    hash_map_fini(&found.seen);
    for (size_t i = 0; i < found.ids.count && status == STATUS_OK; i++) {
        replayed_t replayed;
        status = load(admin, found.ids.at[i], &replayed);
        bool is_damaged = status == STATUS_DATA_LOSS;
        if (status == STATUS_OK || is_damaged) visit(context, replayed.match, is_damaged);
        if (is_damaged || status == STATUS_NOT_FOUND) status = STATUS_OK;
        match_destroy(&replayed.match);
    }
    return status;
}

static void tally_match(void *rows, const match_t *match, bool is_damaged) {
    tally(rows, match->id, game_of(match), is_damaged ? "damaged" : match->phase->name);
}

status_t admin_matches(admin_t *admin) {
    return admin_print_rows(admin, replay_all(admin, tally_match, admin->rows),
                            "No match is stored.");
}

static void list_if_running(void *rows, const match_t *match, bool is_damaged) {
    if (is_damaged || match_is_over(match)) return;
    json_array_append_new(rows, json_pack("{ss ss ss si}", "match", match->id, "game",
                                          match->game->name, "phase", match->phase->name, "format",
                                          (int)match->settings.format));
}

status_t admin_running(admin_t *admin) {
    return admin_print_rows(admin, replay_all(admin, list_if_running, admin->rows),
                            "No match is running.");
}

typedef struct {
    void (*found)(void *context, const char *id);
    void *context;
} damage_search_t;

static void report_if_damaged(void *context, const match_t *match, bool is_damaged) {
    const damage_search_t *search = context;
    if (is_damaged) search->found(search->context, match->id);
}

status_t admin_find_damaged(admin_t *admin, void (*found)(void *context, const char *id),
                            void *context) {
    return replay_all(admin, report_if_damaged, &(damage_search_t){found, context});
}

static void print_time(admin_t *admin, const char *label, int64_t time_ms) {
    char text[sizeof "2000-01-01 00:00:00 UTC"];
    struct tm parts;
    strftime(text, sizeof text, "%F %T UTC", gmtime_r(&(time_t){time_ms / 1000}, &parts));
    int64_t ahead_ms = time_ms - store_now_ms(admin->store);
    print_line("", ahead_ms > 0 ? "%-9s %s, in %s" : "%-9s %s, %s ago", label, text,
               time_left_text(&admin->arena, ahead_ms > 0 ? ahead_ms : -ahead_ms));
}

static void print_summary(admin_t *admin, const replayed_t *replayed) {
    const match_t *match = replayed->match;
    const char *title = text_or_empty(match->settings.title);
    print_line("", "Match     %s%s%s", match->id, *title ? ": " : "", title);
    print_line("", "Game      %s, %s", match->game->name, match_pace(match));
    print_line("", "Phase     %s, round %u%s", match->phase->name, match->round,
               match->paused_ms ? ", paused" : "");
    print_time(admin, "Created", match->created_ms);
    print_time(admin, match_is_over(match) ? "Ended" : "Opened", match->opened_ms);
    if (clock_deadline_ms(match, NOBODY)) print_time(admin, "Deadline", match->deadline_ms);
    print_line("", "Log       %zu %s, %zu bytes", replayed->entry_count,
               replayed->entry_count == 1 ? "entry" : "entries", replayed->size);
    print_line("", "Format    %u", match->settings.format);
    for (unsigned i = 0; i < match->seat_count; i++) {
        const seat_t *seat = &match->seats[i];
        print_line("", "Seat %-4u %s%s%s%s%s", i + 1, *seat->name ? seat->name : "(free)",
                   seat->is_bot ? ", bot " : "", seat->is_bot ? seats_bot_name(seat->bot_kind) : "",
                   seat->user_id ? ", user " : "", text_or_empty(seat->user_id));
    }
}

static status_t print_view(admin_t *admin, const match_t *match) {
    Hap__Internal__V1__Caller spectator = HAP__INTERNAL__V1__CALLER__INIT;
    spectator.role = HAP__V1__ROLE__ROLE_SPECTATOR;
    spectator.generation = match->links.spectator_generation;
    Hap__V1__GetViewRequest request = HAP__V1__GET_VIEW_REQUEST__INIT;
    keys_t keys;
    keys_derive(&keys, admin->settings.secret);
    match_call_t call = {&spectator, &request.base, store_now_ms(admin->store), &keys,
                         &admin->arena};
    ProtobufCMessage *reply = NULL;
    TRY(match_read(match, &call, &reply, &admin->problem));
    print_json(reply, JSON_ONE_LINE);
    return STATUS_OK;
}

static status_t check_id(admin_t *admin) {
    if (match_id_is_valid(admin->argument)) return STATUS_OK;
    return problem_set(&admin->problem, STATUS_INVALID_ARGUMENT,
                       "\"%.40s\" is not a match's id, which is %d lower-case letters and digits",
                       admin->argument, MATCH_ID_LENGTH);
}

status_t admin_match(admin_t *admin) {
    TRY(check_id(admin));
    replayed_t replayed;
    status_t status = load(admin, admin->argument, &replayed);
    if (status == STATUS_OK && admin->is_json) {
        status = print_view(admin, replayed.match);
    } else if (status == STATUS_OK) {
        print_summary(admin, &replayed);
    }
    match_destroy(&replayed.match);
    return status;
}

static void on_put_back(void *admin, const redis_result_t *result) {
    if (result->status == STATUS_OK && result->reply->integer == 0) {
        admin_finish(
            admin, STATUS_NOT_FOUND,
            &(problem_t){"that match is not set aside; `hap admin damaged` lists those that are"});
    } else {
        admin_finish(admin, result->status, result->problem);
    }
}

status_t admin_put_back(admin_t *admin) {
    TRY(check_id(admin));
    store_put_back(admin->store, admin->argument, on_put_back, admin);
    TRY(admin_wait(admin));
    printf("The timers will try %s again.\n", admin->argument);
    return STATUS_OK;
}
