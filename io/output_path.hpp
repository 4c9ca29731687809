#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Where the name of an output leads.
namespace roughcut {

/// The absolute path at the end of all symbolic links, whether or not a file is there. A link to one of this
/// process's descriptors is not followed further, and "-" is descriptor 1. Throws a `cannot_write` Error.
std::filesystem::path output_path(const std::string& name);

/// The descriptor that a name such as "-", /dev/stdout or /dev/fd/3 stands for.
std::optional<int> output_descriptor(const std::string& name);

/// Whether two outputs lead to one file or pipe. A device such as /dev/null takes any number of outputs.
bool outputs_collide(const std::string& first, const std::string& second);

/// Throws a `cannot_write` Error if `path`, where the output `name` leads, is one of `inputs` under any name.
void refuse_to_change_input(const std::string& name, const std::filesystem::path& path,
                            const std::vector<std::string>& inputs);

}  // namespace roughcut
