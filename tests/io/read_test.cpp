#include <gtest/gtest.h>

#include "random.hpp"
#include "read/dates.hpp"
#include "read/formats.hpp"
#include "read/numbers.hpp"
#include "read/typing.hpp"
#include "table/cell_text.hpp"
#include "write/csv.hpp"

namespace roughcut {
namespace {

using Texts = std::vector<std::string>;

/// Each column's name and then its cells, as three ranks would trade and type them.
std::vector<Texts> columns_of(const std::string& text) {
  constexpr std::size_t owners = 3;
  const ReadSettings settings;
  FileLayout layout = find_layout(text, true, settings).value();
  const std::string_view rows = std::string_view(text).substr(layout.data_offset);
  if (layout.format == Format::libsvm) {
    LibsvmSurvey indices;
    survey_libsvm_rows(rows, indices);
    add_libsvm_columns(indices, layout);
  }
  Block parsed;
  parse_block(rows, layout, parsed);
  if (parsed.fault) throw LineFault(*parsed.fault);
  std::vector<RawColumn> raw(layout.columns.size());
  for (std::size_t owner = 0; owner < owners; ++owner) {
    std::vector<char> parcel;
    pack_share(parsed, raw.size(), owner, owners, parcel);
    const Share share = unpack_share(parcel);
    std::vector<RawColumn*> own;
    for (std::size_t place = owner; place < raw.size(); place += owners) own.push_back(&raw[place]);
    append_shares({&share, 1}, {&layout.data_line, 1}, own);
  }
  std::vector<Texts> columns;
  for (std::size_t place = 0; place < raw.size(); ++place) {
    Column column;
    Remarks remarks;
    type_column(raw[place], {settings, layout, place}, column, remarks);
    for (const Question& question : remarks.questions) throw LineFault(question.line, "{}", question.text());
    columns.push_back({layout.columns[place].name});
    for (const double cell : column.values) columns.back().push_back(cell_text(column, cell));
  }
  return columns;
}

TEST(Reading, EachTextFormatGivesItsCells) {
  EXPECT_EQ(columns_of("Title\n\nx;day;note\nkg;;\n1.234,5;31.01.2024;\"a\n\"\"b\"\"\"\nNA;01.02.2024;é\n"),
            (std::vector<Texts>{
                {"x", "1234.5", ""}, {"day", "2024-01-31", "2024-02-01"}, {"note", "a\n\"b\"", "é"}}));
  EXPECT_EQ(columns_of("@relation r\n@attribute x real\n@attribute y {p,'q r'}\n@data\n?,'q r'\n{0 2}\n"),
            (std::vector<Texts>{{"x", "", "2"}, {"y", "q r", "p"}}));
  EXPECT_EQ(columns_of("+1 2:0.5\n-1 1:3\n"),
            (std::vector<Texts>{{"V1", "0", "3"}, {"V2", "0.5", "0"}, {"label", "1", "-1"}}));
  EXPECT_EQ(columns_of("B\n\n1\n2\n\nfrog\nswims\nflies\nX.\n"),
            (std::vector<Texts>{{"swims", "1"}, {"flies", "0"}}));
}

TEST(Reading, AStrayWordIsAFaultAtItsLine) {
  try {
    columns_of("x,y\n1.5,a\n2.5,b\noops,a\n3.5,b\n4.5,a\n");
    ADD_FAILURE() << "the stray word was accepted";
  } catch (const LineFault& fault) {
    EXPECT_EQ(fault.line(), 4U);
  }
}

/// Byte ranges are cut by a scan of quotes alone, which must agree with the parser wherever it starts.
TEST(Reading, RecordBoundsAgreeWithTheParser) {
  const Texts cells{"x", "", "\"a\nb\"", "\"\"\"\r\n\"", "5\" disk", " \"p,\n\"\"q\"\"\n\" ", "\"\n\""};
  Random random(1);
  std::string text;
  std::vector<std::size_t> starts;
  for (int row = 0; row < 100; ++row) {
    starts.push_back(text.size());
    text.append(cells[random.below(cells.size())]).append(",").append(cells[random.below(cells.size())]);
    text += Texts{"\n", "\r\n", "\r"}[random.below(3)];
  }
  starts.push_back(text.size());
  CellCursor cursor(text, {});
  for (std::size_t row = 1; row < starts.size(); ++row) {
    EXPECT_EQ(cursor.take_record().size(), 2U);
    EXPECT_EQ(cursor.at, text.data() + starts[row]);
  }
  EXPECT_EQ(cursor.line, count_lines(text));
  for (std::size_t cut = next_line(text, 0); cut < text.size(); cut = next_line(text, cut)) {
    const RecordBounds before = record_bounds(std::string_view(text).substr(0, cut), {}, false);
    const RecordBounds after = record_bounds(std::string_view(text).substr(cut), {}, before.ends_in_quotes);
    EXPECT_EQ(before.last_start, *(std::upper_bound(starts.begin(), starts.end(), cut) - 1));
    EXPECT_EQ(cut + after.first_start, *std::lower_bound(starts.begin(), starts.end(), cut));
  }
}

TEST(Reading, NumbersAsPeopleWriteThem) {
  EXPECT_EQ(number_value("12,34,567.5", '.'), 1234567.5);
  EXPECT_EQ(number_value("1'234.5", '.'), 1234.5);
  EXPECT_EQ(number_value("-1 234,5 €", ','), -1234.5);
  EXPECT_EQ(number_value("($7.25)", '.'), -7.25);
  EXPECT_EQ(number_value("7-", '.'), -7);
  EXPECT_EQ(number_value("1.1%", '.'), 0.011);
  for (const char* text :
       {"1,23", "0,123", "1,2345", "1.2.3", "10-19", "5more", "0x1F", "-", "1e999", "inf"}) {
    EXPECT_EQ(number_value(text, '.'), std::nullopt) << text;
  }
}

TEST(Reading, OnlyRealDatesAreDates) {
  EXPECT_EQ(parse_moment("1970-01-02T01:00:00+01:00", DateOrder::dmy).value().seconds, 86400);
  EXPECT_EQ(parse_moment("12:30 AM", DateOrder::dmy).value().seconds, 1800);
  EXPECT_TRUE(is_moment("2024-02-29"));
  for (const char* text : {"2023-02-29", "1.2.10", "10-19", "2:1", "may", "13:61"})
    EXPECT_FALSE(is_moment(text)) << text;
}

TEST(Writing, FormulasStayTextAndNumbersStayNumbers) {
  EXPECT_EQ(csv_row({"=A1", "@x", "+cmd", "-1+2", "-1.5e-3", "-", "a\"b"}),
            "'=A1,'@x,'+cmd,'-1+2,-1.5e-3,-,\"a\"\"b\"\n");
  EXPECT_EQ(csv_row({"", ""}), "\"\",\n");
}

}  // namespace
}  // namespace roughcut
