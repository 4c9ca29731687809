#pragma once

#include <optional>

#include "context/change.hpp"
#include "context/state.hpp"
#include "job.hpp"
#include "search/reduct.hpp"

namespace roughcut::formal {

/// What a search of a context found. Only the coordinator's is filled in.
struct Reduction {
  Reduct reduct;
  /// Whether it has the core and the significances, which only a search from the start finds.
  bool is_fresh = false;
  std::size_t distinct_objects = 0;
};

Team team_of(const World& world);

/// Collective. MEAR. Sets the state's conflicts, and on the coordinator its selection.
Reduction reduce(Job& job, State& state, std::optional<std::size_t> count = {});

/// Collective. MEAR_add and MEAR_del: the same for a state whose table has had this change, but whose
/// conflicts and selection are still the earlier ones.
Reduction reduce_after(const Change& change, Job& job, State& state);

/// Adds `describe_selection`'s keys, with kind "context", and those of docs/contexts.md.
void describe_reduction(const Reduction& reduction, const ScaledTable& table, Json& document);

/// --write-context and --write-reduced.
std::vector<OptionSpec> cxt_options();

/// The files that `cxt_options` name.
class CxtOutputs {
 public:
  /// Collective. Claims them.
  explicit CxtOutputs(const Job& job);
  /// Collective.
  void write(Job& job, const State& state);

 private:
  std::unique_ptr<OutputFile> whole_;
  std::unique_ptr<OutputFile> reduced_;
};

}  // namespace roughcut::formal
