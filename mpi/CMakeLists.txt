set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS mpi serialization)

# MpiComm is all that another program needs to run the library on its own ranks.
add_library(roughcut_mpi STATIC mpi_comm.cpp)
target_include_directories(roughcut_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(roughcut_mpi PUBLIC roughcut_core MPI::MPI_CXX Boost::mpi Boost::serialization)
set_target_properties(roughcut_mpi PROPERTIES EXPORT_NAME mpi)
install(TARGETS roughcut_mpi EXPORT mpi)
install(EXPORT mpi NAMESPACE roughcut:: DESTINATION ${package_folder})
install_headers(${CMAKE_CURRENT_SOURCE_DIR}/mpi_comm.hpp)

add_library(roughcut_launch OBJECT launch.cpp ledger.cpp)
target_link_libraries(roughcut_launch PUBLIC roughcut_mpi roughcut_io)

# Commands register themselves, and nothing calls start_up.cpp, so they link straight into the program.
file(GLOB_RECURSE program CONFIGURE_DEPENDS *.cpp)
list(FILTER program EXCLUDE REGEX "/(mpi_comm|launch|ledger)\\.cpp$")
add_library(roughcut_program OBJECT ${program})
precompile(roughcut_program <filesystem> <mutex> <thread> <nlohmann/json.hpp>)
target_link_libraries(roughcut_program PUBLIC roughcut_launch)
# GCC's OpenMP runtime reads its settings when it is loaded. Only if it is linked statically can the program set any
# first. It comes before the shared one, which the linker then has no need of.
if("gomp" IN_LIST OpenMP_CXX_LIB_NAMES)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libgomp.a
                  OUTPUT_VARIABLE gomp_archive OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${gomp_archive}")
    set(static_openmp -Wl,--whole-archive ${gomp_archive} -Wl,--no-whole-archive ${CMAKE_DL_LIBS})
  endif()
endif()
add_link_options(LINKER:--as-needed)

# The program is linked twice. The one in bin/ takes HDF5 from its archive, if there is one: the shared library loads
# some 30 others, for network storage that the program never uses, and they take a third of a short run.
add_executable(roughcut)
target_link_libraries(roughcut PRIVATE ${static_openmp} roughcut_program roughcut_launch roughcut_io)
string(REGEX REPLACE "\\.so$" .a hdf5_archive "${HDF5_C_LIBRARY_hdf5}")
if(EXISTS "${hdf5_archive}")
  # It comes before the shared library, which the linker then has no need of.
  target_link_libraries(roughcut PRIVATE ${hdf5_archive})
endif()

# The one that is installed shares the system's HDF5, and so gets its security updates.
add_executable(roughcut_installed)
target_link_libraries(roughcut_installed PRIVATE ${static_openmp} roughcut_program roughcut_launch)
set_target_properties(roughcut_installed PROPERTIES OUTPUT_NAME roughcut
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/installed)
add_dependencies(roughcut roughcut_installed)
install(TARGETS roughcut_installed)

# The program prints both from its options' definitions.
add_custom_command(TARGET roughcut POST_BUILD BYPRODUCTS roughcut.1.gz roughcut.bash VERBATIM
                   COMMAND roughcut --man-page > roughcut.1 COMMAND gzip -9nf roughcut.1
                   COMMAND roughcut --bash-completion > roughcut.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/roughcut.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/roughcut.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME roughcut)
