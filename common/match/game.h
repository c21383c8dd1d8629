/* The interface of a game. A game is one descriptor with hooks, in its own folder under
 * common/games. Nothing outside that folder tests which game a match is: when a game needs more,
 * add a hook here. docs/architecture.md has the recipe.
 *
 * A hook is required unless its comment says that it may be NULL, and a worker does not start while
 * one is missing. Hooks that take the match as const change nothing, and those that do not cannot
 * fail. */
#pragma once

#include <stddef.h>

#include "common/match/command.h"
#include "hap/v1/match.pb-c.h"
#include "hap/v1/scenario.pb-c.h"

/* The version of the rules that all games share: seats, the clock and results. All versions are
 * numbered in one sequence, so when these rules change, this goes above every game's newest. */
enum { SHARED_RULES_VERSION = 2 };

/* One kind of phase. Phases are constants, and are compared by their address. */
struct phase {
    const char *name;   /* As views give it. */
    phrase_key_t label; /* Such as "round {round}". */
    bool is_numbered;   /* It comes more than once, and a round tells which time it is. */
    bool is_in_lobby;   /* The lobby owns it. The game's own service owns every other. */

    /* Its length, which the creator may give: a field of PhaseLengths, and that field's defaults.
     */
    size_t length;
    uint32_t live_seconds;
    uint32_t correspondence_seconds;
    uint32_t trading_seconds; /* Under the preset `trading`; 0 in a game that has no such preset. */
    bool stays_short;         /* The setting `phaseSeconds` can only shorten it. */
    /* For a phase whose length is one of the game's own settings, in place of all the above. */
    uint32_t (*seconds)(const match_t *match);
    bool ignores_claims; /* As the first phase, it does not wait for unclaimed seats. */

    /* For a phase in which several rounds are played: the phase under which the record files each
     * of them, and how many the open one holds, from the match's `round` on. Otherwise NULL. */
    const phase_t *holds;
    unsigned (*round_count)(const match_t *match);

    bool has_turns;      /* Its length is that of one turn. See turns.h. */
    bool hides_progress; /* Nobody is told who has submitted or who is ready. */
    bool skips_reminder;
    bool has_report; /* Its close has a report, and a checkpoint in the export. */
    /* For a phase that players cannot end or extend: the refusal of SetReady. */
    phrase_key_t refuses_ready;
    bool takes_extensions; /* Players can extend it, although it has `refuses_ready`. */
};

#define PHASE_LENGTH(field) offsetof(Hap__V1__PhaseLengths, field)

/* A field of CreateMatchRequest, or of its seats, that other games refuse. */
typedef struct {
    const char *field;     /* As proto/ names it. */
    const char *json_name; /* As the refusal names it. */
    phrase_key_t refusal;  /* KEY_NONE for the usual one. */
} game_setting_t;

/* Whether the phase still waits for a seat. */
typedef enum { READY_WHEN_SAID, READY_ALREADY, READY_NOT_YET } readiness_t;

/* From the weakest to the strongest. */
typedef enum { BOT_RANDOM, BOT_GREEDY, BOT_EXPERT, BOT_KIND_COUNT } bot_kind_t;

/* All that a bot knows. It keeps nothing between its moves, so the same situation gives the same
 * move on any worker and after any crash. */
typedef struct {
    bot_kind_t kind;
    const Hap__V1__View *view; /* The seat's own, with its settings. */
    uint32_t stream;           /* Differs for each phase and seat, to key the bot's draws. */
    uint32_t step;             /* How many commands it has given for this seat in this phase. */
    int64_t opened_ms;         /* When the phase opened. */
    int64_t now_ms;
} bot_situation_t;

/* A bot is asked again after each of its commands, when a phase opens, whenever the time of its
 * turn starts, and after bots_wake(). */
typedef struct {
    entry_t *entry;    /* The command to give now, without who and when; or NULL. */
    entry_t *fallback; /* What to give if that is refused; may be NULL. */
    int64_t wake_ms;   /* Without an entry: when to ask again, or 0 for no time. */
} bot_move_t;

/* What reports, the history, exports and audits need of a game. Unless a hook says otherwise, the
 * match is a replay that keeps its history and has just closed a phase that has a report. The hooks
 * speak of its `reported_round`, and are called for each round in turn if the close ended several.
 */
typedef struct {
    const phase_t *round_phase; /* The phase that a request's `round` counts. */
    const phase_t *round_zero;  /* What GetHistory shows as round 0. */

    /* Appends what everybody may know, under the heading. It may leave out a round that is not the
     * last of its close. */
    void (*report)(const match_t *match, const char *heading, arena_t *arena, buffer_t *out);
    /* The sentence that ends a close's report, if the standings alone do not say who won and why,
     * or what comes next; otherwise NULL. It may be NULL. */
    const char *(*conclusion)(const match_t *match, arena_t *arena);
    /* Adds what only this seat may know. It may be NULL. */
    void (*report_for_seat)(const match_t *match, unsigned seat, Hap__V1__GetReportResponse *reply,
                            arena_t *arena);
    /* Adds to an item of ListRounds what a viewer may know, after a close or an adjustment. `seat`
     * may be NOBODY. It may be NULL. */
    void (*played_round)(const match_t *match, unsigned seat, Hap__V1__PlayedRound *round,
                         arena_t *arena);
    /* The same for what every viewer gets instead once the match is over. It may be NULL. */
    void (*revealed_round)(const match_t *match, Hap__V1__PlayedRound *round, arena_t *arena);
    /* Appends every submission and secret, one on each line. NULL in a game without secrets. */
    void (*reveal)(const match_t *match, arena_t *arena, buffer_t *out);
    void (*history)(const match_t *match, Hap__V1__GetHistoryResponse *reply, arena_t *arena);
    /* Fills in the position from which the round was played, and how it was played. */
    void (*scenario)(const match_t *match, Hap__V1__Scenario *scenario,
                     Hap__V1__ScenarioRound *round, arena_t *arena);
    /* Appends the bytes that a checkpoint digests. They must never change for a stored match, and
     * must depend on no name and on nothing that an export leaves out. */
    void (*checkpoint)(const match_t *match, unsigned seat, arena_t *arena, buffer_t *submitted,
                       buffer_t *held);

    /* For a match that is over: sets `is_shown` for the entries whose visibility is the game's to
     * decide, and may edit the entries, which are copies. It may be NULL. */
    void (*edit_export)(const match_t *match, entry_t **entries, bool *is_shown, size_t count,
                        arena_t *arena);
    /* Checks a close's decisions further than a replay can afford to. It may be NULL. */
    status_t (*audit_close)(const match_t *match, const command_t *command, problem_t *problem);

    /* For a match as it stands: appends an SVG of what everybody sees, or fails if there is nothing
     * to see yet. Just after a close, that is the picture of the phase that closed. */
    status_t (*picture)(const match_t *match, arena_t *arena, buffer_t *out, problem_t *problem);
    /* For a game whose close uncovers its next board at once: the picture of the phase that has
     * just closed. It may be NULL. */
    void (*closed_picture)(const match_t *match, arena_t *arena, buffer_t *out);
    /* A round's picture is the same from its opening, so it can be had before the round closes. */
    bool pictures_open_round;
    /* The same for one of a viewer's events; false if it has no picture. It may be NULL. */
    bool (*event_picture)(const match_t *match, const Hap__V1__Event *event, arena_t *arena,
                          buffer_t *out);
} game_record_t;

/* What a chat program's channels are told of a game. See outline.h. */
typedef struct game_posts game_posts_t;

/* What a game needs so that its host can enter a submission for a player. See entering.h. */
typedef struct {
    /* Sets the entry's command to the one that the player would have sent. It refuses what anybody
     * could see is wrong, such as the phase or the notation, and must look at no secret. */
    status_t (*convert)(const match_t *match, const Hap__V1__EnterSubmissionRequest *request,
                        entry_t *entry, arena_t *arena, problem_t *problem);
    /* What the entry submits, in words; NULL for a command that `convert` never makes. */
    phrase_t *(*describe)(const match_t *match, const entry_t *entry, arena_t *arena);
    /* Adds the seat's submission to the player's `entered` event. It may be NULL. */
    void (*complete_event)(const match_t *match, unsigned seat, Hap__V1__Event *event,
                           arena_t *arena);
} game_entering_t;

typedef struct game {
    const char *name;       /* As the API has it. */
    char code;              /* Stands for it in the listings' index. It must never change. */
    service_kind_t service; /* The one that plays it: the resolver or scoring. */
    /* The newest version of its rules, and at least SHARED_RULES_VERSION. A match keeps the version
     * that it was made under. */
    uint32_t (*rules_version)(void);
    unsigned seats_min, seats_max;
    unsigned quick_match_seats; /* The size of the tables that QuickMatch makes. */
    unsigned actions_max;       /* For one seat in one phase, or for each of its rounds. */
    uint32_t talk_bytes_max;    /* For one speaker in the whole match. */
    bool takes_schedule;        /* Its phases can last a day each. */
    bool bots_move_at_once;     /* So a bot is late only if the server was, and is excused. */

    const phase_t *const *phases;     /* The first to be played first, and then NULL. */
    const game_setting_t *settings;   /* It ends with a zeroed row. */
    const handler_t *const *commands; /* Its tables of handlers, and then NULL. */
    const reader_t *reads;            /* It may be NULL. */
    const game_entering_t *entering;  /* It may be NULL. */

    /* --- Making a match. The entry is its first. */

    /* Checks the game's own settings against its limits, and fills their defaults in. */
    status_t (*admit_settings)(const entry_t *entry, Hap__V1__DecidedSettings *decided,
                               arena_t *arena, problem_t *problem);
    /* Checks that the settings as stored can be played. `checked` is for state_new. */
    status_t (*check_settings)(const entry_t *entry, arena_t *arena, void **checked,
                               problem_t *problem);
    /* Returns the game's part of the match, which becomes `match->state`. */
    void *(*state_new)(const match_t *match, const void *checked);
    void (*state_free)(void *state);
    /* About how many bytes it holds, for the cache's limit. */
    size_t (*state_size)(const void *state);
    /* The seats are filled: opens the first phase. */
    void (*start)(match_t *match, effects_t *effects);

    /* --- Phases and turns. */

    /* Works out the close of the present phase. It may set the command's `subcall`, and then
     * `resume_check` gets the response, and notes it in the entry. Either may be NULL. */
    check_fn *check_close;
    status_t (*resume_check)(command_t *command, const ProtobufCMessage *response,
                             problem_t *problem);
    /* Closes the phase, and opens the next or ends the match. Awards and tiebreaks leave out the
     * seats that result_forfeits() gives. */
    apply_fn *close;
    /* For ReopenPhase. The first copies the game's state just before a close, into one block that
     * free() releases. The second goes back to that copy, and tells each seat what it loses; the
     * phase is then opened for it. A game without them may give its own refusal. */
    void *(*save_phase)(const match_t *match, size_t *size);
    void (*restore_phase)(match_t *match, const void *saved, effects_t *effects);
    phrase_key_t refuses_reopening;
    /* Gives the awards of a match that ends because all but one have forfeited. May be NULL. */
    void (*won_by_forfeit)(match_t *match, unsigned winner);
    /* Refuses the game's own commands from a seat whose turn it is not. It may be NULL. */
    status_t (*may_act)(const match_t *match, unsigned seat, problem_t *problem);
    readiness_t (*readiness)(const match_t *match, unsigned seat);
    /* A turn's deadline has passed, or one from clock_start_seat(). It may be NULL if the game sets
     * neither. */
    void (*time_out)(match_t *match, unsigned seat, effects_t *effects);
    /* The host has paused, and `lost_ms` is 0, or an outage has taken that long. The clocks have
     * been stopped or given their time back. It may be NULL. */
    void (*interrupted)(match_t *match, int64_t lost_ms, effects_t *effects);
    /* Whether players can write only to the host just now. It may be NULL. */
    bool (*locks_chat)(const match_t *match);
    /* A substitute has given a seat a new name. It may be NULL. */
    void (*renamed)(match_t *match, unsigned seat);
    /* A seat's `is_frozen` has changed. A frozen seat is already ready, owes nothing, has no bot
     * and is refused the game's commands. It may be NULL. */
    void (*frozen)(match_t *match, unsigned seat, effects_t *effects);
    /* Apart from the seed, nothing that the view does not show may decide which move it makes. The
     * move may point into the view. */
    bot_move_t (*bot_move)(const match_t *match, const bot_situation_t *situation, arena_t *arena);

    /* --- Views. These run in every phase, `open` and the end included. */

    void (*settings_view)(const match_t *match, Hap__V1__Settings *settings, arena_t *arena);
    /* Names the form of the game for listings, or gives "" for the usual one. It may be NULL. */
    char *(*variant)(const match_t *match);
    /* Adds what everybody sees. */
    void (*public_view)(const match_t *match, Hap__V1__View *view, arena_t *arena);
    /* Adds what differs between viewers: for a seat, `you` and what it owes. `seat` may be NOBODY.
     * It must set no field that public_view sets. */
    void (*private_view)(const match_t *match, unsigned seat, Hap__V1__View *view, arena_t *arena);
    /* Adds what only the host sees, which under the setting `host_sees` is every player's secrets.
     * It may be NULL. */
    void (*host_view)(const match_t *match, Hap__V1__View *view, arena_t *arena);
    /* Best first; none while they are secret. A finished match has one for every seat. Only
     * result.c calls this, and it then moves those who forfeited to the bottom. */
    Hap__V1__Standing **(*standings)(const match_t *match, arena_t *arena, size_t *count);

    const game_record_t *record;
    const game_posts_t *posts; /* If it is NULL, channels get only what all games share. */
} game_t;

/* Returns the name of the first required member that the game has not set, or NULL. */
const char *game_missing_member(const game_t *game);

/* Whether any of its phases is played in turns. */
bool game_has_turns(const game_t *game);

/* Finds a game in a list that ends with NULL, whatever the letter case; NULL if there is none. */
const game_t *game_find(const game_t *const *games, const char *name);

/* Refuses a name that is no game's, with a sentence of this key that lists the games' names. */
MUST_CHECK status_t game_parse(const game_t *const *games, const char *name, phrase_key_t refusal,
                               const game_t **game, problem_t *problem);

/* Finds a phase of any of the games, or `open`, by its name; NULL if there is none. */
const phase_t *game_find_phase(const game_t *const *games, const char *name);

/* The phases that every game has. */
extern const phase_t PHASE_OPEN, PHASE_FINISHED, PHASE_ABORTED;
