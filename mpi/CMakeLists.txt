set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED COMPONENTS mpi serialization)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Commands and methods register themselves, and nothing calls start_up.cpp, so they link straight into the program.
file(GLOB program CONFIGURE_DEPENDS main.cpp start_up.cpp commands/*.cpp methods/*.cpp)
list(REMOVE_ITEM sources ${program})

add_library(roughcut_mpi STATIC ${sources})
target_include_directories(roughcut_mpi PUBLIC .)
target_link_libraries(roughcut_mpi PUBLIC roughcut_io MPI::MPI_CXX PRIVATE Boost::mpi Boost::serialization)

add_library(roughcut_program OBJECT ${program})
target_link_libraries(roughcut_program PUBLIC roughcut_mpi)

# The program is linked twice. The one in bin/ takes HDF5 from its archive, if there is one: the shared library loads
# some 30 others, for network storage that the program never uses, and they take a third of a short run.
add_executable(roughcut $<TARGET_OBJECTS:roughcut_program>)
target_link_libraries(roughcut PRIVATE roughcut_mpi roughcut_io)
string(REGEX REPLACE "\\.so$" .a hdf5_archive "${HDF5_C_LIBRARY_hdf5}")
if(EXISTS "${hdf5_archive}")
  # It comes before the shared library, which the linker then has no need of.
  target_link_libraries(roughcut PRIVATE ${hdf5_archive})
  target_link_options(roughcut PRIVATE LINKER:--as-needed)
endif()

# The one that is installed shares the system's HDF5, and so gets its security updates.
add_executable(roughcut_installed $<TARGET_OBJECTS:roughcut_program>)
target_link_libraries(roughcut_installed PRIVATE roughcut_mpi)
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
