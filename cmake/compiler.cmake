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
set(CMAKE_C_FLAGS_RELEASE "-O2 -fno-semantic-interposition -fno-plt")
set(CMAKE_C_FLAGS_DEBUG "-Og -g1")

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
