#include "crisp/fingerprint.hpp"

#include "table/equal_rows.hpp"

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
  std::vector<Code> codes = first_equals(
      prints.size(), [&](Row row) { return prints[row].hash(); },
      [&](Row a, Row b) { return prints[a] == prints[b]; });
  const Code blocks = number_by_first(codes);
  return {codes, blocks};
}

}  // namespace roughcut
