// Splits the user's properties into the reader's settings and librdkafka's config.
#pragma once

#include <chrono>
#include <keyway/reader.hpp>

#include "kafka/reader/handles.hpp"

namespace keyway {

// This version of librdkafka added fetch.queue.backoff.ms.
inline constexpr int first_with_queue_backoff = 0x02020000;

struct reader_settings {
  // Throws std::invalid_argument. The message never includes a value, which may be a secret.
  explicit reader_settings(reader::properties properties);

  bool returns_prefetched = false;
  std::size_t memory_limit = std::size_t{64} << 20U;
  bool has_group = false;
  bool commits_by_itself = false;
  std::chrono::milliseconds commit_interval{};
  std::int64_t offset_without_commit = offset_end;
  std::optional<std::string> gate_topic;  // This names the state topic, if there is a gate.
  conf_handle conf;
};

// Returns an empty string if the property is not set.
[[nodiscard]] std::string conf_value(const rd_kafka_conf_t* conf, const char* name);

}  // namespace keyway
