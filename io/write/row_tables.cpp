#include "write/row_tables.hpp"

#include <fmt/format.h>

#include "write/csv.hpp"
#include "write/text_writer.hpp"

namespace roughcut {

void write_row_terms(const RowScores& report, OutputFile& file) {
  const Target& target = report.target;
  const bool has_target = target.type != TargetType::none;
  std::vector<std::string> cells{"row", "term"};
  if (has_target) {
    cells.insert(cells.end(), {"class", "lower"});
    for (const std::string& name : target.class_names) cells.push_back("upper:" + name);
  }
  TextWriter writer(file);
  writer.write(csv_row(cells));
  const auto figure = [](double value) { return fmt::format("{:.9g}", value + 0.0); };
  for (std::size_t row = 0; row < report.rows.size(); ++row) {
    cells = {std::to_string(report.rows[row] + 1), figure(report.terms[row])};
    if (has_target) {
      cells.insert(cells.end(), {target.class_names[target.classes[row]], figure(report.lower[row])});
      for (const std::vector<double>& upper : report.upper) cells.push_back(figure(upper[row]));
    }
    writer.write(csv_row(cells));
  }
  writer.commit();
}

void write_predictions(const Evaluation& evaluation, OutputFile& file) {
  const bool has_classes = !evaluation.class_names.empty();
  const auto label = [&](double answer) {
    return has_classes ? evaluation.class_names[static_cast<std::size_t>(answer)] : fmt::to_string(answer);
  };
  TextWriter writer(file);
  const auto write = [&](std::vector<std::string> cells) {
    if (!evaluation.has_several_counts) cells.pop_back();
    writer.write(csv_row(cells));
  };
  write({"row", "split", "method", "model", "noise", "actual", "prediction", "score", "count"});
  for (const Comparison& result : evaluation.results) {
    const std::string model(model_names.at(static_cast<std::size_t>(result.model)));
    for (std::size_t split = 0; split < result.predictions.size(); ++split) {
      const FoldPredictions& fold = result.predictions[split];
      for (std::size_t i = 0; i < fold.rows.size(); ++i) {
        write({fmt::to_string(fold.rows[i] + 1), fmt::to_string(split + 1), result.method, model,
               fmt::to_string(result.noise), label(fold.actual[i]), label(fold.predicted[i]),
               has_classes ? fmt::to_string(fold.scores[i]) : "",
               result.count ? fmt::to_string(*result.count) : ""});
      }
    }
  }
  writer.commit();
}

}  // namespace roughcut
