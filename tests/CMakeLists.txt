find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS reference/*.cpp)
add_library(reference STATIC ${sources})
target_include_directories(reference PUBLIC .)
target_link_libraries(reference PUBLIC roughcut_core)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp io/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE reference roughcut_io GTest::gtest_main rapidcheck)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

# The fuzz targets are linked by their own project. Compiling them here keeps them current, and linted.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(fuzz_objects OBJECT ${sources})
target_link_libraries(fuzz_objects PRIVATE roughcut_io)

# Tests keep to this machine: shared memory between ranks, loopback to the launcher.
set(mpi_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMP_WAIT_POLICY=passive)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS mpi/*.cpp)
add_executable(mpi_tests ${sources})
target_link_libraries(mpi_tests PRIVATE reference roughcut_mpi GTest::gtest)
foreach(ranks 1 2 3 7)
  add_test(NAME ranks_${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests> --gtest_brief=1)
  set_tests_properties(ranks_${ranks} PROPERTIES ENVIRONMENT "${mpi_environment}" TIMEOUT 600)
endforeach()

set(ROUGHCUT_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Public tables for the extra tests, if present")
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "${mpi_environment};ROUGHCUT=$<TARGET_FILE:roughcut>;ROUGHCUT_TEST_DATA=${ROUGHCUT_TEST_DATA}")
endforeach()

set_tests_properties(unit ranks_1 ranks_3 cli_apply cli_command_line cli_evaluate cli_read_formats cli_read_text
                     cli_select cli_stored cli_weak_columns PROPERTIES LABELS quick)

# Each file is a small program that a benchmark script runs as its baseline.
file(GLOB baselines CONFIGURE_DEPENDS bench/*.cpp)
foreach(source ${baselines})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE roughcut_core)
endforeach()
