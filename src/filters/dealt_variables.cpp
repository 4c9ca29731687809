#include "filters/dealt_variables.hpp"

#include <algorithm>
#include <optional>

#include "crisp/shard.hpp"
#include "error.hpp"
#include "parallel/threads.hpp"
#include "table/sparse.hpp"
#include "text/unicode.hpp"
#include "text/yes_no.hpp"

namespace roughcut {
namespace {

/// Collective. Replaces the sparse ones of this rank's whole columns by its rows of everyone's. Those have
/// `levels` above 0.
void deal_sparse(const Comm& comm, const Table& table, std::span<const std::int64_t> levels,
                 std::vector<Variable>& variables) {
  const auto give = [&](std::size_t place, std::vector<std::vector<CodedCell>>& parcels) {
    if (levels[place] == 0 || table.owners[place] != comm.rank()) return false;
    std::exchange(variables[place], {}).for_each_cell([&](Row row, Code code) {
      parcels[Layout::rank_of_run(row, table.rows, comm.size())].push_back({row, code});
    });
    return true;
  };
  const RowRun own(table.rows, comm.rank(), comm.size());
  redistribute<CodedCell>(
      comm, variables.size(), variables.size(), give, [&](std::size_t place, std::vector<CodedCell> cells) {
        for (CodedCell& cell : cells) cell.row -= own.first;
        if (levels[place] > 0)
          variables[place] = {std::move(cells), static_cast<Code>(levels[place]), own.size};
      });
}

/// Codes for a column's values, and the rows of each code.
struct CountedCodes {
  std::vector<Code> codes;
  std::vector<std::uint32_t> counts;

  CountedCodes(std::vector<Code> all, Code levels) : codes(std::move(all)), counts(levels) {
    for (const Code code : codes) ++counts[code];
  }
};

/// Categories, and most tables that are discrete already, hold small whole numbers that serve as codes with
/// no sorting or searching. Gaps get code 0.
std::optional<CountedCodes> code_uncut(const Column& column, DiscretizeSettings settings) {
  constexpr int shift = 2;
  const auto bound =
      static_cast<double>(std::max({column.values.size(), column.sparse.total, column.levels.size()}) + 256);
  std::vector<Code> codes(column.values.size());
  Code highest = 0;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const double cell = column.values[i];
    if (is_missing(cell)) continue;
    if (cell <= -shift || cell > bound) return std::nullopt;
    const auto whole = static_cast<std::int64_t>(cell);
    if (static_cast<double>(whole) != cell) return std::nullopt;
    codes[i] = whole + shift;
    highest = std::max(highest, codes[i]);
  }
  CountedCodes counted(std::move(codes), highest + 1);
  if (column.type == ColumnType::categorical) return counted;
  if (settings.fill_gaps && counted.counts[0] > 0) return std::nullopt;
  if (settings.method == Discretizer::none) return counted;
  // Whether a column is cut depends on its distinct values alone.
  Column distinct;
  for (Code code = 1; code <= highest; ++code) {
    if (counted.counts[code] > 0) distinct.values.push_back(code);
  }
  settings.method = Discretizer::width;
  if (learn_coding(distinct, {}, settings).kind == Coding::Kind::intervals) return std::nullopt;
  return counted;
}

/// `codes` are those of a column's values.
Variable variable_of(std::span<const Code> codes, Code levels, const SparseRows& sparse) {
  if (!sparse.is_sparse()) return Variable({codes, levels});
  if (const Code usual = codes[sparse.usual]; usual != 0) {
    std::vector<Code> all(sparse.total, usual);
    for (std::size_t i = 0; i < codes.size(); ++i) all[sparse.listed[i]] = codes[i];
    return Variable({all, levels});
  }
  std::vector<CodedCell> cells;
  for (std::size_t i = 0; i < codes.size(); ++i) {
    if (codes[i] != 0) cells.push_back({sparse.listed[i], codes[i]});
  }
  return {std::move(cells), levels, sparse.total};
}

Code presence_of_level(const Column& column, const std::string& level) {
  if (const std::optional<bool> is_present = answer_in(folded(level))) return *is_present ? 1 : 0;
  throw Error(ExitCode::bad_data,
              "term-strength needs columns of counts or of yes and no, but '{}' holds other categories; "
              "--text splits it into terms, and --ignore leaves it out",
              column.name);
}

}  // namespace

std::vector<Variable> deal_variables(const Comm& comm, const Table& table,
                                     const std::function<Variable(std::size_t)>& code) {
  std::vector<Variable> variables(table.columns.size());
  std::vector<std::int64_t> sparse_levels(variables.size());
  comm.together([&] {
    in_parallel(variables.size(), table.is_worth_threads(), [&](std::size_t place) {
      if (table.owners[place] != comm.rank()) return;
      variables[place] = code(place);
      sparse_levels[place] = variables[place].is_sparse() ? variables[place].levels() : 0;
    });
  });
  if (comm.size() == 1) return variables;
  comm.max(sparse_levels);
  deal_sparse(comm, table, sparse_levels, variables);

  std::vector<std::size_t> places;
  std::vector<Codes> dense;
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (sparse_levels[place] != 0) continue;
    places.push_back(place);
    dense.push_back(std::exchange(variables[place], {}).codes());
  }
  dense = deal_rows(comm, std::move(dense), std::vector<std::int32_t>(table.rows)).table.columns;
  in_parallel(places.size(), table.rows / comm.size() * places.size() > cells_worth_threads,
              [&](std::size_t i) { variables[places[i]] = Variable(std::move(dense[i])); });
  return variables;
}

Variable code_by_value(const Column& column, std::span<const std::int32_t> classes,
                       const DiscretizeSettings& settings, Coding& coding) {
  const SparseRows& sparse = column.sparse;
  std::optional<CountedCodes> counted = code_uncut(column, settings);
  if (!counted) {
    // Cuts and means depend on how many rows are usual, so for those one column at a time is spread out.
    coding = sparse.is_sparse() ? learn_coding(dense_copy(column), classes, settings)
                                : learn_coding(column, classes, settings);
    counted.emplace(encode(coding, column), coding.unseen() + 1);
  }
  if (sparse.is_sparse()) counted->counts[counted->codes[sparse.usual]] += sparse.unlisted();
  const Code levels = put_usual_first(counted->codes, counted->counts);
  return variable_of(counted->codes, levels, column.sparse);
}

Variable code_by_presence(const Column& column) {
  std::vector<Code> of_level;
  of_level.reserve(column.levels.size());
  for (const std::string& level : column.levels) of_level.push_back(presence_of_level(column, level));
  std::vector<Code> codes(column.values.size());
  std::transform(column.values.begin(), column.values.end(), codes.begin(), [&](double cell) -> Code {
    if (is_missing(cell)) return 0;
    return column.type == ColumnType::numeric ? Code{cell != 0} : of_level[static_cast<std::size_t>(cell)];
  });
  return variable_of(codes, 2, column.sparse);
}

}  // namespace roughcut
