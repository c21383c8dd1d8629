/* The few fields of a gateway's reply that the load generator reads. */
#pragma once

#include "clients/cli/bench/view.h"

enum { WATCH_CALL = 1 };

/* All text points into the frame. */
typedef struct {
    uint32_t id;
    bool more;
    bool has_patch;
    bytes_t error_code;
    bytes_t error_message;

    /* Of a new match. */
    bytes_t match_id;
    size_t n_tokens;
    bytes_t tokens[HUNT_PLAYERS_MAX];
} reply_t;

typedef void reply_fn(void *context, const reply_t *reply);

/* Calls `on_reply` for each reply of a ServerFrame. A reply to WATCH_CALL first updates `view`. If
 * `view` is NULL, all are read as replies to CreateMatch. False if the frame is malformed. */
MUST_CHECK bool reply_read_frame(bytes_t frame, bool is_json, bench_view_t *view,
                                 reply_fn *on_reply, void *context);

/* Whether the call failed with this code, such as "invalid_argument". */
bool reply_has_error(const reply_t *reply, const char *code);
