#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <optional>

#include "command.hpp"
#include "error.hpp"
#include "launch.hpp"
#include "options/common.hpp"
#include "stop_signals.hpp"
#include "text/words.hpp"
#include "version.hpp"

namespace roughcut {
namespace {

using Words = std::vector<std::string>;

CommandHelp full_help(const Command& command) {
  CommandHelp help = command.help();
  help.groups.push_back(general_options());
  return help;
}

CommandList all_commands() {
  const auto& registered = Registered<Command>::all();
  CommandList commands;
  for (const auto& [name, command] : registered) commands.emplace_back(name, full_help(command));
  std::stable_sort(commands.begin(), commands.end(), [&](const auto& a, const auto& b) {
    return registered.at(a.first).order < registered.at(b.first).order;
  });
  return commands;
}

/// The answer to a request for help or the version, which needs no MPI start-up.
std::optional<std::string> information(const Words& words) {
  if (words.empty()) return std::nullopt;
  if (words[0] == "--version") return fmt::format("roughcut {}\n", version());
  if (words[0] == "--manual") return options_manual(all_commands());
  if (words[0] == "--man-page") return man_page(all_commands());
  if (words[0] == "--bash-completion") return bash_completion(all_commands());
  const auto asks_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (words[0] != "help" && std::none_of(words.begin(), words.end(), asks_help)) return std::nullopt;
  const auto& commands = Registered<Command>::all();
  const auto named = commands.find(words[0] == "help" ? words.back() : words[0]);
  return named == commands.end() ? program_help(all_commands())
                                 : command_help(named->first, full_help(named->second));
}

void run(const Launch& launch, const Words& words) {
  launch.check();
  const Comm& comm = launch.comm();
  const auto& commands = Registered<Command>::all();
  if (words.empty()) throw Error(ExitCode::usage, "name a command; 'roughcut --help' lists them");
  if (!commands.contains(words[0])) {
    Words names;
    for (const auto& [name, command] : commands) names.push_back(name);
    throw Error(ExitCode::usage, "unknown command '{}'{}", words[0], suggestion(words[0], names));
  }
  const Command& command = commands.at(words[0]);
  std::optional<Options> options;
  comm.together([&] { options.emplace(full_help(command).groups, Words(words.begin() + 1, words.end())); });
  Job job(comm, words[0], std::move(*options));
  command.run(job);
}

/// If a standard descriptor is closed, the next file opened takes its number, and messages land in that file.
/// So /dev/null takes it first, opened the wrong way round so that using it still fails.
void occupy_closed_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

int run_program(const Words& words) {
  std::optional<Launch> launch;
  try {
    if (const auto text = information(words)) {
      print(*text);
    } else {
      run(launch.emplace(), words);
    }
    return 0;
  } catch (const Error& error) {
    if (!launch || launch->comm().is_coordinator()) complain(error);
    return static_cast<int>(error.code());
  } catch (const std::bad_alloc&) {
    complain({ExitCode::internal, "out of memory; more ranks on more nodes each hold less of the table"});
  } catch (const std::exception& fault) {
    complain({ExitCode::internal, "internal fault: {}", fault.what()});
  }
  // The other ranks know nothing of this fault, and would wait for ever.
  if (launch && launch->comm().size() > 1) abort_job(static_cast<int>(ExitCode::internal));
  return static_cast<int>(ExitCode::internal);
}

}  // namespace
}  // namespace roughcut

int main(int argc, char** argv) {
  // A file-size limit then fails the write, which is reported and cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  // From the very start, since a scheduler's warning would otherwise kill.
  roughcut::note_signal(SIGUSR1);
  roughcut::occupy_closed_descriptors();
  return roughcut::run_program({argv + 1, argv + argc});
}
