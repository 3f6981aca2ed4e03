#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "kafka/client/client.hpp"

namespace keyway {

struct admin_error : std::runtime_error {
  admin_error(rd_kafka_resp_err_t error, const std::string& message)
      : std::runtime_error(message), code(error) {}

  rd_kafka_resp_err_t code;
};

// Changes topics on a real cluster. Each call waits for the answer, even after Ctrl-C, so that the
// caller knows what there is to undo. They throw admin_error.
class admin {
 public:
  static constexpr std::chrono::seconds timeout{30};

  explicit admin(const client_config& config);

  [[nodiscard]] const client& connection() const noexcept { return client_; }

  // With -1 `replicas`, it gets the broker's default.
  void create_topic(const std::string& topic, partition_count count,
                    const std::map<std::string, std::string>& topic_config = {}, int replicas = -1);
  void grow_topic(const std::string& topic, partition_count count);
  // Fails as grow_topic() would, and changes nothing.
  void try_growing(const std::string& topic, partition_count count);
  void delete_topic(const std::string& topic);

  // With the defaults that apply.
  [[nodiscard]] std::map<std::string, std::string> topic_config(const std::string& topic);

 private:
  using request = std::function<void(rd_kafka_AdminOptions_t*, rd_kafka_queue_t*)>;
  using result_reader = const rd_kafka_topic_result_t** (*)(const rd_kafka_event_t*, std::size_t*);

  void add_partitions(const std::string& topic, partition_count count, bool only_validates);
  [[nodiscard]] event_handle ask(const std::string& action, const request& send);
  void perform(const std::string& action, const request& send, result_reader results_of);

  client client_;
};

}  // namespace keyway
