#include "version.hpp"

namespace roughcut {

const char* version() {
  return ROUGHCUT_VERSION;
}

}  // namespace roughcut
