#include "services/timer/posting.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "common/runtime/metrics.h"
#include "common/runtime/png.h"
#include "common/store/pace.h"
#include "common/store/script.h"
#include "services/timer/discord_http.h"

enum {
    POLL_MS = 100,        /* For the renderer, or for another's post to the same webhook. */
    SHORT_WAIT_MS = 5000, /* A longer pause is left to the outbox, which frees the slot. */
    PATIENCE_MS = 60 * 1000,
    REFUSED_PAUSE_MS = 500,
    LIMITS_MAX = 3, /* Answers of 429 that one posting waits out. */
};

typedef enum { DRAWING, AWAITING_TURN, INSPECTING, SENDING } posting_step_t;

struct posting {
    const endpoint_t *endpoint;
    const notices_t *notices;
    const notice_t *notice;
    posting_done_fn *done; /* NULL once it has been abandoned. */
    void *context;

    posting_step_t step;
    int64_t since_ms; /* When it began to draw, or to wait for its turn. */
    alarm_t *alarm;
    png_job_t *drawing;
    buffer_t png;
    pace_t pace;
    unsigned limits;
    bool was_refused;
};

static service_t *service_of(const posting_t *posting) {
    return posting->endpoint->service;
}

static bool is_out_of_patience(const posting_t *posting) {
    return loop_now_ms(service_of(posting)->loop) - posting->since_ms > PATIENCE_MS;
}

static void destroy(posting_t *posting) {
    png_cancel(&posting->drawing);
    alarm_destroy(&posting->alarm);
    buffer_fini(&posting->png);
    free(posting);
}

static void finish(posting_t *posting, post_result_t result) {
    posting_done_fn *done = posting->done;
    void *context = posting->context;
    destroy(posting);
    if (done) done(context, &result);
}

static void await_turn(posting_t *posting, int64_t delay_ms) {
    posting->step = AWAITING_TURN;
    posting->since_ms = loop_now_ms(service_of(posting)->loop);
    alarm_set(posting->alarm, delay_ms);
}

static metric_t *requests(discord_verdict_t verdict) {
    static const char *const LABELS[DISCORD_VERDICTS] = {
        [DISCORD_DELIVERED] = "outcome=\"delivered\"", [DISCORD_LIMITED] = "outcome=\"limited\"",
        [DISCORD_REFUSED] = "outcome=\"refused\"",     [DISCORD_GONE] = "outcome=\"gone\"",
        [DISCORD_FAILED] = "outcome=\"failed\"",
    };
    return metric_counter("hap_discord_requests_total", "Requests to Discord, by outcome.",
                          LABELS[verdict]);
}

static metric_t *pictures_missed(void) {
    return metric_counter("hap_discord_pictures_missed_total",
                          "Pictures that could not be drawn for a post.", NULL);
}

void posting_add_metrics(void) {
    for (discord_verdict_t verdict = 0; verdict < DISCORD_VERDICTS; verdict++) requests(verdict);
    pictures_missed();
}

static void on_answer(void *context, const http_answer_t *http) {
    posting_t *posting = context;
    discord_answer_t answer = discord_read_answer(http);
    metric_add(requests(answer.verdict), 1);
    pace_release(service_of(posting)->store, &posting->pace, answer.pause_ms, answer.is_global);
    if (answer.verdict == DISCORD_LIMITED && answer.pause_ms <= SHORT_WAIT_MS &&
        posting->limits++ < LIMITS_MAX) {
        await_turn(posting, answer.pause_ms);
    } else if (answer.verdict == DISCORD_REFUSED && !posting->was_refused) {
        posting->was_refused = true;
        buffer_fini(&posting->png);
        await_turn(posting, REFUSED_PAUSE_MS);
    } else {
        post_result_t result = endpoint_result(http);
        if (answer.verdict == DISCORD_REFUSED) result.outcome = POST_REFUSED;
        if (answer.verdict == DISCORD_GONE) result.outcome = POST_GONE;
        if (answer.verdict == DISCORD_LIMITED) result.wait_ms = answer.pause_ms;
        finish(posting, result);
    }
}

/* The notices' match is as it was at the post's entry. `seen` has it as it is now. */
static void on_inspected(void *context, const worker_result_t *seen) {
    posting_t *posting = context;
    if (!posting->done || seen->status != STATUS_OK) {
        finish(posting, (post_result_t){POST_PUT_OFF, .wait_ms = PACE_TURN_MS});
        return;
    }
    if (!channel_find(seen->match, posting->notices->webhook).url) {
        pace_release(service_of(posting)->store, &posting->pace, 0, false);
        finish(posting, (post_result_t){POST_UNWANTED});
        return;
    }
    posting->step = SENDING;
    alarm_set(posting->alarm, PACE_TURN_MS / 4);
    endpoint_post(posting->endpoint, posting->notices, posting->notice,
                  discord_payload(posting->notice->post, seen->match, seen->arena),
                  buffer_bytes(&posting->png), on_answer, posting);
}

static void on_turn(void *context, const redis_result_t *result) {
    posting_t *posting = context;
    if (script_said(result, "taken")) {
        posting->step = INSPECTING;
        worker_inspect(posting->endpoint->worker, posting->notices->replay.match->id, false,
                       on_inspected, posting);
        return;
    }
    int64_t wait_ms = result->status != STATUS_OK   ? PACE_TURN_MS
                      : script_said(result, "busy") ? POLL_MS
                                                    : result->reply->integer;
    if (wait_ms > SHORT_WAIT_MS || is_out_of_patience(posting) || service_of(posting)->is_draining)
        finish(posting, (post_result_t){POST_PUT_OFF, .wait_ms = wait_ms});
    else
        alarm_set(posting->alarm, wait_ms);
}

static void on_drawn(status_t status, bytes_t png, void *context) {
    posting_t *posting = context;
    posting->drawing = NULL;
    if (status == STATUS_OK)
        buffer_append(&posting->png, png.data, png.size);
    else
        metric_add(pictures_missed(), 1);
    await_turn(posting, 0);
}

/* The renderer's queue is short, and many matches may share a deadline. */
static void draw(posting_t *posting) {
    posting->drawing = png_render(service_of(posting)->loop, text_bytes(posting->notice->post->svg),
                                  on_drawn, posting);
    if (posting->drawing) return;
    if (is_out_of_patience(posting))
        on_drawn(STATUS_RESOURCE_EXHAUSTED, (bytes_t){0}, posting);
    else
        alarm_set(posting->alarm, POLL_MS);
}

static void on_alarm(void *context) {
    posting_t *posting = context;
    store_t *store = service_of(posting)->store;
    if (posting->step == DRAWING) {
        draw(posting);
    } else if (posting->step == AWAITING_TURN) {
        pace_take(store, &posting->pace, on_turn, posting);
    } else { /* Discord is slow to answer, and the turn must not lapse. */
        pace_take(store, &posting->pace, NULL, NULL);
        alarm_set(posting->alarm, PACE_TURN_MS / 4);
    }
}

posting_t *posting_start(const endpoint_t *endpoint, const notices_t *notices,
                         const notice_t *notice, posting_done_fn *done, void *context) {
    posting_t *posting = memory_new(sizeof *posting);
    *posting = (posting_t){endpoint,
                           notices,
                           notice,
                           done,
                           context,
                           .step = notice->post->svg ? DRAWING : AWAITING_TURN,
                           .since_ms = loop_now_ms(endpoint->service->loop),
                           .alarm = alarm_new(endpoint->service->loop, on_alarm, posting),
                           .pace = pace_of(endpoint_url(endpoint, notices))};
    alarm_set(posting->alarm, 0);
    return posting;
}

void posting_abandon(posting_t *posting) {
    posting->done = NULL;
    /* The worker answers every call, if only as it is destroyed. */
    if (posting->step != INSPECTING) destroy(posting);
}
