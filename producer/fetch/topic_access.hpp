#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "fetch/broker_link.hpp"
#include "fetch/fetcher.hpp"

namespace keyway {

// librdkafka allocates for every record and decompresses a whole fetch at once, so keyway fetches
// by itself wherever it can log in as librdkafka would.
enum class fetcher_choice : std::uint8_t { automatic, direct, librdkafka };
inline constexpr std::array<std::string_view, 3> fetcher_names{"auto", "direct", "librdkafka"};

// One topic, read-only: its leaders, its offsets, and fetchers for it.
// Threads: any, concurrently.
class topic_access {
 public:
  // Throws std::invalid_argument if there is no such topic, or `direct` cannot be had.
  topic_access(const client_config& config, std::string topic, fetcher_choice choice);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const client& connection() const noexcept { return client_; }
  [[nodiscard]] const client_config& config() const noexcept { return config_; }
  [[nodiscard]] topic_description layout() const;
  // None if only librdkafka connects.
  [[nodiscard]] const std::optional<link_settings>& link() const noexcept { return link_; }
  // Why librdkafka fetches although that was not asked for, or nothing.
  [[nodiscard]] const std::string& fallback_reason() const noexcept { return fallback_reason_; }

  // It gives up a wait once `stop` is set, which must outlive it.
  [[nodiscard]] std::unique_ptr<fetcher> make_fetcher(const std::atomic<bool>& stop) const;

  // Throws fetch_failure if it has none.
  [[nodiscard]] broker_address leader_of(std::int32_t partition) const;
  // Does nothing if another thread is at it, or no broker answers.
  void refresh_leaders() const;

 private:
  [[nodiscard]] std::string try_direct();

  std::string name_;
  client_config config_;
  client client_;
  mutable std::mutex layout_mutex_;
  mutable std::mutex refresh_mutex_;
  mutable topic_description layout_;
  std::optional<link_settings> link_;
  std::string fallback_reason_;
};

[[nodiscard]] std::unique_ptr<fetcher> make_direct_fetcher(const topic_access& topic,
                                                           const link_settings& settings,
                                                           const std::atomic<bool>& stop);
[[nodiscard]] std::unique_ptr<fetcher> make_reader_fetcher(const topic_access& topic);

// Throws what fetcher::fetch() should for a broker's or librdkafka's error.
[[noreturn]] void refuse_fetch(rd_kafka_resp_err_t error, const std::string& topic,
                               const std::string& cause);

}  // namespace keyway
