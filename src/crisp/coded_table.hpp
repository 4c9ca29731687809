#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "parallel/layout.hpp"
#include "table/discretize.hpp"

namespace roughcut {

/// A column of codes, in a byte each where they fit.
class Codes {
 public:
  Codes() = default;
  /// Every code is below `levels`.
  Codes(std::span<const Code> codes, Code levels);

  Code levels() const { return levels_; }
  std::size_t size() const { return narrow_.size() + wide_.size(); }
  Code operator[](std::size_t row) const { return is_narrow() ? narrow_[row] : wide_[row]; }
  /// Calls `use` with a pointer to the codes as they are stored.
  template <class Use>
  auto visit(const Use& use) const {
    return is_narrow() ? use(narrow_.data()) : use(wide_.data());
  }
  Codes at_rows(std::span<const Row> rows) const;

 private:
  bool is_narrow() const { return levels_ <= 256; }

  Code levels_ = 0;
  std::vector<std::uint8_t> narrow_;
  std::vector<Code> wide_;
};

inline Codes coded(const Coding& coding, const Column& column) {
  return {encode(coding, column), coding.unseen() + 1};
}

/// Discrete rows, or one rank's share of them. With no target, all are of class 0.
struct CodedTable {
  std::vector<Codes> columns;
  std::vector<std::int32_t> classes;

  std::size_t rows() const { return classes.size(); }
  int attributes() const { return static_cast<int>(columns.size()); }
  CodedTable at_rows(std::span<const Row> chosen) const;
};

}  // namespace roughcut
