#include "common/rpc/curve.h"

#include <sodium.h>
#include <zmq.h>

#include "common/auth/keys.h"
#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "common/runtime/metrics.h"

/* The parts of a request in ZAP, ZeroMQ's RFC 27. */
enum { ZAP_REQUEST_ID = 1, ZAP_CLIENT_KEY = 6, ZAP_PART_COUNT = 7 };

static void derive_pair(const keys_t *from, uint64_t number, uint8_t *public_key,
                        uint8_t *secret_key) {
    uint8_t seed[crypto_box_SEEDBYTES];
    crypto_kdf_derive_from_key(seed, sizeof seed, number, "hapcurve", from->transport);
    crypto_box_seed_keypair(public_key, secret_key, seed);
    sodium_memzero(seed, sizeof seed);
}

void curve_keys_derive(curve_keys_t *keys, const char *secret) {
    keys_t all;
    keys_derive(&all, secret);
    derive_pair(&all, 0, keys->server_public, keys->server_secret);
    derive_pair(&all, 1, keys->client_public, keys->client_secret);
    sodium_memzero(&all, sizeof all);
}

static bool set_key(rpc_socket_t *socket, int option, const uint8_t *key) {
    return zmq_setsockopt(rpc_socket_handle(socket), option, key, CURVE_KEY_SIZE) == 0;
}

bool curve_secure_client(rpc_socket_t *socket, const curve_keys_t *keys) {
    return set_key(socket, ZMQ_CURVE_SERVERKEY, keys->server_public) &&
           set_key(socket, ZMQ_CURVE_PUBLICKEY, keys->client_public) &&
           set_key(socket, ZMQ_CURVE_SECRETKEY, keys->client_secret);
}

static void answer_request(void *context, const bytes_t *parts, size_t count) {
    curve_authenticator_t *authenticator = context;
    bool is_whole = count == ZAP_PART_COUNT && parts[ZAP_CLIENT_KEY].size == CURVE_KEY_SIZE;
    bool is_admitted = is_whole && sodium_memcmp(parts[ZAP_CLIENT_KEY].data,
                                                 authenticator->admitted, CURVE_KEY_SIZE) == 0;
    if (!is_admitted) {
        metric_add(metric_counter("hap_rpc_refused_keys_total",
                                  "Connections refused for a key that is not the services'.", NULL),
                   1);
    }
    bytes_t none = text_bytes("");
    bytes_t id = count > ZAP_REQUEST_ID ? parts[ZAP_REQUEST_ID] : none;
    bytes_t reply[] = {
        text_bytes("1.0"), id, text_bytes(is_admitted ? "200" : "400"), none, none, none};
    rpc_socket_send(authenticator->socket, reply, COUNT_OF(reply));
}

bool curve_secure_server(loop_t *loop, void *zmq, rpc_socket_t *socket, const curve_keys_t *keys,
                         curve_authenticator_t *authenticator) {
    if (!set_key(socket, ZMQ_CURVE_SECRETKEY, keys->server_secret)) return false;
    rpc_socket_set(socket, ZMQ_CURVE_SERVER, 1);
    memcpy(authenticator->admitted, keys->client_public, CURVE_KEY_SIZE);
    authenticator->socket = rpc_socket_new(loop, zmq, ZMQ_REP, answer_request, authenticator);
    return authenticator->socket &&
           zmq_bind(rpc_socket_handle(authenticator->socket), "inproc://zeromq.zap.01") == 0;
}
