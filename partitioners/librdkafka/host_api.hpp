// Finds the functions of the librdkafka that the host program has loaded.
// A plugin never links librdkafka. Python wheels and Node addons bring their own copy, and a handle
// from one copy must not be passed to another.
#pragma once

#include <librdkafka/rdkafka.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace keyway {

using partitioner_callback = std::int32_t (*)(const rd_kafka_topic_t* topic, const void* key,
                                              std::size_t key_size, std::int32_t count,
                                              void* topic_opaque, void* message_opaque);

// Refers to a shared object that is already loaded.
class loaded_object {
 public:
  explicit loaded_object(const void* address_inside) noexcept;
  loaded_object(const loaded_object&) = delete;
  loaded_object& operator=(const loaded_object&) = delete;
  ~loaded_object();

  // Looks up a symbol in the object and its dependencies. Returns null if it is missing.
  [[nodiscard]] void* find(const char* name) const noexcept;
  // Looks up a symbol in the object alone. Throws, with the remedy, if it is missing.
  [[nodiscard]] void* own(const char* name) const;

 private:
  void* base_ = nullptr;
  void* handle_ = nullptr;
};

class host_api {
 public:
  // `address_inside` is any address in the host's librdkafka.
  explicit host_api(const void* address_inside) : library_(address_inside) {}

  // Returns an empty string if the property is not set.
  [[nodiscard]] std::string property(const rd_kafka_conf_t* config, const char* name) const;
  [[nodiscard]] std::string property(const rd_kafka_topic_conf_t* config, const char* name) const;

  // librdkafka has no getters for callbacks, but prints them as properties.
  template <class Callback, class Conf>
  [[nodiscard]] Callback callback(const Conf* config, const char* name) const {
    return reinterpret_cast<Callback>(parse_address(property(config, name)));
  }

  // `name` is a value of the `partitioner` property.
  [[nodiscard]] partitioner_callback builtin_partitioner(const std::string& name) const;

  // Creates the default topic config if there is none.
  [[nodiscard]] rd_kafka_topic_conf_t* default_topic_conf(rd_kafka_conf_t* config) const;

 private:
  [[nodiscard]] static void* parse_address(const std::string& text) noexcept;

  loaded_object library_;

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name.
#define KEYWAY_IMPORT(name)               \
  decltype(&rd_kafka_##name) const name = \
      reinterpret_cast<decltype(&rd_kafka_##name)>(library_.own("rd_kafka_" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  KEYWAY_IMPORT(conf);
  KEYWAY_IMPORT(conf_destroy);
  KEYWAY_IMPORT(conf_get);
  KEYWAY_IMPORT(conf_get_default_topic_conf);
  KEYWAY_IMPORT(conf_interceptor_add_on_conf_destroy);
  KEYWAY_IMPORT(conf_interceptor_add_on_conf_set);
  KEYWAY_IMPORT(conf_interceptor_add_on_new);
  KEYWAY_IMPORT(conf_new);
  KEYWAY_IMPORT(conf_set);
  KEYWAY_IMPORT(conf_set_default_topic_conf);
  KEYWAY_IMPORT(interceptor_add_on_acknowledgement);
  KEYWAY_IMPORT(interceptor_add_on_destroy);
  KEYWAY_IMPORT(interceptor_add_on_send);
  KEYWAY_IMPORT(topic_conf_get);
  KEYWAY_IMPORT(topic_conf_new);
  KEYWAY_IMPORT(topic_conf_set_partitioner_cb);
  KEYWAY_IMPORT(topic_name);
  KEYWAY_IMPORT(topic_partition_available);
  KEYWAY_IMPORT(type);
  KEYWAY_IMPORT(version);
#undef KEYWAY_IMPORT
};

}  // namespace keyway
