#include "read/signatures.hpp"

#include <array>
#include <utility>

#include "read/fault.hpp"
#include "read/records.hpp"

namespace roughcut {

bool starts_like_hdf5(std::string_view head) {
  for (std::size_t at = 0; at < head.size(); at = at == 0 ? 512 : 2 * at) {
    if (head.substr(at).starts_with("\x89HDF")) return true;
  }
  return false;
}

bool starts_like_parquet(std::string_view head) {
  // A CSV file's first name may be PAR1, so the first byte of the first page counts too.
  return head.starts_with("PAR1\x15");
}

void refuse_other_formats(std::string_view head) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> signatures{{
      {"PK\x03\x04", "a zip archive or an Excel workbook; unzip it, or save the sheet as CSV"},
      {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
      {"<?xml", "XML; save the table as CSV"},
      {"{\"", "JSON; save the table as CSV"},
      {"[{", "JSON; save the table as CSV"},
  }};
  for (const auto& [start, what] : signatures) {
    if (head.starts_with(start)) throw LineFault(0, "this is {}", what);
  }
  if (starts_like_hdf5(head) || starts_like_parquet(head)) {
    throw LineFault(
        0, "this is {} file, which must be a plain file: not compressed, piped or given an --encoding",
        starts_like_parquet(head) ? "a Parquet" : "an HDF5");
  }
  // A byte-order mark, or two letters of two bytes each.
  const auto is_wide = [&](std::size_t low, std::size_t high) {
    return head.size() >= 4 && head[high] == 0 && head[high + 2] == 0 && head[low] >= ' ' &&
           head[low + 2] >= '\t';
  };
  const bool has_mark = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
  if (has_mark || is_wide(0, 1) || is_wide(1, 0)) {
    throw LineFault(0, "a NUL byte is no part of UTF-8 text; if the file is UTF-16, add --encoding utf-16{}",
                    has_mark        ? ""
                    : is_wide(0, 1) ? "le"
                                    : "be");
  }
}

void refuse_binary(std::string_view head) {
  const std::size_t nul = head.substr(0, 4096).find('\0');
  if (nul == std::string_view::npos) return;
  throw LineFault(count_lines(head.substr(0, nul)),
                  "this is no text table, since it holds a NUL byte; unpack an archive, and save a file of "
                  "Stata, SPSS, SAS, R or another program as CSV");
}

}  // namespace roughcut
