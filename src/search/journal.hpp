#pragma once

#include <functional>

#include "search/record.hpp"

namespace roughcut {

/// Runs the loops of a search that every process makes alike. This one just runs them; a checkpoint also puts
/// them down and takes them up again.
class Journal {
 public:
  virtual ~Journal() = default;

  /// Collective. Calls `step` until it finds nothing left to do and returns false. `state` is all that the
  /// steps change, the same on every process. `name` and `question` tell the loop from all others on the same
  /// data and options; a loop whose state changes its meaning needs a new name.
  template <class... State>
  void repeat(const std::string& name, const Digest& question, const std::function<bool()>& step,
              State&... state) {
    run({name, question, step, [&] { return pack(state...); },
         [&](const Record& record) { unpack(record, state...); }});
  }

  /// The name of an engine's loops within a request, which are forgotten once that is answered.
  static constexpr const char* within_request = "pass";

  static Journal& plain() {
    static Journal journal;
    return journal;
  }

 protected:
  struct Loop {
    std::string name;
    Digest question;
    std::function<bool()> step;
    std::function<Record()> state;
    std::function<void(const Record&)> restore;
  };

  virtual void run(const Loop& loop) {
    while (loop.step()) {
    }
  }
};

}  // namespace roughcut
