#include "common/rpc/method.h"

#include <assert.h>

rpc_method_t rpc_method(const ProtobufCServiceDescriptor *service, const char *name) {
    rpc_method_t method = {service,
                           protobuf_c_service_descriptor_get_method_by_name(service, name)};
    assert(method.descriptor);
    return method;
}
