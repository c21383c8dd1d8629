/* A command on its way into a match, and a read of one.
 *
 * A command passes three steps. Admission runs once, when a client or a bot sends it: it applies
 * limits and defaults, checks text, and notes what it decided in the entry. The check and the apply
 * run then and at every replay, so they use only the entry and the game's rules. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/auth/keys.h"
#include "common/base/methods.h"
#include "common/base/refusal.h"
#include "common/base/service_kind.h"
#include "common/base/text_list.h"
#include "hap/internal/v1/caller.pb-c.h"

typedef struct match match_t;
typedef struct handler handler_t;
typedef struct phase phase_t;
typedef struct zones zones_t;
typedef Hap__V1__Entry entry_t;

/* In place of a seat's index: the host, a spectator, a user without a seat, or the server. */
enum { NOBODY = 0xff };

/* In place of the seat whose secrets are wanted: those of all, for a host who sees all. */
enum { EVERY_SEAT = 0xfe };

enum { MATCH_ENTROPY_SIZE = 32 };

/* How much the players of a match may write, from the most to the least. */
typedef enum { CHAT_ON, CHAT_TABLE, CHAT_OFF } chat_level_t;

/* A client's call. */
typedef struct {
    const Hap__Internal__V1__Caller *caller;
    const ProtobufCMessage *request;
    int64_t now_ms;
    const keys_t *keys;
    arena_t *arena;
    /* For CreateMatch alone: MATCH_ENTROPY_SIZE random bytes, of which the seed is made. */
    const uint8_t *entropy;
    int64_t waited_ms;         /* How long ago a gateway took it. */
    text_list_t discord_hosts; /* HAP_DISCORD_HOSTS. */
    chat_level_t chat_allowed; /* The most that the deployment allows. */
    bool fixes_names;          /* HAP_FIXED_NAMES. */
    const zones_t *zones;      /* Without them a schedule is refused. */
} match_call_t;

/* A call to another service, for a decision that a command needs before it can be applied. */
typedef struct {
    service_kind_t to;
    const ProtobufCServiceDescriptor *service;
    const char *method;
    const ProtobufCMessage *request; /* NULL if no such call is needed. */
} subcall_t;

/* One entry being admitted, checked or applied. Set `entry` and `arena`, and zero the rest. */
typedef struct {
    entry_t *entry;
    arena_t *arena;
    const match_call_t *call; /* In the admission of a client's command; otherwise NULL. */

    const method_spec_t *spec;
    const handler_t *handler;
    bool is_games_own; /* The handler is the game's, and not one that all games share. */
    unsigned seat;     /* Who acts, or NOBODY. */
    void *checked;     /* Whatever the check worked out for the apply. */
    bool is_repeat; /* Set by a check: what it asks for is so already. See match_skip_repeat(). */
    subcall_t subcall;
    /* The entry may be stored only while not_before_ms <= the store's clock < not_after_ms. Either
     * is 0 where there is no such limit. */
    int64_t not_before_ms;
    int64_t not_after_ms;
} command_t;

/* Makes zeroed room for what a check hands to its apply, and returns it. */
#define COMMAND_KEEP(command, type)                                                                \
    ((type *)((command)->checked = arena_alloc((command)->arena, sizeof(type))))

/* Something that happened, with its number for each viewer who may know of it. */
typedef struct {
    Hap__V1__Event *event; /* Without its `seq`. */
    const uint32_t *seqs;  /* By slot, then the host's, then the spectators'; 0 if left out. */
    uint32_t seq_count;
} match_event_t;

/* What applying a command yields. Zero it, and set what is wanted of the first part. */
typedef struct {
    arena_t *arena;
    const keys_t *keys; /* Without them a reply holds no tokens. */
    /* For a new entry, and never in a replay. If the entry opens a phase on a schedule, the apply
     * writes the deadline into it, so store it afterwards. */
    const zones_t *zones;
    bool wants_reply;
    bool wants_events;

    entry_t *entry;  /* The one being applied. */
    bool lacks_zone; /* The schedule's zone is unknown, so the phase got its usual length. */
    void *reply;     /* Of the method's response type; NULL if none is wanted or due. */
    match_event_t *events;
    size_t n_events;
    const phase_t *closed; /* The game's phase that this closed, or NULL. */
    uint32_t closed_round;
    bool began_turn;
    bool moved_turn;    /* A turn has begun or gone on, and that is why the deadline has changed. */
    bool is_adjustment; /* The host has adjusted a player, and ListRounds has an item for that. */
    /* A bit for each seat that has something new to attend to, which only it may know. The
     * platform hears of it as `user.waiting`, without being told what it is. */
    uint64_t notified;
    uint64_t replaced; /* A bit for each seat whose player a bot or a substitute has replaced. */
    bool is_by_playing_host; /* The command is a control that a player of a rated match used. */
    bool keeps_duties;       /* A handler sets it if what every player owes is as it was. */
    bool marks_outbox;       /* Listings, ratings or webhooks need to hear of it. */
    /* Unless it marks the outbox: a bit for each seat that may have come to owe something. */
    uint64_t may_owe;
    bool is_news;   /* The deployment's webhook may have something to tell of it. */
    bool is_urgent; /* Watchers should hear at once, and not after a moment of gathering. */
    /* The halves of views (see view.h) that are sure to be as they were, apart from `seq`. A stream
     * that gets patches need not make those again. */
    bool keeps_public_half;
    uint64_t kept_own_halves; /* An audience_t. */
} effects_t;

/* When a command may come, and what it changes. */
enum {
    COMMAND_TIMED = 1 << 0,     /* It counts only if it is stored before the deadline. */
    COMMAND_AFTER_END = 1 << 1, /* It may also come once the match is over. */
    COMMAND_QUIET = 1 << 2,     /* Its events may wait a moment before watchers get them. */
    COMMAND_PLAY = 1 << 3,      /* It changes no seat, and not the phase's clock. */
    COMMAND_CONTROL = 1 << 4,   /* A host could win by it, and so pays for it: see controls.h. */
    COMMAND_MOVE = COMMAND_PLAY | COMMAND_TIMED,
    /* It changes only what its own seat owes. Other players and spectators may see it only in the
     * public half of their views. */
    COMMAND_SUBMISSION = COMMAND_MOVE | COMMAND_QUIET,
};

typedef status_t check_fn(const match_t *match, command_t *command, problem_t *problem);
typedef void apply_fn(match_t *match, const command_t *command, effects_t *effects);

/* One command. Who may send it, and at what cost, is declared in proto/. A table of handlers ends
 * with a zeroed row. */
struct handler {
    Hap__V1__Entry__CommandCase command;
    unsigned flags;
    check_fn *check; /* NULL if there is nothing to check. */
    apply_fn *apply; /* It cannot fail. */
    check_fn *admit; /* NULL if the command has no limit, default or free text. */
};

/* Starts a row: {COMMAND(SEND_CHAT), flags, check, apply}. */
#define COMMAND(name) HAP__V1__ENTRY__COMMAND_##name

/* Who a caller is to a match. It stays valid for as long as access_check_viewer() passes. */
typedef struct {
    Hap__V1__Role role;  /* SEAT, HOST or SPECTATOR. */
    uint32_t slot;       /* The seat as its token counts it, or a co-host's number. */
    uint32_t generation; /* Of the token, or API_KEY_GENERATION. */
} viewer_t;

/* A key views a match as its host or as a spectator, but is not revoked with their tokens. */
#define API_KEY_GENERATION UINT32_MAX

/* A read whose caller has been checked. */
typedef struct {
    const match_t *match;
    const match_call_t *call;
    viewer_t viewer;
    const void *request;
    void *reply; /* Empty, of the response's type. */
    arena_t *arena;
} read_t;

/* One read. A table of readers ends with a zeroed row. */
typedef struct {
    const ProtobufCMessageDescriptor *request;
    status_t (*answer)(const read_t *read, problem_t *problem);
    phrase_key_t in_other_game; /* For a game's own read: the refusal in a match of another. */
} reader_t;
