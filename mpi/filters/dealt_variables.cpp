#include "filters/dealt_variables.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "error.hpp"
#include "read/in_parallel.hpp"
#include "read/unicode.hpp"

namespace roughcut {
namespace {

/// Collective. Replaces the sparse ones of this rank's whole columns by its rows of everyone's.
void deal_sparse(const RankPeers& peers, const DealtTable& table, std::span<const std::int64_t> is_sparse,
                 std::vector<Variable>& variables) {
  const World& world = peers.world;
  // A column's cells come after one that holds their number and the levels.
  std::vector<std::vector<CodedCell>> parcels(world.size());
  std::vector<std::size_t> heads(world.size());
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (is_sparse[place] == 0 || table.owners[place] != world.rank()) continue;
    for (int rank = 0; rank < world.size(); ++rank) {
      heads[rank] = parcels[rank].size();
      parcels[rank].push_back({0, variables[place].levels()});
    }
    int rank = 0;
    variables[place].for_each_cell([&](Row row, Code code) {
      while (row >= peers.first_row_of(rank + 1)) ++rank;
      parcels[rank].push_back({static_cast<Row>(row - peers.first_row_of(rank)), code});
      ++parcels[rank][heads[rank]].row;
    });
    variables[place] = {};
  }
  parcels = world.exchange(parcels);
  std::vector<std::span<const CodedCell>> unread(parcels.begin(), parcels.end());
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (is_sparse[place] == 0) continue;
    std::span<const CodedCell>& rest = unread[table.owners[place]];
    const std::span<const CodedCell> cells = rest.subspan(1, rest[0].row);
    variables[place] = {{cells.begin(), cells.end()}, rest[0].code, peers.own_rows};
    rest = rest.subspan(1 + cells.size());
  }
}

/// Codes for a column's values, and the rows of each code.
struct Tally {
  std::vector<Code> codes;
  std::vector<std::uint32_t> counts;

  Tally(std::vector<Code> all, Code levels) : codes(std::move(all)), counts(levels) {
    for (const Code code : codes) ++counts[code];
  }
};

/// Categories, and most tables that are discrete already, hold small whole numbers that serve as codes with
/// no sorting or searching. Gaps get code 0.
std::optional<Tally> tally_uncut(const Column& column, const SparseRows& sparse,
                                 DiscretizeSettings settings) {
  constexpr int shift = 2;
  const auto bound =
      static_cast<double>(std::max({column.values.size(), sparse.total, column.levels.size()}) + 256);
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
  Tally tally(std::move(codes), highest + 1);
  if (column.type == ColumnType::categorical) return tally;
  if (settings.fill_gaps && tally.counts[0] > 0) return std::nullopt;
  if (settings.method == Discretizer::none) return tally;
  // Whether a column is cut depends on its distinct values alone.
  Column distinct;
  for (Code code = 1; code <= highest; ++code) {
    if (tally.counts[code] > 0) distinct.values.push_back(code);
  }
  settings.method = Discretizer::width;
  if (learn_coding(distinct, {}, settings).kind == Coding::Kind::intervals) return std::nullopt;
  return tally;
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
  constexpr std::array<std::string_view, 5> absent{"0", "false", "no", "f", "n"};
  constexpr std::array<std::string_view, 6> present{"1", "true", "yes", "t", "y", "x"};
  const std::string word = folded(level);
  if (std::find(absent.begin(), absent.end(), word) != absent.end()) return 0;
  if (std::find(present.begin(), present.end(), word) != present.end()) return 1;
  throw Error(ExitCode::bad_data,
              "term-strength needs columns of counts or of yes and no, but '{}' holds other categories; "
              "--text splits it into terms, and --ignore leaves it out",
              column.name);
}

}  // namespace

std::vector<Variable> deal_variables(const RankPeers& peers, const DealtTable& table,
                                     const std::function<Variable(std::size_t)>& code) {
  const World& world = peers.world;
  std::vector<Variable> variables(table.columns.size());
  std::vector<std::int64_t> is_sparse(variables.size());
  world.together([&] {
    in_parallel(variables.size(), table.rows * variables.size() > cells_worth_threads,
                [&](std::size_t place) {
                  if (table.owners[place] != world.rank()) return;
                  variables[place] = code(place);
                  is_sparse[place] = variables[place].is_sparse() ? 1 : 0;
                });
  });
  if (world.size() == 1) return variables;
  world.max(is_sparse);
  deal_sparse(peers, table, is_sparse, variables);

  std::vector<std::size_t> places;
  std::vector<Codes> dense;
  for (std::size_t place = 0; place < variables.size(); ++place) {
    if (is_sparse[place] != 0) continue;
    places.push_back(place);
    dense.push_back(std::exchange(variables[place], {}).codes());
  }
  dense = deal_rows(world, std::move(dense), std::vector<std::int32_t>(table.rows)).table.columns;
  in_parallel(places.size(), peers.own_rows * places.size() > cells_worth_threads,
              [&](std::size_t i) { variables[places[i]] = Variable(std::move(dense[i])); });
  return variables;
}

Variable code_by_value(const Column& column, const SparseRows& sparse, std::span<const std::int32_t> classes,
                       const DiscretizeSettings& settings, Coding& coding) {
  std::optional<Tally> tally = tally_uncut(column, sparse, settings);
  if (!tally) {
    // Cuts and means depend on how many rows are usual, so for those one column at a time is spread out.
    coding = sparse.is_sparse() ? learn_coding(dense_copy(column, sparse), classes, settings)
                                : learn_coding(column, classes, settings);
    tally.emplace(encode(coding, column), coding.unseen() + 1);
  }
  if (sparse.is_sparse()) tally->counts[tally->codes[sparse.usual]] += sparse.unlisted();
  const Code levels = put_usual_first(tally->codes, tally->counts);
  return variable_of(tally->codes, levels, sparse);
}

Variable code_by_presence(const Column& column, const SparseRows& sparse) {
  std::vector<Code> of_level;
  of_level.reserve(column.levels.size());
  for (const std::string& level : column.levels) of_level.push_back(presence_of_level(column, level));
  std::vector<Code> codes(column.values.size());
  std::transform(column.values.begin(), column.values.end(), codes.begin(), [&](double cell) -> Code {
    if (is_missing(cell)) return 0;
    return column.type == ColumnType::numeric ? Code{cell != 0} : of_level[static_cast<std::size_t>(cell)];
  });
  return variable_of(codes, 2, sparse);
}

}  // namespace roughcut
