/* The API's description, which the build makes from proto/hap/v1 (see proto/CMakeLists.txt). */
#pragma once

#include "common/base/buffer.h"

/* The descriptor set of grpc/health.proto. */
extern const bytes_t schema_health_descriptor_set;

/* A packed google.protobuf.FileDescriptorSet: the public files with their comments, and the files
 * that they import. Each file comes after those that it imports. */
extern const bytes_t schema_descriptor_set;

/* The same API as an OpenAPI 3.1 document, in JSON. */
extern const bytes_t schema_openapi;
