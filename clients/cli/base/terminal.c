#include "clients/cli/base/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/utf8.h"
#include "common/json/json.h"

volatile sig_atomic_t is_interrupted;

static void on_interrupt(int number) {
    is_interrupted = number;
}

void catch_interrupts(int flags) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART | flags};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool terminal_has_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    const char *term = getenv("TERM");
    return !(no_colour && *no_colour) && !(term && strcmp(term, "dumb") == 0) &&
           isatty(STDOUT_FILENO);
}

const char *style(const char *code) {
    return terminal_has_colour() ? code : "";
}

/* Returns the space at which to wrap the text to `width` columns, or NULL if it fits. */
static const char *fold_point(const char *text, size_t width) {
    const char *space = NULL;
    size_t shown = 0;
    for (const char *at = text + strspn(text, " "); *at; at++) {
        if (*at == '\033') {
            at += strcspn(at, "m");
            if (!*at) break;
            continue;
        }
        if (*at == ' ') space = at;
        if ((*at & 0xC0) != 0x80 && ++shown > width && space) return space;
    }
    return NULL;
}

void print_line(const char *code, const char *format, ...) {
    enum { WIDTH_MIN = 40, WIDTH_MAX = 110, HANG = 3 };
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) abort();
    va_end(arguments);

    struct winsize window = {0};
    bool folds = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col >= WIDTH_MIN;
    size_t width = window.ws_col < WIDTH_MAX ? window.ws_col : WIDTH_MAX;
    size_t indent = strspn(text, " ") % (WIDTH_MIN / 2);
    const char *rest = text;
    fputs(style(code), stdout);
    for (const char *fold; folds && (fold = fold_point(rest, width - indent - HANG - 1));) {
        printf("%.*s\n%*s", (int)(fold - rest), rest, (int)(indent + HANG), "");
        rest = fold + 1;
    }
    printf("%s%s\n", rest, style(STYLE_PLAIN));
    free(text);
}

void print_text(const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = strndup(text, length);
        if (!line) abort();
        utf8_make_printable(line);
        puts(line);
        free(line);
        text += length + (text[length] == '\n');
    }
}

status_t terminal_confirm(const char *warning, bool may_ask, problem_t *problem) {
    fprintf(stderr, "Mind: %s\n", warning);
    if (!may_ask || !isatty(STDIN_FILENO)) return STATUS_OK;
    fputs("Go on? [y/N] ", stderr);
    char answer[8];
    if (fgets(answer, sizeof answer, stdin) && strchr("yY", answer[0])) return STATUS_OK;
    return problem_set(problem, STATUS_FAILED_PRECONDITION, "Nothing was sent.");
}

void print_json(const ProtobufCMessage *message, unsigned json_style) {
    buffer_t json = {0};
    json_write(message, json_style, &json);
    for (size_t at = 0; at < json.size; at++) {
        bool is_c1 = json.data[at] == 0xC2 && at + 1 < json.size && json.data[at + 1] < 0xA0;
        if (is_c1 || json.data[at] == 0x7F) {
            at += is_c1;
            printf("\\u%04x", json.data[at]);
        } else {
            putchar(json.data[at]);
        }
    }
    putchar('\n');
    buffer_fini(&json);
}

void message_make_printable(ProtobufCMessage *message) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        const char *quantifier = (char *)message + field->quantifier_offset;
        void **values = (void **)((char *)message + field->offset);
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(const size_t *)quantifier;
            values = *values;
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            count = *(const uint32_t *)quantifier == field->id;
        }
        for (size_t at = 0; at < count; at++) {
            if (!values[at]) continue;
            if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
                message_make_printable(values[at]);
            } else if (*(char *)values[at]) {
                utf8_make_printable(values[at]);
            }
        }
    }
}
