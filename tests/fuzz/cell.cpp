#include <cstdint>

#include "read/date_pattern.hpp"
#include "read/dates.hpp"
#include "read/numbers.hpp"
#include "read/records.hpp"
#include "table/cell_text.hpp"
#include "whole_table.hpp"
#include "write/csv.hpp"

/// One cell as a number, a date and text. What is written must read back the same.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace roughcut;
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  is_infinite(text);
  for (const char decimal : {'.', ','}) {
    const auto number = parse_number(text, decimal);
    if (number) fuzz::require(number_value(cell_text({}, number->value), '.') == number->value);
  }
  for (const DateOrder order : date_orders) {
    const auto moment = parse_moment(text, order);
    // A zone can push a date out of the years that four digits spell, and rounding a time out of five.
    if (!moment || moment->seconds < -6e10 || moment->seconds > 2.5e11) continue;
    const auto again =
        parse_moment(cell_text({.name = "", .quantity = moment->quantity}, moment->seconds), order);
    if (moment->quantity == Quantity::time && std::abs(moment->seconds) > 3.5e8) continue;
    fuzz::require(again && std::abs(again->seconds - moment->seconds) < 1e-4);
  }
  // The text before a line break is an ARFF date pattern for the rest.
  if (const std::size_t cut = text.find('\n'); cut != std::string_view::npos) {
    const auto moment = parse_by_pattern(text.substr(cut + 1), text.substr(0, cut));
    fuzz::require(!moment || std::abs(moment->seconds) < 3e11);
  }
  // Reading trims every cell, so only trimmed text can come back the same.
  const std::string_view trimmed = without_spaces(text);
  const std::string row = csv_row({std::string(trimmed), "end"});
  const std::vector<std::string> cells = CellCursor(row, {}).take_record();
  fuzz::require(cells.size() == 2 && (cells[0] == trimmed || cells[0].starts_with('\'')));
  return 0;
}
