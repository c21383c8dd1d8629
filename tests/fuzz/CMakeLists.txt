# Only the parsers and the pure layers behind them are built, which keeps the short run short.
# Warnings are the main build's concern, as clang's differ from one Debian to the next.
foreach(library base json auth rules bots match)
    target_compile_options(hap_${library} PRIVATE -fsanitize=fuzzer-no-link -Wno-error)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c ${PROJECT_SOURCE_DIR}/clients/cli/offline/scenario.c
     ${PROJECT_SOURCE_DIR}/clients/cli/games/*/adjudicate.c)
foreach(source common/http/request.c common/http/websocket.c common/rpc/frame.c
               common/store/redis_url.c common/worker/journal.c services/gateway/connect_codec.c
               services/gateway/frames.c)
    list(APPEND sources ${PROJECT_SOURCE_DIR}/${source})
endforeach()

add_executable(hap-fuzz main.c ${sources})
target_compile_options(hap-fuzz PRIVATE ${HAP_WARNINGS} -Wno-error -fsanitize=fuzzer)
target_link_options(hap-fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(hap-fuzz PRIVATE hap_match hap_json PkgConfig::MD ${HTTP_PARSER_LIBRARY})
