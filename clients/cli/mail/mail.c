#include "clients/cli/mail/mail.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

status_t mail_refuse(mail_t *mail, source_t source, problem_t *problem, const char *format, ...) {
    char text[PROBLEM_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    mail->is_at_fault = true;
    status_t status = problem_set(problem, STATUS_INVALID_ARGUMENT, "%s", text);
    if (source.line) return problem_prefix(problem, status, "line %u", source.line);
    return source.flag ? problem_prefix(problem, status, "--%s", source.flag) : status;
}

status_t mail_add_round(mail_t *mail, round_kind_t kind, unsigned number, source_t source,
                        mail_round_t **round, problem_t *problem) {
    for (size_t i = 0; i < mail->n_rounds; i++) {
        *round = mail->rounds[i];
        if ((*round)->kind == kind && (*round)->number == number) return STATUS_OK;
    }
    if (mail->n_rounds == MAIL_ROUNDS_MAX)
        return mail_refuse(mail, source, problem, "a file may have %d rounds", MAIL_ROUNDS_MAX);
    *round = ARENA_ARRAY(mail_arena(mail), mail_round_t, 1);
    **round = (mail_round_t){kind, number, source, .start_ms = INT64_MIN, .deadline_ms = INT64_MAX};
    ARENA_PUSH(mail_arena(mail), mail, rounds, *round);
    return STATUS_OK;
}

status_t mail_add_named_round(mail_t *mail, round_kind_t kind, unsigned number, unsigned line,
                              mail_round_t **round, problem_t *problem) {
    if (number == 0 && kind == ROUND_SCORED) kind = ROUND_TEST;
    if (number == 0 && kind == ROUND_TIEBREAKER) number = 1;
    return mail_add_round(mail, kind, number, AT_LINE(line), round, problem);
}

status_t mail_add_message(mail_t *mail, mail_message_t message, problem_t *problem) {
    if (mail->n_messages == MAIL_MESSAGES_MAX) {
        return mail_refuse(mail, AT_LINE(message.line), problem, "a file may have %d messages",
                           MAIL_MESSAGES_MAX);
    }
    arena_t *arena = mail_arena(mail);
    ARENA_PUSH(arena, mail, messages, arena_copy(arena, &message, sizeof message));
    return STATUS_OK;
}

bool mail_is_hinted_at(const mail_t *mail, const char *text) {
    arena_t arena = {0};
    words_t words = words_split(&arena, (words_t){(char **)&text, 1}, " \t\n,;!?()*|");
    bool is_hinted = mail->reads_as_mail(mail, text);
    for (size_t i = 0; i < words.count && !is_hinted; i++)
        is_hinted = mail->reads_as_mail(mail, words.at[i]);
    arena_fini(&arena);
    return is_hinted;
}

const char *mail_known_name(const mail_t *mail, const char *text) {
    for (size_t i = 0; i < mail->names.count; i++)
        if (strcasecmp(mail->names.at[i], text) == 0) return mail->names.at[i];
    return NULL;
}

char *round_name(arena_t *arena, round_kind_t kind, unsigned number) {
    if (kind == ROUND_TEST) return "the test round";
    return arena_printf(arena, kind == ROUND_SCORED ? "round %u" : "tiebreaker %u", number);
}

char *mail_round_name(const mail_t *mail, const mail_round_t *round) {
    return round_name(mail_arena(mail), round->kind, round->number);
}
