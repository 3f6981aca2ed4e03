#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/client/client.hpp"

namespace keyway {

// Valid during the call that it is passed to.
struct fetched_record {
  partition_id partition;
  key_view key;
  std::string_view value;
};

// Reads every partition of a topic from its start. It joins no group and commits nothing.
class topic_reader {
 public:
  using record_handler = std::function<void(const fetched_record&)>;

  topic_reader(const client_config& config, std::string topic, partition_count count,
               record_handler on_record);
  topic_reader(const topic_reader&) = delete;
  topic_reader& operator=(const topic_reader&) = delete;
  ~topic_reader();

  // Hands over what has arrived, or waits for something. Throws std::runtime_error once it has
  // waited two minutes in a row in vain.
  void poll(std::chrono::milliseconds timeout);

  // Reads up to the end offsets that the partitions have now.
  void read_to_end();

 private:
  [[nodiscard]] std::vector<std::int64_t> end_offsets();
  void note_silence(std::chrono::milliseconds waited);

  std::string name_;
  record_handler on_record_;
  client client_;
  topic_handle topic_;
  queue_handle queue_;
  std::vector<std::int64_t> positions_;
  std::chrono::milliseconds silence_{};
  std::string last_error_;
};

}  // namespace keyway
