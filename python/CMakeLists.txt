# hubtail._native: cffi's bindings, which cmake/wheel.cmake installs. The build folder gets the
# whole package, as python/hubtail, for the tests to import.
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
    message(FATAL_ERROR "hubtail's Python package needs Python 3.10 or later, with its headers. "
                        "On Debian and Ubuntu, run as root:\n  apt-get install python3-dev")
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/hubtail/*.h)
add_custom_command(OUTPUT native.c
                   COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_bindings.py
                           ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include native.c > /dev/null
                   DEPENDS generate_bindings.py ${headers})

# cffi keeps to the stable ABI, so one module serves every Python from 3.10 on.
Python_add_library(native MODULE ${CMAKE_CURRENT_BINARY_DIR}/native.c)
set_target_properties(native PROPERTIES OUTPUT_NAME _native SUFFIX .abi3.so
                      LIBRARY_OUTPUT_DIRECTORY hubtail)
target_compile_options(native PRIVATE -w -O1)
target_link_libraries(native PRIVATE lean)

file(GLOB python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} hubtail/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/hubtail)
foreach(module ${python_files})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
         SYMBOLIC)
endforeach()
foreach(module ${modules})
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${module}.so
         ${CMAKE_CURRENT_BINARY_DIR}/hubtail/${module}.so SYMBOLIC)
endforeach()
