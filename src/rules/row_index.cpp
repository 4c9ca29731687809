#include "rules/row_index.hpp"

namespace roughcut {
namespace {

/// A value in fewer than one row of this many is quicker to find from a list.
constexpr std::size_t rarity = 128;

}  // namespace

RowIndex::RowIndex(const CodedTable& indexed) : table(indexed), all_(table.rows()) {
  const auto rows = static_cast<Row>(table.rows());
  for (Row row = 0; row < rows; ++row) all_.insert(row);
  for (const Codes& column : table.columns) {
    const std::size_t first = firsts_.back();
    firsts_.push_back(first + column.levels());
    listings_.resize(firsts_.back());
    const std::span<Listing> listings = std::span(listings_).subspan(first);
    for (Row row = 0; row < rows; ++row) ++listings[column[row]].count;
    for (Listing& listing : listings) {
      if (listing.count * rarity > rows) {
        listing.common = static_cast<int>(commons_.size());
        commons_.emplace_back(rows);
      } else {
        rare_rows_.resize(rare_rows_.size() + listing.count);
        listing.start = rare_rows_.size();
      }
    }
    for (Row row = rows; row-- > 0;) {
      Listing& listing = listings[column[row]];
      if (listing.common >= 0) {
        commons_[listing.common].insert(row);
      } else {
        rare_rows_[--listing.start] = row;
      }
    }
  }
}

}  // namespace roughcut
