#include "hdf5/values.hpp"

#include <type_traits>

namespace roughcut::h5 {
namespace {

template <class T>
constexpr bool is_text = std::is_same_v<T, std::string>;

template <class T>
Handle type_of() {
  if constexpr (is_text<T>) {
    Handle type(H5Tcopy(H5T_C_S1));
    check(H5Tset_size(type, H5T_VARIABLE));
    check(H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
  } else if constexpr (std::is_same_v<T, Boolean>) {
    Handle type(H5Tenum_create(H5T_NATIVE_INT8));
    for (const Boolean value : {Boolean::no, Boolean::yes}) {
      check(H5Tenum_insert(type, value == Boolean::yes ? "TRUE" : "FALSE", &value));
    }
    return type;
  } else {
    return Handle(H5Tcopy(std::is_same_v<T, double> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64));
  }
}

/// By default the library clears two megabytes for each dataset that it converts, however short.
Handle small_buffers() {
  Handle transfer(H5Pcreate(H5P_DATASET_XFER));
  check(H5Pset_buffer(transfer, std::size_t{1} << 15, nullptr, nullptr));
  return transfer;
}

/// Calls `store` with the values laid out as HDF5 wants them.
template <class T, class Store>
void store_values(std::span<const T> values, const Store& store) {
  if (values.empty()) return;
  if constexpr (is_text<T>) {
    std::vector<const char*> pointers;
    pointers.reserve(values.size());
    for (const std::string& value : values) pointers.push_back(value.c_str());
    check(store(pointers.data()));
  } else {
    check(store(values.data()));
  }
}

template <class T, class Load>
std::vector<T> load_values(std::size_t count, const Load& load) {
  std::vector<T> values(count);
  if (count == 0) return values;
  if constexpr (is_text<T>) {
    std::vector<char*> pointers(count);
    check(load(pointers.data()));
    for (std::size_t i = 0; i < count; ++i) {
      if (pointers[i] != nullptr) values[i] = pointers[i];
      H5free_memory(pointers[i]);
    }
  } else {
    check(load(values.data()));
  }
  return values;
}

template <class T>
void write_dataset(hid_t parent, const std::string& name, std::span<const T> values, const Handle& space) {
  const Handle type = type_of<T>();
  Handle dataset(H5Dcreate2(parent, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  store_values(values, [&](const void* data) {
    return H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, small_buffers(), data);
  });
  dataset.close();
}

}  // namespace

Handle create_group(hid_t parent, const std::string& name) {
  const Handle creation(H5Pcreate(H5P_GROUP_CREATE));
  check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  return Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT));
}

Handle open(hid_t parent, const std::string& name) {
  const Handle access(H5Pcreate(H5P_LINK_ACCESS));
  const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) {
    return -1;
  };
  check(H5Pset_elink_cb(access, refuse, nullptr));
  return Handle(H5Oopen(parent, name.c_str(), access));
}

bool has_child(hid_t parent, const std::string& name) {
  return check(H5Lexists(parent, name.c_str(), H5P_DEFAULT)) > 0;
}

bool has_attribute(hid_t object, const std::string& name) {
  return check(H5Aexists(object, name.c_str())) > 0;
}

std::vector<std::string> children(hid_t group) {
  const Handle opened(H5Gopen2(group, ".", H5P_DEFAULT));
  unsigned tracking = 0;
  check(H5Pget_link_creation_order(Handle(H5Gget_create_plist(opened)), &tracking));
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  check(H5Literate(opened, tracking != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME, H5_ITER_INC, nullptr, collect,
                   &names));
  return names;
}

template <class T>
void write_scalar(hid_t parent, const std::string& name, const T& value) {
  write_dataset<T>(parent, name, {&value, 1}, Handle(H5Screate(H5S_SCALAR)));
}

template <class T>
void write_list(hid_t parent, const std::string& name, const std::vector<T>& values) {
  const hsize_t count = values.size();
  write_dataset<T>(parent, name, values, Handle(H5Screate_simple(1, &count, nullptr)));
}

template <class T>
void write_attribute(hid_t object, const std::string& name, const T& value) {
  const Handle type = type_of<T>();
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  store_values<T>({&value, 1}, [&](const void* data) { return H5Awrite(attribute, type, data); });
}

template <class T>
std::vector<T> read_list(hid_t dataset) {
  const auto count = static_cast<hsize_t>(check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
  hsize_t file_size = 0;
  check(H5Fget_filesize(Handle(H5Iget_file_id(dataset)), &file_size));
  if (count > file_size || check(H5Pget_external_count(Handle(H5Dget_create_plist(dataset)))) > 0) {
    throw Failure("a dataset claims more values than the file holds");
  }
  const Handle type = type_of<T>();
  return load_values<T>(
      count, [&](void* data) { return H5Dread(dataset, type, H5S_ALL, H5S_ALL, small_buffers(), data); });
}

template <class T>
T read_attribute(hid_t object, const std::string& name) {
  const Handle attribute(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1)
    throw Failure(name + " is not one value");
  const Handle type = type_of<T>();
  return load_values<T>(1, [&](void* data) { return H5Aread(attribute, type, data); }).front();
}

#define ROUGHCUT_INSTANTIATE(T)                                               \
  template void write_scalar(hid_t, const std::string&, const T&);            \
  template void write_list(hid_t, const std::string&, const std::vector<T>&); \
  template void write_attribute(hid_t, const std::string&, const T&);         \
  template std::vector<T> read_list(hid_t);                                   \
  template T read_attribute(hid_t, const std::string&);
ROUGHCUT_INSTANTIATE(std::string)
ROUGHCUT_INSTANTIATE(double)
ROUGHCUT_INSTANTIATE(std::int64_t)
ROUGHCUT_INSTANTIATE(Boolean)

}  // namespace roughcut::h5
