/* A GetPicture call that asks for a PNG. The match's worker answers with an SVG, and the gateway
 * has it drawn, so a worker never waits for a picture. */
#pragma once

#include "services/gateway/call.h"

typedef struct png_call png_call_t;

/* Does nothing unless the call asks for a PNG. Otherwise it applies the limits on those, and on
 * success sets `call->png`. */
MUST_CHECK status_t png_call_admit(call_t *call, const identity_t *identity, const char *match_id,
                                   bytes_t request, problem_t *problem);

/* Takes the worker's answer, and ends the call, at once or when the picture is drawn. */
void png_call_draw(png_call_t *png, bytes_t answer);

void png_call_destroy(png_call_t **png);
