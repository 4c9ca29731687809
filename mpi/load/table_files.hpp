#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/part.hpp"
#include "read/memory.hpp"
#include "read/raw_column.hpp"
#include "text/console.hpp"

namespace roughcut {

/// The files that are the parts of one table. Column j belongs to rank j modulo the ranks.
class TableFiles {
 public:
  /// Collective. Opens the files, or those in a folder, and checks that they have the same columns. Given
  /// `sparse`, it keeps sparse files so, and lists their columns' rows there. LIBSVM files get the `expected`
  /// columns even if no row lists them, and may lose other such columns unless the caller `needs_unlisted`
  /// ones.
  TableFiles(const Comm& comm, Console& console, const std::vector<std::string>& paths, ReadSettings settings,
             MemoryBudget budget, std::vector<SparseRows>* sparse = nullptr,
             std::span<const std::string> expected = {}, bool needs_unlisted = true);

  const ReadSettings& settings() const { return settings_; }
  /// What the files agree on.
  const FileLayout& layout() const { return layout_; }
  const std::string& name() const { return name_; }
  /// Whether any file stores values, and not their spelling.
  bool has_typed_cells() const;
  /// Known once they are read.
  std::size_t rows() const { return rows_; }

  /// Spares the memory of a column that nothing needs. Text keeps it, as evidence on a row of totals.
  void pass_over(std::size_t place);
  /// Collective. This rank's columns, without any row of totals.
  std::vector<RawColumn> read();
  /// Collective. Reads again, keeping the spelling of every cell in the `wanted` columns and dropping the
  /// rest.
  std::vector<RawColumn> read_as_words(const std::vector<bool>& wanted);

  /// For a question at the line of one of these columns' words.
  LocatedQuestion locate(const Question& question, const std::string& column) const;
  /// Those on the files' layout.
  std::vector<LocatedQuestion> questions() const;
  /// For each file, a line on its format.
  std::vector<std::string> forms() const;
  std::vector<std::string> notes() const;
  /// None unless every file names its rows.
  std::vector<std::string> row_names() const;

 private:
  bool can_stay_sparse() const;
  void store_as(std::size_t place, Storage storage);
  void survey_sparse_parts(std::span<const std::string> expected, bool needs_unlisted);
  void join_layout(const Part& part);
  std::vector<RawColumn> read_parts();
  void fill_unlisted_cells(std::span<RawColumn* const> own, std::vector<SparseRows>& sparse) const;
  bool cut_off_totals(const std::vector<RawColumn>& own);

  const Comm& comm_;
  Console& console_;
  ReadSettings settings_;
  MemoryBudget budget_;
  std::string name_;
  std::vector<std::string> notes_;
  std::vector<Part> parts_;
  FileLayout layout_;
  std::size_t rows_ = 0;
  bool totals_in_doubt_ = false;
};

}  // namespace roughcut
