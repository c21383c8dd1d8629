/* A match in words and colours. Every message here must have passed message_make_printable(). */
#pragma once

#include <string.h>

#include "clients/cli/client/access.h"
#include "hap/v1/lobby.pb-c.h"

typedef enum {
    SHOW_ALL,  /* With the last round's outcome, the draft's powers and so on. */
    SHOW_AGAIN /* Only what the next move needs. */
} show_depth_t;

/* `now_ms` is by the server's clock. */
void show_view(arena_t *arena, const Hap__V1__View *view, int64_t now_ms, show_depth_t depth);

/* The player's holdings, choices and numbered moves, without the board. */
void show_options(arena_t *arena, const Hap__V1__View *view);

/* Such as "Round 3 of 20". */
char *view_title(arena_t *arena, const Hap__V1__View *view);

/* What the viewer owes, offers aside. */
void show_duties(const Hap__V1__View *view);

void show_event(arena_t *arena, const Hap__V1__Event *event, const Hap__V1__View *view);
void show_offer(arena_t *arena, const Hap__V1__Offer *offer, const Hap__V1__View *view);
void show_verdicts(Hap__V1__Verdict *const *verdicts, size_t count);
void show_warnings(char *const *warnings, size_t count);

/* The links that a host hands out. */
void show_links(const access_t *access, arena_t *arena, Hap__V1__SeatAccess *const *seats,
                size_t count, const char *spectator_token, const char *invitation);

static inline bool view_is_in(const Hap__V1__View *view, const char *phase) {
    return strcmp(view->phase, phase) == 0;
}

bool view_is_gyul(const Hap__V1__View *view);
bool view_is_over(const Hap__V1__View *view);
