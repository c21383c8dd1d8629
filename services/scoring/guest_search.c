#include "services/scoring/guest_search.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/games/games.h"

/* The pause between steps leaves most of the copy's time to play. */
enum { STEP_PAUSE_MS = 2, RETRY_MS = 250 };

/* How far the search of one game has got. */
typedef struct {
    const char *cursor; /* SSCAN's, or NULL before the first call. */
    const char **ids;   /* The matches that it gave and that are yet to be read. */
    size_t n_ids;
    bool has_matches;
    bool has_gap; /* A log could not be read just then, so the next start searches again. */
} progress_t;

struct guest_search {
    const ratings_t *ratings;
    alarm_t *alarm; /* Every step begins here, so none begins while the service stops. */
    arena_t arena;  /* Holds the texts of `progress`. */
    const game_t *const *game;
    progress_t progress;
};

/* Sets the time of the next step. One that failed is taken again. */
static bool step_succeeded(guest_search_t *search, const redis_result_t *result) {
    alarm_set(search->alarm, result->status == STATUS_OK ? STEP_PAUSE_MS : RETRY_MS);
    return result->status == STATUS_OK;
}

static void on_listed(void *context, const redis_result_t *result) {
    guest_search_t *search = context;
    if (!step_succeeded(search, result)) return;
    progress_t *progress = &search->progress;
    const redisReply *ids = result->reply->element[1];
    arena_reset(&search->arena);
    progress->cursor = arena_string(&search->arena, result->reply->element[0]->str);
    progress->ids = NULL;
    for (size_t i = 0; i < ids->elements; i++)
        ARENA_PUSH(&search->arena, progress, ids,
                   arena_string(&search->arena, ids->element[i]->str));
    progress->has_matches |= ids->elements > 0;
}

static void on_noted(void *context, const redis_result_t *result) {
    guest_search_t *search = context;
    if (step_succeeded(search, result)) search->progress.n_ids--;
}

static void on_seen(void *context, const worker_result_t *seen) {
    guest_search_t *search = context;
    if (seen->status != STATUS_OK) {
        search->progress.has_gap |=
            seen->status != STATUS_NOT_FOUND && seen->status != STATUS_DATA_LOSS;
        search->progress.n_ids--;
        alarm_set(search->alarm, STEP_PAUSE_MS);
        return;
    }
    script_t script = rating_store_script(seen->arena, *search->game, NULL, 0);
    for (unsigned seat = 0; seat < seen->match->seat_count; seat++) {
        const char *user_id = seen->match->seats[seat].user_id;
        if (!user_id || !user_is_guest(user_id)) continue; /* An erased user leaves no id. */
        player_key_t player = player_key(user_id);
        script_text(&script, arena_string(seen->arena, player.text));
    }
    rating_store_run(search->ratings, &script, "note_guests", on_noted, search);
}

static void on_ended(void *context, const redis_result_t *result) {
    guest_search_t *search = context;
    if (!step_succeeded(search, result)) return;
    search->game++;
    search->progress = (progress_t){0};
}

static void step(void *context) {
    guest_search_t *search = context;
    const ratings_t *ratings = search->ratings;
    const progress_t *progress = &search->progress;
    if (!*search->game) return;
    if (!service_is_ready(ratings->service, &(problem_t){0})) {
        alarm_set(search->alarm, RETRY_MS);
        return;
    }
    if (progress->n_ids > 0) {
        worker_inspect(ratings->worker, progress->ids[progress->n_ids - 1], false, on_seen, search);
        return;
    }
    arena_t scratch = {0};
    script_t script = rating_store_script(&scratch, *search->game, NULL, 0);
    if (progress->cursor && strcmp(progress->cursor, "0") == 0) {
        script_number(&script, ratings->service->settings->leaderboard_guests);
        script_number(&script, progress->has_matches && !progress->has_gap);
        rating_store_run(ratings, &script, "end_search", on_ended, search);
    } else {
        script_text(&script, progress->cursor ? progress->cursor : "0");
        rating_store_run(ratings, &script, "matches_to_search", on_listed, search);
    }
    arena_fini(&scratch);
}

guest_search_t *guest_search_new(const ratings_t *ratings) {
    guest_search_t *search = memory_new(sizeof *search);
    search->ratings = ratings;
    search->game = all_games;
    search->alarm = alarm_new(ratings->service->loop, step, search);
    alarm_set(search->alarm, 0);
    return search;
}

void guest_search_destroy(guest_search_t **pointer) {
    guest_search_t *search = *pointer;
    if (!search) return;
    alarm_destroy(&search->alarm);
    arena_fini(&search->arena);
    free(search);
    *pointer = NULL;
}
