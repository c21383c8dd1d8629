#include "clients/cli/play/prompt.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "clients/cli/base/terminal.h"
#include "common/base/utf8.h"

enum { ESCAPE_NONE, ESCAPE_BEGUN, ESCAPE_PARAMETERS };
enum {
    KEY_END = 4,
    KEY_BACKSPACE = 8,
    KEY_KILL = 21,
    KEY_WORD = 23,
    KEY_ESCAPE = 27,
    KEY_DELETE = 127
};

void prompt_init(prompt_t *prompt) {
    *prompt = (prompt_t){0};
    prompt->is_terminal = isatty(STDOUT_FILENO) && tcgetattr(STDIN_FILENO, &prompt->saved) == 0;
    if (!prompt->is_terminal) return;
    struct termios keys = prompt->saved;
    keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &keys);
}

void prompt_fini(prompt_t *prompt) {
    prompt_hide(prompt);
    if (prompt->is_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &prompt->saved);
    buffer_fini(&prompt->typed);
}

void prompt_hide(prompt_t *prompt) {
    if (prompt->is_shown) fputs("\r\033[K", stdout);
    prompt->is_shown = false;
}

void prompt_show(prompt_t *prompt, const char *label) {
    bool is_current = prompt->is_shown && strcmp(label, prompt->label) == 0;
    if (prompt->is_terminal && !is_current) {
        snprintf(prompt->label, sizeof prompt->label, "%s", label);
        struct winsize window = {.ws_col = 80};
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
        /* A long line shows only its end, so that it fits one row and is easy to erase. Counting
         * bytes is safe, since no character has more columns than bytes. */
        size_t used = strlen(label) + 3;
        size_t room = window.ws_col > used + 10 ? window.ws_col - used : 40;
        const char *text = buffer_text(&prompt->typed);
        if (prompt->typed.size > room) text += prompt->typed.size - room;
        while ((*text & 0xC0) == 0x80) text++;
        printf("\r\033[K%s%s>%s %s", style(STYLE_BOLD), label, style(STYLE_PLAIN), text);
        prompt->is_shown = true;
    }
    fflush(stdout);
}

static int last_typed(const buffer_t *typed) {
    return typed->size ? typed->data[typed->size - 1] : '\n';
}

static void erase(buffer_t *typed, int key) {
    while (key == KEY_WORD && last_typed(typed) == ' ') typed->size--;
    while (last_typed(typed) != '\n' && !(key == KEY_WORD && last_typed(typed) == ' ')) {
        bool is_first_byte = (typed->data[--typed->size] & 0xC0) != 0x80;
        if (is_first_byte && key != KEY_KILL && key != KEY_WORD) break;
    }
}

static void press(prompt_t *prompt, uint8_t key) {
    if (prompt->escape_state == ESCAPE_BEGUN) {
        prompt->escape_state = key == '[' || key == 'O' ? ESCAPE_PARAMETERS : ESCAPE_NONE;
    } else if (prompt->escape_state == ESCAPE_PARAMETERS) {
        if (key >= '@') prompt->escape_state = ESCAPE_NONE;
    } else if (key == KEY_ESCAPE) {
        prompt->escape_state = ESCAPE_BEGUN;
    } else if (key == KEY_END) {
        prompt->has_ended |= last_typed(&prompt->typed) == '\n';
    } else if (key == KEY_BACKSPACE || key == KEY_DELETE || key == KEY_KILL || key == KEY_WORD) {
        erase(&prompt->typed, key);
    } else if (key == '\n' || key >= ' ') {
        buffer_append(&prompt->typed, &key, 1);
    }
}

void prompt_read(prompt_t *prompt) {
    uint8_t keys[PROMPT_LINE_MAX];
    ssize_t count = read(STDIN_FILENO, keys, sizeof keys);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) return;
    prompt_hide(prompt);
    if (count <= 0) {
        prompt->has_ended = true;
        if (last_typed(&prompt->typed) != '\n') buffer_append(&prompt->typed, "\n", 1);
    }
    for (ssize_t i = 0; i < count; i++) {
        /* Input without line ends must not fill the memory. */
        if (keys[i] != '\n' && prompt->typed.size >= 2 * PROMPT_LINE_MAX) continue;
        if (prompt->is_terminal) {
            press(prompt, keys[i]);
        } else {
            buffer_append(&prompt->typed, &keys[i], 1);
        }
    }
}

static const uint8_t *line_end(const prompt_t *prompt) {
    return prompt->typed.size ? memchr(prompt->typed.data, '\n', prompt->typed.size) : NULL;
}

bool prompt_peek(const prompt_t *prompt, char line[PROMPT_LINE_MAX]) {
    const uint8_t *end = line_end(prompt);
    if (!end) return false;
    const char *start = (const char *)prompt->typed.data;
    if (end - prompt->typed.data >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0) start += 3;
    snprintf(line, PROMPT_LINE_MAX, "%.*s", (int)((const char *)end - start), start);
    utf8_make_printable(line);
    return true;
}

void prompt_accept(prompt_t *prompt, const char *label) {
    char line[PROMPT_LINE_MAX];
    if (!prompt_peek(prompt, line)) return;
    prompt_hide(prompt);
    printf("%s%s>%s %s\n", style(STYLE_BOLD), label, style(STYLE_PLAIN), line);
    buffer_consume(&prompt->typed, (size_t)(line_end(prompt) - prompt->typed.data) + 1);
}
