// Creates, configures, grows and deletes topics through librdkafka's admin API.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>

#include "kafka/client/client.hpp"

namespace keyway {

using admin_options = owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy>;

// Calls one of librdkafka's getters that return a list and its length.
template <class Item, class Owner>
std::span<Item> listed_by(Item* (*get)(const Owner*, std::size_t*), const Owner* owner) {
  std::size_t size = 0;
  Item* first = get(owner, &size);
  return {first, size};
}

struct admin_error : std::runtime_error {
  admin_error(rd_kafka_resp_err_t error, const std::string& message)
      : std::runtime_error(message), code(error) {}

  rd_kafka_resp_err_t code;
};

struct topic_settings {
  std::map<std::string, std::string> effective;  // These include the defaults that apply.
  std::map<std::string, std::string> own;        // These are set on the topic itself.

  [[nodiscard]] bool is_compacted() const {
    const auto policy = effective.find("cleanup.policy");
    return policy != effective.end() && policy->second.find("compact") != std::string::npos;
  }
};

// Each call waits for the response, even after Ctrl-C, so that the caller knows what there is to
// undo. A call that fails throws admin_error.
class admin {
 public:
  static constexpr std::chrono::seconds timeout{30};

  explicit admin(const client_config& config);

  [[nodiscard]] const client& connection() const noexcept { return client_; }

  // If `replicas` is -1, the topic gets the broker's default. With `only_validates`, the call fails
  // as it otherwise would, and changes nothing.
  void create_topic(const std::string& topic, partition_count count,
                    const std::map<std::string, std::string>& topic_config = {}, int replicas = -1,
                    bool only_validates = false);
  void grow_topic(const std::string& topic, partition_count count) {
    add_partitions(topic, count, false);
  }
  // Fails as grow_topic() would, and changes nothing.
  void try_growing(const std::string& topic, partition_count count) {
    add_partitions(topic, count, true);
  }
  void delete_topic(const std::string& topic);

  [[nodiscard]] topic_settings settings_of(const std::string& topic);
  [[nodiscard]] std::map<std::string, std::string> topic_config(const std::string& topic) {
    return settings_of(topic).effective;
  }
  // Every setting that `own` leaves out returns to the broker's default.
  void replace_settings(const std::string& topic, const std::map<std::string, std::string>& own);

 private:
  void add_partitions(const std::string& topic, partition_count count, bool only_validates);

  client client_;
};

}  // namespace keyway
