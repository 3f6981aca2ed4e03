#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "kafka/direct/broker_panel.hpp"
#include "kafka/direct/fetcher.hpp"

namespace keyway {

// librdkafka allocates for every record and decompresses a whole fetch at once, so keyway fetches
// by itself wherever it can log in as librdkafka would.
enum class fetcher_choice : std::uint8_t { automatic, direct, librdkafka };
inline constexpr std::array<std::string_view, 3> fetcher_names{"auto", "direct", "librdkafka"};

// The topic has been deleted, and perhaps recreated, so trying again is of no use.
struct topic_replaced : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One topic, read-only: its leaders, its offsets, and fetchers for it.
// Threads: any, concurrently.
class topic_access {
 public:
  // Throws std::invalid_argument if there is no such topic, or `direct` cannot be had.
  topic_access(const client_config& config, std::string topic, fetcher_choice choice);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  // These two bootstrap only from brokers that were not fenced when the topic was opened.
  [[nodiscard]] const client& connection() const noexcept { return *client_; }
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  // As it was last seen.
  [[nodiscard]] topic_description layout() const;
  // None if librdkafka fetches.
  [[nodiscard]] const std::optional<link_settings>& link() const noexcept { return link_; }
  // Why librdkafka fetches although that was not asked for, or nothing.
  [[nodiscard]] const std::string& fallback_reason() const noexcept { return fallback_reason_; }

  // The next four ask several brokers afresh, and go by the newest answer. They throw
  // topic_replaced, or else std::runtime_error once they have tried for 15 seconds.
  [[nodiscard]] topic_description current_layout() const;
  // As try_offsets_at(), at the config's isolation.level.
  [[nodiscard]] std::vector<std::int64_t> offsets_at(const std::vector<std::int32_t>& partitions,
                                                     std::int64_t time) const;
  [[nodiscard]] std::vector<std::int64_t> high_watermarks(
      const std::vector<std::int32_t>& partitions) const;
  // With the records that followers lack. None if only librdkafka connects, or before Kafka 2.3.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> log_ends(
      const std::vector<std::int32_t>& partitions) const;
  // As offsets_at(), but it asks who leads only if one of the leaders last seen fails. That is
  // enough to search among offsets that those leaders have already reported.
  [[nodiscard]] std::vector<std::int64_t> known_offsets_at(
      const std::vector<std::int32_t>& partitions, std::int64_t time) const;

  // It gives up a wait once `stop` is set, which must outlive it.
  [[nodiscard]] std::unique_ptr<fetcher> make_fetcher(const std::atomic<bool>& stop) const;

  // Throws fetch_failure if it has none.
  [[nodiscard]] broker_address leader_of(std::int32_t partition) const;
  // Does nothing if another thread is at it, or no broker answers. Throws topic_replaced.
  void refresh_leaders() const;
  // config(), with the brokers that were last seen in good standing.
  [[nodiscard]] client_config current_config() const;

 private:
  struct offsets_query {
    std::int64_t time;
    bool reads_committed;
    bool trusts_layout = false;
  };

  [[nodiscard]] topic_description open(const broker_view& first, fetcher_choice choice);
  [[nodiscard]] std::vector<std::int64_t> offsets_for(const std::vector<std::int32_t>& partitions,
                                                      offsets_query query) const;
  // The next two are one try each, under panel_mutex_.
  [[nodiscard]] topic_description look_again() const;
  [[nodiscard]] std::vector<std::int64_t> offsets_through_librdkafka(
      const std::vector<std::int32_t>& partitions, offsets_query query) const;

  std::string name_;
  client_config config_;
  std::unique_ptr<client> client_;
  bool reads_committed_;
  std::optional<link_settings> link_;
  std::string fallback_reason_;
  mutable std::mutex panel_mutex_;
  std::unique_ptr<broker_panel> panel_;
  mutable std::map<bool, client> offset_clients_;  // by whether they read committed
  mutable std::mutex layout_mutex_;
  mutable topic_description layout_{.count = partition_count(1)};
};

[[nodiscard]] std::unique_ptr<fetcher> make_direct_fetcher(const topic_access& topic,
                                                           const link_settings& settings,
                                                           const std::atomic<bool>& stop);
[[nodiscard]] std::unique_ptr<fetcher> make_reader_fetcher(const topic_access& topic);

// Throws what fetcher::fetch() should for a broker's or librdkafka's error.
[[noreturn]] void refuse_fetch(rd_kafka_resp_err_t error, const std::string& topic,
                               const std::string& cause);

}  // namespace keyway
