# Gives roughcut::roughcut, which needs no MPI. The component `mpi` adds roughcut::mpi.
include(CMakeFindDependencyMacro)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(hwy)
find_dependency(fmt)
find_dependency(ICU COMPONENTS uc)
include(${CMAKE_CURRENT_LIST_DIR}/core.cmake)

if("mpi" IN_LIST roughcut_FIND_COMPONENTS)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_dependency(MPI COMPONENTS CXX)
  find_dependency(Boost CONFIG COMPONENTS mpi serialization)
  include(${CMAKE_CURRENT_LIST_DIR}/mpi.cmake)
endif()
