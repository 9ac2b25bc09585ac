cmake_minimum_required(VERSION 3.18)
project(hubtail VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Power-law tails, network growth and cascades")

option(HUBTAIL_TESTS "Build the tests" OFF)
option(HUBTAIL_PYTHON "Build the Python package" OFF)
option(HUBTAIL_CAIRO "Draw PDF and PNG, if cairo is found" ON)
option(HUBTAIL_LIBARCHIVE "Read workbooks, zip, tar, bzip2, xz and zstd, if libarchive is found" ON)
option(HUBTAIL_WERROR "Treat warnings as errors" OFF)
set(HUBTAIL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Paths are hashed relative to the sources, so that the copies that pip builds share the cache.
find_program(HUBTAIL_CCACHE ccache DOC "The compiler cache, or OFF")
if(HUBTAIL_CCACHE AND NOT CMAKE_C_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${HUBTAIL_CCACHE})
endif()

# No fused multiply-adds, so that every instruction set gives the same bits. The two -fno flags
# change no value; they let loops with sqrt() and comparisons vectorise. OpenMP serves only for
# its vector directives, and no runtime is linked.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd
                    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    $<$<BOOL:${HUBTAIL_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE HUBTAIL_VERSION="${PROJECT_VERSION}")
if(HUBTAIL_SANITIZE)
    add_compile_options(-fsanitize=${HUBTAIL_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HUBTAIL_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
if(HUBTAIL_PORTABLE_WHEEL)
    include(cmake/wheel_libraries.cmake)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
# Only these may call the LARGE_LIBRARIES; cmake/modules.cmake says why.
set(module_sources io/stream/layer_archive.c render/draw/cairo_image.c render/draw/cairo_text.c)
list(TRANSFORM module_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB workbook_sources CONFIGURE_DEPENDS src/io/stream/workbook/*.c)
list(REMOVE_ITEM library_sources ${module_sources} ${workbook_sources})
if(NOT CAIRO_FOUND)
    list(FILTER module_sources EXCLUDE REGEX "/cairo_[a-z]+[.]c$")
    set_property(SOURCE src/render/draw/pdf_png.c PROPERTY COMPILE_DEFINITIONS WITHOUT_CAIRO)
endif()
if(LIBARCHIVE_FOUND)
    list(APPEND module_sources ${workbook_sources})
else()
    set_property(SOURCE src/io/stream/layer_archive.c PROPERTY COMPILE_DEFINITIONS WITHOUT_LIBARCHIVE)
endif()
add_library(objects OBJECT ${library_sources})
add_library(module_objects OBJECT ${module_sources})
foreach(part objects module_objects)
    target_include_directories(${part} PRIVATE include src ${DEPENDENCY_INCLUDE_DIRS})
endforeach()

add_library(shared SHARED $<TARGET_OBJECTS:objects> $<TARGET_OBJECTS:module_objects>)
add_library(static STATIC $<TARGET_OBJECTS:objects> $<TARGET_OBJECTS:module_objects>)
set_target_properties(shared PROPERTIES EXPORT_NAME hubtail VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(hubtail::hubtail ALIAS shared)
add_library(hubtail::static ALIAS static)
foreach(library shared static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME hubtail)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${STATISTICS_LIBRARIES} ${FILE_LIBRARIES}
                          ${LARGE_LIBRARIES})
endforeach()
include(cmake/modules.cmake)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_library(command OBJECT ${command_sources})
target_include_directories(command PRIVATE include ${DEPENDENCY_INCLUDE_DIRS})
add_executable(hubtail $<TARGET_OBJECTS:command>)
target_link_libraries(hubtail PRIVATE lean)

# The benchmarks build these when they need them.
file(GLOB bench_sources CONFIGURE_DEPENDS bench/programs/*.c)
foreach(source ${bench_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name} PRIVATE static)
endforeach()

if(HUBTAIL_PYTHON)
    add_subdirectory(python)
endif()
if(SKBUILD)
    include(cmake/wheel.cmake)
else()
    include(cmake/install.cmake)
    include(cmake/deb.cmake)
endif()
if(HUBTAIL_TESTS)
    enable_testing()
    add_subdirectory(tests)
    # For clang-tidy's sake; tests/install builds the examples.
    add_subdirectory(examples EXCLUDE_FROM_ALL)
endif()
