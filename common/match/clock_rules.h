/* What a host may choose about the clock: a schedule, early closing and the players' extensions.
 * A match has no memory for them until its host has chosen one. */
#pragma once

#include "common/match/schedule.h"

typedef struct clock_rules {
    uint16_t changes;
    uint8_t extensions;
    bool closes_early;
    uint32_t schedule_size; /* 0 if there is no schedule. */
    uint8_t schedule[];     /* Packed. */
} clock_rules_t;

/* What to change. A creation's choices are put in this form too. */
typedef Hap__V1__SetClockRulesRequest clock_choices_t;

/* Whether a creation's request asks for anything here, or for a preset. */
bool clock_rules_are_asked(const Hap__V1__CreateMatchRequest *request);

clock_choices_t clock_choices_of(const Hap__V1__CreateMatchRequest *request);

/* Whether they choose nothing. */
bool clock_choices_are_empty(const clock_choices_t *choices);

void clock_rules_change(match_t *match, const clock_choices_t *choices, arena_t *arena);

/* Makes a new match's request ask for the rules that this match has now. */
void clock_rules_pass_on(const match_t *match, Hap__V1__CreateMatchRequest *request,
                         arena_t *arena);

/* Whether a phase closes once everybody is ready. */
bool clock_rules_close_early(const match_t *match);

/* How many extensions each player gets, and how many a seat's player may still ask for. */
unsigned clock_rules_extensions(const match_t *match);
unsigned clock_rules_extensions_left(const match_t *match, unsigned seat);

bool clock_rules_have_schedule(const match_t *match);

/* A copy of the schedule; NULL if there is none. */
schedule_t *clock_rules_schedule(const match_t *match, arena_t *arena);

/* The deadline that the schedule gives the phase that is opening, or 0 if it gives none. For a new
 * entry it is worked out and written into the entry, whatever its command is, and a replay reads it
 * from there. */
int64_t clock_rules_deadline_ms(const match_t *match, effects_t *effects);
