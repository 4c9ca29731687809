#pragma once

#include "api/rules.hpp"
#include "job.hpp"

namespace roughcut {

/// Collective. What the options of `rules` and `reducts` say of the table. Reads the result of --from.
GranuleConfig granule_config(Job& job);

}  // namespace roughcut
