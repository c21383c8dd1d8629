find_program(PROTOC protoc REQUIRED)
find_path(PROTO_INCLUDE google/protobuf/timestamp.proto REQUIRED)

set(generated ${CMAKE_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)
set(protos ${own} google/protobuf/timestamp.proto google/protobuf/descriptor.proto)
list(TRANSFORM protos REPLACE "(.*)\\.proto$" "${generated}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM sources REPLACE "c$" "h" OUTPUT_VARIABLE headers)

# A phrase only reads its values, so its single strings are made const, and callers need no casts.
add_custom_command(
    OUTPUT ${sources} ${headers} ${generated}/descriptors.binpb
    COMMAND ${PROTOC} -I . -I ${PROTO_INCLUDE} --c_out=${generated}
        --descriptor_set_out=${generated}/descriptors.binpb ${protos}
    COMMAND sed -i "s/^  char \\*\\([a-z]\\)/  const char *\\1/" ${generated}/hap/v1/phrase.pb-c.h
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${own}
    COMMENT "Generating protobuf-c code"
    VERBATIM)

add_library(hap_proto STATIC ${sources})
target_include_directories(hap_proto SYSTEM PUBLIC ${generated})
target_link_libraries(hap_proto PUBLIC PkgConfig::PROTOBUF_C)

# Small programs write what else comes from proto/ and from the English catalogue. They are in C,
# since a build without the web client has no other language at hand.
foreach(tool method_table catalogue_table descriptor_set openapi)
    add_executable(${tool} generate/${tool}.c generate/descriptors.c)
    target_include_directories(${tool} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_options(${tool} PRIVATE ${HAP_WARNINGS})
    target_link_libraries(${tool} PRIVATE hap_proto PkgConfig::JANSSON)
endforeach()
add_custom_command(
    OUTPUT ${generated}/method_table.c
    COMMAND method_table ${generated}/descriptors.binpb ${generated}/method_table.c
    DEPENDS method_table ${generated}/descriptors.binpb)
file(GLOB catalogue CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/catalogue/en/*.json)
add_custom_command(
    OUTPUT ${generated}/catalogue_keys.h ${generated}/catalogue_table.c
    COMMAND catalogue_table ${generated}/catalogue_keys.h ${generated}/catalogue_table.c ${catalogue}
    DEPENDS catalogue_table ${catalogue})

add_library(hap_tables STATIC ${generated}/method_table.c ${generated}/catalogue_table.c)
target_include_directories(hap_tables PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(hap_tables PUBLIC hap_proto)

# What the gateway says of its API, for services/gateway/schema.h.
set(public ${own})
list(FILTER public INCLUDE REGEX "^hap/v1/")
set(health ${PROJECT_SOURCE_DIR}/services/gateway/grpc/health.proto)
add_custom_command(
    OUTPUT ${generated}/health.binpb
    COMMAND ${PROTOC} -I grpc/health/v1/health.proto=${health}
        --descriptor_set_out=${generated}/health.binpb grpc/health/v1/health.proto
    DEPENDS ${health}
    VERBATIM)
add_custom_command(
    OUTPUT ${generated}/schema.c
    COMMAND ${PROTOC} -I . -I ${PROTO_INCLUDE} --include_imports --include_source_info
        --descriptor_set_out=${generated}/public.binpb ${public}
    COMMAND descriptor_set ${generated}/public.binpb ${generated}/schema.binpb
    COMMAND openapi ${generated}/public.binpb generate/openapi_base.json ${PROJECT_VERSION}
        ${generated}/openapi.json
    COMMAND ${CMAKE_COMMAND} -D DIRECTORY=${generated} -P generate/embed_schema.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${public} descriptor_set openapi generate/openapi_base.json generate/embed_schema.cmake
    DEPENDS ${generated}/health.binpb
    COMMENT "Generating the gateway's schema"
    VERBATIM)
add_library(hap_schema STATIC ${generated}/schema.c)
target_include_directories(hap_schema PRIVATE ${PROJECT_SOURCE_DIR})
