#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "exact_sum.hpp"
#include "parallel/record.hpp"

namespace roughcut {

/// A list whose items can be sent as they lie in memory.
template <class T>
concept PlainList = std::is_trivially_copyable_v<typename T::value_type> && requires(T list) {
  list.resize(0);
  list.data();
};

/// A collective call that goes on in the background. Its values must stay in place until it is waited for.
class Transfer {
 public:
  virtual ~Transfer() = default;
  virtual void wait() {}
  /// MPI moves data only while it is being called, so call this now and then during long work.
  virtual void poll() {}
};

/// The processes, or *ranks*, that work on one job. Rank 0 is the *coordinator*. Every call but `send` and
/// `receive` is collective: all ranks must make it, in the same order.
///
/// `Comm()` is one process alone, and needs no MPI. `MpiComm` is the same over an MPI communicator.
class Comm {
 public:
  enum class Fold { sum, max, min, bit_or };

  Comm() = default;
  Comm(const Comm&) = delete;
  Comm& operator=(const Comm&) = delete;
  virtual ~Comm() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_coordinator() const { return rank_ == 0; }

  /// The ranks that give the same `group`, in their present order.
  virtual std::unique_ptr<Comm> split(int /*group*/) const { return std::make_unique<Comm>(); }
  /// The ranks on this one's node, in their present order.
  virtual std::unique_ptr<Comm> split_by_node() const { return std::make_unique<Comm>(); }
  /// For the ranks of one node: zeroed memory that all of them see, or null on all if there is no room for
  /// it. Freeing it is not collective.
  virtual std::shared_ptr<void> shared_memory(std::size_t /*bytes*/) const { return nullptr; }
  /// The bytes that are left for such memory. Not collective.
  virtual std::uint64_t shareable_bytes() const { return 0; }
  /// Waits for all ranks, and so for what they have written to shared memory.
  void barrier() const {
    together([] {});
  }

  /// Runs `work`, which must make no collective call. If it throws an Error on any rank, all ranks throw
  /// that of the lowest. An Error thrown outside this must be one that every rank throws.
  void together(const std::function<void()>& work) const;
  /// The same, for work that the coordinator does alone.
  void on_coordinator(const std::function<void()>& work) const;

  /// Gives every rank the root's value: a list, or anything that a Record can hold.
  template <class T>
  void broadcast(T& value, int root = 0) const {
    if (size_ == 1) return;
    if constexpr (PlainList<T>) {
      value.resize(broadcast_value(value.size(), root));
      broadcast_in_place(std::span(value), root);
    } else {
      Record record = rank_ == root ? pack(value) : Record();
      broadcast(record, root);
      if (rank_ != root) unpack(record, value);
    }
  }
  template <class T>
  T broadcast_value(T value, int root = 0) const {
    broadcast_in_place(std::span(&value, 1), root);
    return value;
  }
  template <class T>
  void broadcast_in_place(std::span<T> values, int root) const {
    static_assert(std::is_trivially_copyable_v<T>);
    broadcast_bytes(std::as_writable_bytes(values), root);
  }

  /// These replace each value by its fold over all ranks. Only whole numbers are folded, so the order of the
  /// ranks cannot change a bit. Unsigned sums wrap around, but one of 32 bits must not reach 2^32.
  void sum(std::span<std::int64_t> values) const { fold(values, Fold::sum); }
  void sum(std::span<std::uint64_t> values) const;
  void sum(std::span<std::uint32_t> values) const;
  void sum(std::span<ExactSum> values) const;
  void max(std::span<std::int64_t> values) const { fold(values, Fold::max); }
  void min(std::span<std::int64_t> values) const { fold(values, Fold::min); }
  /// Starts to fold the values for every rank, or for just the `root`.
  virtual std::unique_ptr<Transfer> start_fold(std::span<std::int64_t> /*values*/, Fold /*how*/,
                                               std::optional<int> /*root*/) const {
    return std::make_unique<Transfer>();
  }

  /// Every rank's values, by rank.
  template <class T>
  std::vector<std::vector<T>> all_gather(std::vector<T> values) const {
    std::vector<std::vector<T>> all(size_);
    if (size_ == 1) {
      all[0] = std::move(values);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      gather_bytes(std::as_bytes(std::span(values)), room_in(all));
    } else {
      const std::vector<Record> records = all_gather(pack(values));
      for (int rank = 0; rank < size_; ++rank) unpack(records[rank], all[rank]);
    }
    return all;
  }

  /// Sends `outgoing[r]` to rank r, and returns what each rank sent here.
  template <class T>
  std::vector<std::vector<T>> exchange(std::vector<std::vector<T>> outgoing) const {
    std::vector<std::vector<T>> incoming;
    exchange_with_others({outgoing.begin(), outgoing.end()}, incoming);
    incoming[rank_] = std::move(outgoing[rank_]);
    return incoming;
  }
  /// The same without this rank's own part, using the memory of `incoming` again.
  template <class T>
  void exchange_with_others(const std::vector<std::span<const std::type_identity_t<T>>>& outgoing,
                            std::vector<std::vector<T>>& incoming) const {
    std::vector<std::span<const std::byte>> sent;
    sent.reserve(size_);
    for (const auto& values : outgoing) sent.push_back(std::as_bytes(values));
    incoming.resize(size_);
    exchange_bytes(sent, room_in(incoming));
  }

  /// Gives rank `to` the value that rank `from` has. Only those two need to call it.
  template <class T>
  void pass(T& value, int from, int to) const {
    if (from == to) return;
    if (rank_ == from) send(value, to);
    if (rank_ == to) value = receive<T>(from);
  }
  template <class T>
  void send(const T& value, int destination) const {
    if constexpr (PlainList<T>) {
      send_bytes(std::as_bytes(std::span(value)), destination);
    } else {
      send(pack(value), destination);
    }
  }
  template <class T>
  T receive(int source) const {
    std::vector<T> values(1);
    if constexpr (PlainList<T>) {
      receive_bytes(source, [room = room_in(values)](int, std::size_t bytes) { return room(0, bytes); });
    } else {
      unpack(receive<Record>(source), values[0]);
    }
    return std::move(values[0]);
  }

  /// The most OpenMP threads that any rank has.
  std::size_t most_threads() const;

 protected:
  /// Returns the memory for so many bytes from that rank.
  using MakeRoom = std::function<std::span<std::byte>(int source, std::size_t bytes)>;

  Comm(int rank, int size) : rank_(rank), size_(size) {}

  // What moves between the ranks. One process alone has nothing to move.
  virtual void fold(std::span<std::int64_t> /*values*/, Fold /*how*/) const {}
  virtual void broadcast_bytes(std::span<std::byte> /*bytes*/, int /*root*/) const {}
  virtual void gather_bytes(std::span<const std::byte> /*own*/, const MakeRoom& /*make_room*/) const {}
  virtual void exchange_bytes(const std::vector<std::span<const std::byte>>& /*outgoing*/,
                              const MakeRoom& /*make_room*/) const {}
  virtual void send_bytes(std::span<const std::byte> /*bytes*/, int /*destination*/) const {}
  virtual void receive_bytes(int /*source*/, const MakeRoom& /*make_room*/) const {}

 private:
  template <PlainList List>
  static MakeRoom room_in(std::vector<List>& lists) {
    return [&lists](int source, std::size_t bytes) {
      lists[source].resize(bytes / sizeof(typename List::value_type));
      return std::as_writable_bytes(std::span(lists[source]));
    };
  }

  int rank_ = 0;
  int size_ = 1;
};

/// The parts, end to end.
template <class T>
std::vector<T> joined(const std::vector<std::vector<T>>& parts) {
  std::vector<T> all;
  for (const std::vector<T>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}
template <class T>
std::vector<T> joined(std::vector<std::vector<T>>&& parts) {
  return parts.size() == 1 ? std::move(parts[0]) : joined(parts);
}

}  // namespace roughcut
