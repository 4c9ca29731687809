#include <algorithm>

#include "fuzzy/engines.hpp"
#include "fuzzy/point_scorer.hpp"

namespace roughcut {

Precision precision_for(const Comm& comm, const Scoring& scoring, const std::vector<Encoding>& own,
                        const Tuning& tuning) {
  std::int64_t fits = fits_float(scoring) &&
                      std::all_of(own.begin(), own.end(), [](const Encoding& e) { return fits_float(e); });
  comm.min({&fits, 1});
  return tuning.precision.value_or(fits != 0 ? Precision::float32 : Precision::float64);
}

std::unique_ptr<FuzzyScorer> make_block_scorer(const Run& run, const Scoring& scoring, Table& attributes,
                                               const Tuning& tuning) {
  const auto encoded = [&](Column column) { return encode(std::move(column), scoring.relation); };
  // A closed attribute has log n planes, all of which fit float32, so those are made a batch at a time.
  const bool closed = scoring.relation.closure == Closure::attribute;
  std::vector<Encoding> encodings(attributes.columns.size());
  if (!closed) encodings = convert_own_columns(attributes, encoded);
  const Precision precision = precision_for(run.comm, scoring, encodings, tuning);

  std::vector<Axis> axes(!closed && suits_points(scoring, tuning) ? encodings.size() : 0);
#pragma omp parallel for schedule(dynamic) if (!axes.empty())
  for (std::size_t place = 0; place < axes.size(); ++place) {
    if (encodings[place].shape != Shape::triangle) continue;
    Axis axis = Axis::of(encodings[place].cells);
    const bool has_few_values = 8 * axis.positions.size() <= scoring.rows();
    if (has_few_values || scoring.rows() >= 6 * tuning.fewest_point_rows) axes[place] = std::move(axis);
  }

  auto engine = make_block_engine(run, scoring, static_cast<int>(encodings.size()), attributes.memory,
                                  precision, tuning);
  const std::size_t batch =
      closed ? std::max<std::size_t>(run.comm.size(), (1 << 17) / scoring.rows()) : encodings.size();
  for (std::size_t first = 0; first < encodings.size(); first += batch) {
    const std::span some = std::span(encodings).subspan(first, std::min(batch, encodings.size() - first));
    for (std::size_t i = 0; i < some.size(); ++i) {
      Column& column = attributes.columns[first + i];
      if (!column.values.empty()) some[i] = encoded({"", column.type, std::move(column.values)});
    }
    engine->set_attributes(first, some);
  }
  if (axes.empty()) return engine;
  return make_point_scorer(run, scoring, std::move(engine), std::move(axes), attributes.owners, precision,
                           tuning);
}

}  // namespace roughcut
