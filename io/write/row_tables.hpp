#pragma once

#include "api/evaluate.hpp"
#include "api/score.hpp"
#include "output_file.hpp"

namespace roughcut {

/// Each row's term and its memberships in the approximations, as CSV. Commits the file.
void write_row_terms(const RowScores& report, OutputFile& file);

/// The same for every test row's predictions.
void write_predictions(const Evaluation& evaluation, OutputFile& file);

}  // namespace roughcut
