#include "result/result_file.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "error.hpp"
#include "hdf5/values.hpp"
#include "json_object.hpp"
#include "parallel/record.hpp"
#include "result/members.hpp"

namespace roughcut {
namespace {

constexpr std::int64_t format_version = 1;
constexpr int deepest_nesting = 16;

/// A result ends with this and a checksum of all before it. HDF5 passes over them, and cuts them off if it
/// changes the file. It has no checksums of its own on values, and can loop for ever in damaged strings.
constexpr std::string_view seal_mark = "roughcut seal 1\n";
constexpr std::size_t seal_size = seal_mark.size() + sizeof(Digest);

/// The seal for the next `size` bytes of the file.
std::string seal_of(std::istream& file, std::size_t size) {
  Digest digest;
  std::string block;
  for (; size > 0; size -= block.size()) {
    block.resize(std::min<std::size_t>(size, 1 << 20));
    file.read(block.data(), std::ssize(block));
    digest = digest.with(block);
  }
  return std::string(seal_mark).append(reinterpret_cast<const char*>(&digest), sizeof digest);
}

void append_seal(const std::string& path) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const std::string seal = seal_of(file, std::filesystem::file_size(path));
  if (!(file.seekp(0, std::ios::end) << seal).flush()) throw h5::Failure(std::strerror(errno));
}

void check_seal(const std::string& path) {
  // Opening a pipe would wait for its writer.
  if (!std::filesystem::is_regular_file(path)) throw h5::Failure("it is not a plain file");
  std::ifstream file(path, std::ios::binary);
  std::string seal(seal_size, ' ');
  const std::streamoff sealed = file.seekg(-std::ssize(seal), std::ios::end).tellg();
  if (!file.read(seal.data(), std::ssize(seal)) || !seal.starts_with(seal_mark)) return;
  if (seal != seal_of(file.seekg(0), sealed)) throw h5::Failure("its checksum is wrong");
}

/// Objects whose keys are users' text, which HDF5 cannot take as names.
bool is_map(const std::string& name) {
  return name == "dropped" || name == "if";
}

void write_value(hid_t parent, const std::string& name, const Json& value);

h5::Handle create_group(hid_t parent, const std::string& name, const std::string& layout) {
  h5::Handle group = h5::create_group(parent, name);
  h5::write_attribute(group, "layout", layout);
  return group;
}

template <class T>
T plain(const Json& value) {
  if constexpr (std::is_same_v<T, h5::Boolean>) {
    return value.get<bool>() ? h5::Boolean::yes : h5::Boolean::no;
  } else if constexpr (std::is_same_v<T, double>) {
    return value.is_null() ? std::nan("") : value.get<double>();
  } else {
    return value.get<T>();
  }
}

template <class T>
void write_as(hid_t parent, const std::string& name, const Json& value) {
  if (!value.is_array()) return h5::write_scalar(parent, name, plain<T>(value));
  std::vector<T> values;
  for (const Json& item : value) values.push_back(plain<T>(item));
  h5::write_list(parent, name, values);
}

void write_dataset(hid_t parent, const std::string& name, const Json& value) {
  // Iterating over a scalar yields the scalar, but over null nothing.
  const auto all = [&](auto test) {
    return !value.is_null() && std::all_of(value.begin(), value.end(), test);
  };
  if (all([](const Json& item) { return item.is_string(); }))
    return write_as<std::string>(parent, name, value);
  if (all([](const Json& item) { return item.is_boolean(); }))
    return write_as<h5::Boolean>(parent, name, value);
  if (all([](const Json& item) { return item.is_number_integer(); })) {
    return write_as<std::int64_t>(parent, name, value);
  }
  write_as<double>(parent, name, value);
}

/// Writes an array of arrays or of maps as one flat list, with the length of each.
void write_flattened(hid_t group, const Json& lists, bool keyed) {
  Json lengths = Json::array();
  Json keys = Json::array();
  Json values = Json::array();
  for (const Json& list : lists) {
    lengths.push_back(list.size());
    for (const auto& item : list.items()) {
      if (keyed) keys.push_back(item.key());
      values.push_back(item.value());
    }
  }
  write_value(group, "lengths", lengths);
  if (keyed) write_value(group, "keys", keys);
  write_value(group, "values", values);
  list_members(group);
}

void write_value(hid_t parent, const std::string& name, const Json& value) {
  const bool holds_objects = value.is_array() && !value.empty() && value.front().is_object();
  if (value.is_object() && is_map(name)) {
    write_flattened(create_group(parent, name, "map"), Json::array({value}), true);
  } else if (value.is_object()) {
    const h5::Handle group = create_group(parent, name, "object");
    for (const auto& item : value.items()) write_value(group, item.key(), item.value());
    list_members(group);
  } else if (holds_objects && is_map(name)) {
    write_flattened(create_group(parent, name, "maps"), value, true);
  } else if (holds_objects) {
    const h5::Handle group = create_group(parent, name, "records");
    for (const auto& field : value.front().items()) {
      Json column = Json::array();
      for (const Json& record : value) column.push_back(record.at(field.key()));
      write_value(group, field.key(), column);
    }
    list_members(group);
  } else if (value.is_array() && !value.empty() && value.front().is_array()) {
    write_flattened(create_group(parent, name, "lists"), value, false);
  } else {
    write_dataset(parent, name, value);
  }
}

Json read_dataset(hid_t dataset) {
  Json values = Json::array();
  switch (H5Tget_class(h5::Handle(H5Dget_type(dataset)))) {
    case H5T_STRING:
      values = h5::read_list<std::string>(dataset);
      break;
    case H5T_INTEGER:
      values = h5::read_list<std::int64_t>(dataset);
      break;
    case H5T_ENUM:
      for (const auto value : h5::read_list<h5::Boolean>(dataset))
        values.push_back(value == h5::Boolean::yes);
      break;
    default:
      for (const double value : h5::read_list<double>(dataset)) {
        values.push_back(std::isnan(value) ? Json() : Json(value));
      }
  }
  if (H5Sget_simple_extent_type(h5::Handle(H5Dget_space(dataset))) == H5S_SCALAR) return values.at(0);
  return values;
}

Json unflatten(const Json& fields) {
  const bool keyed = fields.contains("keys");
  Json lists = Json::array();
  std::size_t next = 0;
  for (const Json& length : fields.at("lengths")) {
    Json list = keyed ? object_with_room(std::min(length.get<std::size_t>(), fields.at("keys").size()))
                      : Json::array();
    for (std::size_t i = 0; i < length.get<std::size_t>(); ++i, ++next) {
      const Json& value = fields.at("values").at(next);
      if (keyed) {
        // Appended, since a look-up in an ordered object is linear.
        list.get_ref<Json::object_t&>().emplace_back(fields.at("keys").at(next).get<std::string>(), value);
      } else {
        list.push_back(value);
      }
    }
    lists.push_back(std::move(list));
  }
  return lists;
}

Json read_group(hid_t group, int depth) {
  if (depth > deepest_nesting) throw h5::Failure("its groups nest too deeply");
  const std::vector<std::string> names = members_of(group);
  Json fields = object_with_room(names.size());
  for (const std::string& name : names) {
    if (depth == 0 && name == "state") continue;
    const h5::Handle child = h5::open(group, name);
    fields[name] = H5Iget_type(child) == H5I_GROUP ? read_group(child, depth + 1) : read_dataset(child);
  }
  const std::string layout = depth == 0 ? "object" : h5::read_attribute<std::string>(group, "layout");
  if (layout == "object") return fields;
  if (layout == "map") return unflatten(fields).at(0);
  if (layout != "records") return unflatten(fields);
  Json records = Json::array();
  for (const auto& field : fields.items()) {
    Json column = std::move(field.value());
    while (records.size() < column.size()) records.push_back(object_with_room(fields.size()));
    for (std::size_t i = 0; i < column.size(); ++i) records[i][field.key()] = std::move(column.at(i));
  }
  return records;
}

}  // namespace

void write_result(OutputFile& file, const Json& document, const StateAccess& write_state) {
  try {
    h5::Handle root = h5::create_file(file.draft_path());
    h5::write_attribute(root, "format", std::string("roughcut result"));
    h5::write_attribute(root, "format_version", format_version);
    for (const auto& item : document.items()) write_value(root, item.key(), item.value());
    list_members(root);
    if (write_state) write_state(root);
    root.close();
    append_seal(file.draft_path());
  } catch (const h5::Failure& failure) {
    throw Error(ExitCode::cannot_write, "cannot write {}: {}", file.name(), failure.what());
  }
  file.commit();
}

Json read_result(const std::string& path, const StateAccess& read_state) {
  if (access(path.c_str(), R_OK) != 0) {
    throw Error(ExitCode::no_input, "cannot open {}: {}", path, std::strerror(errno));
  }
  const auto unreadable = [&](const char* reason) {
    return Error(ExitCode::bad_data, "{} is not a roughcut result, or is damaged: {}", path, reason);
  };
  try {
    check_seal(path);
    const h5::Handle root = h5::open_file(path);
    if (!h5::has_attribute(root, "format") ||
        h5::read_attribute<std::string>(root, "format") != "roughcut result") {
      throw h5::Failure("its root is not marked as one");
    }
    if (const auto found = h5::read_attribute<std::int64_t>(root, "format_version"); found > format_version) {
      throw Error(ExitCode::bad_data, "{} has format version {}, which needs a newer roughcut", path, found);
    }
    Json document = read_group(root, 0);
    if (read_state) read_state(root);
    return document;
  } catch (const h5::Failure& failure) {
    throw unreadable(failure.what());
  } catch (const Json::exception& failure) {
    throw unreadable(failure.what());
  }
}

}  // namespace roughcut
