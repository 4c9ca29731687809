#pragma once

#include <cstdint>

#include "options/options.hpp"

namespace roughcut {

/// Options that every command takes.
OptionGroup general_options();

/// -o and --overwrite. `value` and `help` say what the command writes.
OptionGroup output_options(const std::string& value, const std::string& help);

/// --checkpoint and --time-limit.
OptionGroup long_job_options();

/// The roles of columns, and the cleaning that comes before any method.
OptionGroup preparing_options();

bool names_target(const Options& options);
std::uint64_t seed_of(const Options& options);

}  // namespace roughcut
