find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS iostreams program_options)
find_package(FastFloat REQUIRED)
find_package(HDF5 1.10 REQUIRED COMPONENTS C)
find_package(Iconv REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /io/python/[^/]*$)
list(FILTER sources EXCLUDE REGEX "/columnar/(arrow_.*|no_arrow\\.cpp)$")
add_library(roughcut_io STATIC ${sources})
precompile(roughcut_io <filesystem> <nlohmann/json.hpp>)
# It silences a warning from the standard headers, so it must include them itself.
set_source_files_properties(write/text_writer.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(roughcut_io PUBLIC . PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(roughcut_io PUBLIC roughcut_core HDF5::HDF5 nlohmann_json::nlohmann_json
                      PRIVATE Boost::iostreams Boost::program_options FastFloat::fast_float Iconv::Iconv
                              LibLZMA::LibLZMA ${ZSTD_LIBRARY})

# Without ISA-L, Boost reads gzip files through zlib, more slowly.
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)
if(ISAL_INCLUDE_DIR AND ISAL_LIBRARY)
  set_source_files_properties(read/input.cpp PROPERTIES COMPILE_DEFINITIONS ROUGHCUT_HAS_ISAL)
  target_include_directories(roughcut_io PRIVATE ${ISAL_INCLUDE_DIR})
  target_link_libraries(roughcut_io PRIVATE ${ISAL_LIBRARY})
endif()

find_package(Parquet QUIET)
if(Parquet_FOUND)
  target_sources(roughcut_io PRIVATE columnar/arrow_cells.cpp columnar/arrow_reader.cpp columnar/arrow_writer.cpp)
  target_link_libraries(roughcut_io PRIVATE Parquet::parquet_shared)
else()
  message(STATUS "Parquet is left out: it needs Arrow")
  target_sources(roughcut_io PRIVATE columnar/no_arrow.cpp)
endif()
set(Parquet_FOUND ${Parquet_FOUND} PARENT_SCOPE)

add_subdirectory(python)
