#include "hdf5/handle.hpp"

#include <cstdlib>

namespace roughcut::h5 {
namespace {

Handle access_properties() {
  // After a failed close the library's exit handler crashes, and every handle here closes itself.
  H5dont_atexit();
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // The 1.8 format has checksums on its metadata, and every current reader opens it.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST));
  return access;
}

}  // namespace

void fail() {
  std::string reason = "HDF5 fault";
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* fault, void* text) -> herr_t {
    if (depth == 0 && fault->desc != nullptr) *static_cast<std::string*>(text) = fault->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &reason);
  throw Failure(reason);
}

Handle open_file(const std::string& path) {
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access_properties()));
}

Handle create_file(const std::string& path) {
  const Handle access = access_properties();
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  check(H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED));
  return Handle(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
}

}  // namespace roughcut::h5
