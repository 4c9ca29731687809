#pragma once

#include <boost/mpi/communicator.hpp>

#include "parallel/comm.hpp"

namespace roughcut {

/// The ranks of an MPI communicator. Only the thread that calls the library uses it, so MPI_THREAD_FUNNELED
/// is enough. It sends messages with the tags 1 and 2: duplicate a communicator that has your own in flight.
class MpiComm : public Comm {
 public:
  /// The communicator must outlive this.
  explicit MpiComm(MPI_Comm ranks);
  explicit MpiComm(const boost::mpi::communicator& ranks);

  std::unique_ptr<Comm> split(int group) const override;
  std::unique_ptr<Comm> split_by_node() const override;
  std::shared_ptr<void> shared_memory(std::size_t bytes) const override;
  std::uint64_t shareable_bytes() const override;
  std::unique_ptr<Transfer> start_fold(std::span<std::int64_t> values, Fold how,
                                       std::optional<int> root) const override;

 private:
  void fold(std::span<std::int64_t> values, Fold how) const override;
  void broadcast_bytes(std::span<std::byte> bytes, int root) const override;
  void gather_bytes(std::span<const std::byte> own, const MakeRoom& make_room) const override;
  void exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                      const MakeRoom& make_room) const override;
  void send_bytes(std::span<const std::byte> bytes, int destination) const override;
  void receive_bytes(int source, const MakeRoom& make_room) const override;

  boost::mpi::communicator all_;
};

}  // namespace roughcut
