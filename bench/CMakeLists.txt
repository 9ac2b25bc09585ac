# Each NAME.c is a program, bench_NAME, that `make bench` runs.
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
foreach(source ${bench_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(bench_${name} ${source})
    target_link_libraries(bench_${name} PRIVATE static)
endforeach()
