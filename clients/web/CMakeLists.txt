# The web client, bundled into share/hap-hall/web, where the gateway looks for it.
if(HAP_SANITIZE)
    set(web_by_default OFF)
else()
    set(web_by_default ON)
endif()
option(HAP_WEB "Build the web client, where npm is present" ${web_by_default})
if(NOT HAP_WEB)
    return()
endif()

find_program(NPM_PROGRAM npm)
if(NOT NPM_PROGRAM)
    message(NOTICE "npm was not found, so the web client is skipped. The API and `hap` need none.")
    return()
endif()

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE web_inputs CONFIGURE_DEPENDS RELATIVE ${root}
    ${root}/clients/web/src/* ${root}/clients/web/public/* ${root}/proto/hap/v1/*.proto
    ${root}/catalogue/en/*.json ${root}/clients/web/locales/*.json)
file(GLOB sdk_inputs CONFIGURE_DEPENDS RELATIVE ${root} ${root}/clients/js/src/*.ts)
list(APPEND web_inputs ${sdk_inputs}
    package.json package-lock.json proto/buf.yaml clients/js/package.json clients/js/buf.gen.yaml
    clients/js/generate-catalogue.mjs clients/js/generate-decoders.mjs
    clients/web/package.json clients/web/tsconfig.json
    clients/web/build.mjs clients/web/locales.mjs clients/web/notices.mjs
    clients/web/third-party/Apache-2.0.txt)

# Written only when the list changes, so that removing a file rebuilds too.
set(input_list ${CMAKE_CURRENT_BINARY_DIR}/inputs.txt)
file(CONFIGURE OUTPUT ${input_list} CONTENT "${web_inputs}")
list(TRANSFORM web_inputs PREPEND ${root}/)

set(web_files ${PROJECT_BINARY_DIR}/share/hap-hall/web)
add_custom_command(
    OUTPUT ${web_files}/app.js
    COMMAND ${CMAKE_COMMAND} -DNPM=${NPM_PROGRAM} -DROOT=${root} -DINPUT_LIST=${input_list}
        -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work -DOUT=${web_files}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
    DEPENDS ${web_inputs} ${input_list} bundle.cmake
    COMMENT "Bundling the web client"
    VERBATIM)
add_custom_target(web ALL DEPENDS ${web_files}/app.js)
install(DIRECTORY ${web_files} DESTINATION share/hap-hall OPTIONAL)
