#pragma once

#include <hdf5.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace roughcut::h5 {

/// A failed HDF5 call. Whoever knows the file turns it into an Error.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws Failure with the library's own reason for the last failed call.
[[noreturn]] void fail();

template <class Status>
Status check(Status status) {
  if (status < 0) fail();
  return status;
}

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  /// Closes now, and reports the write fault that the destructor would have to swallow.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

/// These take no file lock, which fails on NFS and Lustre; a file is complete before it gets its name.
Handle open_file(const std::string& path);
Handle create_file(const std::string& path);

}  // namespace roughcut::h5
