set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 REQUIRED COMPONENTS mpi serialization)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Commands and methods register themselves, so they link straight into the program.
file(GLOB program CONFIGURE_DEPENDS main.cpp commands/*.cpp methods/*.cpp)
list(REMOVE_ITEM sources ${program})

add_library(roughcut_mpi STATIC ${sources})
target_include_directories(roughcut_mpi PUBLIC .)
target_link_libraries(roughcut_mpi PUBLIC roughcut_io MPI::MPI_CXX PRIVATE Boost::mpi Boost::serialization)

add_executable(roughcut ${program})
target_link_libraries(roughcut PRIVATE roughcut_mpi)
install(TARGETS roughcut)

# The program prints both from its options' definitions.
add_custom_command(TARGET roughcut POST_BUILD BYPRODUCTS roughcut.1.gz roughcut.bash VERBATIM
                   COMMAND roughcut --man-page > roughcut.1 COMMAND gzip -9nf roughcut.1
                   COMMAND roughcut --bash-completion > roughcut.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/roughcut.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/roughcut.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME roughcut)
