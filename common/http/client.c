#include "common/http/client.h"

#include <assert.h>
#include <curl/curl.h>
#include <stdlib.h>

#include "common/base/memory.h"

enum { IDLE_CONNECTIONS_MAX = 32 };

struct http_client {
    loop_t *loop;
    const char *ca_file;
    CURLM *multi; /* Made at the first transfer: most servers send none. */
    alarm_t *alarm;
    list_t transfers;
    list_t sockets;
};

typedef struct {
    list_t link;
    CURL *easy;
    struct curl_slist *headers;
    size_t room; /* For more of the answer. */
    curl_mime *form;
    buffer_t body;
    http_answer_fn *done;
    void *context;
} transfer_t;

typedef struct {
    uv_poll_t poll;
    list_t link;
    http_client_t *client;
    curl_socket_t fd;
} socket_t;

static void transfer_destroy(http_client_t *client, transfer_t *transfer) {
    list_remove(&transfer->link);
    curl_multi_remove_handle(client->multi, transfer->easy);
    curl_easy_cleanup(transfer->easy);
    curl_mime_free(transfer->form);
    curl_slist_free_all(transfer->headers);
    buffer_fini(&transfer->body);
    free(transfer);
}

static void finish(http_client_t *client, CURL *easy, CURLcode code) {
    char *private = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private);
    transfer_t *transfer = (transfer_t *)private;
    http_answer_t answer = {.body = buffer_bytes(&transfer->body), .transfer = easy};
    if (code != CURLE_OK) {
        answer.problem =
            code == CURLE_WRITE_ERROR ? "The answer is too long" : curl_easy_strerror(code);
    }
    curl_off_t retry_after = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &answer.http_status);
    curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &retry_after);
    if (retry_after > 0 && retry_after <= INT32_MAX) answer.retry_after_ms = retry_after * 1000;
    transfer->done(transfer->context, &answer);
    transfer_destroy(client, transfer);
}

const char *http_answer_header(const http_answer_t *answer, const char *name) {
    struct curl_header *header;
    CURLHcode code = curl_easy_header(answer->transfer, name, 0, CURLH_HEADER, -1, &header);
    return code == CURLHE_OK ? header->value : "";
}

static void act(http_client_t *client, curl_socket_t fd, int events) {
    int count = 0;
    curl_multi_socket_action(client->multi, fd, events, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        if (message->msg == CURLMSG_DONE)
            finish(client, message->easy_handle, message->data.result);
    }
}

static void on_alarm(void *client) {
    act(client, CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_wanted(CURLM *multi, long delay_ms, void *context) {
    (void)multi;
    http_client_t *client = context;
    if (delay_ms < 0)
        alarm_stop(client->alarm);
    else
        alarm_set(client->alarm, delay_ms);
    return 0;
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    const socket_t *socket = CONTAINER_OF(poll, socket_t, poll);
    act(socket->client, socket->fd,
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
    http_client_t *client = context;
    socket_t *socket = known;
    if (what == CURL_POLL_REMOVE) {
        if (socket) socket_forget(socket);
        return 0;
    }
    if (!socket) {
        socket = memory_new(sizeof *socket);
        if (uv_poll_init_socket(&client->loop->uv, &socket->poll, fd) != 0) {
            free(socket);
            return 0; /* The transfer will time out. */
        }
        socket->client = client;
        socket->fd = fd;
        list_init(&socket->link);
        list_append(&client->sockets, &socket->link);
        curl_multi_assign(client->multi, fd, socket);
    }
    uv_poll_start(&socket->poll,
                  (what & CURL_POLL_IN ? UV_READABLE : 0) |
                      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static size_t on_answer(char *data, size_t size, size_t count, void *context) {
    transfer_t *transfer = context;
    if (size * count > transfer->room) return 0;
    transfer->room -= size * count;
    buffer_append(&transfer->body, data, size * count);
    return size * count;
}

static void start_curl(http_client_t *client) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    client->multi = curl_multi_init();
    assert(client->multi);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_socket_wanted);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_timer_wanted);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS_MAX);
}

http_client_t *http_client_new(loop_t *loop, const char *ca_file) {
    http_client_t *client = memory_new(sizeof *client);
    client->loop = loop;
    client->ca_file = ca_file;
    client->alarm = alarm_new(loop, on_alarm, client);
    list_init(&client->transfers);
    list_init(&client->sockets);
    return client;
}

void http_client_destroy(http_client_t **client) {
    http_client_t *self = *client;
    if (!self) return;
    LIST_EACH(link, &self->transfers) {
        transfer_destroy(self, CONTAINER_OF(link, transfer_t, link));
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
    *client = NULL;
}

static void add_form(transfer_t *transfer, const http_client_request_t *request) {
    transfer->form = curl_mime_init(transfer->easy);
    for (size_t i = 0; i < request->form_count; i++) {
        const http_form_part_t *given = &request->form[i];
        curl_mimepart *part = curl_mime_addpart(transfer->form);
        curl_mime_name(part, given->name);
        curl_mime_type(part, given->type);
        curl_mime_filename(part, given->file_name);
        curl_mime_data(part, (const char *)given->data.data, given->data.size);
    }
    curl_easy_setopt(transfer->easy, CURLOPT_MIMEPOST, transfer->form);
}

void http_client_send(http_client_t *client, const http_client_request_t *request,
                      http_answer_fn *done, void *context) {
    if (!client->multi) start_curl(client);
    transfer_t *transfer = memory_new(sizeof *transfer);
    *transfer = (transfer_t){.easy = curl_easy_init(),
                             .room = request->answer_size_max,
                             .done = done,
                             .context = context};
    assert(transfer->easy);
    list_init(&transfer->link);
    list_append(&client->transfers, &transfer->link);
    for (const char *const *header = request->headers; *header; header++) {
        transfer->headers = curl_slist_append(transfer->headers, *header);
    }

    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 0L);
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* Overrides http_proxy and its like. */
    /* This replaces the system's bundle, but not its folder of the same certificates. */
    if (client->ca_file[0]) curl_easy_setopt(easy, CURLOPT_CAINFO, client->ca_file);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)request->timeout_ms);
    /* Otherwise a timeout would block the loop until a hung name look-up had returned. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "hap-hall/" HAP_VERSION);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    if (request->body) curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->body);
    if (request->form_count) add_form(transfer, request);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_answer);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(client->multi, easy);
}
