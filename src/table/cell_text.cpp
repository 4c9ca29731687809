#include "table/cell_text.hpp"

#include <fmt/format.h>

#include <chrono>

namespace roughcut {
namespace {

std::string clock_text(double seconds) {
  const auto micros = std::llround(seconds * 1e6);
  std::string text = fmt::format("{:02}:{:02}:{:02}", micros / 3'600'000'000, micros / 60'000'000 % 60,
                                 micros / 1'000'000 % 60);
  if (micros % 1'000'000 != 0) text += fmt::format(".{:06}", micros % 1'000'000);
  return text;
}

std::string date_text(double seconds) {
  const double days = std::floor(seconds / day_seconds);
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{static_cast<int>(days)}}};
  std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (seconds > days * day_seconds) text.append(1, ' ').append(clock_text(seconds - days * day_seconds));
  return text;
}

}  // namespace

std::string cell_text(const Column& column, double cell) {
  if (is_missing(cell)) return "";
  if (column.type == ColumnType::categorical) return column.levels[static_cast<std::size_t>(cell)];
  const bool fits_calendar = std::abs(cell) < 3e11;
  if (column.quantity == Quantity::date && fits_calendar) return date_text(cell);
  if (column.quantity == Quantity::time && fits_calendar)
    return cell < 0 ? '-' + clock_text(-cell) : clock_text(cell);
  return fmt::format("{}", cell);
}

}  // namespace roughcut
