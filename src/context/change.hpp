#pragma once

#include "context/context.hpp"

namespace roughcut::formal {

/// How a context came from an earlier one. What stayed kept its order, and comes before what is new.
struct Change {
  /// The earlier context with the new attributes added, and with neither objects nor attributes dropped.
  /// Of its attributes, those from `first_new_attribute` on are new.
  Context widened;
  std::size_t first_new_attribute = 0;
  /// Places in `widened`, ascending.
  std::vector<std::uint32_t> kept_attributes;
  std::vector<std::uint32_t> kept_objects;
};

/// The present places of those attributes of `widened` that stayed.
std::vector<int> places_after(const Change& change, const std::vector<int>& attributes);

/// Carries the earlier objects' conflicts over to the distinct objects of the context as it is `now`.
/// Dropped and added objects cost a look at those alone. A count is left unknown only if its object is new,
/// or has an attribute that came or went.
struct ConflictUpdate {
  const Change& change;
  const std::vector<std::int64_t>& earlier_counts;
  const Context& now;
  const DistinctObjects& objects;
  const Comm& comm;

  /// Collective. The conflicts under all attributes.
  Conflicts under_all() const;
  /// Collective. The conflicts under what stayed of an earlier sufficient subset.
  Conflicts under_rest_of(const std::vector<int>& sufficient) const;

 private:
  Conflicts carry(const std::vector<int>& earlier, const std::vector<int>& come,
                  std::vector<int> present) const;
};

}  // namespace roughcut::formal
