#include "crisp/coded_table.hpp"

namespace roughcut {
namespace {

template <class T>
std::vector<T> picked(const std::vector<T>& values, std::span<const Row> rows) {
  std::vector<T> chosen(values.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = values[rows[i]];
  return chosen;
}

}  // namespace

Codes::Codes(std::span<const Code> codes, Code levels) : levels_(levels) {
  if (is_narrow()) {
    narrow_.assign(codes.begin(), codes.end());
  } else {
    wide_.assign(codes.begin(), codes.end());
  }
}

Codes Codes::at_rows(std::span<const Row> rows) const {
  Codes chosen;
  chosen.levels_ = levels_;
  chosen.narrow_ = picked(narrow_, rows);
  chosen.wide_ = picked(wide_, rows);
  return chosen;
}

CodedTable CodedTable::at_rows(std::span<const Row> chosen) const {
  CodedTable table{{}, picked(classes, chosen)};
  table.columns.reserve(columns.size());
  for (const Codes& column : columns) table.columns.push_back(column.at_rows(chosen));
  return table;
}

}  // namespace roughcut
