#pragma once

#include <optional>
#include <string_view>

#include "read/block.hpp"
#include "read/layout.hpp"

/// Each text format's part in `find_layout` and `parse_block`. All throw LineFault.
namespace roughcut {

void parse_delimited(std::string_view text, const Layout& layout, Block& block);

}  // namespace roughcut
