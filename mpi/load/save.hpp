#pragma once

#include "job.hpp"
#include "load/load.hpp"

namespace roughcut {

/// Collective. Writes a table to the coordinator's `file`, as HDF5 or as delimited text, and reports it.
/// For HDF5 the coordinator holds one column at a time, and for text one slab of rows and all levels.
void save_table(Job& job, LoadedTable loaded, OutputFile* file, bool as_hdf5);

}  // namespace roughcut
