#include "tests/support/example_game.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/message.h"
#include "common/games/picture.h"
#include "common/games/standings.h"
#include "common/match/clock.h"
#include "common/match/events.h"
#include "common/match/phase.h"

static const phase_t RELAY_ROUND = {.name = "round",
                                    .label = KEY_GYUL_PHASE_ROUND,
                                    .length = PHASE_LENGTH(round),
                                    .live_seconds = 600,
                                    .correspondence_seconds = 600,
                                    .is_numbered = true,
                                    .has_report = true,
                                    .skips_reminder = true};

static unsigned whose_turn(const match_t *match) {
    unsigned turn = relay_of(match)->turn;
    return turn < TURNS ? turn % match->seat_count : NOBODY;
}

static void start(match_t *match, effects_t *effects) {
    phase_open(match, effects, &RELAY_ROUND, 1);
    clock_start_seat(match, 0, TURN_MS);
}

static void end_turn(match_t *match, unsigned seat, effects_t *effects) {
    ((relay_t *)match->state)->turn++;
    clock_stop_seat(match, seat);
    if (whose_turn(match) != NOBODY) clock_start_seat(match, whose_turn(match), TURN_MS);
    EVENT(match, effects, EVERYBODY, "turn", seat, KEY_GYUL_EVENT_ANSWERED);
}

static void apply_move(match_t *match, const command_t *command, effects_t *effects) {
    ((relay_t *)match->state)->moves[command->seat]++;
    end_turn(match, command->seat, effects);
}

static status_t may_act(const match_t *match, unsigned seat, problem_t *problem) {
    if (seat == whose_turn(match)) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "it is not your turn");
}

static readiness_t readiness(const match_t *match, unsigned seat) {
    (void)seat;
    return whose_turn(match) == NOBODY ? READY_ALREADY : READY_NOT_YET;
}

static void finish(match_t *match, const command_t *command, effects_t *effects) {
    (void)command;
    phase_end_match(match, effects, &PHASE_FINISHED, KEY_GYUL_EVENT_WON, PARAMS(.player = "all"));
}

static bot_move_t bot_move(const match_t *match, const bot_situation_t *situation, arena_t *arena) {
    entry_t *entry = match_new_entry(match, situation->now_ms, arena);
    entry->command_case = COMMAND(SUBMIT_ANSWER);
    entry->submit_answer = MESSAGE_NEW(arena, hap__v1__submit_answer_request);
    return (bot_move_t){.entry = entry};
}

static Hap__V1__Standing **standings(const match_t *match, arena_t *arena, size_t *count) {
    *count = match->seat_count;
    Hap__V1__Standing **all = ARENA_ARRAY(arena, Hap__V1__Standing *, *count);
    for (unsigned seat = 0; seat < *count; seat++)
        all[seat] = standing_new(match, seat, relay_of(match)->moves[seat], arena);
    standings_rank(all, *count);
    return all;
}

static void report(const match_t *match, const char *heading, arena_t *arena, buffer_t *out) {
    size_t count;
    Hap__V1__Standing **all = standings(match, arena, &count);
    buffer_printf(out, "%s\n", heading);
    standings_text(all, count, out);
}

static void checkpoint(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held) {
    (void)arena, (void)submitted;
    buffer_printf(held, "%u", relay_of(match)->moves[seat]);
}

static status_t picture(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem) {
    (void)match, (void)arena, (void)problem;
    picture_begin(out, 100, "Relay");
    buffer_append_text(out, PICTURE_END);
    return STATUS_OK;
}

/* The hooks that this game has little or no use for. */

static uint32_t rules_version(void) {
    return SHARED_RULES_VERSION;
}

static status_t admit_settings(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                               arena_t *arena, problem_t *problem) {
    (void)entry, (void)decided, (void)arena, (void)problem;
    return STATUS_OK;
}

static status_t check_settings(const entry_t *entry, arena_t *arena, void **checked,
                               problem_t *problem) {
    (void)entry, (void)arena, (void)checked, (void)problem;
    return STATUS_OK;
}

static void *state_new(const match_t *match, const void *checked) {
    (void)match, (void)checked;
    return memory_new(sizeof(relay_t));
}

static size_t state_size(const void *state) {
    (void)state;
    return sizeof(relay_t);
}

static void settings_view(const match_t *match, Hap__V1__Settings *settings, arena_t *arena) {
    (void)match, (void)settings, (void)arena;
}

static void public_view(const match_t *match, Hap__V1__View *view, arena_t *arena) {
    (void)match, (void)view, (void)arena;
}

static void private_view(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena) {
    (void)match, (void)seat, (void)view, (void)arena;
}

static void reveal(const match_t *match, arena_t *arena, buffer_t *out) {
    (void)match, (void)arena, (void)out;
}

static void history(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena) {
    (void)match, (void)reply, (void)arena;
}

static void scenario(const match_t *match, Hap__V1__Scenario *position,
                     Hap__V1__ScenarioRound *round, arena_t *arena) {
    (void)match, (void)position, (void)round, (void)arena;
}

static const game_record_t relay_record = {
    .round_phase = &RELAY_ROUND,
    .round_zero = &RELAY_ROUND,
    .report = report,
    .reveal = reveal,
    .history = history,
    .scenario = scenario,
    .checkpoint = checkpoint,
    .picture = picture,
};

const game_t relay_game = {
    .name = "relay",
    .code = 'r',
    .service = SERVICE_SCORING,
    .rules_version = rules_version,
    .seats_min = 2,
    .seats_max = RELAY_SEATS_MAX,
    .quick_match_seats = 2,
    .actions_max = 10,
    .talk_bytes_max = 1000,
    .phases = (const phase_t *const[]){&RELAY_ROUND, NULL},
    .settings = (const game_setting_t[]){{0}},
    .commands =
        (const handler_t *const[]){
            (const handler_t[]){{COMMAND(SUBMIT_ANSWER), COMMAND_MOVE, NULL, apply_move}, {0}},
            NULL},
    .admit_settings = admit_settings,
    .check_settings = check_settings,
    .state_new = state_new,
    .state_free = free,
    .state_size = state_size,
    .start = start,
    .close = finish,
    .may_act = may_act,
    .readiness = readiness,
    .time_out = end_turn,
    .bot_move = bot_move,
    .settings_view = settings_view,
    .public_view = public_view,
    .private_view = private_view,
    .standings = standings,
    .record = &relay_record,
};
