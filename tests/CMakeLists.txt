# Each test_NAME.c under c/ is one program and one CTest test. They all share c/support/.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS c/test_*.c)
file(GLOB support_sources CONFIGURE_DEPENDS c/support/*.c)

add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC c/support ${PROJECT_SOURCE_DIR}/src
                           ${DEPENDENCY_INCLUDE_DIRS})
target_compile_definitions(test_support PUBLIC TEST_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC static PkgConfig::CMOCKA)

foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(fuzz)

# A program with settings of its own, which loads and unloads the shared library.
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(test_host programs/host.c)
target_include_directories(test_host PRIVATE ${PROJECT_SOURCE_DIR}/include ${STATISTICS_INCLUDE_DIRS})
target_compile_definitions(test_host PRIVATE LIBRARY="$<TARGET_FILE:shared>"
                           NETWORKS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/inputs")
target_link_libraries(test_host PRIVATE PkgConfig::JANSSON PkgConfig::CMOCKA ${STATISTICS_LIBRARIES}
                      ${CMAKE_DL_LIBS})
add_dependencies(test_host shared)
add_test(NAME test_host COMMAND test_host)
# Unloading cairo and Fontconfig loses their caches.
set_tests_properties(test_host PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)

# The command, with the functions that programs/NAME.c wraps.
function(add_wrapped_command name)
    add_executable(${name} programs/${name}.c ${ARGN} $<TARGET_OBJECTS:command>)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${DEPENDENCY_INCLUDE_DIRS})
    target_link_libraries(${name} PRIVATE static)
    file(STRINGS programs/${name}.c wrapped REGEX "^WRAP\\(")
    list(TRANSFORM wrapped REPLACE "^WRAP\\(([a-z_]+).*" "LINKER:--wrap=\\1")
    target_link_options(${name} PRIVATE ${wrapped})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS programs/${name}.c)
endfunction()

add_wrapped_command(starved programs/arrays.c)
target_link_options(starved PRIVATE LINKER:--wrap=main)
add_wrapped_command(traced)
