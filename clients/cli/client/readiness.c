#include "clients/cli/client/readiness.h"

#include <string.h>

#include "clients/cli/client/client.h"
#include "common/service/address.h"

status_t readiness_check(const char *host, int port, int limit_ms, problem_t *problem) {
    char origin[INET6_ADDRSTRLEN + sizeof "http://[]:65535"];
    address_format(origin, sizeof origin, "http", address_is_any(host) ? "127.0.0.1" : host, port);
    return readiness_check_at(origin, limit_ms, problem);
}

static CURLcode get(const char *origin, const char *path, int limit_ms, long *code,
                    buffer_t *body) {
    buffer_t url = {0};
    buffer_printf(&url, "%s%s", origin, path);
    CURL *request = curl_easy_init();
    curl_easy_setopt(request, CURLOPT_URL, buffer_text(&url));
    curl_easy_setopt(request, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(request, CURLOPT_TIMEOUT_MS, (long)limit_ms);
    curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, client_append_response);
    curl_easy_setopt(request, CURLOPT_WRITEDATA, body);
    CURLcode result = curl_easy_perform(request);
    curl_easy_getinfo(request, CURLINFO_RESPONSE_CODE, code);
    curl_easy_cleanup(request);
    buffer_fini(&url);
    return result;
}

bool readiness_read_metrics(const char *origin, int limit_ms, buffer_t *text) {
    long code = 0;
    return get(origin, "/metrics", limit_ms, &code, text) == CURLE_OK && code == 200;
}

status_t readiness_check_at(const char *origin, int limit_ms, problem_t *problem) {
    buffer_t body = {0};
    long code = 0;
    CURLcode result = get(origin, "/readyz", limit_ms, &code, &body);
    status_t status = STATUS_OK;
    if (result != CURLE_OK || code != 200) {
        const char *why = result == CURLE_OK ? buffer_text(&body) : curl_easy_strerror(result);
        status = problem_set(problem, code == 503 ? STATUS_FAILED_PRECONDITION : STATUS_UNAVAILABLE,
                             "%s is not ready: %.*s", origin, (int)strcspn(why, "\n"), why);
    }
    buffer_fini(&body);
    return status;
}
