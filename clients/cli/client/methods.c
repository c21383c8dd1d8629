#include "clients/cli/client/methods.h"

#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "hap/v1/admin.pb-c.h"
#include "hap/v1/directory.pb-c.h"
#include "hap/v1/discord.pb-c.h"
#include "hap/v1/match.pb-c.h"
#include "hap/v1/rating.pb-c.h"
#include "hap/v1/user.pb-c.h"

static const ProtobufCServiceDescriptor *const services[] = {
    &hap__v1__lobby_service__descriptor,   &hap__v1__match_service__descriptor,
    &hap__v1__hunt_service__descriptor,    &hap__v1__gyul_service__descriptor,
    &hap__v1__table_service__descriptor,   &hap__v1__host_service__descriptor,
    &hap__v1__user_service__descriptor,    &hap__v1__directory_service__descriptor,
    &hap__v1__rating_service__descriptor,  &hap__v1__admin_service__descriptor,
    &hap__v1__discord_service__descriptor,
};

status_t api_method_find(const char *name, api_method_t *found, problem_t *problem) {
    static const char package[] = "hap.v1.";
    name += *name == '/';
    if (strncasecmp(name, package, strlen(package)) == 0) name += strlen(package);
    size_t length = strcspn(name, "/");
    *found = (api_method_t){0};
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        const char *known = services[i]->short_name;
        if (strlen(known) == length && strncasecmp(known, name, length) == 0) {
            found->service = services[i];
        }
    }
    buffer_t names = {0};
    size_t count = found->service ? found->service->n_methods : COUNT_OF(services);
    for (size_t i = 0; i < count; i++) {
        const ProtobufCMethodDescriptor *method =
            found->service ? &found->service->methods[i] : NULL;
        if (method && name[length] && strcasecmp(method->name, name + length + 1) == 0) {
            found->method = method;
        }
        buffer_printf(&names, "%s%s", i ? ", " : "",
                      method ? method->name : services[i]->short_name);
    }
    status_t status =
        found->method
            ? STATUS_OK
            : problem_set(problem, STATUS_INVALID_ARGUMENT,
                          "There is no method \"%.60s\". The %s are %s.", name,
                          found->service ? "service's methods" : "services", buffer_text(&names));
    buffer_fini(&names);
    return status;
}

void *message_field(const ProtobufCMessage *message, const char *name) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name);
    return field ? (char *)message + field->offset : NULL;
}

void message_default_text(ProtobufCMessage *message, const char *name, const char *text) {
    const char **field = message_field(message, name);
    if (field && text && !**field) *field = text;
}
