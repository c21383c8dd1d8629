/* Draws an SVG as a PNG without holding up the loop. Each picture is drawn by a child process,
 * librsvg's `rsvg-convert`, so no service loads a graphics library or a font, and the memory goes
 * back to the system afterwards. A process draws one picture at a time, at a low priority. */
#pragma once

#include "common/base/buffer.h"
#include "common/runtime/loop.h"

enum {
    PNG_JOBS_MAX = 16,          /* In one process, with the one that is being drawn. */
    PNG_TIMEOUT_MS = 20 * 1000, /* For drawing one picture, not for waiting in the queue. */
};

typedef struct png_job png_job_t;

/* `png` is lent for the call, and the job is gone after it. The status is OK, UNIMPLEMENTED if
 * `rsvg-convert` is not installed, or INTERNAL. A failure's cause has been logged. */
typedef void png_done_fn(status_t status, bytes_t png, void *context);

/* Copies `svg`. `done` is called once, and never before this returns. If PNG_JOBS_MAX jobs are
 * there already, this returns NULL and calls nothing. Only one loop in a process may use it. */
MUST_CHECK png_job_t *png_render(loop_t *loop, bytes_t svg, png_done_fn *done, void *context);

/* Whether `rsvg-convert` is on the PATH now. */
bool png_is_installed(void);

/* Its `done` will not be called. Accepts an empty pointer, and clears it. */
void png_cancel(png_job_t **job);

/* Ends the child process and drops every job, calling nothing. loop_fini() does this. */
void png_stop(void);
