# The statistics need only STATISTICS_LIBRARIES; src/io and src/report add FILE_LIBRARIES.
set(STATISTICS_MODULES gsl sleef)
set(FILE_MODULES glib-2.0>=2.68 jansson zlib pangocairo)

find_package(PkgConfig REQUIRED)
pkg_check_modules(STATISTICS REQUIRED ${STATISTICS_MODULES})
# hubtail.pc names the last two as plain libraries, since their modules ask for many more.
pkg_check_modules(FILES REQUIRED ${FILE_MODULES} igraph>=0.10 libarchive)
find_path(RANDOM123_INCLUDE_DIR Random123/threefry.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

set(DEPENDENCY_INCLUDE_DIRS ${STATISTICS_INCLUDE_DIRS} ${FILES_INCLUDE_DIRS}
    ${RANDOM123_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
set(STATISTICS_LIBRARIES ${STATISTICS_LINK_LIBRARIES} m pthread)
set(FILE_LIBRARIES ${FILES_LINK_LIBRARIES} ${CSV_LIBRARY})
