#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace roughcut {

struct ChartPoint {
  double x = 0;
  double y = 0;
  /// A point with a label gets a mark, and shows the label under the pointer.
  std::string label = {};
};

struct ChartLine {
  std::string name;
  std::vector<ChartPoint> points;
  bool is_guide = false;
};

struct Chart {
  std::string x_title;
  std::string y_title;
  std::vector<ChartLine> lines;
  bool whole_x = false;
};

/// Builds one HTML file with no script and nothing to fetch. Every string that it is given is plain text.
class Page {
 public:
  using Rows = std::vector<std::vector<std::string>>;

  Page(std::string_view headline, std::string_view byline);

  void heading(std::string_view text);
  /// `style` is "", "lead", "warning" or "aside".
  void paragraph(std::string_view text, std::string_view style = "");
  void names(const std::vector<std::string>& items);
  /// The first row has the headings, and `alignment` an 'l' or 'r' for each column. `bars` has a length for
  /// each further row, or nothing. A long table is folded after its first rows.
  void table(const Rows& rows, std::string_view alignment, const std::vector<double>& bars = {});
  /// Charts that follow each other stand side by side where there is room.
  void chart(const Chart& chart);

  std::string html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace roughcut
