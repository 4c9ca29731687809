#include <gtest/gtest.h>

#include "mpi_comm.hpp"
#include "parallel/replicas.hpp"
#include "src/engines/test_comm.hpp"

namespace roughcut {
namespace {

/// The ranks of one node that has no room for shared memory.
struct FullNode : MpiComm {
  using MpiComm::MpiComm;
  std::shared_ptr<void> shared_memory(std::size_t /*bytes*/) const override { return nullptr; }
};

/// All ranks, as if they were dealt in turn to so many nodes.
struct Cluster : MpiComm {
  Cluster(int count, bool first_is_full)
      : MpiComm(MPI_COMM_WORLD), nodes(count), is_full(first_is_full && rank() % count == 0) {}
  std::unique_ptr<Comm> split_by_node() const override {
    const boost::mpi::communicator node = boost::mpi::communicator().split(rank() % nodes);
    if (is_full) return std::make_unique<FullNode>(node);
    return std::make_unique<MpiComm>(node);
  }

  int nodes;
  bool is_full;
};

class SharedLists : public testing::Test {
  void SetUp() override {
    if (test_comm().size() == 1) GTEST_SKIP() << "needs MPI";
  }
};

std::vector<int> listed(const Shared<int>& items) {
  return {items.begin(), items.end()};
}

/// Collective. Whether this rank sees what the node's first writes there.
bool is_one_copy(const Comm& node, int& item) {
  node.barrier();
  if (node.is_coordinator()) item = -1;
  node.barrier();
  return item == -1;
}

TEST_F(SharedLists, ReplicasReachEveryRankWithOneCopyToANode) {
  const auto items_of = [](int rank) { return std::vector<int>(rank % 3 == 2 ? 0 : 3000 + rank, rank); };
  for (const int nodes : {1, 2, 3, 7}) {
    for (const bool first_is_full : {false, true}) {
      const Cluster cluster(nodes, first_is_full);
      const std::vector<Shared<int>> all = Replicas(cluster).all_gather(items_of(cluster.rank()));
      for (int rank = 0; rank < cluster.size(); ++rank) EXPECT_EQ(listed(all[rank]), items_of(rank));
      const std::unique_ptr<Comm> node = cluster.split_by_node();
      const bool shares = !first_is_full || cluster.size() <= nodes;
      EXPECT_EQ(is_one_copy(*node, all[1][0]), shares || node->is_coordinator());
    }
  }
}

TEST_F(SharedLists, AreFilledOnceOnANodeWithRoomAndByEachRankWithout) {
  for (const bool is_full : {false, true}) {
    const std::unique_ptr<Comm> node = Cluster(1, is_full).split_by_node();
    const Shared<int> filled =
        fill_together<int>(*node, 5, 5, [](std::span<int> items, std::size_t first, std::size_t end) {
          for (std::size_t i = first; i < end; ++i) items[i] += static_cast<int>(i);
        });
    const Shared<int> copied = from_first(*node, Shared(std::vector<int>(node->is_coordinator() ? 3 : 0, 7)));
    EXPECT_EQ(listed(filled), (std::vector{0, 1, 2, 3, 4}));
    EXPECT_EQ(listed(copied), (std::vector{7, 7, 7}));
    EXPECT_EQ(is_one_copy(*node, filled[0]), !is_full || node->is_coordinator());
    EXPECT_EQ(is_one_copy(*node, copied[0]), !is_full || node->is_coordinator());
  }
}

TEST_F(SharedLists, MoreThanANodeHasIsRefusedOnAllItsRanks) {
  EXPECT_EQ(test_comm().shared_memory(std::size_t{1} << 50), nullptr);
}

}  // namespace
}  // namespace roughcut
