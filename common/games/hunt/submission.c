#include "common/games/hunt/submission.h"

#include "common/base/message.h"
#include "common/match/events.h"

Hap__V1__Order *submission_message(const phase_t *phase, const hunt_t *game,
                                   const submissions_t *submitted, unsigned seat, arena_t *arena) {
    if (phase == &HUNT_PHASE_ROUND)
        return hunt_order_message(game, &submitted->orders[seat], arena);
    Hap__V1__Order *order = MESSAGE_NEW(arena, hap__v1__order);
    if (phase == &HUNT_PHASE_DRAFT) {
        order->picks = power_names(submitted->picks[seat], arena, &order->n_picks);
        return order->n_picks ? order : NULL;
    }
    const hunt_start_t *start = &submitted->starts[seat];
    if (start->has_square) order->start = square_name(start->square);
    if (start->has_card) order->chosen_card = card_name(start->card);
    return start->has_square || start->has_card ? order : NULL;
}

void submission_append(const Hap__V1__Order *order, buffer_t *out) {
    const char *separator = "";
    for (unsigned i = 0; i < hap__v1__order__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &hap__v1__order__descriptor.fields[i];
        const char *values = (const char *)order + field->offset;
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(const size_t *)((const char *)order + field->quantifier_offset);
            values = *(const char *const *)values;
        }
        bool is_text = field->type == PROTOBUF_C_TYPE_STRING;
        if (count == 0 || (is_text ? !**(char *const *)values : !*(const uint32_t *)values))
            continue;
        buffer_printf(out, "%s%s", separator, field->name);
        separator = ", ";
        for (size_t n = 0; n < count && field->type != PROTOBUF_C_TYPE_BOOL; n++) {
            if (is_text)
                buffer_printf(out, " %s", ((char *const *)values)[n]);
            else
                buffer_printf(out, " %u", ((const uint32_t *)values)[n]);
        }
    }
}

static void tell_host(match_t *match, effects_t *effects, unsigned seat, const char *kind) {
    const hunt_state_t *state = hunt_state(match);
    Hap__V1__Order *order =
        submission_message(match->phase, &state->game, &state->submitted, seat, effects->arena);
    if (!order) {
        EVENT(match, effects, THE_HOST, kind, seat, KEY_HUNT_EVENT_HOST_NOTHING);
        return;
    }
    buffer_t text = {0};
    submission_append(order, &text);
    Hap__V1__Event *event = EVENT(match, effects, THE_HOST, kind, seat,
                                  KEY_HUNT_EVENT_HOST_SUBMITTED, .value = buffer_text(&text));
    if (event) event->order = order;
    buffer_fini(&text);
}

void submission_changed(match_t *match, effects_t *effects, unsigned seat, progress_t progress) {
    if (match->settings.host_sees_all) tell_host(match, effects, seat, progress.kind);
    phase_set_progress(match, effects, seat, progress);
}
