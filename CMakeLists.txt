cmake_minimum_required(VERSION 3.18)
project(hubtail VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Power-law tails, network growth and cascades")

option(HUBTAIL_TESTS "Build the tests" OFF)
option(HUBTAIL_PYTHON "Build the Python package" OFF)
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

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(objects OBJECT ${library_sources})
target_include_directories(objects PUBLIC include src ${DEPENDENCY_INCLUDE_DIRS})

add_library(shared SHARED $<TARGET_OBJECTS:objects>)
add_library(static STATIC $<TARGET_OBJECTS:objects>)
set_target_properties(shared PROPERTIES EXPORT_NAME hubtail VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(hubtail::hubtail ALIAS shared)
add_library(hubtail::static ALIAS static)
foreach(library shared static)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME hubtail)
    target_include_directories(${library} INTERFACE
                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${STATISTICS_LIBRARIES} ${FILE_LIBRARIES})
endforeach()

# A wheel holds the library once, for both the command and the Python module.
if(SKBUILD)
    set(front_end_libraries shared ${FILE_LIBRARIES} m)
else()
    set(front_end_libraries static)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(hubtail ${command_sources})
target_include_directories(hubtail PRIVATE ${DEPENDENCY_INCLUDE_DIRS})
target_link_libraries(hubtail PRIVATE ${front_end_libraries})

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
