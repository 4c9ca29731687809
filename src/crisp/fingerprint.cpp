#include "crisp/fingerprint.hpp"

#include <bit>

namespace roughcut {

void add_attributes(std::span<Fingerprint> prints, const CodedTable& table, std::span<const int> attributes,
                    int sign) {
  for (const int attribute : attributes) {
    const Fingerprint factor = Fingerprint{}.plus(Fingerprint::factor(attribute), sign);
    table.columns[attribute].visit([&](const auto* codes) {
      for (std::size_t row = 0; row < prints.size(); ++row)
        prints[row] = prints[row].plus(factor, codes[row]);
    });
  }
}

Codes code_blocks(std::span<const Fingerprint> prints) {
  constexpr Row vacant = ~Row{0};
  std::vector<Row> first_rows(std::bit_ceil(2 * prints.size() + 1), vacant);
  const std::size_t mask = first_rows.size() - 1;
  std::vector<Code> codes(prints.size());
  Code blocks = 0;
  for (Row row = 0; row < prints.size(); ++row) {
    std::size_t slot = prints[row].hash() & mask;
    while (first_rows[slot] != vacant && prints[first_rows[slot]] != prints[row]) slot = (slot + 1) & mask;
    if (first_rows[slot] == vacant) {
      first_rows[slot] = row;
      codes[row] = blocks++;
    } else {
      codes[row] = codes[first_rows[slot]];
    }
  }
  return {codes, blocks};
}

}  // namespace roughcut
