#include "clients/cli/mail/read.h"

#include "clients/cli/mail/host_lines.h"
#include "clients/cli/mail/inbox.h"
#include "clients/cli/mail/scan.h"
#include "clients/cli/mail/table.h"
#include "common/base/names.h"

#define AFTER_NAME " \t\n:,;|-"

/* This is more than any game has players, so a longer list is refused later. */
enum { NAMES_MAX = 100 };

/* Refuses a line that is too long, and gives each other to `inbox` unless that is NULL. */
static status_t read_lines(mail_t *mail, inbox_t *inbox, problem_t *problem) {
    const char *at = mail->text;
    for (unsigned number = 1; *at; number++) {
        size_t size = strcspn(at, "\n");
        if (size > MAIL_LINE_BYTES_MAX) {
            return mail_refuse(mail, AT_LINE(number), problem, "a line may have %d bytes",
                               MAIL_LINE_BYTES_MAX);
        }
        if (inbox)
            TRY(inbox_read_line(inbox, arena_text(mail_arena(mail), at, size), number, problem));
        at += size + (at[size] == '\n');
    }
    return STATUS_OK;
}

static void note_names(mail_t *mail, const char *list) {
    arena_t *arena = mail_arena(mail);
    words_t typed = words_split(arena, (words_t){(char **)&list, 1}, ",;\t:=");
    for (size_t i = 0; i < typed.count && mail->names.count < NAMES_MAX; i++) {
        const char *name = mail_sender_name(arena, typed.at[i]);
        if (*name) words_push(arena, &mail->names, name);
    }
}

/* The list of players may stand anywhere, and decides how the lines above it are read too. */
static void find_listed_names(mail_t *mail) {
    if (mail->settings[SETTING_PLAYERS].text)
        note_names(mail, mail->settings[SETTING_PLAYERS].text);
    for (const char *at = mail->text; *at; at += strcspn(at, "\n")) {
        scan_any(&at, " \t\n\",;");
        if (setting_scan(&at) == SETTING_PLAYERS)
            note_names(mail, arena_text(mail_arena(mail), at, strcspn(at, "\n")));
    }
}

status_t mail_read(mail_t *mail, problem_t *problem) {
    TRY(read_lines(mail, NULL, problem));
    find_listed_names(mail);
    char delimiter = table_delimiter(mail->text);
    if (delimiter) return table_read(mail, delimiter, problem);
    TRY(read_lines(mail, &(inbox_t){mail}, problem));
    /* Where nothing follows the time, as in "Ava 246 9:02", the text is before it. */
    for (size_t i = 0; i < mail->n_messages; i++) {
        mail_message_t *message = mail->messages[i];
        if (*message->text || !message->sender) continue;
        message->text = message->sender;
        message->sender = NULL;
    }
    return STATUS_OK;
}

/* "From Cy" is Cy, and so is "Cy said". With a capital, "Said" is a surname. */
static char *without_narration(char *name) {
    if (strncasecmp(name, "from ", strlen("from ")) == 0) name += strlen("from ");
    char *last = strrchr(name, ' ');
    if (last && (!strcmp(last, " said") || !strcmp(last, " says") || !strcmp(last, " wrote")))
        *last = '\0';
    return name;
}

char *mail_sender_name(arena_t *arena, const char *sender) {
    const char *address = strstr(sender, " <");
    size_t size = address && strchr(address, '@') ? (size_t)(address - sender) : strlen(sender);
    char *name = trimmed(arena, sender, size, " \t\n:\"");
    for (char *at = name; (at = strpbrk(at, "\t\n"));) *at = ' ';
    name = without_narration(name);
    size = strlen(name);
    if (size > 4 && strspn(name, "*") == 2 && strcmp(name + size - 2, "**") == 0)
        name = arena_text(arena, name + 2, size - 4);
    name += *name == '@';
    size = strlen(name);
    bool is_enclosed = size > 2 && strchr("<[", *name) && strpbrk(name, ">]") == name + size - 1;
    return is_enclosed ? arena_text(arena, name + 1, size - 2) : name;
}

static bool find_name(arena_t *arena, const char *typed, char *const *names, size_t count,
                      unsigned *seat) {
    if (name_find(names, count, "", typed, seat, NULL) == STATUS_OK) return true;
    const char *name = mail_sender_name(arena, typed);
    return strcmp(name, typed) != 0 && name_find(names, count, "", name, seat, NULL) == STATUS_OK;
}

bool mail_find_sender(arena_t *arena, mail_message_t *message, char *const *names, size_t count) {
    if (message->sender) return find_name(arena, message->sender, names, count, &message->seat);
    /* The longest name wins, so that "Ann Lee N 2" is not Ann's. */
    const char *text = message->text;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (strlen(names[i]) > longest) longest = strlen(names[i]);
    /* Accents, and marks around it, can make a typed name longer than the player's own. */
    for (size_t size = strnlen(text, 3 * longest + 4); size > 0; size--) {
        if (!strchr(AFTER_NAME, text[size]) || strchr(" \t\n", text[size - 1])) continue;
        char *typed = arena_text(arena, text, size);
        if (!find_name(arena, typed, names, count, &message->seat)) continue;
        message->sender = typed;
        text += size + strspn(text + size, AFTER_NAME);
        bool is_in_quotes = *text == '"' && text[strlen(text) - 1] == '"';
        message->text = trimmed(arena, text, strlen(text), is_in_quotes ? "\"" : " ");
        return true;
    }
    return false;
}

/* A time, a colon or three digits in a row would suggest mail, or a misspelt setting. */
static bool could_be_title(const mail_message_t *message) {
    for (const char *at = message->text; *at; at++) {
        size_t digits = strspn(at, "0123456789");
        if (*at == ':' || digits == 3) return false;
        if (digits) at += digits - 1;
    }
    return !mail_is_timed(message);
}

static void warn_of_stranger(mail_t *mail, const mail_message_t *message, char *const *names,
                             size_t count, bool is_above_mail) {
    arena_t *arena = mail_arena(mail);
    source_t source = AT_LINE(message->line);
    const char *text = quoted(arena, message->text);
    if (message->sender && *message->sender && mail->players_are_senders) {
        WARN_TO_MEND(mail->warnings, source,
                     "%s from %s does not count. It holds no answer, or that is no player's name.",
                     text, quoted(arena, message->sender));
    } else if (message->sender && *message->sender) {
        problem_t why;
        if (name_find(names, count, "name", message->sender, &(unsigned){0}, &why) != STATUS_OK)
            WARN_TO_MEND(mail->warnings, source, "%s does not count: %s.", text,
                         why.text + strlen("name: "));
    } else if (is_above_mail && could_be_title(message) &&
               !mail->reads_as_mail(mail, message->text)) {
        WARN(mail->warnings, source, "%s is no player's mail, and is passed over.", text);
    } else {
        WARN_TO_MEND(mail->warnings, source, "%s does not count, as it names no player. %s", text,
                     mail->is_table
                         ? "Put the name in its row, even if it is that of the row above."
                         : "If it goes on from the line above, indent it.");
    }
}

void mail_find_senders(mail_t *mail, char *const *names, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < mail->n_messages; i++) {
        mail_message_t *message = mail->messages[i];
        if (mail_find_sender(mail_arena(mail), message, names, count)) {
            message->sender = names[message->seat];
            mail->messages[kept++] = message;
        } else {
            warn_of_stranger(mail, message, names, count, kept == 0);
        }
    }
    mail->n_messages = kept;
}
