#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "error.hpp"
#include "output_path.hpp"

namespace roughcut {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path, bool overwrite)
    : name_(path), path_(output_path(path)), descriptor_(output_descriptor(path)), overwrite_(overwrite) {
  std::error_code fault;
  const fs::file_status status = fs::status(path_, fault);
  is_stream_ = descriptor_ || fs::is_fifo(status) || fs::is_character_file(status);
  if (is_stream_) {
    check_stream();
    is_awaited_ = !descriptor_ && fs::is_fifo(status);
    return;
  }
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) throw Error(ExitCode::cannot_write, "{} is not a plain file", path);
    if (!overwrite) throw Error(ExitCode::cannot_write, "{} exists; --overwrite replaces it", path);
    if (access(path_.c_str(), W_OK) != 0) fail();
  }
  open_draft();
  discard_draft();
}

OutputFile::~OutputFile() {
  discard_draft();
  if (stream_ != nullptr) std::fclose(stream_);
  if (!is_awaited_) return;
  // The run failed before it wrote. Opening and closing the pipe tells a waiting reader that nothing comes.
  if (const int pipe = open(path_.c_str(), O_WRONLY | O_NONBLOCK); pipe >= 0) close(pipe);
}

void OutputFile::write(std::string_view bytes) {
  std::FILE* file = is_stream_ ? open_stream() : open_draft();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) fail();
}

const std::string& OutputFile::draft_path() {
  open_draft();
  return draft_path_;
}

void OutputFile::commit() {
  if (is_stream_) return commit_stream();
  if (std::fflush(open_draft()) != 0 || fsync(fileno(draft_)) != 0) fail();
  if (std::fclose(std::exchange(draft_, nullptr)) != 0) fail();
  if (!overwrite_ && access(path_.c_str(), F_OK) == 0) {
    // Another job took the name meanwhile. Neither file is lost.
    const std::string kept = std::exchange(draft_path_, {});
    throw Error(ExitCode::cannot_write, "{} appeared during the run; this run's file is {}", name_, kept);
  }
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail();
  draft_path_.clear();
}

/// Opens nothing, since opening a named pipe waits for its reader.
void OutputFile::check_stream() const {
  if (descriptor_) {
    const int flags = fcntl(*descriptor_, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY)
      throw Error(ExitCode::cannot_write, "cannot write {}: it is not open for writing", name_);
  } else if (access(path_.c_str(), W_OK) != 0) {
    fail();
  }
}

std::FILE* OutputFile::open_stream() {
  if (stream_ != nullptr) return stream_;
  is_awaited_ = false;
  // A copy of a descriptor shares its position, so the bytes follow what the shell has written there.
  const int opened = descriptor_ ? dup(*descriptor_) : open(path_.c_str(), O_WRONLY | O_NOCTTY);
  if (opened >= 0) stream_ = fdopen(opened, "wb");
  if (stream_ == nullptr) fail();
  return stream_;
}

void OutputFile::commit_stream() {
  if (draft_ != nullptr) {
    // Removed before it is sent, since SIGPIPE ends this process if the reader leaves early.
    std::remove(std::exchange(draft_path_, {}).c_str());
    std::string block(1 << 16, '\0');
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), draft_))
      write({block.data(), count});
    if (std::ferror(draft_) != 0) fail();
  }
  open_stream();
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
}

std::FILE* OutputFile::open_draft() {
  if (draft_ != nullptr) return draft_;
  std::error_code fault;
  const fs::path folder = is_stream_ ? fs::temp_directory_path(fault) : path_.parent_path();
  if (fault) throw Error(ExitCode::cannot_write, "cannot write {}: TMPDIR: {}", name_, fault.message());
  const std::string draft = folder / fmt::format(".roughcut-{:08x}.part", std::random_device{}());
  const int opened = open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL, is_stream_ ? 0600 : 0666);
  if (opened < 0) fail();
  draft_path_ = draft;
  draft_ = fdopen(opened, "w+b");
  if (draft_ == nullptr) fail();
  // A private file stays private when it is replaced.
  if (struct stat old = {}; !is_stream_ && stat(path_.c_str(), &old) == 0) fchmod(opened, old.st_mode & 0777);
  return draft_;
}

void OutputFile::discard_draft() {
  if (draft_ != nullptr) std::fclose(std::exchange(draft_, nullptr));
  if (!draft_path_.empty()) std::remove(std::exchange(draft_path_, {}).c_str());
}

void OutputFile::fail() const {
  throw Error(ExitCode::cannot_write, "cannot write {}: {}", name_, std::strerror(errno));
}

}  // namespace roughcut
