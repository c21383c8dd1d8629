/* Builds the entries that bots return. */
#pragma once

#include "common/base/message.h"
#include "hap/v1/record.pb-c.h"

/* An entry that holds `request`: BOT_ENTRY(arena, SUBMIT_ORDER, submit_order, request). */
#define BOT_ENTRY(arena, CASE, field, request)                                                     \
    ((Hap__V1__Entry *)arena_copy(                                                                 \
        arena,                                                                                     \
        &(Hap__V1__Entry){.base = PROTOBUF_C_MESSAGE_INIT(&hap__v1__entry__descriptor),            \
                          .user_id = (char *)protobuf_c_empty_string,                              \
                          .command_case = HAP__V1__ENTRY__COMMAND_##CASE,                          \
                          .field = (request)},                                                     \
        sizeof(Hap__V1__Entry)))
