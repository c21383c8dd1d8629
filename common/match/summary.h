/* What listings, "my matches", ratings and webhooks need to know of a match. */
#pragma once

#include "common/match/match.h"

typedef struct {
    const char *name;    /* Empty while the seat is free. */
    const char *user_id; /* Empty if no user sits here. */
    const char *bot;     /* Empty for a person. */
} match_seat_summary_t;

/* Points into the match and the arena. */
typedef struct {
    const char *id;
    game_kind_t game;
    const char *phase;
    uint32_t round;
    uint32_t phases_opened; /* Counts every phase so far, this one included. */
    bool paused;
    bool reminded; /* This phase's deadline is near. */
    int64_t created_ms;
    int64_t opened_ms;   /* When this phase opened; at the end, when the match ended. */
    int64_t deadline_ms; /* 0 while paused and at the end. */
    const char *creator; /* A user's id; empty for an API key. */
    const char *title;
    const char *pace;
    bool listed;
    bool rated; /* No chosen seed, no bot or substitute ever, and two or more seats, all users'. */
    const char *webhook_url; /* Empty if there is none. */
    bool webhook_is_discord;
    size_t seat_count;
    match_seat_summary_t *seats;
    size_t n_standings;
    Hap__V1__Standing **standings; /* Best first; only once it is finished. */
} match_summary_t;

/* The match must exist. */
match_summary_t match_summary(const match_t *match, arena_t *arena);

/* What a seat, counted as in the summary, should do before the deadline. That seat's secret. */
Hap__V1__Duty **match_duties(const match_t *match, unsigned seat, arena_t *arena, size_t *count);
