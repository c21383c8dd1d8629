# Language level, warnings, sanitizers and hardening, for every target.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)

# No NDEBUG: assertions stay on in release builds.
# Nothing is a shared library, so no function can be replaced and any may be inlined.
# Code that walks protobuf-c's descriptors reads a field through a pointer of another type, which
# the compiler must allow for once it inlines across files.
set(CMAKE_C_FLAGS_RELEASE "-O3 -fno-semantic-interposition -fno-plt -fno-strict-aliasing")
set(CMAKE_C_FLAGS_DEBUG "-Og -g1")

if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT DEFINED CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

add_compile_definitions(_GNU_SOURCE HAP_VERSION="${PROJECT_VERSION}")
set(HAP_WARNINGS -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes -Wmissing-prototypes
                 -Wno-missing-field-initializers -Werror)

if(HAP_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
else()
    add_compile_options(-fstack-protector-strong -fstack-clash-protection -U_FORTIFY_SOURCE
                        -D_FORTIFY_SOURCE=2)
endif()
add_link_options(-pie LINKER:-z,relro,-z,now,-z,noexecstack LINKER:--as-needed)
