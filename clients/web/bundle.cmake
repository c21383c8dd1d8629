# Run by the build: copies the files named in INPUT_LIST from ROOT to WORK, and bundles them there
# into OUT. Working on a copy leaves the checkout, and its own node_modules, as they are.

file(REMOVE_RECURSE ${WORK}/proto ${WORK}/catalogue ${WORK}/clients/js/src
    ${WORK}/clients/web/src ${WORK}/clients/web/public ${WORK}/clients/web/locales)
file(READ ${INPUT_LIST} inputs)
string(STRIP "${inputs}" inputs)
foreach(input IN LISTS inputs)
    cmake_path(GET input PARENT_PATH folder)
    file(COPY ${ROOT}/${input} DESTINATION ${WORK}/${folder})
endforeach()

file(SHA256 ${ROOT}/package-lock.json lock_hash)
set(installed ${WORK}/node_modules/.installed-${lock_hash})
if(NOT EXISTS ${installed})
    execute_process(
        COMMAND ${NPM} ci --workspace clients/js --workspace clients/web --include=dev
            --prefer-offline --fetch-retries=1 --no-audit --no-fund --loglevel=error
        WORKING_DIRECTORY ${WORK} OUTPUT_QUIET RESULT_VARIABLE failed)
    if(failed)
        # With no output made, the next build tries again.
        message(WARNING "npm could not install the web client's packages, so it is skipped.")
        return()
    endif()
    file(TOUCH ${installed})
endif()

execute_process(COMMAND ${NPM} run --silent generate --workspace clients/js
    WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${NPM} run --silent build --workspace clients/web -- ${OUT}
    WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
