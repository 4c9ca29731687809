# Only a build without the program insists on the module.
if(NOT ROUGHCUT_PROGRAM)
  set(needed REQUIRED)
endif()
find_package(Python3 3.10 ${needed} COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)
find_package(pybind11 2.10 CONFIG ${needed})
if(NOT Python3_FOUND OR NOT pybind11_FOUND)
  message(STATUS "The Python package is left out: it needs Python's headers and pybind11")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/roughcut)
Python3_add_library(roughcut_python MODULE WITH_SOABI cells.cpp module.cpp)
target_link_libraries(roughcut_python PRIVATE roughcut_io pybind11::pybind11_headers)
target_link_options(roughcut_python PRIVATE LINKER:--as-needed)
set_target_properties(roughcut_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB sources CONFIGURE_DEPENDS roughcut/*.*)
foreach(source ${sources})
  get_filename_component(name ${source} NAME)
  configure_file(${source} ${package}/${name} COPYONLY)
endforeach()

# Only on request, since it goes to that Python's own folder whatever the prefix.
install(FILES ${sources} DESTINATION ${Python3_SITEARCH}/roughcut COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS roughcut_python DESTINATION ${Python3_SITEARCH}/roughcut COMPONENT python EXCLUDE_FROM_ALL)
