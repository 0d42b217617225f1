# For add_subdirectory(). It defines tweenswarm::static and tweenswarm::shared, which Cargo builds when
# something links them. The manual is docs/linking.md.
cmake_minimum_required(VERSION 3.20)
project(tweenswarm LANGUAGES C)

option(TWEENSWARM_THREADS "Sample large pools on worker threads" ON)
set(TWEENSWARM_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(TWEENSWARM_RUST_TARGET "" CACHE STRING "Rust's target triple, for cross-compiling")
set(TWEENSWARM_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "The folder that Cargo builds in")
find_program(TWEENSWARM_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin"
             NO_CMAKE_FIND_ROOT_PATH DOC "Cargo, from Rust 1.90 or later")

if(NOT TWEENSWARM_CARGO)
    message(FATAL_ERROR "tweenswarm needs Rust 1.90 or later: put cargo on the PATH, or set TWEENSWARM_CARGO.")
endif()
if(CMAKE_CROSSCOMPILING AND NOT TWEENSWARM_RUST_TARGET)
    message(FATAL_ERROR "To cross-compile tweenswarm, set TWEENSWARM_RUST_TARGET to Rust's name for the target.")
endif()

# Cargo would build everything again for each symbolic link that led here.
file(REAL_PATH "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" manifest)
set(environment "")
set(arguments --locked --lib --profile "${TWEENSWARM_PROFILE}" --target-dir "${TWEENSWARM_TARGET_DIR}"
              --manifest-path "${manifest}")
set(built "${TWEENSWARM_TARGET_DIR}")
if(NOT TWEENSWARM_THREADS)
    list(APPEND arguments --no-default-features)
endif()
if(TWEENSWARM_RUST_TARGET)
    list(APPEND arguments --target "${TWEENSWARM_RUST_TARGET}")
    string(APPEND built "/${TWEENSWARM_RUST_TARGET}")
endif()
if(CMAKE_CROSSCOMPILING AND NOT MSVC)
    string(MAKE_C_IDENTIFIER "${TWEENSWARM_RUST_TARGET}" triple)
    string(TOUPPER "CARGO_TARGET_${triple}_LINKER" linker)
    if(NOT DEFINED ENV{${linker}})
        list(APPEND environment "${linker}=${CMAKE_C_COMPILER}")
    endif()
endif()
if(TWEENSWARM_PROFILE STREQUAL dev)
    string(APPEND built /debug)
else()
    string(APPEND built "/${TWEENSWARM_PROFILE}")
endif()

# Cargo's names for its files, and the system libraries that Rust's runtime needs.
set(archive "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}tweenswarm${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(import_library "")
if(WIN32)
    set(shared "${built}/tweenswarm.dll")
    if(MSVC)
        set(import_library "${built}/tweenswarm.dll.lib")
    else()
        set(import_library "${built}/libtweenswarm.dll.a")
    endif()
    set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
else()
    set(shared "${built}/libtweenswarm${CMAKE_SHARED_LIBRARY_SUFFIX}")
    find_package(Threads REQUIRED)
    set(system_libraries ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endif()

# This runs in every build, since only Cargo knows whether anything has changed.
add_custom_target(tweenswarm-cargo
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${TWEENSWARM_CARGO}" build ${arguments}
    BYPRODUCTS "${archive}" "${shared}" ${import_library}
    USES_TERMINAL VERBATIM)

add_library(tweenswarm::shared SHARED IMPORTED GLOBAL)
add_dependencies(tweenswarm::shared tweenswarm-cargo)
set_target_properties(tweenswarm::shared PROPERTIES
    IMPORTED_LOCATION "${shared}"
    IMPORTED_IMPLIB "${import_library}")

add_library(tweenswarm::static STATIC IMPORTED GLOBAL)
target_link_libraries(tweenswarm::static INTERFACE ${system_libraries})
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/libtweenswarm.a")
    add_custom_command(OUTPUT "${sealed}"
        COMMAND "${CMAKE_COMMAND}" -E env
                "READELF=${CMAKE_READELF}" "LD=${CMAKE_LINKER}" "OBJCOPY=${CMAKE_OBJCOPY}" "AR=${CMAKE_AR}"
                sh "${CMAKE_CURRENT_SOURCE_DIR}/seal" "${archive}" "${sealed}"
        DEPENDS tweenswarm-cargo "${archive}" seal
        VERBATIM)
    add_custom_target(tweenswarm-seal DEPENDS "${sealed}")
    add_dependencies(tweenswarm::static tweenswarm-seal)
    set_target_properties(tweenswarm::static PROPERTIES IMPORTED_LOCATION "${sealed}")
    set_target_properties(tweenswarm::shared PROPERTIES IMPORTED_SONAME libtweenswarm.so)
else()
    add_dependencies(tweenswarm::static tweenswarm-cargo)
    set_target_properties(tweenswarm::static PROPERTIES IMPORTED_LOCATION "${archive}")
endif()

target_include_directories(tweenswarm::shared INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
target_include_directories(tweenswarm::static INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
