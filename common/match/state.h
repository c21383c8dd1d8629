/* The inside of a match. For common/match alone. */
#pragma once

#include "common/base/buffer.h"
#include "common/base/notation.h"
#include "common/games/random.h"
#include "common/match/match.h"
#include "common/match/quotas.h"

typedef enum {
    PHASE_NONE, /* The log is empty. */
    PHASE_OPEN,
    PHASE_PREGAME,
    PHASE_DRAFT,
    PHASE_PLACEMENT,
    PHASE_BREAK,
    PHASE_ROUND,
    PHASE_FINISHED,
    PHASE_ABORTED,
    PHASE_COUNT
} phase_t;

enum { NOBODY = 0xff, SECOND_MS = 1000 };

/* One bit for each seat, and one for the host and the spectators. */
typedef uint64_t audience_t;
#define ONLOOKERS ((audience_t)1 << 63)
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

typedef struct {
    char *user_id;        /* NULL if no user sits here. */
    uint64_t muted_slots; /* One bit for each slot. */
    /* When the bot acts next, or 0 for not now. A note: replay does not depend on it. */
    int64_t wake_ms;
    uint32_t seq;
    uint32_t inherited_seq; /* The events up to here were a former player's. */
    uint32_t generation;    /* Counts revocations. */
    talk_spent_t talk;
    uint16_t actions;
    uint16_t bot_steps;
    uint8_t slot; /* Its index at creation, which tokens hold. Starting drops the free seats. */
    uint8_t missed;
    uint8_t bot_kind;
    bool is_bot;
    bool tome; /* Until the game starts. */
    bool unclaimed;
    bool extension_used;
    bool submitted;
    bool ready;
    char name[NAME_BYTES_MAX + 1]; /* Empty while the seat is free. */
} seat_t;

/* What becomes of the free seats when a match starts early. */
typedef enum { FILL_NEVER, FILL_NOBODY, FILL_RANDOM, FILL_GREEDY } fill_t;

/* Fixed at creation. Texts are NULL where there are none. */
typedef struct {
    char *seed;
    char *title;
    char *creator;
    char *webhook_url;
    uint32_t seconds[PHASE_FINISHED];
    uint32_t rules_version;
    uint8_t rounds;
    uint8_t fill; /* A fill_t, for when the open phase runs out. */
    uint8_t replace_after_missed;
    bool correspondence;
    bool waits_for_claims; /* The first phase's length was left to us. */
    bool seed_chosen;
    bool rated;
    bool listed;
    bool webhook_is_discord;
    bool refill_dead_hand;
    bool open_tomes;
    bool skip_test;
    bool verdicts_at_end;
} match_settings_t;

struct match {
    char id[MATCH_ID_SIZE];
    char rematch_id[MATCH_ID_SIZE]; /* Empty until a player asks for one. */
    game_kind_t game;
    match_settings_t settings;
    seed_t seed;

    phase_t phase;
    uint32_t round;
    uint32_t phases_opened;
    uint32_t phases_played; /* Closed in the ordinary way, the open phase aside. */
    int64_t created_ms;
    int64_t last_ms;
    int64_t opened_ms;
    int64_t deadline_ms; /* While paused, what it was when the clock stopped. */
    int64_t paused_ms;   /* 0 unless paused. */
    int64_t running_ms;  /* No time before this can still be given back. */
    bool reminded;
    bool has_users;     /* A user made it, or has ever had a seat. */
    bool changed_hands; /* A bot or a substitute has taken a seat. */

    uint32_t onlooker_seq;
    talk_spent_t host_talk;
    uint16_t host_controls;
    uint16_t leaves;

    uint8_t slot_count;
    uint8_t seat_count;
    seat_t *seats;

    buffer_t layout;         /* Hap Hunt, until it starts: a packed CreateMatchRequest. */
    struct hunt_table *hunt; /* Once Hap Hunt has started. */
    struct gyul_table *gyul; /* From the creation of a Gyul! Hap!. */
};

/* One entry being applied. A handler checks everything, and only then changes the match. */
typedef struct {
    match_t *match;
    const Hap__V1__Entry *entry;
    unsigned seat; /* Who acts; NOBODY for the host, a user or the server. */
    int64_t at_ms;
    arena_t *arena;
    match_effects_t *effects;
    void *reply; /* Empty, of the command's response type; NULL if none is wanted. */
    /* Stop after the checks. The handlers of all that a bot may send must honour this. */
    bool is_trial;
    problem_t *problem;
} step_t;

static inline const char *text_or_empty(const char *text) {
    return text ? text : "";
}
