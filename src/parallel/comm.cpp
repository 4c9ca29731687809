#include "parallel/comm.hpp"

#include <omp.h>

#include <cstring>

#include "error.hpp"

namespace roughcut {

void Comm::together(const std::function<void()>& work) const {
  std::int64_t first_failed = size_;
  ExitCode code{};
  std::string message;
  try {
    work();
  } catch (const Error& error) {
    first_failed = rank_;
    code = error.code();
    message = error.what();
  }
  min({&first_failed, 1});
  if (first_failed == size_) return;
  const int root = static_cast<int>(first_failed);
  broadcast(message, root);
  throw Error(broadcast_value(code, root), "{}", message);
}

void Comm::on_coordinator(const std::function<void()>& work) const {
  together([&] {
    if (is_coordinator()) work();
  });
}

void Comm::sum(std::span<std::uint64_t> values) const {
  sum({reinterpret_cast<std::int64_t*>(values.data()), values.size()});
}

void Comm::sum(std::span<std::uint32_t> values) const {
  if (size_ == 1 || values.empty()) return;
  // Two to a word: no sum reaches 2^32, so nothing carries.
  std::vector<std::uint64_t> words(values.size() / 2 + values.size() % 2);
  std::memcpy(words.data(), values.data(), values.size_bytes());
  sum(words);
  std::memcpy(values.data(), words.data(), values.size_bytes());
}

void Comm::sum(std::span<ExactSum> values) const {
  sum({reinterpret_cast<std::int64_t*>(values.data()), 2 * values.size()});
}

std::size_t Comm::most_threads() const {
  std::int64_t threads = omp_get_max_threads();
  max({&threads, 1});
  return threads;
}

}  // namespace roughcut
