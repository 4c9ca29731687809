#pragma once

#include <string>
#include <string_view>

namespace roughcut {

/// The words of a text or URL in lower case, each followed by a space. ICU finds them, with its dictionaries
/// for scripts such as Chinese that have no spaces.
std::string terms_of(std::string_view text);

}  // namespace roughcut
