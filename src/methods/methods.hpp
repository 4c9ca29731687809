#pragma once

#include <span>

#include "api/select.hpp"
#include "table/problem.hpp"

namespace roughcut {

/// Methods of one family share their options. The last three are the filters: with a target, without one, and
/// on terms.
enum class Family { fuzzy, crisp, context, filter, label_free, terms };

struct MethodEntry {
  const char* name;
  Family family;
  /// Changes the fields in which it differs from a Config as declared.
  void (*set_defaults)(Config&);
  /// Throws a usage Error for fields that contradict each other.
  void (*check)(const Config&);
  /// Collective.
  Result (*select)(const Run&, Table, const Config&);
};

/// In the order of Method.
std::span<const MethodEntry> all_methods();

inline const MethodEntry& entry_of(Method method) {
  return all_methods()[static_cast<std::size_t>(method)];
}

void check_fuzzy(const Config& config);
void check_crisp(const Config& config);
void check_mear(const Config& config);
void check_filter(const Config& config);

Result select_fuzzy(const Run& run, Table table, const Config& config);
Result select_crisp(const Run& run, Table table, const Config& config);
Result select_mear(const Run& run, Table table, const Config& config);
Result select_by_filter(const Run& run, Table table, const Config& config);

}  // namespace roughcut
