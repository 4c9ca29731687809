#pragma once

#include <span>
#include <string>
#include <string_view>

#include "read/file_layout.hpp"

/// When two texts may be spellings of one category.
namespace roughcut {

/// Gives such texts one key: the `folded` text, or in a column of answers one word for Y, Yes and TRUE.
class SpellingKey {
 public:
  /// `levels` are the column's distinct texts.
  explicit SpellingKey(std::span<const std::string_view> levels);

  std::string operator()(std::string_view text) const;
  /// Whether the text means yes or no in this column.
  bool is_answer(std::string_view text) const;

 private:
  /// A bit for each pair of words for yes and no that the column uses.
  unsigned pairs_ = 0;
};

/// Whether two common spellings in a column are meant to differ: one has a capital where no habit of typing
/// puts it, as in hId, or they go with other values of another column in `rows`, which may be null.
bool differ_on_purpose(std::string_view a, std::string_view b, const TextRows* rows, std::size_t column);

}  // namespace roughcut
