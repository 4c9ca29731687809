#pragma once

#include <cstdint>
#include <vector>

#include "context/bit_matrix.hpp"
#include "parallel/owners.hpp"

namespace roughcut::formal {

/// Objects by yes/no attributes.
struct Context {
  BitMatrix incidence;
  /// Each object's class, from 0. Empty unless this is a decision context.
  std::vector<std::int32_t> classes = {};
  /// Whether granules must agree on absent attributes too.
  bool three_way = false;

  std::size_t objects() const { return incidence.rows(); }
  std::size_t attributes() const { return incidence.columns(); }
  bool has_classes() const { return !classes.empty(); }
};

/// Throws a `bad_data` Error for a context past the limits of docs/contexts.md.
void check_context_size(std::size_t objects, std::size_t attributes);

/// An object's conflicts under a set of attributes are the objects of its granule; in a decision context,
/// only those of other classes.
struct Conflicts {
  static constexpr std::int64_t unknown = -1;

  std::vector<int> attributes;
  /// For each of the DistinctObjects. Empty if none is known.
  std::vector<std::int64_t> counts;
};

/// Objects, those equal in attributes and class taken once. A row holds the object's literals: a bit for
/// each attribute that it has and, in a three-way context, in as many further words, one for each that it
/// lacks. Either way, y is in x's granule when y has every literal that x has.
struct DistinctObjects {
  /// Collective on the ranks of a node. Of the context's objects at `places`, or all.
  DistinctObjects(const Comm& node, const Context& context, std::span<const std::uint32_t> places);
  DistinctObjects(const Comm& node, const Context& context);

  std::size_t size() const { return weights.size(); }
  std::int32_t class_of(std::size_t object) const { return classes.empty() ? no_class : classes[object]; }
  std::size_t attribute_of(std::size_t literal) const {
    return literal < first_absence_ ? literal : literal - first_absence_;
  }
  std::vector<std::uint64_t> literals_of(std::span<const int> subset) const;

  static constexpr std::int32_t no_class = -1;

  std::size_t attributes;
  BitMatrix literals;
  std::vector<std::int32_t> classes;
  /// How many objects each stands for.
  std::vector<std::uint32_t> weights;
  /// For each of the objects given, the one that stands for it.
  std::vector<std::uint32_t> stand_ins;
  /// For each, the first of the context's objects that it stands for.
  std::vector<std::uint32_t> firsts;

 private:
  std::size_t first_absence_;
};

}  // namespace roughcut::formal
