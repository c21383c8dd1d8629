/* CURVE between services. Every copy derives the same two key pairs from the shared secret: one to
 * serve with and one to call with. */
#pragma once

#include "common/rpc/socket.h"

enum { CURVE_KEY_SIZE = 32 };

typedef struct {
    uint8_t server_public[CURVE_KEY_SIZE];
    uint8_t server_secret[CURVE_KEY_SIZE];
    uint8_t client_public[CURVE_KEY_SIZE];
    uint8_t client_secret[CURVE_KEY_SIZE];
} curve_keys_t;

/* The ZAP handler, which admits only the client key. Without one, CURVE admits any key. */
typedef struct {
    rpc_socket_t *socket;
    uint8_t admitted[CURVE_KEY_SIZE];
} curve_authenticator_t;

void curve_keys_derive(curve_keys_t *keys, const char *secret);

/* Call it before connecting. False if this ZeroMQ was built without CURVE. */
bool curve_secure_client(rpc_socket_t *socket, const curve_keys_t *keys);

/* Call it before binding. Destroy the authenticator's socket after the server's. */
bool curve_secure_server(loop_t *loop, void *zmq, rpc_socket_t *socket, const curve_keys_t *keys,
                         curve_authenticator_t *authenticator);
