# All that roughcut needs to be built and tested without root; see docs/running.md.
name: roughcut
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To build
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  # The program
  - openmpi >=5
  - libboost-devel
  - libboost-mpi
  - hdf5 >=2
  - libarrow
  - libparquet
  - libxgboost * cpu*
  - libhwy >=1.4
  - fmt >=12
  - nlohmann_json
  - fast_float
  - icu
  - isa-l
  - liblzma-devel
  - zlib
  - zstd
  # The Python package
  - python
  - pybind11
  - pandas
  - scikit-learn
  # The tests
  - gtest
  - rapidcheck
  - pytest
  - h5py
  - pyarrow
variables:
  # Open MPI loads UCX, which would take 0.4 s of every start to hook into memory calls that Open MPI watches anyway.
  UCX_MEM_EVENTS: "no"
