#include "output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include "error.hpp"

namespace roughcut {

namespace fs = std::filesystem;

namespace {

fs::path resolved(const std::string& path, std::error_code& fault) {
  return fs::weakly_canonical(fs::absolute(path, fault), fault);
}

}  // namespace

bool is_same_path(const std::string& first, const std::string& second) {
  std::error_code fault;
  return resolved(first, fault) == resolved(second, fault) && !fault;
}

OutputFile::OutputFile(const std::string& path, bool overwrite, const std::vector<std::string>& inputs)
    : name_(path), overwrite_(overwrite) {
  if (path == "-")
    throw Error(ExitCode::usage, "an output needs a file name; '-' stands only for standard input");
  std::error_code fault;
  // Through a symbolic link, the file that it points to is the one replaced.
  path_ = resolved(path, fault);
  if (fault || !path_.has_filename()) {
    throw Error(ExitCode::cannot_write, "cannot write '{}': {}", path,
                fault ? fault.message() : "no file name");
  }
  if (fs::exists(path_, fault)) {
    if (!fs::is_regular_file(path_, fault))
      throw Error(ExitCode::cannot_write, "{} is not a plain file", path);
    for (const std::string& input : inputs) {
      if (fs::equivalent(path_, input, fault)) {
        throw Error(ExitCode::cannot_write, "{} is an input of this run; choose another name", path);
      }
    }
    if (!overwrite) throw Error(ExitCode::cannot_write, "{} exists; --overwrite replaces it", path);
    if (access(path_.c_str(), W_OK) != 0) fail();
  }
  open_draft();
  discard_draft();
}

OutputFile::~OutputFile() {
  discard_draft();
}

void OutputFile::write(std::string_view bytes) {
  open_draft();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), draft_) != bytes.size()) fail();
}

const std::string& OutputFile::draft_path() {
  open_draft();
  return draft_path_;
}

void OutputFile::commit() {
  open_draft();
  if (std::fflush(draft_) != 0 || fsync(fileno(draft_)) != 0) fail();
  if (!overwrite_ && access(path_.c_str(), F_OK) == 0) {
    // Another job took the name meanwhile. Neither file is lost.
    const std::string kept = std::exchange(draft_path_, {});
    throw Error(ExitCode::cannot_write, "{} appeared during the run; this run's file is {}", name_, kept);
  }
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail();
  draft_path_.clear();
}

void OutputFile::open_draft() {
  if (draft_ != nullptr) return;
  const std::string draft =
      path_.parent_path() / fmt::format(".roughcut-{:08x}.part", std::random_device{}());
  draft_ = std::fopen(draft.c_str(), "wbx");
  if (draft_ == nullptr) fail();
  draft_path_ = draft;
  // A private file stays private when it is replaced.
  if (struct stat old = {}; stat(path_.c_str(), &old) == 0) fchmod(fileno(draft_), old.st_mode & 0777);
}

void OutputFile::discard_draft() {
  if (draft_ != nullptr) std::fclose(std::exchange(draft_, nullptr));
  if (!draft_path_.empty()) std::remove(std::exchange(draft_path_, {}).c_str());
}

void OutputFile::fail() const {
  throw Error(ExitCode::cannot_write, "cannot write {}: {}", name_, std::strerror(errno));
}

}  // namespace roughcut
