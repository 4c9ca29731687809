#pragma once

#include <string>
#include <utility>
#include <vector>

#include "options/options.hpp"

namespace roughcut {

struct CommandHelp {
  std::string summary;
  /// What follows the command's name.
  std::string usage;
  /// Whole command lines. The first also appears in the program's own help.
  std::vector<std::string> examples;
  std::vector<OptionGroup> groups;
};

using CommandList = std::vector<std::pair<std::string, CommandHelp>>;

std::string program_help(const CommandList& commands);
std::string command_help(const std::string& name, const CommandHelp& help);
/// The text of docs/options.md.
std::string options_manual(const CommandList& commands);
/// roughcut(1), as roff.
std::string man_page(const CommandList& commands);
std::string bash_completion(const CommandList& commands);

}  // namespace roughcut
