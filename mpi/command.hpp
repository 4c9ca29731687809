#pragma once

#include <map>
#include <string>

#include "job.hpp"
#include "options/help.hpp"

namespace roughcut {

/// Named things that their own files add before main starts, so that adding one touches no other file.
template <class Entry>
class Registered {
 public:
  Registered(const std::string& name, Entry entry) { all().emplace(name, std::move(entry)); }

  static std::map<std::string, Entry>& all() {
    static std::map<std::string, Entry> entries;
    return entries;
  }
};

struct Command {
  /// Its place in --help.
  int order;
  /// The general options are added to those that this lists.
  CommandHelp (*help)();
  /// Runs on every rank.
  void (*run)(Job&);
};

}  // namespace roughcut
