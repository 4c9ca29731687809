#include "read/fingerprint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "random.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "read/fingerprint.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This file is read once for each instruction set, and all share this part.
#ifndef ROUGHCUT_RUN_SUMS
#define ROUGHCUT_RUN_SUMS
namespace roughcut {
namespace {

constexpr std::size_t run_cells = 256;

/// They tie each cell to its place in a run.
constexpr auto keys = [] {
  std::array<std::uint64_t, run_cells> all{};
  for (std::size_t i = 0; i < run_cells; ++i) all[i] = mix_bits(i + 1);
  return all;
}();

/// Sums of products of keyed halves, as in UMAC's NH, which the compiler turns into vector code.
struct RunSums {
  std::uint64_t products = 0;
  std::uint64_t sum = 0;

  /// `times` is 1, or -1 to take a cell out.
  void add(double cell, std::size_t place, std::uint64_t times = 1) {
    const auto bits = std::bit_cast<std::uint64_t>(cell + 0.0);
    const std::uint64_t keyed = bits ^ keys[place];
    products += times * (keyed & 0xffffffffU) * (keyed >> 32);
    sum += times * bits;
  }
  std::uint64_t mixed_into(std::uint64_t hash) const { return mix_bits(mix_bits(hash + products) + sum); }
};

}  // namespace
}  // namespace roughcut
#endif

HWY_BEFORE_NAMESPACE();
namespace roughcut::HWY_NAMESPACE {

std::uint64_t with_dense_cells(std::uint64_t hash, std::span<const double> values) {
  for (std::size_t first = 0; first < values.size(); first += run_cells) {
    const std::size_t count = std::min(run_cells, values.size() - first);
    RunSums sums;
    for (std::size_t i = 0; i < count; ++i) sums.add(values[first + i], i);
    hash = sums.mixed_into(hash);
  }
  return hash;
}

}  // namespace roughcut::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace roughcut {
namespace {

HWY_EXPORT(with_dense_cells);

std::uint64_t with_text(std::uint64_t hash, const std::string& text) {
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3U;
  return mix_bits(hash + text.size());
}

/// The same hash, from runs of usual cells in which the listed ones are replaced.
std::uint64_t with_sparse_cells(std::uint64_t hash, std::span<const double> values,
                                const SparseRows& sparse) {
  const double usual = values[sparse.usual];
  RunSums full_run;
  for (std::size_t i = 0; i < run_cells; ++i) full_run.add(usual, i);
  for (std::size_t first = 0, next = 0; first < sparse.total; first += run_cells) {
    RunSums sums = full_run;
    for (std::size_t i = sparse.total - first; i < run_cells; ++i) sums.add(usual, i, -1);
    for (; next < values.size() && sparse.listed[next] < first + run_cells; ++next) {
      sums.add(usual, sparse.listed[next] - first, -1);
      sums.add(values[next], sparse.listed[next] - first);
    }
    hash = sums.mixed_into(hash);
  }
  return hash;
}

}  // namespace

std::uint64_t fingerprint_of(const Column& column) {
  const SparseRows& sparse = column.sparse;
  auto hash = static_cast<std::uint64_t>(column.type);
  hash = sparse.is_sparse() ? with_sparse_cells(hash, column.values, sparse)
                            : HWY_DYNAMIC_DISPATCH(with_dense_cells)(hash, column.values);
  hash = with_text(hash, column.name);
  for (const std::string& level : column.levels) hash = with_text(hash, level);
  return hash;
}

std::string fingerprint_of(const Comm& comm, const Table& table) {
  std::uint64_t hash = 0;
  for (const std::uint64_t part :
       from_owners(comm, table, [](const Column& column) { return fingerprint_of(column); }))
    hash = mix_bits(hash + part);
  return fmt::format("{:016x}", hash);
}

}  // namespace roughcut
#endif
