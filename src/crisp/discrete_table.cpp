#include "crisp/discrete_table.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "crisp/block_sums.hpp"
#include "table/memory_budget.hpp"
#include "table/sparse.hpp"
#include "text/words.hpp"

namespace roughcut {

void require_room_for_codes(const Table& attributes, std::size_t ranks) {
  // A byte for a code, and one for its copy while rows are moved or merged.
  MemoryBudget{attributes.memory, ranks, 2}.require(attributes.name, attributes.rows,
                                                    attributes.columns.size());
}

DiscreteColumns discretize(const Comm& comm, const Problem& problem, const DiscretizeSettings& settings,
                           const std::vector<Coding>& given) {
  const Table& table = problem.attributes;
  std::unordered_map<std::string_view, const Coding*> known;
  for (const Coding& coding : given) known.emplace(coding.name, &coding);
  DiscreteColumns discrete{std::vector<Coding>(table.columns.size()),
                           std::vector<Codes>(table.columns.size())};
#pragma omp parallel for schedule(dynamic) if (table.rows * table.columns.size() > codes_worth_threads)
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    if (table.owners[place] != comm.rank()) continue;
    const bool is_sparse = table.columns[place].sparse.is_sparse();
    const Column spread = is_sparse ? dense_copy(table.columns[place]) : Column();
    const Column& column = is_sparse ? spread : table.columns[place];
    const auto found = column.type == ColumnType::numeric ? known.find(column.name) : known.end();
    discrete.codings[place] =
        found != known.end() ? *found->second : learn_coding(column, problem.target.classes, settings);
    discrete.codings[place].quantity = column.quantity;
    discrete.codes[place] = coded(discrete.codings[place], column);
  }
  return discrete;
}

Shard deal_rows(const Comm& comm, Problem& problem, std::vector<Codes> codes) {
  for (Column& column : problem.attributes.columns) column = column.without_cells();
  return deal_rows(comm, std::move(codes), problem.target.classes);
}

void gather_codings(const Comm& comm, Problem& problem, std::vector<Coding>& codings, bool only_cuts) {
  std::size_t uncut = 0;
  for (std::size_t place = 0; place < codings.size(); ++place) {
    Coding& coding = codings[place];
    if (only_cuts && coding.kind != Coding::Kind::intervals) coding = {};
    comm.pass(coding, problem.attributes.owners[place], 0);
    if (coding.kind == Coding::Kind::intervals && coding.points.empty()) ++uncut;
  }
  if (uncut == 0 || !comm.is_coordinator()) return;
  problem.notes.push_back(fmt::format(
      "No cut was made in {}, whose numbers thus tell no rows apart; --discretize width cuts any that vary.",
      counted(uncut, "numeric column")));
}

}  // namespace roughcut
