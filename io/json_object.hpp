#pragma once

#include <nlohmann/json.hpp>

#include "json.hpp"

#include <cmath>
#include <optional>

namespace roughcut {

/// More keys than any result has at its top.
inline constexpr std::size_t most_result_keys = 128;

/// An ordered object that outgrows its room copies all of its values, however large.
inline Json object_with_room(std::size_t keys = most_result_keys) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(keys);
  return object;
}

/// JSON has no NaN or infinity.
inline Json or_null(std::optional<double> value) {
  return value && std::isfinite(*value) ? Json(*value) : Json();
}

}  // namespace roughcut
