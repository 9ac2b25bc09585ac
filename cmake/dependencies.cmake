# The statistics need only STATISTICS_LIBRARIES; src/io and src/report add the other two lists.
set(STATISTICS_MODULES gsl)
set(FILE_MODULES expat glib-2.0>=2.68 zlib)

find_package(PkgConfig)
pkg_check_modules(STATISTICS ${STATISTICS_MODULES})
pkg_check_modules(FILES ${FILE_MODULES})
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h)
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)

if(NOT (STATISTICS_FOUND AND FILES_FOUND AND RANDOM123_INCLUDE_DIR
        AND CSV_INCLUDE_DIR AND CSV_LIBRARY))
    execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/setup --list build
                    OUTPUT_VARIABLE missing OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(missing)
        message(FATAL_ERROR "hubtail cannot be built without these system packages. On Debian and "
                            "Ubuntu, run as root:\n  apt-get install${missing}")
    endif()
    message(FATAL_ERROR "A library is too old or cannot be found; the lines above name it.")
endif()

# Sets NAME_FOUND if the option HUBTAIL_NAME is on and all these are there, and adds them to the
# large libraries.
macro(find_optional name purpose)
    set(${name}_FOUND FALSE CACHE INTERNAL "")
    if(HUBTAIL_${name})
        pkg_check_modules(${name} ${ARGN})
    endif()
    if(${name}_FOUND)
        list(APPEND LARGE_INCLUDE_DIRS ${${name}_INCLUDE_DIRS})
        list(APPEND LARGE_LIBRARIES ${${name}_LINK_LIBRARIES})
    elseif(HUBTAIL_${name})
        message(WARNING "This build will not ${purpose}, for lack of a library. "
                        "`scripts/setup --list build` names the packages that are missing.")
    endif()
endmacro()

set(LARGE_INCLUDE_DIRS "")
set(LARGE_LIBRARIES "")
set(CAIRO_MODULES cairo-ft cairo-pdf cairo-png fontconfig harfbuzz>=2.6 fribidi>=1)
find_optional(CAIRO "draw PDF or PNG" ${CAIRO_MODULES})
find_optional(LIBARCHIVE "read workbooks, zip, tar, bzip2, xz or zstd" libarchive)

set(DEPENDENCY_INCLUDE_DIRS ${STATISTICS_INCLUDE_DIRS} ${FILES_INCLUDE_DIRS} ${LARGE_INCLUDE_DIRS}
    ${RANDOM123_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
set(STATISTICS_LIBRARIES ${STATISTICS_LINK_LIBRARIES} m pthread)
set(FILE_LIBRARIES ${FILES_LINK_LIBRARIES} ${CSV_LIBRARY})
