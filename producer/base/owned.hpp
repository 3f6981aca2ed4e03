// Owns a handle from a C library. It has no source file, so the public reader can use it too.
#pragma once

#include <memory>

namespace keyway {

template <auto Destroy>
struct destroy_with {
  template <class Handle>
  void operator()(Handle* handle) const noexcept {
    Destroy(handle);
  }
};

template <class Handle, auto Destroy>
using owned = std::unique_ptr<Handle, destroy_with<Destroy>>;

}  // namespace keyway
