# What pip installs beside the Python files: the library, its modules, the bindings and the command,
# in one folder. The library's name is its own, so that a libhubtail.so on LD_LIBRARY_PATH cannot
# stand in for it.
set_target_properties(lean PROPERTIES OUTPUT_NAME hubtail-python)
set_target_properties(shared PROPERTIES EXCLUDE_FROM_ALL ON)
set_target_properties(lean ${modules} native hubtail PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/system"
                      INSTALL_RPATH_USE_LINK_PATH ON LINK_FLAGS -Wl,--as-needed)
install(TARGETS lean ${modules} native hubtail DESTINATION hubtail)
install(FILES python/_hubtail_command.py DESTINATION .)
