#pragma once

#include <optional>
#include <string>
#include <vector>

#include "options/options.hpp"
#include "read/typing.hpp"
#include "table/column_names.hpp"

namespace roughcut {

/// What a command asks of one column.
struct ColumnRequest {
  std::string name;
  std::optional<ColumnType> forced = {};
  bool is_used = true;
  bool as_written = false;
  bool held_numbers = false;
  bool is_target = false;
};

inline TypingRules rules_for(const ColumnRequest& request, const ReadSettings& settings,
                             const FileLayout& file, std::size_t place) {
  return {settings,         file, place, request.name, request.forced, !request.is_used, request.held_numbers,
          request.is_target};
}

/// A name that is given again gets a number, as in pandas and R: a, a.1, a.2.
void make_distinct(std::vector<std::string>& names, std::vector<std::string>& notes);

/// A request for each column, as --numeric, --categorical, --text, --ignore and --target have it.
std::vector<ColumnRequest> requests_for(const Options& options, const std::vector<std::string>& names);

}  // namespace roughcut
