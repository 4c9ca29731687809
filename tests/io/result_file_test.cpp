#include "result/result_file.hpp"

#include <gtest/gtest.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "error.hpp"
#include "options/common.hpp"

namespace roughcut {
namespace {

namespace fs = std::filesystem;

class StoredFile : public testing::Test {
 protected:
  StoredFile() { fs::create_directory(folder); }
  ~StoredFile() override { fs::remove_all(folder); }

  const fs::path folder = fs::path(testing::TempDir()) / fmt::format("roughcut-stored-{}", getpid());
  const std::string path = folder / "out";
};

TEST_F(StoredFile, EveryShapeOfDocumentComesBack) {
  const Json document = Json::parse(R"({
    "selected": ["größe", "a/b", ""], "none": [], "value": 0.1, "rows": 3, "done": true, "gap": null,
    "dropped": {"x/y": "one value", ".": "ignored"}, "options": {"seed": "1"}, "lists": [["a"], [], ["b", "c"]],
    "steps": [{"gain": 1.5, "error": null, "if": {"a": "1"}, "names": []},
              {"gain": 2.5, "error": 0.5, "if": {}, "names": ["z"]}]})");
  OutputFile file(path, false);
  write_result(file, document);
  EXPECT_EQ(read_result(path).dump(), document.dump());
}

TEST_F(StoredFile, NothingIsLeftWithoutACommit) {
  {
    OutputFile file(path, false);
    EXPECT_TRUE(fs::is_empty(folder));
    file.write("half");
  }
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(StoredFile, AFileThatAppearsMeanwhileSurvives) {
  OutputFile file(path, false);
  file.write("ours");
  std::ofstream(path) << "theirs";
  EXPECT_THROW(file.commit(), Error);
  EXPECT_EQ(fs::file_size(path), 6U);
}

TEST_F(StoredFile, AReplacedFileKeepsItsPermissions) {
  std::ofstream(path) << "old";
  const auto private_to_owner = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, private_to_owner);
  OutputFile file(path, true);
  file.commit();
  EXPECT_EQ(fs::status(path).permissions(), private_to_owner);
}

double seconds_in(const std::string& time) {
  return Options({long_job_options()}, {"--time-limit=" + time}).seconds("time-limit");
}

TEST(Options, ReadSecondsAndSlurmsTimes) {
  EXPECT_EQ(seconds_in("90"), 90);
  EXPECT_EQ(seconds_in("0.5"), 0.5);
  EXPECT_EQ(seconds_in("90:05"), 5405);
  EXPECT_EQ(seconds_in("1:30:05"), 5405);
  EXPECT_EQ(seconds_in("2-12"), 216000);
  EXPECT_EQ(seconds_in("2-12:30"), 217800);
  EXPECT_EQ(seconds_in("2-12:30:05"), 217805);
  for (const char* wrong : {"-5", "1h", "1:", "1:2:3:4", "1-2-3", "nan", "1-"})
    EXPECT_THROW(seconds_in(wrong), Error) << wrong;
}

}  // namespace
}  // namespace roughcut
