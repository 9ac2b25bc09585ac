# The statistics need only STATISTICS_LIBRARIES; src/io and src/report add the other two lists.
set(STATISTICS_MODULES gsl)
set(FILE_MODULES expat glib-2.0>=2.68 zlib)

find_package(PkgConfig)
pkg_check_modules(STATISTICS ${STATISTICS_MODULES})
pkg_check_modules(FILES ${FILE_MODULES})
pkg_check_modules(LARGE pangocairo libarchive)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h)
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)

if(NOT (STATISTICS_FOUND AND FILES_FOUND AND LARGE_FOUND AND RANDOM123_INCLUDE_DIR
        AND CSV_INCLUDE_DIR AND CSV_LIBRARY))
    execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/setup --list build
                    OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(missing)
        message(FATAL_ERROR "hubtail cannot be built without these system packages. On Debian and "
                            "Ubuntu, run as root:\n  apt-get install${missing}")
    endif()
    message(FATAL_ERROR "A library is too old or cannot be found; the lines above name it.")
endif()

set(DEPENDENCY_INCLUDE_DIRS ${STATISTICS_INCLUDE_DIRS} ${FILES_INCLUDE_DIRS} ${LARGE_INCLUDE_DIRS}
    ${RANDOM123_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
set(STATISTICS_LIBRARIES ${STATISTICS_LINK_LIBRARIES} m pthread)
set(FILE_LIBRARIES ${FILES_LINK_LIBRARIES} ${CSV_LIBRARY})
set(LARGE_LIBRARIES ${LARGE_LINK_LIBRARIES})
