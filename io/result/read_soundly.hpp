#pragma once

#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>

#include "error.hpp"
#include "json.hpp"

namespace roughcut {

/// Calls `read`, and turns what it finds wrong with the document from `path` into an Error.
template <class Read>
auto read_soundly(const std::string& path, const Read& read) {
  const auto damaged = [&](const std::exception& fault) {
    return Error(ExitCode::bad_data, "{} is damaged: {}", path, fault.what());
  };
  try {
    return read();
  } catch (const Json::exception& fault) {
    throw damaged(fault);
  } catch (const std::logic_error& fault) {
    throw damaged(fault);
  }
}

}  // namespace roughcut
