#include "librdkafka/host_api.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

namespace keyway {
namespace {

void* base_of(const void* address) noexcept {
  Dl_info object{};
  return address != nullptr && dladdr(address, &object) != 0 ? object.dli_fbase : nullptr;
}

template <class Get, class Conf>
std::string read_property(Get get, const Conf* conf, const char* name) {
  std::size_t size = 0;
  if (get(conf, name, nullptr, &size) != RD_KAFKA_CONF_OK) return {};
  // The size asked for is not reliable for numbers and pointers.
  std::string value(size + 64, '\0');
  size = value.size();
  if (get(conf, name, value.data(), &size) != RD_KAFKA_CONF_OK) return {};
  value.resize(value.find('\0'));
  return value;
}

}  // namespace

loaded_object::loaded_object(const void* address_inside) noexcept {
  Dl_info object{};
  if (dladdr(address_inside, &object) == 0) return;
  base_ = object.dli_fbase;
  handle_ = dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  // The executable cannot be opened by its name.
  if (handle_ == nullptr) handle_ = dlopen(nullptr, RTLD_LAZY);
}

loaded_object::~loaded_object() {
  if (handle_ != nullptr) dlclose(handle_);
}

void* loaded_object::find(const char* name) const noexcept {
  return handle_ == nullptr ? nullptr : dlsym(handle_, name);
}

void* loaded_object::own(const char* name) const {
  void* symbol = find(name);
  if (symbol == nullptr || base_of(symbol) != base_) {
    // The remedy comes first, because confluent-kafka-go keeps only 127 bytes.
    throw std::runtime_error(
        "link librdkafka dynamically (in Go, build with -tags dynamic): this one is linked "
        "statically, or older than 2.0.2");
  }
  return symbol;
}

std::string host_api::property(const rd_kafka_conf_t* config, const char* name) const {
  return read_property(conf_get, config, name);
}

std::string host_api::property(const rd_kafka_topic_conf_t* config, const char* name) const {
  return read_property(topic_conf_get, config, name);
}

void* host_api::parse_address(const std::string& text) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was printed from a pointer.
  return reinterpret_cast<void*>(std::strtoull(text.c_str(), nullptr, 16));
}

partitioner_callback host_api::builtin_partitioner(const std::string& name) const {
  void* symbol = library_.find(("rd_kafka_msg_partitioner_" + name).c_str());
  return reinterpret_cast<partitioner_callback>(symbol);
}

rd_kafka_topic_conf_t* host_api::default_topic_conf(rd_kafka_conf_t* config) const {
  if (conf_get_default_topic_conf(config) == nullptr) {
    conf_set_default_topic_conf(config, topic_conf_new());
  }
  return conf_get_default_topic_conf(config);
}

}  // namespace keyway
