#include "services/gateway/old_copies.h"

#include "common/base/format.h"
#include "common/base/message.h"
#include "common/base/notation.h"
#include "common/base/refusal.h"
#include "common/match/clock_rules.h"
#include "common/store/registry.h"
#include "hap/v1/lobby.pb-c.h"
#include "hap/v1/match.pb-c.h"

static bool has_new_settings(const Hap__V1__CreateMatchRequest *request) {
    if (clock_rules_are_asked(request)) return true;
    bool limits_chat =
        !notation_is_blank(request->chat) && strcmp(notation_word(request->chat).text, "on") != 0;
    return request->unrated || request->min_players || request->starts_at || limits_chat ||
           !notation_is_blank(request->host_sees) || request->n_metadata > 0 ||
           (request->webhook && request->webhook->n_types > 0);
}

/* An old copy would answer with the present board, as an SVG. */
static bool asks_for_new_picture(const Hap__V1__GetPictureRequest *request) {
    return request->round || !notation_is_blank(request->phase) ||
           (!notation_is_blank(request->format) &&
            strcmp(notation_word(request->format).text, "svg") != 0);
}

status_t old_copies_check(gateway_t *gateway, const method_t *method, Hap__V1__Role role,
                          bytes_t request, problem_t *problem) {
    const ProtobufCMessageDescriptor *type = method->spec->request;
    bool creates = type == &hap__v1__create_match_request__descriptor;
    bool acts_for_user =
        role == HAP__V1__ROLE__ROLE_PLATFORM && (type == &hap__v1__join_match_request__descriptor ||
                                                 type == &hap__v1__enter_match_request__descriptor);
    bool draws = type == &hap__v1__get_picture_request__descriptor;
    if (!creates && !draws && !acts_for_user) return STATUS_OK;
    if (registry_oldest_format(gateway->service->registry) > RECORD_FORMAT_1) return STATUS_OK;
    if (draws) {
        const Hap__V1__GetPictureRequest *picture = message_unpack(&gateway->arena, type, request);
        if (!picture || !asks_for_new_picture(picture)) return STATUS_OK;
    }
    if (creates) {
        const Hap__V1__CreateMatchRequest *creation =
            message_unpack(&gateway->arena, type, request);
        if (!creation || !has_new_settings(creation)) return STATUS_OK;
    }
    return REFUSE(problem, STATUS_UNAVAILABLE, KEY_LOG_UPGRADE_UNDER_WAY);
}
