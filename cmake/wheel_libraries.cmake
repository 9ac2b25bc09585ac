# auditwheel leaves GLib, expat and X11 to the system, as the manylinux standard has it, but servers
# and containers often lack them. So the wheel of `make wheel` brings its own, in hubtail/system.
set(copies ${PROJECT_BINARY_DIR}/system)
file(REMOVE_RECURSE ${copies})
find_program(PATCHELF patchelf REQUIRED)

function(copy_library name copy)
    find_library(${name}_LIBRARY ${name} REQUIRED)
    configure_file(${${name}_LIBRARY} ${copies}/${copy} COPYONLY)
endfunction()

# Python loads these two, so they get names that no other package can take for the system's.
foreach(name glib-2.0 expat)
    set(copy libhubtail-${name}.so)
    copy_library(${name} ${copy})
    execute_process(COMMAND ${PATCHELF} --set-soname ${copy} ${copies}/${copy})
    list(TRANSFORM FILE_LIBRARIES REPLACE ".*/lib${name}[.]so$" ${copies}/${copy})
endforeach()

# cairo, Fontconfig and HarfBuzz ask for these by name. Only the command loads them.
if(CAIRO_FOUND)
    foreach(soname glib-2.0.so.0 expat.so.1 X11.so.6 Xext.so.6 Xrender.so.1)
        string(REGEX REPLACE "[.]so.*" "" name ${soname})
        copy_library(${name} lib${soname})
    endforeach()
endif()
install(DIRECTORY ${copies} DESTINATION hubtail)
