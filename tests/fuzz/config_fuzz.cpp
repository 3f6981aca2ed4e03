// Any bytes, as a config file or as a key store, must give properties or std::invalid_argument.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "kafka/client/config_file.hpp"
#include "kafka/client/key_store.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // These providers would open whichever path the input names.
  if (bytes.find("FileConfig") != std::string_view::npos ||
      bytes.find("DirectoryConfig") != std::string_view::npos)
    return -1;
  static const int store = memfd_create("store", MFD_CLOEXEC);
  if (ftruncate(store, 0) != 0 || pwrite(store, data, size, 0) != std::ssize(bytes)) std::abort();
  static_cast<void>(keyway::rewrapped_pem(bytes));
  const auto may_refuse = [](auto action) {
    try {
      action();
    } catch (const std::invalid_argument& refusal) {
      if (*refusal.what() == '\0') std::abort();
    }
  };
  keyway::client_config config;
  may_refuse([&] { keyway::read_config("client.properties", bytes, config); });
  may_refuse([&] {
    static_cast<void>(
        keyway::read_store(fmt::format("/proc/self/fd/{}", store), "secret", "secret"));
  });
  return 0;
}
