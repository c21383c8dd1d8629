#include "common/http/request.h"

#include <http_parser.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"

enum { USUAL_HEAD_SIZE = 512 };

typedef enum { IN_TARGET, IN_NAME, IN_VALUE, IN_BODY } part_t;

struct http_reader {
    http_parser parser;
    buffer_t head; /* The target, then the headers, each piece ending in NUL. */
    buffer_t body;
    size_t body_size_max;
    size_t header_count;
    part_t part;
    http_read_t result;
    http_request_t request;
};

/* The next value of that name after the one that `previous` points into; from the start if NULL. */
static const char *next_header(const http_request_t *request, const char *name,
                               const char *previous) {
    const char *start = (const char *)request->headers.data;
    const char *at = previous ? previous + strlen(previous) + 1 : start;
    for (const char *end = start + request->headers.size; at < end;) {
        const char *value = at + strlen(at) + 1;
        if (strcasecmp(at, name) == 0) return value;
        at = value + strlen(value) + 1;
    }
    return NULL;
}

const char *http_request_header(const http_request_t *request, const char *name) {
    return next_header(request, name, NULL);
}

const char *http_request_only_header(const http_request_t *request, const char *name) {
    const char *first = http_request_header(request, name);
    return first && !next_header(request, name, first) ? first : NULL;
}

const char *http_request_next_item(const http_request_t *request, const char *name,
                                   const char *previous) {
    const char *at = previous ? previous + strcspn(previous, ",") : NULL;
    if (!previous) at = http_request_header(request, name);
    while (at) {
        at += strspn(at, ", \t");
        if (*at) return at;
        at = next_header(request, name, at);
    }
    return NULL;
}

bool http_request_lists(const http_request_t *request, const char *name, const char *item) {
    for (const char *at = NULL; (at = http_request_next_item(request, name, at));) {
        size_t length = strcspn(at, ",; \t");
        if (length != strlen(item) || strncasecmp(at, item, length) != 0) continue;
        const char *weight = at + length + strspn(at + length, "; \t");
        return strncasecmp(weight, "q=", 2) != 0 || strtod(weight + 2, NULL) > 0;
    }
    return false;
}

static int stop(http_parser *parser, http_read_t result) {
    http_reader_t *reader = parser->data;
    reader->result = result;
    http_parser_pause(parser, 1);
    return 0;
}

static void end_part(http_reader_t *reader) {
    buffer_t *head = &reader->head;
    while (reader->part == IN_VALUE &&
           (head->data[head->size - 1] == ' ' || head->data[head->size - 1] == '\t')) {
        head->size--;
    }
    buffer_append(head, "", 1);
}

static int add_to_head(http_parser *parser, part_t part, const char *text, size_t size) {
    http_reader_t *reader = parser->data;
    if (reader->part == IN_BODY) return 0; /* Trailers must not pass for headers. */
    if (part != reader->part) {
        end_part(reader);
        reader->part = part;
        reader->header_count += part == IN_NAME;
    }
    if (reader->head.size + size > HTTP_HEAD_SIZE_MAX || reader->header_count > HTTP_HEADERS_MAX) {
        return stop(parser, HTTP_READ_HEAD_TOO_BIG);
    }
    for (size_t i = 0; i < size; i++) {
        /* http-parser does not look at a value's first character. */
        if ((unsigned char)text[i] < ' ' && text[i] != '\t')
            return stop(parser, HTTP_READ_MALFORMED);
    }
    buffer_append(&reader->head, text, size);
    return 0;
}

static int on_target(http_parser *parser, const char *text, size_t size) {
    return add_to_head(parser, IN_TARGET, text, size);
}

static int on_name(http_parser *parser, const char *text, size_t size) {
    return add_to_head(parser, IN_NAME, text, size);
}

static int on_value(http_parser *parser, const char *text, size_t size) {
    return add_to_head(parser, IN_VALUE, text, size);
}

static int refuse_body(http_parser *parser) {
    http_reader_t *reader = parser->data;
    reader->request.body_too_big = true;
    reader->request.keep_alive = false;
    return stop(parser, HTTP_READ_DONE);
}

void http_request_set_target(http_request_t *request, char *target) {
    char *question = strchr(target, '?');
    if (question) *question = '\0';
    request->query = question ? question + 1 : "";
    const char *scheme_end = *target == '/' ? NULL : strstr(target, "://");
    const char *path = scheme_end ? strchr(scheme_end + strlen("://"), '/') : target;
    request->path = path ? path : "/";
}

/* Whether Transfer-Encoding leaves the length of the body unclear. http-parser accepts some such
 * requests, but a proxy might see the body end elsewhere, which allows request smuggling. */
static bool has_ambiguous_length(const http_request_t *request) {
    const char *coding = http_request_header(request, "transfer-encoding");
    return coding && (strcasecmp(coding, "chunked") != 0 || request->is_http_1_0 ||
                      next_header(request, "transfer-encoding", coding) ||
                      http_request_header(request, "content-length"));
}

static int on_head_end(http_parser *parser) {
    http_reader_t *reader = parser->data;
    if (parser->http_major != 1 || reader->part == IN_NAME) {
        return stop(parser, HTTP_READ_MALFORMED);
    }
    end_part(reader);
    reader->part = IN_BODY;
    http_request_t *request = &reader->request;
    size_t target_size = strlen((char *)reader->head.data) + 1;
    request->method = http_method_str(parser->method);
    request->headers = (bytes_t){reader->head.data + target_size, reader->head.size - target_size};
    request->is_http_1_0 = parser->http_minor == 0;
    request->keep_alive = !request->is_http_1_0 && http_should_keep_alive(parser);
    http_request_set_target(request, (char *)reader->head.data);
    if (has_ambiguous_length(request)) return stop(parser, HTTP_READ_MALFORMED);
    if ((parser->flags & F_CONTENTLENGTH) && parser->content_length > reader->body_size_max) {
        return refuse_body(parser);
    }
    if (!request->is_http_1_0 && http_request_lists(request, "expect", "100-continue")) {
        reader->result = HTTP_READ_CONTINUE;
    }
    return 0;
}

static int on_body(http_parser *parser, const char *bytes, size_t size) {
    http_reader_t *reader = parser->data;
    if (size > reader->body_size_max - reader->body.size) return refuse_body(parser);
    buffer_append(&reader->body, bytes, size);
    return 0;
}

static int on_end(http_parser *parser) {
    http_reader_t *reader = parser->data;
    reader->request.body = buffer_bytes(&reader->body);
    return stop(parser, HTTP_READ_DONE);
}

http_reader_t *http_reader_new(size_t body_size_max) {
    http_reader_t *reader = memory_new(sizeof *reader);
    http_parser_init(&reader->parser, HTTP_REQUEST);
    reader->parser.data = reader;
    reader->body_size_max = body_size_max;
    buffer_reserve(&reader->head, USUAL_HEAD_SIZE);
    return reader;
}

void http_reader_destroy(http_reader_t **reader) {
    if (!*reader) return;
    buffer_fini(&(*reader)->head);
    buffer_fini(&(*reader)->body);
    free(*reader);
    *reader = NULL;
}

http_read_t http_reader_feed(http_reader_t *reader, bytes_t input, size_t *consumed) {
    static const http_parser_settings callbacks = {.on_url = on_target,
                                                   .on_header_field = on_name,
                                                   .on_header_value = on_value,
                                                   .on_headers_complete = on_head_end,
                                                   .on_body = on_body,
                                                   .on_message_complete = on_end};
    *consumed = 0;
    reader->result = HTTP_READ_MORE;
    if (input.size == 0) return HTTP_READ_MORE; /* http-parser takes empty input as EOF. */
    *consumed =
        http_parser_execute(&reader->parser, &callbacks, (const char *)input.data, input.size);
    switch (HTTP_PARSER_ERRNO(&reader->parser)) {
    case HPE_OK:
    case HPE_PAUSED:
        return reader->result;
    case HPE_HEADER_OVERFLOW:
        return HTTP_READ_HEAD_TOO_BIG;
    default:
        return HTTP_READ_MALFORMED;
    }
}

const http_request_t *http_reader_request(const http_reader_t *reader) {
    return &reader->request;
}

size_t http_reader_size(const http_reader_t *reader) {
    return sizeof *reader + reader->head.capacity + reader->body.capacity;
}
