# Every path in the CMake package and the pkg-config file is relative to the file itself, so the
# prefix can be chosen at install time and moved afterwards.
include(CMakePackageConfigHelpers)

set_target_properties(hubtail shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The command stays beside its modules, and bin/ has a link to it.
install(TARGETS hubtail ${modules} DESTINATION ${CMAKE_INSTALL_LIBDIR}/hubtail)
file(RELATIVE_PATH to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(CREATE_LINK ${to_libdir}/hubtail/hubtail ${PROJECT_BINARY_DIR}/CMakeFiles/hubtail SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/hubtail TYPE BIN)

install(TARGETS shared static EXPORT hubtail)
install(DIRECTORY include/hubtail TYPE INCLUDE)
file(GLOB manual_pages CONFIGURE_DEPENDS docs/*.1)
install(FILES ${manual_pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES scripts/completion/hubtail.bash RENAME hubtail
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES scripts/completion/_hubtail DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES scripts/completion/hubtail.fish
        DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES LICENSE RENAME copyright TYPE DOC)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hubtail)
install(EXPORT hubtail NAMESPACE hubtail:: FILE hubtailConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(hubtailConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hubtailConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_includedir
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# libarchive goes in Libs.private: its own file asks a static link for libraries that
# Debian's -dev packages do not bring.
set(pc_modules ${STATISTICS_MODULES} ${FILE_MODULES})
if(CAIRO_FOUND)
    list(APPEND pc_modules ${CAIRO_MODULES})
endif()
if(LIBARCHIVE_FOUND)
    set(pc_archive -larchive)
endif()
list(JOIN pc_modules " " pc_modules)
string(REPLACE ">=" " >= " pc_modules "${pc_modules}")
configure_file(cmake/hubtail.pc.in hubtail.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hubtail.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
