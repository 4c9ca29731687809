#include "reference/granules.hpp"

#include <algorithm>
#include <array>

namespace roughcut::reference {

using formal::has_bit;

std::vector<std::int64_t> conflict_counts(const formal::Context& context,
                                          const std::vector<int>& attributes) {
  std::vector<std::int64_t> counts(context.objects());
  for (std::size_t x = 0; x < counts.size(); ++x) {
    for (std::size_t y = 0; y < counts.size(); ++y) {
      const auto tells_apart = [&](int attribute) {
        const bool in_x = has_bit(context.incidence.row(x), attribute);
        const bool in_y = has_bit(context.incidence.row(y), attribute);
        return context.three_way ? in_x != in_y : in_x && !in_y;
      };
      if (context.has_classes() && context.classes[x] == context.classes[y]) continue;
      if (std::none_of(attributes.begin(), attributes.end(), tells_apart)) ++counts[x];
    }
  }
  return counts;
}

double context_score(const formal::Context& context, const std::vector<int>& attributes) {
  const auto n = static_cast<double>(context.objects());
  double score = 0;
  for (const std::int64_t count : conflict_counts(context, attributes)) {
    score +=
        context.has_classes() ? static_cast<double>(count) : -std::log2(static_cast<double>(count) / n) / n;
  }
  return score;
}

formal::Context random_context(Random& random, std::size_t objects, std::size_t attributes) {
  formal::BitMatrix holders(attributes, objects);
  const double density = std::array{0.05, 0.2, 0.6, 1.2}[random.below(4)];
  for (std::size_t attribute = 0; attribute < attributes; ++attribute) {
    const double share = density * random.uniform();
    const std::size_t model = random.below(8) == 0 ? random.below(attribute + 1) : attribute;
    for (std::size_t object = 0; object < objects; ++object) {
      if (model < attribute ? has_bit(holders.row(model), object) : random.uniform() < share) {
        formal::set_bit(holders.row(attribute), object);
      }
    }
  }
  std::vector<std::uint32_t> rows = first_places<std::uint32_t>(objects);
  const double repeated = random.uniform() * random.uniform();
  for (std::uint32_t& row : rows) {
    if (random.uniform() < repeated) row = random.below(1 + random.below(row + 1));
  }
  formal::Context context{holders.transposed(Comm()).select_rows(Comm(), rows), {}, random.below(3) == 0};
  if (const std::size_t classes = std::array{0, 0, 0, 2, 5, 100}[random.below(6)]; classes > 0) {
    for (std::size_t object = 0; object < objects; ++object)
      context.classes.push_back(static_cast<std::int32_t>(random.below(classes)));
  }
  return context;
}

}  // namespace roughcut::reference
