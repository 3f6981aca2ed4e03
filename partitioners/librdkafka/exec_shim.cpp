// `keyway exec` preloads this library, which adds the plugin to every producer's config.
// It also copies the plugin's callback into topic configs that would otherwise drop it.
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "librdkafka/exec_environment.hpp"
#include "librdkafka/host_api.hpp"
#include "options/option_text.hpp"

namespace keyway {
namespace {

const char* environment(const std::string& name) noexcept {
  return std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): nothing here writes to it
}

bool is_in_shim(const void* address) noexcept {
  Dl_info own{};
  Dl_info other{};
  dladdr(reinterpret_cast<const void*>(&is_in_shim), &own);
  return dladdr(address, &other) != 0 && own.dli_fbase == other.dli_fbase;
}

std::vector<const void*> address_in_each_object() {
  std::vector<const void*> addresses;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t, void* list) {
        static_cast<decltype(addresses)*>(list)->push_back(object->dlpi_phdr);
        return 0;
      },
      &addresses);
  return addresses;
}

// A wheel's or an addon's librdkafka is outside the global scope, so start from the caller.
void* real_function(const char* name, const void* caller) {
  const auto is_real = [](const void* found) { return found != nullptr && !is_in_shim(found); };
  if (void* found = loaded_object(caller).find(name); is_real(found)) return found;
  if (void* found = dlsym(RTLD_NEXT, name); is_real(found)) return found;
  for (const void* address : address_in_each_object()) {
    if (void* found = loaded_object(address).find(name); is_real(found)) return found;
  }
  throw std::runtime_error("librdkafka is not loaded");
}

// Setting plugin.library.paths closes the earlier plugins, whose interceptors stay in use.
void keep_plugins_loaded(const std::string& paths) {
  for (const std::string_view path : split(paths, ';')) {
    for (const char* suffix : {"", ".so"}) {
      dlopen((std::string(path) + suffix).c_str(), RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
  }
}

void add_plugin(const host_api& api, rd_kafka_conf_t* conf, const char* library) {
  const auto set = [&](const std::string& name, const std::string& value) {
    std::array<char, 512> cause{};
    if (api.conf_set(conf, name.c_str(), value.c_str(), cause.data(), cause.size()) !=
        RD_KAFKA_CONF_OK) {
      throw std::runtime_error(cause.data());
    }
  };
  keep_plugins_loaded(api.property(conf, "plugin.library.paths"));
  set("plugin.library.paths", library);
  for (int index = 0;; ++index) {
    const char* option = environment(exec_environment::option_prefix + std::to_string(index));
    if (option == nullptr) return;
    const std::string text = option;
    set("keyway.exec." + text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
  }
}

void mark_as_used() {
  const char* path = environment(exec_environment::marker);
  const int file = path == nullptr ? -1 : open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return;
  [[maybe_unused]] const auto written = write(file, "1", 1);
  close(file);
}

}  // namespace
}  // namespace keyway

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): librdkafka declares these.
extern "C" [[gnu::visibility("default")]] rd_kafka_t* rd_kafka_new(rd_kafka_type_t type,
                                                                   rd_kafka_conf_t* conf,
                                                                   char* error,
                                                                   std::size_t error_size) {
  try {
    void* real = keyway::real_function("rd_kafka_new", __builtin_return_address(0));
    const char* library = keyway::environment(keyway::exec_environment::library);
    if (type == RD_KAFKA_PRODUCER && library != nullptr) {
      keyway::mark_as_used();
      const keyway::host_api api(real);
      if (conf == nullptr) conf = api.conf_new();
      keyway::add_plugin(api, conf, library);
    }
    return reinterpret_cast<decltype(&rd_kafka_new)>(real)(type, conf, error, error_size);
  } catch (const std::exception& failure) {
    static_cast<void>(std::snprintf(error, error_size, "keyway exec: %s", failure.what()));
    return nullptr;
  }
}

extern "C" [[gnu::visibility("default")]] rd_kafka_topic_t* rd_kafka_topic_new(
    rd_kafka_t* client, const char* name, rd_kafka_topic_conf_t* conf) {
  try {
    void* real = keyway::real_function("rd_kafka_topic_new", __builtin_return_address(0));
    if (conf != nullptr && keyway::environment(keyway::exec_environment::library) != nullptr) {
      const keyway::host_api api(real);
      if (api.type(client) == RD_KAFKA_PRODUCER) {
        const auto* defaults =
            api.default_topic_conf(const_cast<rd_kafka_conf_t*>(api.conf(client)));
        api.topic_conf_set_partitioner_cb(
            conf, api.callback<keyway::partitioner_callback>(defaults, "partitioner_cb"));
      }
    }
    return reinterpret_cast<decltype(&rd_kafka_topic_new)>(real)(client, name, conf);
  } catch (const std::exception& failure) {
    static_cast<void>(std::fprintf(stderr, "keyway exec: %s\n", failure.what()));
    errno = EINVAL;
    return nullptr;
  }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
