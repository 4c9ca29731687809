#pragma once

#include "filters/filters.hpp"
#include "filters/rank_peers.hpp"
#include "method.hpp"
#include "sparse_problem.hpp"

namespace roughcut {

/// What a filter needs of the table.
enum class FilterInput { with_target, label_free, terms };

/// A filter's method: `own` options, and those that every filter with this input has.
Method filter_method(FilterInput input, std::function<StateAccess(Job&, Json&)> run,
                     std::vector<OptionGroup> own = {});

/// The job's table as discrete attributes, with rows partitioned across ranks. A column of --text has become
/// its terms, named COLUMN=term.
class FilterJob {
 public:
  /// Collective. Loads and prepares the table.
  FilterJob(Job& job, FilterInput input);

  FilterSettings settings;
  std::vector<std::string> names;
  /// For each attribute, its column's place in the file.
  std::vector<std::size_t> sources;
  /// The places of the columns of --text.
  std::vector<std::size_t> text_columns;

  InformationTable& table() { return *table_; }
  const std::vector<std::string>& source_names() const { return problem_.source_names; }
  /// Collective.
  Counted target() const;

  std::vector<std::string> names_of(const std::vector<int>& attributes) const;
  /// Ends the search's phase, and on the coordinator fills in all that filters' results share.
  void describe(const Filtered& filtered, const std::string& measure, const std::string& relevance_measure,
                Json& document);

 private:
  void load(FilterInput input);
  std::vector<Variable> make_attributes(FilterInput input, const DiscretizeSettings& cutting);
  void find_required();

  Job& job_;
  Problem problem_;
  SparseColumns sparse_;
  std::vector<Coding> codings_;
  std::unique_ptr<RankPeers> peers_;
  std::unique_ptr<InformationTable> table_;
};

}  // namespace roughcut
