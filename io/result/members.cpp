#include "result/members.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hdf5/values.hpp"
#include "text/words.hpp"

namespace roughcut {
namespace {

constexpr const char* list_name = "roughcut_members";

/// Whether a child is a group with a layout, or a scalar or list of the types that results use.
bool looks_like_member(hid_t group, const std::string& name) {
  H5L_info_t link{};
  h5::check(H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT));
  if (link.type != H5L_TYPE_HARD) return false;
  const h5::Handle child = h5::open(group, name);
  if (H5Iget_type(child) != H5I_DATASET) return h5::has_attribute(child, "layout");
  if (H5Sget_simple_extent_ndims(h5::Handle(H5Dget_space(child))) > 1) return false;
  const h5::Handle type(H5Dget_type(child));
  const H5T_class_t kind = H5Tget_class(type);
  return kind == H5T_INTEGER || kind == H5T_FLOAT || kind == H5T_ENUM || H5Tis_variable_str(type) > 0;
}

}  // namespace

void list_members(hid_t group) {
  // No name in HDF5 can hold a slash.
  h5::write_attribute(group, list_name, fmt::format("{}", fmt::join(h5::children(group), "/")));
}

std::vector<std::string> members_of(hid_t group) {
  if (h5::has_attribute(group, list_name)) {
    const auto list = h5::read_attribute<std::string>(group, list_name);
    return list.empty() ? std::vector<std::string>() : split(list, '/');
  }
  std::vector<std::string> names = h5::children(group);
  std::erase_if(names, [&](const std::string& name) { return !looks_like_member(group, name); });
  return names;
}

}  // namespace roughcut
