/* A match of any game, as a pure state machine: no I/O, clock or globals. The state is what the
 * log's entries make of it, in order, and nothing else. commands/dispatch.h applies an entry.
 *
 * Messages that come out of this folder live in the given arena. They may point into the entry or
 * request that went in, and views may point into the match: encode a view before the next entry. */
#pragma once

#include "common/base/match_id.h"
#include "common/base/notation.h"
#include "common/match/game.h"

enum { MATCH_SEATS_MAX = 50, SECOND_MS = 1000 };

/* Stands for the host where seats are named by their slots. */
enum { HOST_SLOT = 63 };

/* A set of seats, with a bit for the host, which co-hosts share, and one for the spectators. */
typedef uint64_t audience_t;
#define THE_HOST ((audience_t)1 << HOST_SLOT)
#define SPECTATORS ((audience_t)1 << 62)
#define ONLOOKERS (THE_HOST | SPECTATORS)
#define EVERYBODY (~(audience_t)0)

static inline audience_t seat_bit(unsigned seat) {
    return (audience_t)1 << seat;
}

typedef struct {
    uint32_t bytes;
    uint16_t in_phase;
} talk_spent_t;

/* A bot's `wake_ms` when its view has changed and it has not been asked since. */
enum { WAKE_UNKNOWN = -1 };

/* Why somebody lost their seat or their place. Those up to EXIT_HOST_CONTROL put a seat last. */
typedef enum {
    STAYS,
    EXIT_RESIGNED,
    EXIT_CONCEDED,
    EXIT_ABSENT,
    EXIT_REPLACED, /* By a bot. */
    EXIT_ERASED,
    EXIT_FROZEN,
    EXIT_HOST_CONTROL,
    EXIT_SUBSTITUTED,
    EXIT_LEFT,
    EXIT_REMOVED,
} exit_reason_t;

/* Why a match does not count towards ratings. The catalogue has a sentence for each. */
typedef enum {
    RATED,
    UNRATED_HOST_SEES_ALL,
    UNRATED_ASKED,
    UNRATED_SEED,
    UNRATED_BOARDS,
    UNRATED_ONE_PLAYER,
    UNRATED_BOT,
    UNRATED_NO_USER,
    UNRATED_LATE_CLAIM,
    UNRATED_SUBSTITUTE,
    UNRATED_HOST_CONTROL,
    UNRATED_ENTERED,
    UNRATED_NOBODY_ACTED,
    UNRATED_CORRECTED,
    UNRATED_ABORTED,
    UNRATED_CHANGED_HANDS,
} unrated_t;

typedef struct {
    char *user_id;       /* NULL if no user sits here. */
    char *claimant;      /* A user who claimed its link, but did not become the seat's user. */
    audience_t blocked;  /* By slot, those whom its user has blocked. See blocks.h. */
    audience_t unmuted;  /* Those of them whom it has chosen to hear all the same. */
    int64_t since_ms;    /* When its player took it or, if that is later, when the match started. */
    int64_t deadline_ms; /* The seat's own, or 0 if only the phase's holds. */
    /* When the bot acts next, or 0 for not now. It is only a note: no replay depends on it. */
    int64_t wake_ms;
    int64_t event_ms;            /* The time of its last event, */
    uint32_t seq;                /* and that event's number. */
    uint32_t inherited_seq;      /* The events up to here were a former player's. */
    uint32_t inherited_messages; /* Likewise the match's messages, by their count. */
    uint32_t generation;         /* Rises whenever the seat's token is revoked. */
    talk_spent_t talk;
    uint16_t person;       /* See people.h. */
    uint16_t forfeited_by; /* The person whose `forfeit` it is. */
    uint16_t actions;
    uint16_t bot_steps;
    uint16_t block_changes;
    uint8_t slot; /* Its index at creation, which tokens hold. Starting drops the free seats. */
    uint8_t missed;
    uint8_t extensions_used;
    uint8_t bot_kind;
    uint8_t forfeit; /* An exit_reason_t. Unless it is STAYS, the seat is last. */
    bool is_bot : 1;
    bool unclaimed : 1;
    bool submitted : 1;
    bool ready : 1;
    bool is_silenced : 1;
    bool is_frozen : 1;  /* It is out of play and last, whatever its `forfeit` (G9). */
    bool wants_time : 1; /* It has asked for more time in this phase, and not said ready since. */
    char name[NAME_BYTES_MAX + 1]; /* Empty while the seat is free. */
} seat_t;

/* Somebody who has left a seat. */
typedef struct {
    char *user_id; /* May be NULL. */
    uint32_t generation;
    uint16_t person;
    uint8_t slot;
    uint8_t reason;  /* An exit_reason_t. */
    bool has_played; /* The match had begun. */
    bool has_forfeited;
    bool was_silenced;
    char name[NAME_BYTES_MAX + 1];
} former_t;

/* Two people, of whom the first does not hear the second. */
typedef struct {
    uint16_t listener;
    uint16_t speaker;
} mute_t;

/* A token that a ban has revoked. */
typedef struct {
    int64_t from_ms;
    int64_t until_ms;
    uint32_t generation;
    uint8_t slot; /* Or HOST_SLOT. */
    bool was_unclaimed;
} banned_token_t;

/* What becomes of the free seats when a match starts early. For bots it is FILL_BOTS plus their
 * bot_kind_t. */
typedef enum { FILL_NEVER, FILL_NOBODY, FILL_BOTS } fill_t;

/* Fixed at creation. Texts are NULL where there are none. */
typedef struct {
    char *seed;
    char *title;
    char *creator;
    char *webhook_url;
    Hap__V1__Label *labels; /* The platform's `metadata`, which no player may see. */
    uint32_t label_count;
    uint32_t webhook_types; /* Those that its own webhook wants: see webhook_types.h. */
    Hap__V1__PhaseLengths lengths;
    int64_t starts_ms; /* The time for which it was set, or 0. */
    uint32_t format;   /* Of its log. */
    uint32_t rules_version;
    uint32_t extension_seconds;
    uint32_t replace_after_missed;
    uint32_t min_players; /* These two are for when the open phase runs out. */
    fill_t fill;
    chat_level_t chat;
    bool correspondence;
    bool waits_for_claims; /* Under version 1 of the rules. */
    bool seed_chosen;
    bool posts_whole_game; /* To its own webhook. An older match posts round reports alone. */
    bool listed;
    bool host_sees_all;
    bool webhook_is_discord;
    bool webhook_is_users; /* It was given without an API key. */
} match_settings_t;

/* The host's and the spectators' tokens. A generation rises whenever its token is revoked. */
typedef struct {
    uint32_t host_generation;
    uint32_t spectator_generation;
    uint16_t reissues_by_host;
    uint16_t reissues_by_key;
    /* In hex, of the secret with which the host's last token revoked itself; otherwise empty. */
    char secret_digest[2 * REQUEST_DIGEST_SIZE + 1];
} links_t;

/* A player's report of a message. Its id is its index plus 1. */
typedef struct {
    int64_t at_ms;
    char *reason;
    size_t message;    /* Its index among the messages. */
    uint16_t reporter; /* A person (see people.h), or 0 for the host. */
    bool is_closed;
} abuse_report_t;

/* A match's messages, and what moderators have to do with them. See messages.h and abuse.h. */
typedef struct {
    buffer_t messages;        /* Of chat_message_t. */
    int64_t set_back_from_ms; /* The latest time of a message that an earlier time followed. */
    abuse_report_t *reports;
    size_t report_count;
    uint16_t silences_undone;
    bool is_host_silenced;
    bool holds_deleted_text; /* The log has yet to be rewritten after a deletion. */
} match_chat_t;

typedef struct undo undo_t;

struct match {
    char id[MATCH_ID_SIZE];
    char rematch_id[MATCH_ID_SIZE];       /* Empty unless one is on offer, or has begun. */
    char ended_rematch_id[MATCH_ID_SIZE]; /* The last that ended before it began. */
    uint16_t rematches_ended;
    /* Set before the first entry, it has the game keep what its `record` hooks need. */
    bool keeps_history;
    const game_t *const *games; /* Those that the first entry may name. */

    const game_t *game; /* NULL while the log is empty. */
    void *state;        /* The game's own. */
    match_settings_t settings;
    struct clock_rules *clock_rules; /* NULL while they are the usual ones. */

    const phase_t *phase;
    uint32_t round;
    uint32_t phases_opened;
    uint32_t first_phase_of_play; /* What that count was when the match started. */
    uint32_t reported_round;
    const phase_t *reported_phase; /* The last that closed with a report, or NULL. */
    undo_t *undo;                  /* NULL unless a phase is reopened. See undo.h. */

    int64_t created_ms;
    int64_t now_ms; /* The time of the last entry, or of the one being applied. */
    int64_t opened_ms;
    int64_t deadline_ms;      /* While paused, what it was when the clock stopped. */
    int64_t paused_ms;        /* 0 unless paused. */
    int64_t running_ms;       /* No time before this can still be given back. */
    uint32_t extra_steps;     /* How often the step has risen inside a phase, as for a new turn. */
    uint8_t turn;             /* See match_turn(). */
    uint8_t reported_earlier; /* How many rounds before `reported_round` ended along with it. */
    bool reminded : 1;
    bool has_started : 1; /* One of the game's own phases has opened. */
    bool has_users : 1;   /* A user made it, or has ever had a seat. */
    bool is_waiting_for_claims : 1;

    unrated_t unrated;          /* See rating.h. */
    unrated_t unrated_for_good; /* For a reason that nothing can undo. */
    bool has_acted;             /* Some person has made a move, or given up. */
    bool is_spoiled_by_host;    /* A host who plays did more than move its clock. */
    bool is_corrected;          /* See corrections.h. */
    bool had_free_control;      /* A user who hosts used one in play, before it was rated. */
    bool had_entered;           /* The host entered a submission in an earlier phase. */
    bool is_won_by_forfeit;     /* A concession or a claim of the win ended it. */
    uint16_t playing_host_delays;

    links_t links;
    struct cohosts *cohosts; /* NULL until there is one. See cohosts.h. */
    int64_t host_event_ms;   /* The time and the number of each one's last event. */
    int64_t spectator_event_ms;
    uint32_t host_seq;
    uint32_t spectator_seq;
    talk_spent_t host_talk;
    uint16_t host_controls;
    uint16_t host_actions; /* Spent in this phase, on submissions entered for players. */
    uint16_t leaves;
    uint8_t slot_count;
    uint8_t seat_count;
    uint16_t person_count;
    uint32_t former_count;
    uint32_t mute_count;
    uint32_t banned_token_count;
    seat_t *seats;
    former_t *formers; /* In the order in which they left. */
    mute_t *mutes;
    banned_token_t *banned_tokens;
    match_chat_t chat;
    struct channels *channels; /* NULL until a command sets one: see channels.h. */
};

/* Whether its first entry has been applied. */
static inline bool match_exists(const match_t *match) {
    return match->game != NULL;
}

/* NOT_FOUND while the log is empty. */
MUST_CHECK status_t match_check_exists(const match_t *match, problem_t *problem);

/* Finished or aborted. Chat goes on. */
static inline bool match_is_over(const match_t *match) {
    return match->phase == &PHASE_FINISHED || match->phase == &PHASE_ABORTED;
}

/* Whether one of the game's own phases is open. */
static inline bool match_is_in_play(const match_t *match) {
    return match_exists(match) && match->phase != &PHASE_OPEN && !match_is_over(match);
}

/* Whether it is open until a set time, however many seats are taken. */
static inline bool match_awaits_start(const match_t *match) {
    return match->phase == &PHASE_OPEN && match->settings.starts_ms;
}

/* The number that a view shows as `step`, and by which a command names the moment it is meant for.
 * Everybody sees it, so nothing secret may raise it. */
static inline uint32_t match_step(const match_t *match) {
    return match->phases_opened + match->extra_steps;
}

/* The seat whose turn it is, in a phase that is played in turns; otherwise NOBODY. */
static inline unsigned match_turn(const match_t *match) {
    return match->phase && match->phase->has_turns ? match->turn : NOBODY;
}

/* Whether it is played under the first release's rules, which stored matches keep. */
static inline bool match_is_version_1(const match_t *match) {
    return match->settings.rules_version == 1;
}

/* False for a table that the server has made for whoever comes, or whose host has been erased. */
bool match_has_host(const match_t *match);

/* Who is told of a player's secret besides its owner or its parties (K). */
static inline audience_t match_overseers(const match_t *match) {
    return match->settings.host_sees_all ? THE_HOST : 0;
}

/* Whether an entry is from a host who sees all. The API key never does. */
static inline bool match_sender_sees_all(const match_t *match, const entry_t *entry) {
    return entry->role == HAP__V1__ROLE__ROLE_HOST && match->settings.host_sees_all;
}

/* "live" or "correspondence", typed to fit protobuf fields. */
static inline char *match_pace(const match_t *match) {
    return match->settings.correspondence ? "correspondence" : "live";
}

/* The service that owns the present phase, and so is the match's one writer. */
service_kind_t match_owner(const match_t *match);

/* An entry without a command, at `now_ms` or, if that is earlier, the last entry's time. */
entry_t *match_new_entry(const match_t *match, int64_t now_ms, arena_t *arena);

/* The command that an entry holds. Every member of its union points at a message. */
static inline ProtobufCMessage *entry_command(const entry_t *entry) {
    return (ProtobufCMessage *)entry->closed;
}
