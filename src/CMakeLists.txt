find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.0 REQUIRED)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(roughcut_core STATIC ${sources})
target_include_directories(roughcut_core PUBLIC .)
target_link_libraries(roughcut_core PUBLIC OpenMP::OpenMP_CXX fmt::fmt hwy::hwy hwy::hwy_contrib)
# SSSE3 is left to the portable target: nothing that lacks SSE4 is worth a copy of every kernel.
target_compile_definitions(roughcut_core PUBLIC HWY_DISABLED_TARGETS=HWY_SSSE3)
