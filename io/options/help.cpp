#include "options/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "text/words.hpp"
#include "version.hpp"

namespace roughcut {
namespace {

constexpr std::string_view purpose = "finds the few columns of a table that carry its information";
constexpr std::string_view conventions =
    "Columns are named by header, or by position from 1; a header wins over a position. `COLS` is a\n"
    "comma-separated list, and such an option can be repeated. Give a header that holds a comma on its "
    "own.\n"
    "In a pattern such as `'Streaming*'`, each `*` stands for any text. Quote it, or the shell will expand "
    "it.\n\n"
    "A `--config` file has one `option = value` a line, without the dashes: `target = churn`, `json = "
    "true`.\n"
    "`input = FILE` stands for the command's arguments. Lines that start with `#` are comments, paths are\n"
    "relative to the working directory, and an unknown key is an error.\n\n"
    "Exit codes: 0 done, 64 wrong usage, 65 bad data, 66 no input, 70 internal fault, 73 cannot write,\n"
    "75 stopped unfinished, to be resumed from a checkpoint.\n";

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

std::string explanation(const OptionSpec& spec) {
  return spec.help + (spec.fallback.empty() ? "" : " [" + spec.fallback + "]");
}

/// Text that roff prints as it stands. An empty line starts a paragraph.
std::string roff(std::string_view plain) {
  std::string text;
  for (const std::string& line : split(trim(plain), '\n')) {
    text += line.empty() ? ".PP" : "\\&";
    for (const char c : line) {
      if (c == '-') {
        text += "\\-";
      } else if (c == '\\') {
        text += "\\e";
      } else if (c == '|') {
        // A long list of choices may break here.
        text += "|\\:";
      } else if (c != '`') {
        text += c;
      }
    }
    text += '\n';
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
      "roughcut {}.\n\n"
      "Usage: [mpirun -n RANKS] roughcut COMMAND [OPTIONS]\n\nCommands:\n{}\nExamples:\n{}\n"
      "'roughcut COMMAND --help' lists a command's options; 'roughcut --manual' prints all as Markdown.\n"
      "'roughcut --man-page' and 'roughcut --bash-completion' print those files.\n",
      purpose, aligned_table(summaries, "ll"), examples);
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
      text += head + explanation(spec) + '\n';
    }
  }
  return text;
}

std::string options_manual(const CommandList& commands) {
  std::string text =
      "# Options\n\n"
      "`roughcut --manual` prints this page from the options' definitions.\n\n" +
      std::string(conventions);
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

std::string man_page(const CommandList& commands) {
  std::string text = fmt::format(
      ".\\\" -*- coding: UTF-8 -*-\n.TH ROUGHCUT 1 \"\" \"roughcut {}\"\n.ad l\n.nh\n.SH NAME\nroughcut \\- "
      "{}\n"
      ".SH SYNOPSIS\n[mpirun \\-n RANKS] \\fBroughcut\\fR COMMAND [OPTIONS]\n.SH DESCRIPTION\n{}",
      version(), purpose, roff(conventions));
  for (const auto& [name, help] : commands) {
    text += fmt::format(".SH \"roughcut {}\"\n{}.PP\n{}", name,
                        roff(fmt::format("roughcut {} {}", name, help.usage)), roff(help.summary));
    text += ".SS Examples\n";
    for (const std::string& example : help.examples) text += roff(example) + ".br\n";
    for (const OptionGroup& group : help.groups) {
      text += ".SS\n" + roff(group.title);
      for (const OptionSpec& spec : group.options)
        text += ".TP\n.B\n" + roff(synopsis(spec)) + roff(explanation(spec));
    }
  }
  return text + ".SH \"SEE ALSO\"\n.BR mpirun (1),\n.BR sbatch (1),\nand the manual in share/doc/roughcut.\n";
}

std::string bash_completion(const CommandList& commands) {
  std::string names;
  std::string values;
  std::string options;
  for (const auto& [name, help] : commands) {
    names += name + ' ';
    std::string spellings;
    for (const OptionGroup& group : help.groups) {
      for (const OptionSpec& spec : group.options) {
        spellings += "--" + spec.name + ' ';
        if (spec.value.find('|') == std::string::npos) continue;
        values += fmt::format("    '{} --{}') words='{}' ;;\n", name, spec.name,
                              fmt::join(split(spec.value, '|'), " "));
      }
    }
    options += fmt::format("    '{} -'*) words='{}--help' ;;\n", name, spellings);
  }
  return fmt::format(
      R"(# Printed by roughcut --bash-completion. Where it offers no word, bash offers file names.
_roughcut() {{
  local words='' typed=$2 before=$3
  if [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  case "${{COMP_WORDS[1]}} $typed" in
{}  esac
  case "${{COMP_WORDS[1]}} $before" in
{}  esac
  if ((COMP_CWORD == 1)) || [[ $before == help ]]; then words='{}help --help --manual --version'; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _roughcut roughcut
)",
      options, values, names);
}

}  // namespace roughcut
