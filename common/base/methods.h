/* What proto/hap/v1 declares about each call and each stored field. The tables are generated from
 * the options that options.proto describes, so a call is declared there and nowhere else. */
#pragma once

#include <stdbool.h>

#include "common/base/phrase.h"
#include "hap/v1/options.pb-c.h"
#include "hap/v1/record.pb-c.h"

/* Sets of senders, one bit for each. */
enum {
    BY_API_KEY = 1 << HAP__V1__SENDER__SENDER_API_KEY,
    BY_USER = 1 << HAP__V1__SENDER__SENDER_USER,
    BY_HOST = 1 << HAP__V1__SENDER__SENDER_HOST,
    BY_SEAT = 1 << HAP__V1__SENDER__SENDER_SEAT,
    BY_SPECTATOR = 1 << HAP__V1__SENDER__SENDER_SPECTATOR,
    BY_CLAIM = 1 << HAP__V1__SENDER__SENDER_CLAIM,
    BY_BOT = 1 << HAP__V1__SENDER__SENDER_BOT,
    BY_SERVER = 1 << HAP__V1__SENDER__SENDER_SERVER,
    BY_ANYBODY = 1 << HAP__V1__SENDER__SENDER_ANYBODY,
    BY_MODERATOR = 1 << HAP__V1__SENDER__SENDER_MODERATOR,
    BY_VIEWER = BY_API_KEY | BY_HOST | BY_SEAT | BY_SPECTATOR | BY_MODERATOR,
    BY_TOKEN = BY_VIEWER | BY_USER | BY_CLAIM,
};

/* The bit of a role that a token or an entry gives; 0 if there is no such role. */
static inline unsigned sender_of(Hap__V1__Role role) {
    if (role == HAP__V1__ROLE__ROLE_MODERATOR) return BY_MODERATOR;
    if ((unsigned)role > HAP__V1__ROLE__ROLE_BOT) return 0;
    return role == HAP__V1__ROLE__ROLE_UNSPECIFIED ? BY_SERVER : 1U << role;
}

/* The tokens that these senders hold, such as "a seat's token", for a list in a refusal. */
phrase_t **sender_phrases(unsigned senders, arena_t *arena, size_t *count);

/* The `command` of a method whose request admission turns into another command. */
#define STORED_AS_ANOTHER UINT32_MAX

/* A public method, or a command that no method sends. */
typedef struct {
    const ProtobufCServiceDescriptor *service; /* NULL if no method sends it. */
    unsigned index;                            /* Among the service's methods. */
    const ProtobufCMessageDescriptor *request;
    const ProtobufCMessageDescriptor *response; /* NULL if no method sends it. */
    bool is_stream;
    bool match_is_optional;
    bool may_wait;
    unsigned roles;
    Hap__V1__Route route;
    Hap__V1__Cost cost;
    Hap__V1__Visibility visibility;
    uint32_t command;         /* The field of Entry that stores it; 0 if it is no command. */
    uint64_t unstored_fields; /* A bit for each field of the request that a log leaves out. */
    unsigned holds;           /* For a command, a bit for each Holds that it has at any depth. */
} method_spec_t;

/* The first `method_count` are the methods. */
extern const method_spec_t method_specs[];
extern const size_t method_count, method_spec_count;

/* Both return NULL if there is none. */
const method_spec_t *method_of_request(const ProtobufCMessageDescriptor *request);
const method_spec_t *method_of_command(uint32_t number);

/* The fields of Entry, and of what it holds, that are personal or secret. The last row is zeroed.
 */
typedef struct {
    const ProtobufCMessageDescriptor *message;
    uint32_t number;
    Hap__V1__Holds holds;
} marked_field_t;
extern const marked_field_t marked_fields[];

/* Gets the address of one value of such a field: a `char *`, a message's pointer or a
 * ProtobufCBinaryData, which it may change. */
typedef void marked_value_fn(void *context, const ProtobufCFieldDescriptor *field,
                             Hap__V1__Holds holds, void *value);

/* Visits every marked field of a message and of those within it. It may skip empty ones. */
void marked_values_each(ProtobufCMessage *message, marked_value_fn *visit, void *context);
