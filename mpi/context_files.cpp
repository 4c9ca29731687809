#include "context_files.hpp"

#include <algorithm>

#include "context/cxt.hpp"

namespace roughcut {

ContextFiles::ContextFiles(const Job& job)
    : whole_(job.claim_output("write-context")), reduced_(job.claim_output("write-reduced")) {}

void ContextFiles::write(const formal::State& state) {
  std::vector<int> selected = state.selected;
  std::sort(selected.begin(), selected.end());
  std::optional<TextWriter> whole;
  std::optional<TextWriter> reduced;
  if (whole_) write_cxt(whole.emplace(*whole_), state.table, first_places(state.table.attributes.size()));
  if (reduced_) write_cxt(reduced.emplace(*reduced_), state.table, selected);
  if (whole) whole->commit();
  if (reduced) reduced->commit();
}

}  // namespace roughcut
