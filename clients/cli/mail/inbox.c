#include "clients/cli/mail/inbox.h"

#include "clients/cli/mail/decoration.h"
#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/scan.h"

#define SPACES " \t"

/* A line such as "2. 468" goes on with a numbered list. */
static bool is_list_item(const char *line) {
    int number;
    return scan_number(&line, 1, 2, &number) && (scan_text(&line, ". ") || scan_text(&line, ") "));
}

static bool is_comment(const char *line) {
    return scan_text(&line, "# ") || scan_text(&line, "//") || scan_text(&line, "```");
}

static status_t add(inbox_t *inbox, mail_message_t message, problem_t *problem) {
    mail_t *mail = inbox->mail;
    message.round = inbox->heading;
    TRY(mail_add_message(mail, message, problem));
    inbox->last = mail->messages[mail->n_messages - 1];
    inbox->room = 0;
    size_t size = strlen(message.text);
    inbox->is_block = mail_is_timed(&message) && (size == 0 || message.text[size - 1] == ':');
    return STATUS_OK;
}

/* A time alone on its line. In brackets, it marks a further message from the same sender. Otherwise
 * the line above it is the sender's name, and is taken back from where it went. */
static char *sender_above(inbox_t *inbox, bool is_in_brackets) {
    mail_message_t *last = inbox->last;
    if (!last) return NULL;
    if (is_in_brackets && last->sender) return last->sender;
    char *line_end = strrchr(last->text, '\n');
    if (inbox->is_block && line_end) {
        *line_end = '\0';
        return line_end + 1;
    }
    if (mail_is_timed(last) || line_end) return NULL;
    inbox->mail->n_messages--;
    return last->text;
}

/* The stamp begins at `start` in the line, and `rest` follows it. */
static status_t read_timed(inbox_t *inbox, mail_message_t message, const char *line,
                           const char *start, const char *rest, problem_t *problem) {
    arena_t *arena = mail_arena(inbox->mail);
    size_t size = (size_t)(start - line);
    while (size && strchr(SPACES ":,;|-([<@\"", line[size - 1])) size--;
    if (size) message.sender = trimmed(arena, line, size, SPACES);
    scan_any(&rest, SPACES ":,;|-)]>");
    message.text = trimmed(arena, rest, strlen(rest), SPACES "\"");
    if (!size && !*message.text) message.sender = sender_above(inbox, *line == '[');
    return add(inbox, message, problem);
}

status_t inbox_read_line(inbox_t *inbox, const char *line, unsigned number, problem_t *problem) {
    arena_t *arena = mail_arena(inbox->mail);
    size_t indent = strspn(line, SPACES);
    line = trimmed(arena, line, strlen(line), SPACES);
    size_t size = strlen(line);
    if (size > 1 && *line == '"' && strchr(line + 1, '"') == line + size - 1)
        line = trimmed(arena, line, size, SPACES "\"");
    mail_message_t *last = inbox->last;
    if (has_no_words(line)) {
        if (!*line && last && *last->text && mail_is_timed(last)) inbox->last = NULL;
        return STATUS_OK;
    }

    bool is_read = false;
    TRY(host_line_read(inbox->mail, line, number, &inbox->heading, &is_read, problem));
    if (is_read) inbox->last = NULL;
    if (is_read || is_comment(line)) return STATUS_OK;

    mail_message_t message = {number};
    char *plain = without_decoration(arena, line, &message.is_edited);
    if (!*plain && last) {
        last->is_edited = true;
        return STATUS_OK;
    }
    if (*plain) line = plain;
    message.text = (char *)line;
    const char *rest;
    const char *start = stamp_find(line, &message.stamp, &rest);
    bool goes_on =
        !start && last && strlen(last->text) < MAIL_LINE_BYTES_MAX &&
        (inbox->is_block || is_list_item(line) || (indent > inbox->indent && !strchr(line, ':')));
    if (!goes_on) {
        inbox->indent = indent;
        return start ? read_timed(inbox, message, line, start, rest, problem)
                     : add(inbox, message, problem);
    }
    last->text = text_extended(arena, last->text, &inbox->room, "\n", line);
    last->is_edited |= message.is_edited;
    return STATUS_OK;
}
