#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <map>

#include "random.hpp"
#include "read/fingerprint.hpp"
#include "read/formats.hpp"
#include "read/raw_column.hpp"
#include "table/sparse.hpp"

namespace roughcut {
namespace {

using Texts = std::vector<std::string>;

template <class Check>
void on_each_instruction_set(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::string random_text(Random& random, std::string_view letters, std::size_t longest) {
  std::string text(random.below(longest + 1), ' ');
  for (char& c : text) c = letters[random.below(letters.size())];
  return text;
}

/// Mostly numbers and near misses, on both sides of 8 bytes.
std::string random_cell(Random& random, char separator, char decimal) {
  const Texts odd{"\"a\nb\"", "\"1\"", "\"\"", " 7 ", "'=x", "5\" disk",
                  "é",        "1e3",   "+1",   "nan", "-0",  "a b"};
  switch (random.below(12)) {
    case 0:
      return odd[random.below(odd.size())];
    case 1:
      return random.below(4) == 0 ? std::string("\"p") + separator + "q\"" : "";
    case 2:
      return random_text(random, "ab", 20);
    case 3:
    case 4:
      return random_text(random, std::string("019-/:") + (decimal == separator ? '.' : decimal), 9);
    default:
      std::string number(random.below(2), '-');
      number += random_text(random, "0123456789", 6);
      if (random.below(2) == 0 && decimal != separator)
        number.append(1, decimal).append(random_text(random, "0123456789", 6));
      return number;
  }
}

/// The plain parser: a cell at a time.
void parse_plainly(std::string_view text, const FileLayout& layout, Block& block) {
  CellCursor cursor(text, layout.dialect);
  block.shapes.resize(layout.columns.size());
  while (cursor.at != cursor.end) {
    if (cursor.skip_empty_row()) continue;
    const std::uint64_t line = cursor.line;
    double* const row = block.add_row(layout.columns.size(), line);
    std::size_t column = 0;
    for (const std::string& cell : cursor.take_record()) {
      row[column] = block.cell_of(cell, layout, column, line);
      ++column;
    }
  }
  block.lines = cursor.line;
}

void expect_same(const Block& block, const Block& plain, std::size_t columns) {
  ASSERT_EQ(block.rows, plain.rows);
  EXPECT_EQ(block.lines, plain.lines);
  EXPECT_EQ(block.dictionary.letters, plain.dictionary.letters);
  // The splitter also notes more decimals than anyone asks about.
  const shapes::Set in_use = shapes::one_digit | shapes::padded_to_two | shapes::padded_to_more |
                             (shapes::decimals(0) - shapes::decimals(3));
  for (std::size_t column = 0; column < columns; ++column)
    ASSERT_EQ(block.shapes[column] & in_use, plain.shapes[column]) << "column " << column;
  for (std::size_t cell = 0; cell < plain.rows * columns; ++cell) {
    ASSERT_EQ(std::bit_cast<std::uint64_t>(block.cells[cell]),
              std::bit_cast<std::uint64_t>(plain.cells[cell]))
        << "cell " << cell;
  }
}

TEST(FastReading, TheParserGivesThePlainOnesBits) {
  Random random(1);
  for (int table = 0; table < 120; ++table) {
    FileLayout layout;
    layout.dialect.separator = ",;\t|"[random.below(4)];
    layout.decimal = ".,"[random.below(2)];
    layout.columns.resize(1 + random.below(table % 2 == 0 ? 12 : 150));
    for (ColumnLayout& column : layout.columns) {
      if (random.below(3) == 0) column.storage = random.below(4) == 0 ? Storage::dropped : Storage::words;
    }
    std::string text;
    for (int row = 0; row < 40; ++row) {
      const bool is_gappy = random.below(8) == 0;
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        if (column > 0) text += layout.dialect.separator;
        if (!is_gappy || random.below(40) == 0)
          text += random_cell(random, layout.dialect.separator, *layout.decimal);
      }
      text += Texts{"\n", "\r\n", "\r"}[random.below(3)];
    }
    // A copy of just this size, so that a sanitizer catches a read past its end.
    const std::vector<char> exact(text.begin(), text.end());
    Block plain;
    parse_plainly(text, layout, plain);
    on_each_instruction_set([&] {
      Block block;
      parse_delimited({exact.data(), exact.size()}, layout, block);
      expect_same(block, plain, layout.columns.size());
    });
  }
}

TEST(FastReading, ADictionaryCodesAsAMapDoes) {
  Random random(2);
  Dictionary dictionary;
  for (int round = 0; round < 2; ++round) {
    std::map<std::pair<std::string, std::uint32_t>, std::size_t> codes;
    for (int i = 0; i < 60'000; ++i) {
      const std::string word = random_text(random, std::string_view("a\0", 2), 26);
      const auto column = static_cast<std::uint32_t>(random.below(3));
      const std::size_t code = codes.emplace(std::pair(word, column), codes.size()).first->second;
      ASSERT_EQ(dictionary.add(word, 0, column), code);
      ASSERT_EQ(dictionary.text(code), word);
    }
    dictionary.clear();
  }
}

TEST(FastReading, WordsAreCountedAndReplacedAmongNumbersAndGaps) {
  Random random(3);
  RawColumn raw;
  for (const char* word : {"a", "b", "c"}) raw.dictionary.add(word, 0);
  const std::vector<double> values{7, 8, 9};
  std::vector<double> replaced;
  CellCounts counts{std::vector<std::size_t>(3)};
  for (int row = 0; row < 1000; ++row) {
    const auto kind = static_cast<std::uint32_t>(random.below(5));
    raw.cells.push_back(kind < 3 ? word_cell(kind) : kind == 3 ? missing_cell : 0.1 * row);
    replaced.push_back(kind < 3 ? values[kind] : raw.cells.back());
    if (kind != 3) ++(kind < 3 ? counts.words[kind] : counts.numbers);
  }
  EXPECT_EQ(raw.count_cells().words, counts.words);
  EXPECT_EQ(raw.count_cells().numbers, counts.numbers);
  replace_words(raw.cells, values);
  for (std::size_t row = 0; row < replaced.size(); ++row)
    EXPECT_EQ(std::bit_cast<std::uint64_t>(raw.cells[row]), std::bit_cast<std::uint64_t>(replaced[row]));
}

/// The sparse form is hashed a cell at a time, on no particular instruction set.
TEST(FastReading, AFingerprintIsTheSameOnEachInstructionSet) {
  Random random(4);
  Column listed{"x"};
  SparseRows& sparse = listed.sparse;
  for (std::uint32_t row = 0; row < 1000; row += 5 + random.below(20)) {
    listed.values.push_back(0.1 * static_cast<double>(random.below(1000)));
    sparse.listed.push_back(row);
  }
  fill_unlisted(listed.values, sparse, 1000, 0.3);
  ASSERT_TRUE(sparse.is_sparse());
  on_each_instruction_set([&] { EXPECT_EQ(fingerprint_of(dense_copy(listed)), fingerprint_of(listed)); });
}

}  // namespace
}  // namespace roughcut
