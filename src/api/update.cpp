#include "api/update.hpp"

#include <algorithm>
#include <unordered_set>

#include "context/additions.hpp"
#include "context/columns.hpp"
#include "context/reduction.hpp"
#include "error.hpp"
#include "random.hpp"

namespace roughcut {
namespace {

using formal::Change;
using formal::ScaledTable;
using formal::State;
using Texts = std::vector<std::string>;

/// Each column once, with its latest reason, unless it has come back.
void tidy_left_out(ScaledTable& table) {
  std::unordered_set<std::string> seen;
  for (const formal::Scale& scale : table.scales) seen.insert(scale.column);
  std::reverse(table.left_out.begin(), table.left_out.end());
  std::erase_if(table.left_out, [&](const auto& entry) { return !seen.insert(entry.first).second; });
  std::reverse(table.left_out.begin(), table.left_out.end());
}

Texts names_of(const ScaledTable& table, const std::vector<int>& attributes) {
  Texts names;
  for (const int attribute : attributes) names.push_back(table.attributes[attribute].name);
  return names;
}

Texts without(Texts names, const Texts& unwanted) {
  const std::unordered_set<std::string> set(unwanted.begin(), unwanted.end());
  std::erase_if(names, [&](const std::string& name) { return set.contains(name); });
  return names;
}

/// Collective. Changes the state's table. Fills in `changes` but for the reduct, and the count of rows
/// without a target.
Change change_table(const Run& run, const UpdateConfig& config, State& state, ContextChanges& changes,
                    TableSummary& summary) {
  ScaledTable& table = state.table;
  std::vector<bool> is_dropped(table.rows);
  for (const std::size_t row : config.drop_rows) {
    check_range("drop-rows", row + 1, std::size_t{1}, table.rows);
    is_dropped[row] = true;
  }
  std::vector<int> dropped = find_attributes(table, config.drop_attributes, "--drop-attributes");
  std::sort(dropped.begin(), dropped.end());
  changes.dropped_attributes = names_of(table, dropped);
  changes.dropped_rows = std::count(is_dropped.begin(), is_dropped.end(), true);

  Change change;
  change.first_new_attribute = table.attributes.size();
  if (config.add_attributes) add_attributes(run.comm, config, table);
  change.widened = table.context;
  change.kept_attributes = first_places<std::uint32_t>(table.attributes.size());
  std::erase_if(change.kept_attributes, [&](std::uint32_t attribute) {
    return std::binary_search(dropped.begin(), dropped.end(), static_cast<int>(attribute));
  });
  table.keep_attributes(run.comm, change.kept_attributes);
  table.check_names();
  change.kept_objects = table.drop_rows(run.comm, is_dropped);

  const std::size_t rows_kept = table.rows;
  if (config.add_rows) {
    add_rows(run.comm, config, table);
    table.check_names();
  }
  if (table.object_rows.empty())
    throw Error(ExitCode::usage, "--drop-rows would leave the context no object");
  changes.added_rows = table.rows - rows_kept;
  summary.rows_without_target = changes.added_rows - (table.object_rows.size() - change.kept_objects.size());
  const Texts names = table.attribute_names();
  changes.added_attributes.assign(names.begin() + change.first_new_attribute - dropped.size(), names.end());
  tidy_left_out(table);
  state.required = places_after(change, state.required);
  run.monitor.end_phase("scale");
  return change;
}

/// Of the attributes' names, the cells and the classes; an update has no one input file.
std::string fingerprint_of(const ScaledTable& table) {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& values) {
    for (const auto value : values)
      hash = mix_bits(hash + static_cast<std::make_unsigned_t<decltype(value)>>(value) + 1);
  };
  for (const ScaledTable::Attribute& attribute : table.attributes) add(attribute.name + '\n');
  for (std::size_t object = 0; object < table.context.objects(); ++object)
    add(table.context.incidence.row(object));
  add(table.context.classes);
  return fmt::format("{:016x}", hash);
}

void summarize(const ScaledTable& table, TableSummary& summary) {
  summary.input_rows = table.rows;
  summary.input_columns = table.scales.size() + table.left_out.size() + (table.target ? 1 : 0);
  summary.rows = table.context.objects();
  summary.dropped = table.left_out;
  if (!table.target) return;
  summary.target = table.target->column;
  const bool is_continuous = table.target->kind == formal::Scale::Kind::intervals;
  summary.target_type = is_continuous ? TargetType::continuous : TargetType::classes;
  if (!is_continuous)
    summary.classes = std::unordered_set(table.context.classes.begin(), table.context.classes.end()).size();
}

}  // namespace

Result update(const Run& run, State state, const UpdateConfig& config) {
  if (config.bins) check_range("bins", *config.bins, 2, 10'000);
  const Texts earlier = names_of(state.table, state.selected);
  ContextChanges changes;
  TableSummary summary;
  const Change change = change_table(run, config, state, changes, summary);
  summarize(state.table, summary);
  changes.fingerprint = fingerprint_of(state.table);
  run.journal.tie_to_data(changes.fingerprint + (state.table.context.three_way ? " three-way" : ""));
  Result result = config.fresh ? reduce(run, std::move(state), std::move(summary))
                               : reduce_after(change, run, std::move(state), std::move(summary));
  changes.entered = without(result.selected, earlier);
  changes.left = without(earlier, result.selected);
  std::get<ContextDetails>(result.details).changes = std::move(changes);
  return result;
}

}  // namespace roughcut
