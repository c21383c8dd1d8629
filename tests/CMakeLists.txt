pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

hap_library(support hap_gateway hap_lobby hap_timer hap_resolver hap_scoring hap_cli
            PkgConfig::CMOCKA)

# The worker's tests link fakes of the store, of RPC and of the loop ahead of the real libraries. A
# function that the fakes lack brings in its real file, and the link fails on the duplicates.
file(GLOB rig_sources CONFIGURE_DEPENDS unit/worker/*.c)
add_library(worker_rig OBJECT ${rig_sources} support/patches.c)
target_compile_options(worker_rig PRIVATE ${HAP_WARNINGS})
target_link_libraries(worker_rig PUBLIC hap_worker PkgConfig::CMOCKA)

# Each *_test.c is a cmocka program that ctest runs; each *_bench.c is only built.
file(GLOB sources CONFIGURE_DEPENDS unit/*_test.c rules/*_test.c bench/*_bench.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
    target_compile_options(${name} PRIVATE ${HAP_WARNINGS})
    if(name MATCHES "^worker_")
        target_link_libraries(${name} PRIVATE worker_rig)
    else()
        target_link_libraries(${name} PRIVATE hap_support)
    endif()
    if(name MATCHES "_test$")
        add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    endif()
endforeach()

# These wait the longest, so they start first and the others run meanwhile.
set_tests_properties(rpc_test redis_test outbox_test PROPERTIES COST 100)
