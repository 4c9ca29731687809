#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hdf5/handle.hpp"

/// Small datasets and attributes of std::string (UTF-8), double, std::int64_t or Boolean.
namespace roughcut::h5 {

/// Stored as the FALSE/TRUE enumeration that h5py and R read as a Boolean.
enum class Boolean : std::int8_t { no, yes };

Handle create_group(hid_t parent, const std::string& name);
/// Opens a group or dataset. Links that lead out of the file are refused.
Handle open(hid_t parent, const std::string& name);
bool has_child(hid_t parent, const std::string& name);
bool has_attribute(hid_t object, const std::string& name);
/// In order of creation, where the file tracks it.
std::vector<std::string> children(hid_t group);

template <class T>
void write_scalar(hid_t parent, const std::string& name, const T& value);
template <class T>
void write_list(hid_t parent, const std::string& name, const std::vector<T>& values);
template <class T>
void write_attribute(hid_t object, const std::string& name, const T& value);

/// All values of a dataset. One that claims more than the file stores is refused.
template <class T>
std::vector<T> read_list(hid_t dataset);
template <class T>
T read_attribute(hid_t object, const std::string& name);

}  // namespace roughcut::h5
