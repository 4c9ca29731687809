#include <limits>

#include "crisp/count_scorer.hpp"
#include "rules/learners.hpp"

namespace roughcut {
namespace {

/// A node that is still to be grown.
struct Bud {
  TreeNode node;
  /// One block, in order of class.
  Partition entries;
};

void count_classes(TreeNode& node, BlockRows block, const Granules& granules) {
  for_each_class(block, granules.entries.classes, [&](BlockRows run) {
    std::size_t rows = 0;
    for (const Row row : run) rows += granules.counts[row];
    node.rows += rows;
    if (rows <= node.support) return;
    node.support = rows;
    node.decision = granules.entries.classes[run.front()];
  });
}

/// Of the attributes that split the node, the one of most gain, even if that is none: parity needs it.
std::optional<int> best_split(const Bud& bud, const Granules& granules) {
  const CodedTable& table = granules.entries;
  const std::vector<Row>& rows = bud.entries.rows;
  constexpr double no_split = std::numeric_limits<double>::infinity();
  std::vector<double> bits(table.columns.size(), no_split);
  const SplitSums splits(bud.entries, table.classes);
#pragma omp parallel for schedule(dynamic) if (rows.size() * bits.size() > codes_worth_threads)
  for (std::size_t attribute = 0; attribute < bits.size(); ++attribute) {
    const Codes& column = table.columns[attribute];
    if (std::all_of(rows.begin(), rows.end(), [&](Row row) { return column[row] == column[rows[0]]; }))
      continue;
    const BlockTerm term{BlockTerm::Kind::conditional_entropy};
    bits[attribute] = splits.sum(column, term, granules.counts).value();
  }
  const auto least = std::min_element(bits.begin(), bits.end());
  if (least == bits.end() || *least == no_split) return std::nullopt;
  const double enough = *least + crisp_tolerance * static_cast<double>(bud.node.rows);
  return std::find_if(bits.begin(), least, [&](double left) { return left <= enough; }) - bits.begin();
}

}  // namespace

Tree id3(const Granules& granules) {
  const CodedTable& table = granules.entries;
  Tree tree;
  std::vector<Bud> buds;
  buds.push_back({{}, rows_by_class(table.classes)});
  while (!buds.empty()) {
    Bud bud = std::move(buds.back());
    buds.pop_back();
    count_classes(bud.node, bud.entries.rows, granules);
    if (bud.node.support < bud.node.rows) bud.node.split = best_split(bud, granules);
    tree.push_back(bud.node);
    if (!bud.node.split) continue;

    const Codes& column = table.columns[*bud.node.split];
    const Partition branches = refine(bud.entries, column);
    std::vector<BlockRows> blocks;
    for (std::size_t b = 0; b < branches.size(); ++b) blocks.push_back(branches[b]);
    std::sort(blocks.begin(), blocks.end(),
              [&](BlockRows a, BlockRows b) { return column[a[0]] > column[b[0]]; });
    for (const BlockRows block : blocks) {
      TreeNode child;
      child.depth = bud.node.depth + 1;
      child.branch = {*bud.node.split, column[block[0]]};
      buds.push_back({child, one_block({block.begin(), block.end()})});
    }
  }
  return tree;
}

std::vector<Rule> leaf_rules(const Tree& tree) {
  std::vector<Rule> rules;
  std::vector<Condition> path;
  for (const TreeNode& node : tree) {
    path.resize(node.depth);
    if (node.branch) path.back() = *node.branch;
    if (!node.split) rules.push_back({path, node.decision, node.rows, node.support});
  }
  return rules;
}

}  // namespace roughcut
