// Describes the copy that the operator wants, and opens its topics.
#pragma once

#include "kafka/topic/parallel_read.hpp"
#include "loader/partitioner.hpp"

namespace keyway {

// The stored progress has an offset for each partition, and must fit in one record.
inline constexpr std::int32_t most_copied_partitions = 10'000;

struct copy_order {
  client_config config;
  fetcher_choice fetcher = fetcher_choice::automatic;
  read_options reading = {};
  std::string source = {};
  std::string target = {};
  partition_count count{1};
  // Without this, a new copy keeps the source's partitioner, and an earlier copy keeps its own.
  std::optional<partitioner> chosen = {};
  std::optional<partitioner> source_partitioner = {};  // Without this, an audit finds it.
  std::string progress_topic = {};
  std::string state_topic = {};
  std::set<std::string> groups = {};
  bool follows = false;
  std::chrono::milliseconds quiet_time{};
  std::optional<std::uint64_t> bytes_a_second = {};
  std::optional<unsigned> codec = {};  // Without this, the copy is compressed as the source is.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
  progress_handler on_progress = [](const progress&) {};

  // A pass that only reads costs the cluster far less than a replicated write.
  [[nodiscard]] std::optional<std::uint64_t> reading_rate() const noexcept {
    return bytes_a_second ? std::optional(4 * *bytes_a_second) : std::nullopt;
  }
  // This is for_each_record() at that rate.
  bool read(const topic_access& topic, std::span<const offset_range> ranges,
            const record_visitor& visit, const progress_handler& on_read = {}) const;

  // Returns null if the topic does not exist.
  [[nodiscard]] std::unique_ptr<topic_access> try_open(const std::string& topic,
                                                       bool reads_committed = true) const;
  // This waits for a topic that has just been created.
  [[nodiscard]] std::unique_ptr<topic_access> open(const std::string& topic,
                                                   bool reads_committed = true) const;
};

}  // namespace keyway
