find_package(OpenMP REQUIRED COMPONENTS CXX)
# GCC's runtime reads its settings when it is loaded. Only if it is linked statically can the program set any first.
if("gomp" IN_LIST OpenMP_CXX_LIB_NAMES)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgomp.a
                  OUTPUT_VARIABLE gomp_archive OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${gomp_archive}")
    set_property(TARGET OpenMP::OpenMP_CXX PROPERTY INTERFACE_LINK_LIBRARIES ${gomp_archive} -pthread ${CMAKE_DL_LIBS})
  endif()
endif()
find_package(hwy 1.0 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(roughcut_core STATIC ${sources})
target_include_directories(roughcut_core PUBLIC .)
target_link_libraries(roughcut_core PUBLIC OpenMP::OpenMP_CXX fmt::fmt hwy::hwy hwy::hwy_contrib)
# Kernels keep vectors in arrays, which the scalable Arm targets forbid. SSSE3 is not worth a copy of each.
target_compile_definitions(roughcut_core PUBLIC
                           "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

# LIBLINEAR has no CMake package, and Debian keeps OpenCV's with all the other modules of OpenCV.
find_path(LIBLINEAR_INCLUDE_DIR linear.h REQUIRED)
find_path(OPENCV_INCLUDE_DIR opencv2/ml.hpp PATH_SUFFIXES opencv4 REQUIRED)
target_include_directories(roughcut_core SYSTEM PRIVATE ${LIBLINEAR_INCLUDE_DIR} ${OPENCV_INCLUDE_DIR})
foreach(name linear opencv_ml opencv_core)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  target_link_libraries(roughcut_core PRIVATE ${${name}_LIBRARY})
endforeach()
