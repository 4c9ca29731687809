#pragma once

#include "problem.hpp"
#include "table/sparse.hpp"

/// Loading and preparing, for the engines that can read sparse columns. No others ever get one.
namespace roughcut {

/// Collective. Given `sparse`, columns of sparse ARFF and LIBSVM files stay sparse, in time and memory that
/// follow the cells written. It gets an entry for each column.
LoadedTable load_table(Job& job, const std::vector<std::string>& paths, SparseColumns* sparse);

/// Collective. Refuses a problem whose codes would not fit, shared among so many ranks.
void require_room_for_codes(const Job& job, const Problem& problem, std::size_t ranks);

/// Collective. Keeps `sparse` in step with the rows that it leaves out.
/// A target that is set aside is named in the result, but its cells play no part.
Problem prepare(Job& job, LoadedTable loaded, const std::vector<std::size_t>& wanted, SparseColumns& sparse,
                bool sets_target_aside = false);

}  // namespace roughcut
