# The parsers and the pure layers behind them are instrumented. Scenarios are played through the
# CLI's list of games, so the CLI is linked too.
foreach(library base json auth match games record http cli)
    target_compile_options(hap_${library} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
# Warnings are the main build's concern, as clang's differ from one Debian to the next.
get_directory_property(libraries DIRECTORY ${PROJECT_SOURCE_DIR}/common BUILDSYSTEM_TARGETS)
foreach(library ${libraries} hap_cli)
    target_compile_options(${library} PRIVATE -Wno-error)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source common/rpc/frame.c common/store/redis_url.c services/gateway/codec.c
               services/gateway/connect_codec.c services/gateway/frames.c
               services/gateway/grpc/codec.c services/gateway/grpc/reflection.c
               services/gateway/grpc/response.c)
    list(APPEND sources ${PROJECT_SOURCE_DIR}/${source})
endforeach()

add_executable(hap-fuzz main.c ${sources})
target_compile_options(hap-fuzz PRIVATE ${HAP_WARNINGS} -Wno-error -fsanitize=fuzzer)
target_link_options(hap-fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(hap-fuzz PRIVATE hap_cli hap_http hap_schema)
