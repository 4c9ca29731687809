#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "exact_sum.hpp"
#include "table/column.hpp"

namespace roughcut {

/// Whether mpirun, srun or the like started this process, and offers it other ranks to join.
bool has_launcher();

/// The ranks of the job. Every call but `send` and `receive` is collective. Rank 0 is the coordinator.
class World {
 public:
  /// Starts MPI, which a process can do once. A process that no launcher started is a world of one and has no
  /// MPI at all, so code that calls MPI itself must do so only if `size() > 1`.
  World();
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_coordinator() const { return rank_ == 0; }

  /// Throws if Slurm started this process as one of several tasks, and MPI made it a job of its own.
  void check_launch() const;

  /// Runs `work`, which must make no collective call. If it throws an Error on any rank, all ranks throw
  /// that of the lowest. An Error thrown outside this must be one that every rank throws.
  void together(const std::function<void()>& work) const;
  /// The same, for work that the coordinator does alone.
  void on_coordinator(const std::function<void()>& work) const;
  [[noreturn]] void abort(int code) const;
  /// Ends the process in order, but without unwinding its stack.
  [[noreturn]] void exit(int code) const;

  template <class T>
  void broadcast(std::vector<T>& values, int root = 0) const {
    values.resize(broadcast_value(values.size(), root));
    broadcast_bytes(writable(std::span(values)), root);
  }
  template <class T>
  T broadcast_value(T value, int root = 0) const {
    broadcast_bytes(writable(std::span(&value, 1)), root);
    return value;
  }
  void broadcast(std::string& text, int root = 0) const;
  void broadcast(std::vector<std::string>& texts, int root = 0) const;
  /// Copies a column's values and levels from its owner. Small whole numbers and gaps travel as a byte each.
  void broadcast(Column& column, int root) const;

  void sum(std::span<std::int64_t> values) const;
  /// Modulo 2^64.
  void sum(std::span<std::uint64_t> values) const;
  void sum(std::span<ExactSum> values) const;
  void max(std::span<std::int64_t> values) const;
  void min(std::span<std::int64_t> values) const;

  /// Every rank's values, by rank.
  template <class T>
  std::vector<std::vector<T>> all_gather(const std::vector<T>& values) const {
    return exchange_spans(std::vector<std::span<const T>>(size_, std::span(values)));
  }
  std::vector<std::vector<std::string>> all_gather(const std::vector<std::string>& texts) const;

  /// Sends `outgoing[r]` to rank r, and returns what each rank sent here.
  template <class T>
  std::vector<std::vector<T>> exchange(const std::vector<std::vector<T>>& outgoing) const {
    return exchange_spans(std::vector<std::span<const T>>(outgoing.begin(), outgoing.end()));
  }
  template <class T>
  std::vector<std::vector<T>> exchange_spans(const std::vector<std::span<const T>>& outgoing) const {
    std::vector<std::vector<T>> incoming;
    exchange_into(outgoing, incoming);
    return incoming;
  }
  /// The same, using the memory of `incoming` again.
  template <class T>
  void exchange_into(const std::vector<std::span<const T>>& outgoing,
                     std::vector<std::vector<T>>& incoming) const {
    std::vector<std::span<const std::byte>> sent;
    sent.reserve(size_);
    for (const auto& values : outgoing) sent.push_back(std::as_bytes(values));
    incoming.resize(size_);
    exchange_bytes(sent, [&](int source, std::size_t bytes) {
      incoming[source].resize(bytes / sizeof(T));
      return writable(std::span(incoming[source]));
    });
  }

  template <class T>
  void send(const std::vector<T>& values, int destination) const {
    send_bytes(std::as_bytes(std::span(values)), destination);
  }
  template <class T>
  std::vector<T> receive(int source) const {
    std::vector<T> values;
    receive_bytes(source, [&](int, std::size_t bytes) {
      values.resize(bytes / sizeof(T));
      return writable(std::span(values));
    });
    return values;
  }

  /// The ranks on this rank's node, itself included.
  int ranks_on_node() const;
  /// The most OpenMP threads that any rank has.
  std::size_t most_threads() const;
  /// This rank's fair share of the cores that it is allowed on, at least 1.
  int core_share() const;

 private:
  using MakeRoom = std::function<std::span<std::byte>(int source, std::size_t bytes)>;

  template <class T>
  static std::span<std::byte> writable(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    return std::as_writable_bytes(values);
  }
  void broadcast_bytes(std::span<std::byte> bytes, int root) const;
  void exchange_bytes(const std::vector<std::span<const std::byte>>& outgoing,
                      const MakeRoom& make_room) const;
  void send_bytes(std::span<const std::byte> bytes, int destination) const;
  void receive_bytes(int source, const MakeRoom& make_room) const;

  int rank_ = 0;
  int size_ = 1;
};

}  // namespace roughcut
