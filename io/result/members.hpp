#pragma once

#include <string>
#include <vector>

#include "hdf5/handle.hpp"

/// Tells the children of a result's group that roughcut wrote, its members, from those that a user added.
namespace roughcut {

/// Records the group's present children as its members, in an attribute.
void list_members(hid_t group);

/// The names of the members, in the order of writing. Older files have no list, and there every child counts
/// that looks like a member.
std::vector<std::string> members_of(hid_t group);

}  // namespace roughcut
