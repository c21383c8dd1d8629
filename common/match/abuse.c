#include "common/match/abuse.h"

#include "common/base/message.h"
#include "common/match/describe.h"
#include "common/match/limits.h"

size_t abuse_open_count(const match_t *match) {
    size_t count = 0;
    for (size_t i = 0; i < match->chat.report_count; i++)
        count += !match->chat.reports[i].is_closed;
    return count;
}

status_t abuse_check_id(const match_t *match, uint32_t id, problem_t *problem) {
    if (id >= 1 && id <= match->chat.report_count) return STATUS_OK;
    return REFUSE(problem, STATUS_NOT_FOUND, KEY_ABUSE_UNKNOWN, .field = "reportId", .count = id);
}

/* Somebody who has left is told of as they were when they last did. */
static Hap__V1__Person *describe_numbered(const match_t *match, uint16_t person, const keys_t *keys,
                                          arena_t *arena) {
    if (person == 0) return describe_person("", match->settings.creator, keys, arena);
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].person == person) return describe_seat(match, seat, keys, arena);
    for (size_t i = match->former_count; i-- > 0;) {
        const former_t *former = &match->formers[i];
        if (former->person == person)
            return describe_person(former->name, former->user_id, keys, arena);
    }
    return describe_person("", NULL, keys, arena);
}

Hap__V1__Person *abuse_describe_author(const match_t *match, const chat_message_t *message,
                                       const keys_t *keys, arena_t *arena) {
    if (message->is_by_key) return describe_person("", NULL, keys, arena);
    return describe_numbered(match, message->author, keys, arena);
}

Hap__V1__AbuseReport *abuse_describe(const match_t *match, uint32_t id, const keys_t *keys,
                                     arena_t *arena) {
    const abuse_report_t *report = &match->chat.reports[id - 1];
    const chat_message_t *message = messages_at(match, report->message);
    Hap__V1__AbuseReport *described = MESSAGE_NEW(arena, hap__v1__abuse_report);
    described->report_id = id;
    described->at = timestamp_new(arena, report->at_ms);
    described->reporter = describe_numbered(match, report->reporter, keys, arena);
    described->author = abuse_describe_author(match, message, keys, arena);
    described->message_id = messages_id(message, arena);
    described->reason = report->reason;
    described->closed = report->is_closed;
    return described;
}

Hap__V1__AbuseReport *abuse_report_of_entry(const match_t *match, const entry_t *entry,
                                            const keys_t *keys, arena_t *arena) {
    if (entry->command_case != COMMAND(REPORT_MESSAGE)) return NULL;
    return abuse_describe(match, (uint32_t)match->chat.report_count, keys, arena);
}

status_t abuse_list(const read_t *read, problem_t *problem) {
    (void)problem;
    Hap__V1__ListReportsResponse *reply = read->reply;
    size_t count = read->match->chat.report_count;
    uint32_t id = ((const Hap__V1__ListReportsRequest *)read->request)->after;
    while (id < count && reply->n_reports < ABUSE_PAGE_SIZE) {
        id++;
        ARENA_PUSH(read->arena, reply, reports,
                   abuse_describe(read->match, id, read->call->keys, read->arena));
    }
    reply->more = id < count;
    return STATUS_OK;
}
