#include "options/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "text/words.hpp"

namespace roughcut {
namespace {

std::string synopsis(const OptionSpec& spec) {
  return (spec.letter != 0 ? fmt::format("-{}, ", spec.letter) : "") + "--" + spec.name +
         (spec.value.empty() ? "" : " " + spec.value);
}

std::string markdown_table(const OptionGroup& group) {
  std::string text = "| option | meaning | default |\n|---|---|---|\n";
  const auto cell = [](const std::string& plain) {
    return fmt::to_string(fmt::join(split(plain, '|'), "\\|"));
  };
  for (const OptionSpec& spec : group.options) {
    text += fmt::format("| `{}` | {} | {} |\n", cell(synopsis(spec)), cell(spec.help), cell(spec.fallback));
  }
  return text;
}

}  // namespace

std::string program_help(const CommandList& commands) {
  std::vector<std::vector<std::string>> summaries;
  std::string examples;
  for (const auto& [name, help] : commands) {
    summaries.push_back({name, help.summary});
    examples += "  " + help.examples.front() + '\n';
  }
  return fmt::format(
      "roughcut finds the few columns of a table that carry its information.\n\n"
      "Usage: [mpirun -n RANKS] roughcut COMMAND [OPTIONS]\n\nCommands:\n{}\nExamples:\n{}\n"
      "'roughcut COMMAND --help' lists a command's options; 'roughcut --manual' prints all as Markdown.\n",
      aligned_table(summaries, "ll"), examples);
}

std::string command_help(const std::string& name, const CommandHelp& help) {
  constexpr std::size_t indent = 27;
  std::string text = fmt::format("Usage: roughcut {} {}\n{}\n\nExamples:\n  {}\n", name, help.usage,
                                 help.summary, fmt::join(help.examples, "\n  "));
  for (const OptionGroup& group : help.groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const OptionSpec& spec : group.options) {
      std::string head = "  " + synopsis(spec);
      head += head.size() < indent ? std::string(indent - head.size(), ' ') : '\n' + std::string(indent, ' ');
      text += head + spec.help + (spec.fallback.empty() ? "" : " [" + spec.fallback + "]") + '\n';
    }
  }
  return text;
}

std::string options_manual(const CommandList& commands) {
  std::string text =
      "# Options\n\n"
      "`roughcut --manual` prints this page from the options' definitions.\n\n"
      "Columns are named by header, or by position from 1; a header wins over a position. `COLS` is a\n"
      "comma-separated list, and such an option can be repeated. Give a header that holds a comma on its "
      "own.\n\n"
      "A `--config` file has one `option = value` a line, without the dashes: `target = churn`, `json = "
      "true`.\n"
      "`input = FILE` stands for the command's arguments. Lines that start with `#` are comments, paths are\n"
      "relative to the working directory, and an unknown key is an error.\n\n"
      "Exit codes: 0 done, 64 wrong usage, 65 bad data, 66 no input, 70 internal fault, 73 cannot write,\n"
      "75 [stopped unfinished](checkpoints.md).\n";
  const auto users_of = [&](const OptionGroup& group) {
    return std::count_if(commands.begin(), commands.end(), [&](const auto& command) {
      return std::any_of(
          command.second.groups.begin(), command.second.groups.end(), [&](const OptionGroup& other) {
            return other.title == group.title && markdown_table(other) == markdown_table(group);
          });
    });
  };
  std::string shared;
  for (const auto& [name, help] : commands) {
    text += fmt::format("\n## {}\n\n`roughcut {} {}`: {}.\n\n```sh\n{}\n```\n", name, name, help.usage,
                        help.summary, fmt::join(help.examples, "\n"));
    std::vector<std::string> also;
    for (const OptionGroup& group : help.groups) {
      // Output options differ by command even where two happen to read alike.
      if (users_of(group) == 1 || group.title == "Output") {
        text += fmt::format("\n### {}\n\n{}", group.title, markdown_table(group));
        continue;
      }
      also.push_back(group.title);
      const std::string section = fmt::format("\n### {}\n\n{}", group.title, markdown_table(group));
      if (shared.find(section) == std::string::npos) shared += section;
    }
    text +=
        fmt::format("\nIt also takes these [shared options](#shared-options): {}.\n", fmt::join(also, "; "));
  }
  return text + "\n## Shared options\n" + shared;
}

}  // namespace roughcut
