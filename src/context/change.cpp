#include "context/change.hpp"

#include <algorithm>
#include <numeric>

#include "context/granule_index.hpp"
#include "parallel/share_out.hpp"

namespace roughcut::formal {
namespace {

/// Adds `sign` times the conflicts among the context's `others` to the known `counts` of its objects at
/// `places`.
void count_among(const Context& context, std::span<const std::uint32_t> places,
                 std::span<const std::uint32_t> others, const std::vector<int>& attributes, int sign,
                 const Comm& comm, std::vector<std::int64_t>& counts) {
  if (others.empty()) return;
  std::vector<std::uint32_t> known;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (counts[i] != Conflicts::unknown) known.push_back(places[i]);
  }
  const std::unique_ptr<Comm> node = comm.split_by_node();
  const DistinctObjects queries(*node, context, known);
  const GranuleIndex index(*node, DistinctObjects(*node, context, others), attributes);
  const std::vector<std::uint64_t> subset = queries.literals_of(attributes);
  std::vector<std::int64_t> found(queries.size());
  share_out(
      comm, queries.size(), [](double) {},
      [&](const auto& next) {
        GranuleIndex::Finder finder(index);
        for (std::size_t first = 0, end = 0; next(first, end);) {
          for (std::size_t i = first; i < end; ++i) {
            found[i] = count_members(finder.granule(queries.literals.row(i), subset, queries.class_of(i)));
          }
        }
      });
  comm.sum(found);
  auto query = queries.stand_ins.begin();
  for (std::int64_t& count : counts) {
    if (count != Conflicts::unknown) count += sign * found[*query++];
  }
}

/// Whether the object's conflicts depend on these attributes.
auto dependence_on(const Context& context, const std::vector<int>& attributes) {
  std::vector<std::uint64_t> bits(context.incidence.words_per_row());
  for (const int attribute : attributes) set_bit(bits, attribute);
  return [&context, bits, always = context.three_way && !attributes.empty()](std::uint32_t object) {
    return always || intersect(context.incidence.row(object), bits);
  };
}

template <class Place>
std::vector<Place> places_between(std::size_t first, std::size_t end) {
  std::vector<Place> places(end - first);
  std::iota(places.begin(), places.end(), static_cast<Place>(first));
  return places;
}

/// -1 for one that was dropped.
int place_after(const Change& change, std::uint32_t attribute) {
  const std::vector<std::uint32_t>& kept = change.kept_attributes;
  const auto place = std::lower_bound(kept.begin(), kept.end(), attribute);
  return place != kept.end() && *place == attribute ? static_cast<int>(place - kept.begin()) : -1;
}

}  // namespace

std::vector<int> places_after(const Change& change, const std::vector<int>& attributes) {
  std::vector<int> places;
  for (const int attribute : attributes) {
    if (const int place = place_after(change, attribute); place >= 0) places.push_back(place);
  }
  return places;
}

Conflicts ConflictUpdate::under_all() const {
  // `now` may have categories first seen in the new objects. No earlier object has those, so they change
  // nothing.
  return carry(first_places<int>(change.first_new_attribute),
               places_between<int>(change.first_new_attribute, change.widened.attributes()),
               first_places<int>(now.attributes()));
}

Conflicts ConflictUpdate::under_rest_of(const std::vector<int>& sufficient) const {
  return carry(sufficient, {}, places_after(change, sufficient));
}

/// `earlier` and `come` are places in `widened`. What is left of both is `present`, in `now`.
Conflicts ConflictUpdate::carry(const std::vector<int>& earlier, const std::vector<int>& come,
                                std::vector<int> present) const {
  std::vector<int> gone;
  std::vector<int> held = come;
  for (const int attribute : earlier) (place_after(change, attribute) < 0 ? gone : held).push_back(attribute);
  const auto can_rise = dependence_on(change.widened, gone);
  const auto can_fall = dependence_on(change.widened, come);
  const std::int64_t fewest = now.has_classes() ? 0 : 1;
  const std::vector<std::uint32_t>& kept = change.kept_objects;
  std::vector<std::uint32_t> earlier_places;
  std::vector<std::int64_t> counts(objects.size(), Conflicts::unknown);
  for (std::size_t i = 0; i < objects.size() && objects.firsts[i] < kept.size(); ++i) {
    const std::uint32_t place = earlier_places.emplace_back(kept[objects.firsts[i]]);
    if (!can_rise(place) && !(earlier_counts[place] > fewest && can_fall(place)))
      counts[i] = earlier_counts[place];
  }

  if (kept.size() < earlier_counts.size()) {
    const std::vector<std::uint32_t> all = first_places<std::uint32_t>(earlier_counts.size());
    std::vector<std::uint32_t> dropped;
    std::set_difference(all.begin(), all.end(), kept.begin(), kept.end(), std::back_inserter(dropped));
    count_among(change.widened, earlier_places, dropped, held, -1, comm, counts);
  }
  count_among(now, objects.firsts, places_between<std::uint32_t>(kept.size(), now.objects()), present, 1,
              comm, counts);
  return {std::move(present), std::move(counts)};
}

}  // namespace roughcut::formal
