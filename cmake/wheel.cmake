# What pip installs beside the Python files: the library, the module and the command, in one folder.
# A wheel holds no links, so the library has no version in its name. The name is its own, so that
# a libhubtail.so on LD_LIBRARY_PATH cannot stand in for it.
set_target_properties(shared PROPERTIES OUTPUT_NAME hubtail-python)
set_property(TARGET shared PROPERTY VERSION)
set_property(TARGET shared PROPERTY SOVERSION)
set_target_properties(static PROPERTIES EXCLUDE_FROM_ALL ON)
set_target_properties(shared native hubtail PROPERTIES INSTALL_RPATH $ORIGIN
                      INSTALL_RPATH_USE_LINK_PATH ON LINK_FLAGS -Wl,--as-needed)
install(TARGETS shared native hubtail DESTINATION hubtail)
install(FILES python/_hubtail_command.py DESTINATION .)
