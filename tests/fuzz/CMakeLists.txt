# A project of its own, since libFuzzer needs Clang and instrumented parsers. docs/input.md says how to run it.
cmake_minimum_required(VERSION 3.21)
project(roughcut_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(root ${PROJECT_SOURCE_DIR}/../..)
find_package(fmt REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ICU REQUIRED COMPONENTS uc)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                    -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB parsers CONFIGURE_DEPENDS ${root}/io/read/*.cpp)
list(FILTER parsers EXCLUDE REGEX "/(arrays|hdf5_.*|input|later_table|memory|requests|settings)\\.cpp$")
foreach(name text/words text/unicode text/dictionary table/cell_text)
  list(APPEND parsers ${root}/src/${name}.cpp)
endforeach()
add_library(parsers STATIC ${parsers} ${root}/io/write/csv.cpp whole_table.cpp)
target_include_directories(parsers PUBLIC ${root}/io ${root}/src)
target_link_libraries(parsers PUBLIC fmt::fmt hwy::hwy FastFloat::fast_float OpenMP::OpenMP_CXX ICU::uc)

foreach(target delimited declared cell)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE parsers)
endforeach()
