#pragma once

#include <atomic>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <string>
#include <thread>

namespace roughcut {

/// Keeps other jobs off a checkpoint, without the file locks that many cluster file systems lack or keep to
/// one host.
///
/// The lock is a hidden file beside the checkpoint. It names the holder's process, and has a count that a
/// thread raises every second. A killed holder's lock is taken over: at once if the process can be seen to be
/// gone, and otherwise when the count has stood still for some seconds. No two hosts' clocks are compared.
class CheckpointLock {
 public:
  /// Throws a `cannot_write` Error if a running job holds the lock. Finding that out takes a few seconds.
  explicit CheckpointLock(std::string checkpoint);
  CheckpointLock(const CheckpointLock&) = delete;
  CheckpointLock& operator=(const CheckpointLock&) = delete;
  ~CheckpointLock();

  /// Call before each save. Throws a `cannot_write` Error if the lock could not be written, or if another job
  /// took it while this one stood still.
  void confirm() const;
  /// Whether the lock file was missing or another job's when the count was last due to rise. Reads no file.
  bool seems_lost() const { return seems_lost_; }

 private:
  bool try_to_create();
  void outwait_holder() const;
  bool is_lost() const;
  void beat();

  std::string checkpoint_;
  std::filesystem::path path_;
  /// The file's text before the count.
  std::string holder_;
  /// Why the file could not be written. The job may still read a finished checkpoint, as on a full disk.
  std::error_code fault_;

  std::atomic<bool> seems_lost_ = false;
  std::mutex mutex_;
  bool is_released_ = false;
  std::condition_variable wake_;
  std::thread beater_;
};

}  // namespace roughcut
