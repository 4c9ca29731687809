#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace roughcut {

/// Finds the columns that users name, by header, or else by position from 1 or by a pattern in which `*`
/// stands for any text. `where` starts the usage Error for an unknown one: "--target", say.
class ColumnNames {
 public:
  explicit ColumnNames(std::vector<std::string> names);

  bool is_header(const std::string& word) const { return places_.contains(word); }
  /// The headers that a pattern fits, in order. None for a word that is a header, or has no `*`.
  std::vector<std::string> matching(const std::string& word) const;
  /// A pattern must fit just one column.
  std::size_t find(const std::string& word, std::string_view where) const;
  /// The items of comma-separated lists. A value that is a header is taken whole, commas and all. A pattern
  /// gives the headers that it fits and that have not come yet.
  std::vector<std::string> items(const std::vector<std::string>& lists) const;
  /// Each column of such lists, once, in the order given.
  std::vector<std::size_t> find_all(const std::vector<std::string>& lists, std::string_view where) const;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace roughcut
