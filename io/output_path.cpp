#include "output_path.hpp"

#include <sys/stat.h>

#include <charconv>

#include "error.hpp"

namespace roughcut {
namespace {

namespace fs = std::filesystem;

std::optional<int> descriptor_at(const fs::path& path) {
  std::error_code fault;
  if (path.parent_path() != fs::canonical("/dev/fd", fault)) return std::nullopt;
  const std::string digits = path.filename();
  int number = -1;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return digits == std::to_string(number) ? std::optional(number) : std::nullopt;
}

/// As `std::filesystem::equivalent`, which cannot compare pipes.
bool is_same_file(const fs::path& first, const fs::path& second) {
  struct stat one = {};
  struct stat other = {};
  return stat(first.c_str(), &one) == 0 && stat(second.c_str(), &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

}  // namespace

fs::path output_path(const std::string& name) {
  if (name.empty()) throw Error(ExitCode::cannot_write, "cannot write '': no file name");
  try {
    fs::path path = fs::absolute(name == "-" ? "/dev/fd/1" : name);
    while (true) {
      // This throws for a loop of links, and for a link that the system forbids this user to follow.
      [[maybe_unused]] const fs::file_status end = fs::status(path);
      path = fs::canonical(path.parent_path()) / path.filename();
      if (descriptor_at(path) || !fs::is_symlink(path)) return path;
      path = path.parent_path() / fs::read_symlink(path);
    }
  } catch (const fs::filesystem_error& fault) {
    throw Error(ExitCode::cannot_write, "cannot write {}: {}", name, fault.code().message());
  }
}

std::optional<int> output_descriptor(const std::string& name) {
  return descriptor_at(output_path(name));
}

bool outputs_collide(const std::string& first, const std::string& second) {
  const fs::path one = output_path(first);
  const fs::path other = output_path(second);
  if (one == other && descriptor_at(one)) return true;
  return (one == other || is_same_file(one, other)) && !fs::is_character_file(one);
}

void refuse_to_change_input(const std::string& name, const fs::path& path,
                            const std::vector<std::string>& inputs) {
  // A terminal or socket can serve as both input and output, and loses nothing.
  if (std::error_code fault; !fs::is_regular_file(path, fault)) return;
  for (const std::string& input : inputs) {
    if (is_same_file(path, input))
      throw Error(ExitCode::cannot_write, "{} is an input of this run; choose another name", name);
  }
}

}  // namespace roughcut
