#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "random.hpp"

namespace roughcut {

/// Values laid end to end in 64-bit words, to be sent, stored or hashed. A value is a number, a string, a
/// container or tuple of values, or a struct that has `fields_of`. That takes the struct apart by a
/// structured binding, so that a field added later cannot be forgotten.
using Record = std::vector<std::uint64_t>;

/// Passes each word of a value to `take`.
template <class T, class Take>
void for_each_word(const T& value, const Take& take) {
  if constexpr (std::is_same_v<T, double>) {
    take(std::bit_cast<std::uint64_t>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    take(static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    take(value.size());
    for (std::size_t first = 0; first < value.size(); first += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &value[first], std::min<std::size_t>(8, value.size() - first));
      take(word);
    }
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&](const auto&... items) { (for_each_word(items, take), ...); }, value);
  } else if constexpr (requires { value.size(); }) {
    take(value.size());
    for (const auto& item : value) for_each_word(item, take);
  } else {
    for_each_word(fields_of(const_cast<T&>(value)), take);
  }
}

template <class... Values>
Record pack(const Values&... values) {
  Record record;
  for_each_word(std::tie(values...), [&](std::uint64_t word) { record.push_back(word); });
  return record;
}

/// Reads a value off the front of `words`. Throws std::out_of_range if they run out.
template <class T>
void take_value(std::span<const std::uint64_t>& words, T& value) {
  const auto take = [&](std::size_t count) {
    if (count > words.size()) throw std::out_of_range("a record ends too soon");
    return std::exchange(words, words.subspan(count)).data();
  };
  if constexpr (std::is_same_v<T, double>) {
    value = std::bit_cast<double>(*take(1));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    value = static_cast<T>(*take(1));
  } else if constexpr (std::is_same_v<T, std::string>) {
    const std::size_t size = *take(1);
    value.assign(reinterpret_cast<const char*>(take(size / 8 + (size % 8 != 0 ? 1 : 0))), size);
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&](auto&... items) { (take_value(words, items), ...); }, value);
  } else if constexpr (requires { typename T::mapped_type; }) {
    value.clear();
    for (std::size_t left = *take(1); left > 0; --left) {
      typename T::key_type key;
      take_value(words, key);
      take_value(words, value[key]);
    }
  } else if constexpr (requires { value.size(); }) {
    value.clear();
    for (std::size_t left = *take(1); left > 0; --left) take_value(words, value.emplace_back());
  } else {
    auto fields = fields_of(value);
    take_value(words, fields);
  }
}

template <class... Values>
void unpack(std::span<const std::uint64_t> words, Values&... values) {
  (take_value(words, values), ...);
}

/// A 128-bit hash of values, which guards against mix-ups and damage but not against forgery.
struct Digest {
  std::uint64_t first = 1;
  std::uint64_t second = 0;

  template <class... Values>
  Digest with(const Values&... values) const {
    Digest next = *this;
    for_each_word(std::tie(values...), [&](std::uint64_t word) {
      next = {mix_bits(next.first + word), mix_bits(next.second ^ (next.first + ~word))};
    });
    return next;
  }

  auto operator<=>(const Digest&) const = default;
};

}  // namespace roughcut
