#include "services/timer/poster.h"

#include <assert.h>
#include <curl/curl.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { ANSWER_SIZE_MAX = 64 * 1024, IDLE_CONNECTIONS_MAX = 32 };

struct poster {
    loop_t *loop;
    const char *ca_file;
    CURLM *multi; /* Made at the first post: most servers send none. */
    alarm_t *alarm;
    list_t posts;
    list_t sockets;
};

typedef struct {
    list_t link;
    CURL *easy;
    struct curl_slist *headers;
    size_t answer_size;
    post_done_fn *done;
    void *context;
} post_t;

typedef struct {
    uv_poll_t poll;
    list_t link;
    poster_t *poster;
    curl_socket_t fd;
} socket_t;

static void post_destroy(poster_t *poster, post_t *post) {
    list_remove(&post->link);
    curl_multi_remove_handle(poster->multi, post->easy);
    curl_easy_cleanup(post->easy);
    curl_slist_free_all(post->headers);
    free(post);
}

static void act(poster_t *poster, curl_socket_t fd, int events) {
    int count = 0;
    curl_multi_socket_action(poster->multi, fd, events, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(poster->multi, &count));) {
        if (message->msg != CURLMSG_DONE) continue;
        post_result_t result = {.problem = curl_easy_strerror(message->data.result)};
        char *private = NULL;
        curl_off_t retry_after = 0;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &private);
        curl_easy_getinfo(message->easy_handle, CURLINFO_RESPONSE_CODE, &result.http_status);
        curl_easy_getinfo(message->easy_handle, CURLINFO_RETRY_AFTER, &retry_after);
        if (retry_after > 0 && retry_after <= INT32_MAX) result.retry_after_ms = retry_after * 1000;
        post_t *post = (post_t *)private;
        post_done_fn *done = post->done;
        void *context = post->context;
        post_destroy(poster, post);
        done(context, &result);
    }
}

static void on_alarm(void *poster) {
    act(poster, CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_wanted(CURLM *multi, long delay_ms, void *context) {
    (void)multi;
    poster_t *poster = context;
    if (delay_ms < 0)
        alarm_stop(poster->alarm);
    else
        alarm_set(poster->alarm, delay_ms);
    return 0;
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    const socket_t *socket = CONTAINER_OF(poll, socket_t, poll);
    act(socket->poster, socket->fd,
        (status < 0 ? CURL_CSELECT_ERR : 0) | (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
            (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_closed(uv_handle_t *handle) {
    free(CONTAINER_OF(handle, socket_t, poll));
}

static void socket_forget(socket_t *socket) {
    list_remove(&socket->link);
    uv_close((uv_handle_t *)&socket->poll, on_closed);
}

static int on_socket_wanted(CURL *easy, curl_socket_t fd, int what, void *context, void *known) {
    (void)easy;
    poster_t *poster = context;
    socket_t *socket = known;
    if (what == CURL_POLL_REMOVE) {
        if (socket) socket_forget(socket);
        return 0;
    }
    if (!socket) {
        socket = memory_new(sizeof *socket);
        if (uv_poll_init_socket(&poster->loop->uv, &socket->poll, fd) != 0) {
            free(socket);
            return 0; /* The post will time out. */
        }
        socket->poster = poster;
        socket->fd = fd;
        list_init(&socket->link);
        list_append(&poster->sockets, &socket->link);
        curl_multi_assign(poster->multi, fd, socket);
    }
    uv_poll_start(&socket->poll,
                  (what & CURL_POLL_IN ? UV_READABLE : 0) |
                      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

/* Only the status counts, so a long answer is cut off. */
static size_t on_answer(char *data, size_t size, size_t count, void *context) {
    (void)data;
    post_t *post = context;
    post->answer_size += size * count;
    return post->answer_size <= ANSWER_SIZE_MAX ? size * count : 0;
}

static void start_curl(poster_t *poster) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    poster->multi = curl_multi_init();
    assert(poster->multi);
    curl_multi_setopt(poster->multi, CURLMOPT_SOCKETFUNCTION, on_socket_wanted);
    curl_multi_setopt(poster->multi, CURLMOPT_SOCKETDATA, poster);
    curl_multi_setopt(poster->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(poster->multi, CURLMOPT_TIMERDATA, poster);
    curl_multi_setopt(poster->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS_MAX);
}

poster_t *poster_new(loop_t *loop, const char *ca_file) {
    poster_t *poster = memory_new(sizeof *poster);
    poster->loop = loop;
    poster->ca_file = ca_file;
    poster->alarm = alarm_new(loop, on_alarm, poster);
    list_init(&poster->posts);
    list_init(&poster->sockets);
    return poster;
}

void poster_destroy(poster_t **poster) {
    poster_t *self = *poster;
    if (!self) return;
    LIST_EACH(link, &self->posts) {
        post_destroy(self, CONTAINER_OF(link, post_t, link));
    }
    if (self->multi) {
        curl_multi_cleanup(self->multi);
        curl_global_cleanup();
    }
    LIST_EACH(link, &self->sockets) {
        socket_forget(CONTAINER_OF(link, socket_t, link));
    }
    alarm_destroy(&self->alarm);
    free(self);
    *poster = NULL;
}

void poster_post(poster_t *poster, const char *url, const char *const *headers, const char *body,
                 post_done_fn *done, void *context) {
    if (!poster->multi) start_curl(poster);
    post_t *post = memory_new(sizeof *post);
    *post = (post_t){.easy = curl_easy_init(), .done = done, .context = context};
    assert(post->easy);
    list_init(&post->link);
    list_append(&poster->posts, &post->link);
    for (; *headers; headers++) post->headers = curl_slist_append(post->headers, *headers);

    CURL *easy = post->easy;
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 0L);
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* Overrides http_proxy and its like. */
    /* This replaces the system's bundle, but not its folder of the same certificates. */
    if (poster->ca_file[0]) curl_easy_setopt(easy, CURLOPT_CAINFO, poster->ca_file);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)POST_TIMEOUT_MS);
    /* Otherwise a timeout would block the loop until a hung name look-up had returned. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "hap-hall/" HAP_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, post->headers);
    curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, post);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, post);
    curl_multi_add_handle(poster->multi, easy);
}
