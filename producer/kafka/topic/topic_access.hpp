// Gives read-only access to one topic: its leaders, its offsets, and fetchers for its records.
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

struct no_such_topic : std::invalid_argument {
  explicit no_such_topic(const std::string& topic)
      : std::invalid_argument("there is no topic " + topic + ": `kcat -L` lists the topics") {}
};

// The topic has been deleted, and perhaps recreated, so a retry cannot help.
struct topic_replaced : std::runtime_error {
  using std::runtime_error::runtime_error;

  // `evidence` continues the sentence, so it starts with punctuation.
  static topic_replaced recreated(const std::string& topic, const std::string& evidence) {
    return topic_replaced{"topic " + topic + " has been deleted and recreated" + evidence};
  }
};

// Threads: any, concurrently.
class topic_access {
 public:
  // Throws no_such_topic, or std::invalid_argument if `direct` is chosen and is not possible.
  topic_access(const client_config& config, std::string topic, fetcher_choice choice);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  // These two bootstrap only from brokers that were not fenced when the topic was opened.
  [[nodiscard]] const client& connection() const noexcept { return *client_; }
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  // Returns the layout that was last seen, without a request.
  [[nodiscard]] topic_description layout() const;
  // Returns none if librdkafka does the fetching.
  [[nodiscard]] const std::optional<link_settings>& link() const noexcept { return link_; }
  // Returns why librdkafka does the fetching although the user did not choose it, or an empty
  // string.
  [[nodiscard]] const std::string& fallback_reason() const noexcept { return fallback_reason_; }

  // The next four ask several brokers again, and use the newest metadata. They throw
  // topic_replaced, or std::runtime_error after 15 seconds of retries.
  [[nodiscard]] topic_description current_layout() const;
  // `time` means the same as in try_offsets_at(). The config's isolation.level applies.
  [[nodiscard]] std::vector<std::int64_t> offsets_at(const std::vector<std::int32_t>& partitions,
                                                     std::int64_t time) const;
  [[nodiscard]] std::vector<std::int64_t> high_watermarks(
      const std::vector<std::int32_t>& partitions) const;
  // Log end offsets include records that followers still lack. Returns none if only librdkafka can
  // connect, or before Kafka 2.3.
  [[nodiscard]] std::optional<std::vector<std::int64_t>> log_ends(
      const std::vector<std::int32_t>& partitions) const;
  // This is like offsets_at(), but it refreshes the leaders only after a request fails. That is
  // enough for a search among offsets that those leaders have already reported.
  [[nodiscard]] std::vector<std::int64_t> known_offsets_at(
      const std::vector<std::int32_t>& partitions, std::int64_t time) const;

  // The fetcher stops waiting once `stop` is set. `stop` must outlive the fetcher.
  [[nodiscard]] std::unique_ptr<fetcher> make_fetcher(
      const std::atomic<bool>& stop = never_stopped) const;

  // Throws fetch_failure if the partition has no leader.
  [[nodiscard]] broker_address leader_of(std::int32_t partition) const;
  // Does nothing if another thread is already asking, or if no broker answers. Throws
  // topic_replaced.
  void refresh_leaders() const;
  // Returns config(), changed to bootstrap only from brokers that were last seen unfenced and did
  // not fail to answer.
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
  // The next two make one try each. The caller must hold panel_mutex_.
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
  // The key says whether the client reads only committed records.
  mutable std::map<bool, client> offset_clients_;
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
