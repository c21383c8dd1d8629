/* A method of a service in proto/, and the limits that every call shares. */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "common/base/refusal.h"
#include "hap/internal/v1/caller.pb-c.h"

enum {
    RPC_BODY_SIZE_MAX = 64 << 20,  /* One request, response or stream message. */
    RPC_QUEUE_SIZE_MAX = 64 << 20, /* Bytes that wait for one peer, before more are refused. */
    RPC_CALLS_MAX = 32768,         /* Calls in progress in one client or server. */
    RPC_STREAMS_MAX = 1 << 20,     /* Open streams in one client or server. */
    RPC_TIMEOUT_MS = 8000,         /* A call's deadline unless it names one. */
};

typedef Hap__Internal__V1__Caller rpc_caller_t;

typedef struct {
    const ProtobufCServiceDescriptor *service;
    const ProtobufCMethodDescriptor *descriptor; /* Has `name`, `input` and `output`. */
} rpc_method_t;

/* The method must exist: RPC_METHOD(hap__v1__match_service, "GetView"). */
rpc_method_t rpc_method(const ProtobufCServiceDescriptor *service, const char *name);
#define RPC_METHOD(prefix, name) rpc_method(&prefix##__descriptor, name)
