#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

#include "read/block.hpp"
#include "read/file_layout.hpp"
#include "read/limits.hpp"

/// Each text format's part in `find_layout` and `parse_block`. All throw LineFault.
/// A layout is none if the head ends too soon.
namespace roughcut {

std::optional<FileLayout> delimited_layout(std::string_view head, bool is_whole,
                                           const ReadSettings& settings);
void parse_delimited(std::string_view text, const FileLayout& layout, Block& block);

bool looks_like_arff(std::string_view head);
std::optional<FileLayout> arff_layout(std::string_view head, bool is_whole);
void parse_arff(std::string_view text, const FileLayout& layout, Block& block);

bool looks_like_cxt(std::string_view head);
std::optional<FileLayout> cxt_layout(std::string_view head, bool is_whole);
void parse_cxt(std::string_view text, const FileLayout& layout, Block& block);

/// What only a reading of all LIBSVM rows tells.
struct LibsvmSurvey {
  /// The indices in use.
  std::int64_t first = 1;
  std::int64_t last = 0;
  /// Whether a row has several labels, as in 1,20.
  bool has_label_lists = false;

  LibsvmSurvey with(LibsvmSurvey other) const {
    return {std::min(first, other.first), std::max(last, other.last),
            has_label_lists || other.has_label_lists};
  }
};

/// A bit for each index that a row lists. Threads may add to it at once.
class ListedIndices {
 public:
  std::vector<std::int64_t> words = std::vector<std::int64_t>(most_columns / 64 + 1);

  void add(std::size_t index) {
    if (!contains(index)) std::atomic_ref(words[index / 64]).fetch_or(std::int64_t{1} << index % 64);
  }
  bool contains(std::size_t index) {
    return (std::atomic_ref(words[index / 64]).load() >> index % 64 & 1) != 0;
  }
};

bool looks_like_libsvm(std::string_view head);
/// Has just the label's column, until `add_libsvm_columns`.
FileLayout libsvm_layout(std::string_view head);
void survey_libsvm_rows(std::string_view text, LibsvmSurvey& survey, ListedIndices* listed = nullptr);
/// Widens the survey to the column with this name, if it is one like V12.
void include_libsvm_column(std::string_view name, LibsvmSurvey& survey, ListedIndices* listed);
/// One for each index in the survey's range. If very many of those are not `listed`, it leaves them out.
void add_libsvm_columns(LibsvmSurvey survey, FileLayout& layout, ListedIndices* listed = nullptr);
void parse_libsvm(std::string_view text, const FileLayout& layout, Block& block);

}  // namespace roughcut
