# Against an installed hubtail:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.18)
project(hubtail_examples LANGUAGES C)

if(NOT TARGET hubtail::hubtail)
    find_package(hubtail 0.2 REQUIRED)
endif()

add_executable(verdict verdict.c)
target_link_libraries(verdict PRIVATE hubtail::hubtail)

add_executable(verdict_static verdict.c)
target_link_libraries(verdict_static PRIVATE hubtail::static)
