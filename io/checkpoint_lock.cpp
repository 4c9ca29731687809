#include "checkpoint_lock.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <sstream>

#include "error.hpp"
#include "output_path.hpp"
#include "parallel/record.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// A beat is one rise of the count in the lock file.
constexpr auto beat_interval = 1s;
constexpr auto poll_interval = 50ms;
/// Ranks outlive a killed launcher by a moment, so a holder counts as running only if it beats after this.
constexpr auto time_to_die = 2s;
/// A holder that cannot be seen from here counts as dead after this long without a beat.
constexpr auto longest_silence = 6s;

/// Empty if the file cannot be read. It is opened anew each time, which makes NFS ask its server.
std::string text_of(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// When a process started, which tells it from a later one with its number. Empty if it has ended.
std::string start_of(const std::string& process) {
  // After the name in brackets, the state is the first field and the start the twentieth: see proc(5).
  const std::string line = text_of(fs::path("/proc") / process / "stat");
  const std::vector<std::string> fields = split(trim(line.substr(line.rfind(')') + 1)), ' ');
  return fields.size() < 20 || fields[0] == "Z" ? "" : fields[19];
}

/// The first lines of a lock file.
struct Holder {
  std::string host;
  /// Processes see each other if they have the same host and view: one boot, PID namespace and user.
  std::string view;
  std::string process;
  std::string start;

  static Holder this_process() {
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    std::error_code no_proc;
    return {host.data(),
            fmt::format("{} {} {}", trim(text_of("/proc/sys/kernel/random/boot_id")),
                        fs::read_symlink("/proc/self/ns/pid", no_proc).string(), geteuid()),
            fs::read_symlink("/proc/self", no_proc), start_of("self")};
  }

  static Holder parse(const std::string& text) {
    const std::vector<std::string> lines = split(text, '\n');
    return lines.size() > 4 ? Holder{lines[0], lines[1], lines[2], lines[3]} : Holder{};
  }

  std::string text() const { return fmt::format("{}\n{}\n{}\n{}\n", host, view, process, start); }
  /// Whether `other`, if it still runs, is in this process's /proc.
  bool sees(const Holder& other) const { return !start.empty() && host == other.host && view == other.view; }
};

std::error_code last_fault() {
  return {errno, std::generic_category()};
}

}  // namespace

CheckpointLock::CheckpointLock(std::string checkpoint)
    : checkpoint_(std::move(checkpoint)),
      path_(output_path(checkpoint_)),
      holder_(Holder::this_process().text()) {
  // A digest, since the checkpoint's name may leave no room for an ending.
  path_.replace_filename(
      fmt::format(".roughcut-{:016x}.lock", Digest().with(path_.filename().string()).first));
  // If two jobs find the holder dead at once, the slower may remove the faster's new lock. `confirm` then
  // stops the faster one.
  while (!try_to_create()) outwait_holder();
  if (!fault_) beater_ = std::thread([this] { beat(); });
}

CheckpointLock::~CheckpointLock() {
  if (!beater_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_released_ = true;
  }
  wake_.notify_one();
  beater_.join();
  if (!is_lost()) unlink(path_.c_str());
}

void CheckpointLock::confirm() const {
  if (fault_) throw Error(ExitCode::cannot_write, "cannot write {}: {}", checkpoint_, fault_.message());
  if (is_lost()) {
    throw Error(ExitCode::cannot_write,
                "checkpoint {} was taken over by another job, or its lock was removed; it was left as it is",
                checkpoint_);
  }
}

/// False if the file exists.
bool CheckpointLock::try_to_create() {
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (file < 0) {
    if (errno == EEXIST) return false;
    fault_ = last_fault();
    return true;
  }
  if (dprintf(file, "%s", holder_.c_str()) < 0) fault_ = last_fault();
  if (close(file) != 0) fault_ = last_fault();
  if (fault_) unlink(path_.c_str());
  return true;
}

/// Returns when the file is gone, having removed it if its holder is dead. Throws if the holder lives on.
void CheckpointLock::outwait_holder() const {
  const Holder self = Holder::parse(holder_);
  const auto began = std::chrono::steady_clock::now();
  auto last_beat = began;
  std::error_code fault;
  for (std::string seen = text_of(path_); fs::exists(fs::symlink_status(path_, fault));) {
    const auto now = std::chrono::steady_clock::now();
    if (const std::string text = text_of(path_); text != seen) {
      seen = text;
      last_beat = now;
      if (text.empty()) continue;
    }
    const Holder holder = Holder::parse(seen);
    const bool is_silent = now - last_beat > longest_silence;
    if (self.sees(holder) ? start_of(holder.process) != holder.start : is_silent) {
      fs::remove(path_, fault);
      break;
    }
    // A holder that is silent here still has its process, so it is only suspended.
    if (is_silent || last_beat - began > time_to_die) {
      throw Error(ExitCode::cannot_write,
                  "checkpoint {} is in use by another job, process {} on {}; let that end, or name another",
                  checkpoint_, holder.process, holder.host);
    }
    std::this_thread::sleep_for(poll_interval);
  }
  if (fault && fault != std::errc::no_such_file_or_directory)
    throw Error(ExitCode::cannot_write, "cannot write {}: {}: {}", checkpoint_, path_.string(),
                fault.message());
}

bool CheckpointLock::is_lost() const {
  return !text_of(path_).starts_with(holder_);
}

void CheckpointLock::beat() {
  std::unique_lock lock(mutex_);
  for (std::uint64_t count = 1; !wake_.wait_for(lock, beat_interval, [this] { return is_released_; });
       ++count) {
    // One opening serves both to read and to write, so that a successor's file is never touched.
    std::fstream file(path_);
    std::string start(holder_.size(), ' ');
    seems_lost_ = !file.read(start.data(), std::ssize(start)) || start != holder_;
    if (!seems_lost_) file.seekp(std::ssize(start)) << count;
  }
}

}  // namespace roughcut
