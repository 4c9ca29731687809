#pragma once

#include "parallel/comm.hpp"
#include "parallel/journal.hpp"
#include "parallel/monitor.hpp"

namespace roughcut {

/// Where a job runs: its ranks, who hears of its progress, and what stops and resumes it. A Comm alone
/// converts to one. All three must outlive it.
struct Run {
  Run(const Comm& ranks, Monitor& listener = silence, Journal& keeper = no_journal)
      : comm(ranks), monitor(listener), journal(keeper) {}

  const Comm& comm;
  Monitor& monitor;
  Journal& journal;

  /// Collective. Throws on all ranks if the run is to stop.
  void safe_point() const { journal.safe_point(comm); }

  /// Collective. Calls `step` until it finds nothing left to do and returns false. `state` is all that the
  /// steps change, the same on every rank. `name` and `question` tell the loop from all others on the same
  /// data and config; a loop whose state changes its meaning needs a new name.
  template <class... State>
  void repeat(const std::string& name, const Digest& question, const std::function<bool()>& step,
              State&... state) const {
    journal.run(comm, {Journal::key(name, question), step, [&] { return pack(state...); },
                       [&](const Record& record) { unpack(record, state...); }});
  }

  static inline Monitor silence;
  static inline Journal no_journal;
};

}  // namespace roughcut
