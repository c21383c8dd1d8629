find_program(PROTOC protoc REQUIRED)
find_path(PROTO_INCLUDE google/protobuf/timestamp.proto REQUIRED)

set(generated ${CMAKE_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.proto)
set(protos ${own} google/protobuf/timestamp.proto)
list(TRANSFORM protos REPLACE "(.*)\\.proto$" "${generated}/\\1.pb-c.c" OUTPUT_VARIABLE sources)
list(TRANSFORM sources REPLACE "c$" "h" OUTPUT_VARIABLE headers)

add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND ${PROTOC} -I . -I ${PROTO_INCLUDE} --c_out=${generated} ${protos}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${own}
    COMMENT "Generating protobuf-c code")

add_library(hap_proto STATIC ${sources})
target_include_directories(hap_proto SYSTEM PUBLIC ${generated})
target_link_libraries(hap_proto PUBLIC PkgConfig::PROTOBUF_C)
