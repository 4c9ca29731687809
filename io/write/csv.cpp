#include "write/csv.hpp"

#include <algorithm>

#include "text/words.hpp"

namespace roughcut {
namespace {

bool would_run_as_formula(std::string_view text) {
  text = trim(text);
  if (text.size() < 2) return false;
  if (text[0] == '=' || text[0] == '@') return true;
  if (text[0] != '+' && text[0] != '-') return false;
  if (text.find_first_not_of("+-") == std::string_view::npos) return false;
  // A signed number holds no name to call, and a second sign only in its exponent.
  if (text.find_first_of("0123456789") == std::string_view::npos) return true;
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool in_exponent = (text[i] == '+' || text[i] == '-') && (text[i - 1] == 'e' || text[i - 1] == 'E');
    const bool of_number = std::string_view("0123456789.,' %$").find(text[i]) != std::string_view::npos ||
                           static_cast<unsigned char>(text[i]) >= 0x80 ||
                           (i > 1 && (text[i] == 'e' || text[i] == 'E'));
    if (!in_exponent && !of_number) return true;
  }
  return false;
}

/// Text that looks guarded already is guarded again, so that reading gives it back.
bool needs_guard(std::string_view text) {
  return would_run_as_formula(text.substr(std::min(text.find_first_not_of('\''), text.size())));
}

}  // namespace

std::string_view without_formula_guard(std::string_view cell) {
  return cell.starts_with('\'') && needs_guard(cell) ? cell.substr(1) : cell;
}

std::string csv_cell(std::string_view text, char separator) {
  const std::string_view guard = needs_guard(text) ? "'" : "";
  // Other separators are quoted too, so that no reader takes them for the file's own.
  if (text.find_first_of("\"\r\n,;\t|") == std::string_view::npos &&
      text.find(separator) == std::string_view::npos) {
    return std::string(guard).append(text);
  }
  std::string cell(1, '"');
  cell += guard;
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell += '"';
}

std::string csv_row(const std::vector<std::string>& cells, char separator) {
  std::string row;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0) row += separator;
    row += csv_cell(cells[i], separator);
  }
  // Readers skip a row of nothing but separators.
  if (row.size() + 1 == cells.size()) row.insert(0, 2, '"');
  return row += '\n';
}

}  // namespace roughcut
