# cairo and libarchive bring dozens of shared libraries, whose loading takes longer
# than a small job. So the command and the Python package link `lean`, which is the library without
# them, and load a module from their own folder when they need one. C programs get the whole library.

# Under a sanitizer, dlopen() would look in the folder of the sanitizer's own library.
if(HUBTAIL_SANITIZE)
    add_library(lean ALIAS static)
    return()
endif()

# A module holds one function, with all that it needs of the static library.
function(add_module name entry)
    add_library(hubtail-${name} MODULE modules/entry.c)
    target_compile_definitions(hubtail-${name} PRIVATE ENTRY=${entry})
    target_link_libraries(hubtail-${name} PRIVATE static)
    target_link_options(hubtail-${name} PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
    set_target_properties(hubtail-${name} PROPERTIES PREFIX "" INSTALL_RPATH_USE_LINK_PATH ON)
    set(modules ${modules} hubtail-${name} PARENT_SCOPE)
endfunction()

if(CAIRO_FOUND)
    add_module(cairo hubtail_cairo_image)
endif()
add_module(archive hubtail_push_archive)

# A wheel holds it once, for both the command and the Python package.
if(SKBUILD)
    add_library(lean SHARED modules/load.c $<TARGET_OBJECTS:objects>)
else()
    add_library(lean STATIC modules/load.c $<TARGET_OBJECTS:objects>)
endif()
target_include_directories(lean PUBLIC include PRIVATE src ${DEPENDENCY_INCLUDE_DIRS})
target_link_libraries(lean PUBLIC ${STATISTICS_LIBRARIES} ${FILE_LIBRARIES} ${CMAKE_DL_LIBS})
add_dependencies(lean ${modules})
