#pragma once

namespace roughcut {

const char* version();

}  // namespace roughcut
