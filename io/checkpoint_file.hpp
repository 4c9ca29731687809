#pragma once

#include <map>
#include <string>

#include "options/options.hpp"
#include "parallel/record.hpp"

namespace roughcut {

/// What a checkpoint file holds (docs/checkpoints.md).
struct SavedWork {
  std::string command;
  /// The options that bear on the answer.
  std::map<std::string, std::string> settings;
  /// The table's fingerprint; empty until it has been read.
  std::string data;
  /// Empty unless the records' bits depend on it.
  std::string instruction_set;
  std::map<std::string, Record> records;
};

/// The file's words, but for the checksum. Taking them is quick, and writing them need not be.
Record checkpoint_words(const SavedWork& work);
/// Replaces the file whole, or leaves it as it was.
void write_checkpoint(const std::string& path, const Record& words);

/// Throws a `bad_data` Error for a file that is no checkpoint, is damaged, or is from a later format.
SavedWork read_checkpoint(const std::string& path);

/// Throws a `bad_data` Error that names what differs, unless this run is the one that saved the work.
void check_same_run(const std::string& path, const SavedWork& work, const std::string& command,
                    const Options& options, const std::string& instruction_set);
void check_same_data(const std::string& path, const SavedWork& work, const std::string& fingerprint);

}  // namespace roughcut
