#pragma once

#include <cstdint>
#include <string>

#include "json.hpp"

/// What each rank has spent. MPI's calls are timed through its profiling interface.
namespace roughcut {

/// Adds to this rank's counted work: pairs of rows times the attributes that they were compared on.
/// Main thread only.
void count_work(std::int64_t pair_attributes);

/// A size that /proc/self/status gives, such as "VmRSS:".
std::int64_t status_bytes(const std::string& field);

/// Starts this rank's clock, once the job's `ranks` have joined. The ledger of a lone rank calls no MPI.
void open_ledger(int ranks);

/// Collective. Gives the coordinator every rank's figures so far.
void gather_ledgers();

/// On the coordinator, while the others wait for it after `gather_ledgers`: a result's "per_rank".
Json describe_ranks();

}  // namespace roughcut
