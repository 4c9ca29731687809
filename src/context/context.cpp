#include "context/context.hpp"

#include <algorithm>

#include "error.hpp"
#include "random.hpp"
#include "table/column.hpp"
#include "table/equal_rows.hpp"

namespace roughcut::formal {
namespace {

/// Sums of fixed-point logarithms over this many objects keep 31 binary places in 64 bits.
constexpr std::size_t most_objects = 50'000'000;
constexpr std::size_t most_cells = 4'000'000'000;

/// Numbers the objects at `places` by first appearance, equal ones alike. Returns each number's first place.
std::vector<std::uint32_t> number_objects(const Context& context, std::span<const std::uint32_t> places,
                                          std::vector<std::uint32_t>& numbers) {
  const auto class_at = [&](std::uint32_t place) {
    return context.has_classes() ? context.classes[place] : 0;
  };
  const auto equal = [&](std::uint32_t a, std::uint32_t b) {
    std::uint64_t differing = class_at(places[a]) ^ class_at(places[b]);
    const Bits first = context.incidence.row(places[a]);
    const Bits second = context.incidence.row(places[b]);
    for (std::size_t i = 0; i < first.size(); ++i) differing |= first[i] ^ second[i];
    return differing == 0;
  };
  const auto hash_of = [&](std::uint32_t i) {
    std::uint64_t hash = class_at(places[i]);
    for (const std::uint64_t word : context.incidence.row(places[i]))
      hash = std::rotl(hash * 0x9e3779b97f4a7c15U, 29) + word;
    return mix_bits(hash);
  };
  numbers = first_equals(places.size(), hash_of, equal);
  std::vector<std::uint32_t> firsts;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (numbers[i] == i) firsts.push_back(places[i]);
  }
  number_by_first(numbers);
  return firsts;
}

}  // namespace

void check_context_size(std::size_t objects, std::size_t attributes) {
  if (objects > most_objects) {
    throw Error(ExitCode::bad_data, "a context can have {} objects, not {}", most_objects, objects);
  }
  if (objects * attributes > most_cells) {
    throw Error(ExitCode::bad_data,
                "a context can have {} cells, and {} objects by {} attributes are more; lower --bins, or "
                "--ignore columns with many categories",
                most_cells, objects, attributes);
  }
}

DistinctObjects::DistinctObjects(const Comm& node, const Context& context)
    : DistinctObjects(node, context, first_places<std::uint32_t>(context.objects())) {}

DistinctObjects::DistinctObjects(const Comm& node, const Context& context,
                                 std::span<const std::uint32_t> places)
    : attributes(context.attributes()), first_absence_(64 * context.incidence.words_per_row()) {
  firsts = number_objects(context, places, stand_ins);
  weights.resize(firsts.size());
  for (const std::uint32_t stand_in : stand_ins) ++weights[stand_in];
  if (context.has_classes()) classes = at_rows(context.classes, firsts);

  std::vector<std::uint64_t> all(context.incidence.words_per_row());
  for (std::size_t attribute = 0; attribute < attributes; ++attribute) set_bit(all, attribute);
  literals = BitMatrix(node, firsts.size(), first_absence_ * (context.three_way ? 2 : 1),
                       [&](std::size_t object, std::span<std::uint64_t> row) {
                         const Bits had = context.incidence.row(firsts[object]);
                         for (std::size_t i = 0; i < had.size(); ++i) {
                           row[i] = had[i];
                           if (context.three_way) row[had.size() + i] = all[i] & ~had[i];
                         }
                       });
}

std::vector<std::uint64_t> DistinctObjects::literals_of(std::span<const int> subset) const {
  std::vector<std::uint64_t> bits(literals.words_per_row());
  for (const std::size_t attribute : subset) {
    for (std::size_t literal = attribute; literal < literals.columns(); literal += first_absence_)
      set_bit(bits, literal);
  }
  return bits;
}

}  // namespace roughcut::formal
