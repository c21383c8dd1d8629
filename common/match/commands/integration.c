#include "common/match/commands/integration.h"

#include <strings.h>

#include "common/match/limits.h"
#include "common/match/text.h"
#include "common/match/webhook_types.h"

static status_t admit_webhook(const entry_t *entry, const Hap__V1__Webhook *webhook, arena_t *arena,
                              problem_t *problem) {
    if (!webhook) return STATUS_OK;
    word_t format = notation_word(webhook->format);
    if (entry->role != HAP__V1__ROLE__ROLE_PLATFORM && strcmp(format.text, "discord") != 0)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_WEBHOOK_NEEDS_KEY, .field = "webhook");
    TRY(text_check_line("webhook.url", webhook->url, URL_CHARACTERS_MAX, problem));
    if (strncasecmp(webhook->url, "http://", 7) != 0 &&
        strncasecmp(webhook->url, "https://", 8) != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WEBHOOK_SCHEME, .field = "webhook.url");
    if (format.text[0] && strcmp(format.text, "standard") != 0 &&
        strcmp(format.text, "discord") != 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WEBHOOK_FORMAT,
                      .field = "webhook.format");
    if (webhook->n_types > 0 && strcmp(format.text, "discord") == 0)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_WEBHOOK_TYPES_FOR_DISCORD,
                      .field = "webhook.types");
    return webhook_types_check("webhook.types", webhook->types, webhook->n_types,
                               WEBHOOK_TYPES_OF_MATCH, arena, problem);
}

static status_t admit_label(Hap__V1__Label *const *labels, size_t index, problem_t *problem) {
    const Hap__V1__Label *label = labels[index];
    if (notation_is_blank(label->key))
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_METADATA_EMPTY_KEY, .field = "key");
    TRY(text_check_line("key", label->key, LABEL_KEY_CHARACTERS_MAX, problem));
    for (size_t i = 0; i < index; i++)
        if (strcmp(labels[i]->key, label->key) == 0)
            return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_METADATA_KEY_TWICE, .field = "key",
                          .text = excerpt(label->key, 40).text);
    return text_check_line("value", label->value, LABEL_VALUE_CHARACTERS_MAX, problem);
}

status_t integration_admit(const entry_t *entry, arena_t *arena, problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    TRY(admit_webhook(entry, request->webhook, arena, problem));
    if (request->n_metadata > 0 && entry->role != HAP__V1__ROLE__ROLE_PLATFORM)
        return REFUSE(problem, STATUS_PERMISSION_DENIED, KEY_METADATA_NEEDS_KEY,
                      .field = "metadata");
    if (request->n_metadata > LABELS_MAX)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_METADATA_TOO_MANY, .field = "metadata",
                      .count = request->n_metadata, .max = LABELS_MAX);
    for (size_t i = 0; i < request->n_metadata; i++)
        TRY_WITHIN(admit_label(request->metadata, i, problem), "metadata[%zu]", i);
    return STATUS_OK;
}
