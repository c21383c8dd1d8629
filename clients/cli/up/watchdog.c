#include "clients/cli/up/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/up/exchange.h"
#include "common/base/memory.h"
#include "common/runtime/log.h"

enum { TICK_MS = 1000, REPLY_SIZE_MAX = 4096 };

/* Any reply will do, so a Redis that wants a password or is loading its data counts as alive. */
static const char REDIS_QUESTION[] = "PING\r\n";
static const char SERVICE_QUESTION[] = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n";

struct watchdog {
    supervisor_t *supervisor;
    int64_t limit_seconds;
    alarm_t *alarm;
};

static void hang_up(child_t *child) {
    if (child->watchdog_line != LINE_CLOSED) close(child->watchdog_socket);
    child->watchdog_line = LINE_CLOSED;
}

/* The reply to a question is read at the next tick, so it needs no wake-up of its own. */
static void read_reply(child_t *child) {
    if (child->watchdog_line != LINE_ASKED) return;
    char reply[REPLY_SIZE_MAX];
    ssize_t size = read(child->watchdog_socket, reply, sizeof reply);
    if (size > 0) {
        child->silent_ticks = 0;
        child->watchdog_line = LINE_OPEN;
    } else if (size == 0 || errno != EAGAIN) {
        hang_up(child);
    }
}

static void dial(child_t *child) {
    const struct sockaddr_storage *address = &child->address;
    child->watchdog_socket =
        socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (child->watchdog_socket < 0) return;
    child->watchdog_line = LINE_OPEN;
    child->watchdog_pid = child->pid;
    int result =
        connect(child->watchdog_socket, (const struct sockaddr *)address, address_size(address));
    if (result != 0 && errno != EINPROGRESS) hang_up(child);
}

/* The connection stays open, since a new one costs the child several times as much as a question.
 */
static void ask(child_t *child) {
    if (child->watchdog_line == LINE_CLOSED) dial(child);
    if (child->watchdog_line != LINE_OPEN) return;
    const char *question = child->service ? SERVICE_QUESTION : REDIS_QUESTION;
    if (send(child->watchdog_socket, question, strlen(question), MSG_NOSIGNAL) > 0) {
        child->watchdog_line = LINE_ASKED;
    } else if (errno != EAGAIN) {
        hang_up(child);
    }
}

/* Silence is counted in ticks and not read from a clock, so that nobody is blamed for the time in
 * which this process was stopped too, as when the machine sleeps. */
static void on_tick(void *context) {
    watchdog_t *watchdog = context;
    supervisor_t *supervisor = watchdog->supervisor;
    if (supervisor->is_stopping) return;
    for (size_t i = 0; i < supervisor->count; i++) {
        child_t *child = supervisor->children[i];
        /* A question on a dead process's line would count as its successor's silence. */
        if (child->watchdog_pid != child->pid) hang_up(child);
        read_reply(child);
        if (!child->pid) continue;
        if (child->silent_ticks++ == watchdog->limit_seconds) {
            log_warn("%s has answered nothing for %d s, so it is killed and started again; see "
                     "HAP_WATCHDOG_SECONDS",
                     child->name, (int)watchdog->limit_seconds);
            kill(child->pid, SIGKILL);
        } else {
            ask(child);
        }
    }
    alarm_set(watchdog->alarm, loop_until_tick_ms(supervisor->loop, TICK_MS));
}

watchdog_t *watchdog_new(supervisor_t *supervisor, int64_t limit_seconds) {
    watchdog_t *watchdog = memory_new(sizeof *watchdog);
    *watchdog = (watchdog_t){supervisor, limit_seconds};
    watchdog->alarm = alarm_new(supervisor->loop, on_tick, watchdog);
    alarm_set(watchdog->alarm, TICK_MS + loop_until_tick_ms(supervisor->loop, TICK_MS));
    return watchdog;
}

void watchdog_destroy(watchdog_t **watchdog) {
    if (!*watchdog) return;
    const supervisor_t *supervisor = (*watchdog)->supervisor;
    alarm_destroy(&(*watchdog)->alarm);
    for (size_t i = 0; i < supervisor->count; i++) hang_up(supervisor->children[i]);
    free(*watchdog);
    *watchdog = NULL;
}
