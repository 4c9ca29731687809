#include <algorithm>
#include <array>

#include "read/settings.hpp"

namespace roughcut {

bool ReadSettings::marks_gap(std::string_view text, bool declared) const {
  static constexpr std::array<std::string_view, 12> usual{"?",    "NA",   "N/A",  "n/a",  "NaN", "nan",
                                                          "null", "NULL", "#N/A", "<NA>", "NaT", "\\N"};
  const auto is_in = [&](const auto& marks) {
    return std::find(marks.begin(), marks.end(), text) != marks.end();
  };
  return text.empty() || is_in(given_gap_marks) || (usual_gap_marks && !declared && is_in(usual));
}

}  // namespace roughcut
