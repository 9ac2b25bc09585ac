add_executable(test_fuzz_inputs replay.c targets.c)
target_include_directories(test_fuzz_inputs PRIVATE ../c/support)
target_link_libraries(test_fuzz_inputs PRIVATE test_support)
add_test(NAME test_fuzz_inputs COMMAND test_fuzz_inputs)

# Needs Clang; `make fuzz` builds it.
add_executable(fuzzer EXCLUDE_FROM_ALL main.c targets.c)
target_include_directories(fuzzer PRIVATE ../c/support ${PROJECT_SOURCE_DIR}/src ${DEPENDENCY_INCLUDE_DIRS})
target_link_libraries(fuzzer PRIVATE static -fsanitize=fuzzer)
if(HUBTAIL_SANITIZE MATCHES fuzzer)
    target_compile_definitions(objects PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
    target_compile_options(objects PRIVATE -Wno-pass-failed) # instrumented loops do not vectorise
    target_compile_definitions(module_objects PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()
