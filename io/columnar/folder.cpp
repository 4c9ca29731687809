#include "columnar/folder.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

#include "error.hpp"
#include "read/signatures.hpp"
#include "text/unicode.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

namespace fs = std::filesystem;

/// Writers turn the signs that a path cannot have into %2F and the like.
std::string unescaped(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const std::string_view digits = name.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        name[at] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.begin() + 2;
    text += is_escape ? static_cast<char>(byte) : name[at];
    if (is_escape) at += 2;
  }
  return text;
}

/// Hive's files have no ending, and one that was cut short may have no signature.
bool is_parquet(const fs::path& path) {
  std::string head(5, '\0');
  std::ifstream file(path);
  file.read(head.data(), std::ssize(head));
  return !file.is_open() || path.extension() == ".parquet" || starts_like_parquet(head);
}

/// Such a table keeps the files of its earlier versions, and only its log says which count.
void refuse_versioned_table(const fs::path& folder) {
  const char* kind = fs::exists(folder / "_delta_log") ? "a Delta Lake"
                     : fs::exists(folder / ".hoodie")  ? "a Hudi"
                     : fs::is_directory(folder / "metadata") && fs::is_directory(folder / "data")
                         ? "an Iceberg"
                         : nullptr;
  if (kind == nullptr) return;
  throw Error(ExitCode::bad_data,
              "{} is {} table, whose folder also holds rows that were deleted or replaced; export it as "
              "plain Parquet",
              folder.string(), kind);
}

/// `seen` are the real paths so far, so that a link such as latest/ does not bring the same rows again.
void add_files(const TablePath& folder, std::set<fs::path>& seen, std::vector<TablePath>& files,
               std::vector<std::string>& others) {
  refuse_versioned_table(folder.path);
  std::vector<fs::path> entries(fs::directory_iterator(folder.path), {});
  std::sort(entries.begin(), entries.end(),
            [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  for (const fs::path& entry : entries) {
    const std::string name = entry.filename();
    const std::size_t sign = name.find('=');
    if (name.starts_with('.') || (name.starts_with('_') && sign == std::string::npos)) continue;
    if (!seen.insert(fs::weakly_canonical(entry)).second) continue;
    TablePath inner{entry, folder.partitions};
    if (!fs::is_directory(entry)) {
      fs::is_regular_file(entry) && is_parquet(entry) ? files.push_back(inner) : others.push_back(entry);
      continue;
    }
    if (sign != std::string::npos) {
      if (!is_utf8(unescaped(name)))
        throw Error(ExitCode::bad_data, "{}: this folder's name is not UTF-8", printable(inner.path));
      const std::string text = unescaped(name.substr(sign + 1));
      inner.partitions.emplace_back(composed(unescaped(name.substr(0, sign))),
                                    text == "__HIVE_DEFAULT_PARTITION__" ? "" : text);
    }
    add_files(inner, seen, files, others);
  }
}

}  // namespace

std::vector<TablePath> files_of(const std::vector<std::string>& paths, std::vector<std::string>& notes) {
  std::vector<TablePath> files;
  for (const std::string& path : paths) {
    if (std::error_code absent; path == "-" || !fs::is_directory(path, absent)) {
      files.push_back({path});
      continue;
    }
    const std::size_t before = files.size();
    std::vector<std::string> others;
    try {
      std::set seen{fs::canonical(path)};
      add_files({path}, seen, files, others);
    } catch (const fs::filesystem_error& fault) {
      throw Error(ExitCode::no_input, "cannot read {}: {}", fault.path1().string(), fault.code().message());
    }
    if (files.size() == before)
      throw Error(ExitCode::no_input, "{} is a folder with no Parquet file; name the files in it", path);
    if (!others.empty())
      notes.push_back(fmt::format("passed over {} in other formats than Parquet, such as {}",
                                  counted(others.size(), "file"), others.front()));
  }
  return files;
}

}  // namespace roughcut
