// Asks several brokers about one topic at once, so that no fenced broker is believed alone.
#pragma once

#include <map>
#include <optional>

#include "kafka/direct/broker_line.hpp"
#include "kafka/direct/topic_requests.hpp"

namespace keyway {

// Each call is one try of a few seconds, and throws fetch_failure if another try may succeed. A
// panel is for one thread at a time.
class broker_panel {
 public:
  using leader_question =
      std::function<std::optional<offsets_by_partition>(broker_link&, const led_partitions&)>;

  // `first` is any broker's view, and names the brokers to ask. Without `settings`, librdkafka
  // connects.
  broker_panel(client_config config, std::optional<link_settings> settings, std::string topic,
               broker_view first);
  broker_panel(const broker_panel&) = delete;
  broker_panel& operator=(const broker_panel&) = delete;
  ~broker_panel();

  [[nodiscard]] bool has_own_links() const noexcept { return settings_.has_value(); }
  [[nodiscard]] bool has_been_answered() const noexcept { return has_been_answered_; }

  // Returns the newest view among the topic's replicas, where a new leader would be, and a few
  // other brokers. The result is never older than the previous result.
  [[nodiscard]] broker_view current_view();

  // Returns offsets in the order of `partitions`, or none if `question` returns none for any
  // leader. This needs has_own_links().
  [[nodiscard]] std::optional<std::vector<std::int64_t>> ask_leaders(
      const topic_description& layout, const std::vector<std::int32_t>& partitions,
      const leader_question& question);

 private:
  class survey;

  [[nodiscard]] broker_line& line_to(const broker_address& address);

  client_config config_;
  std::optional<link_settings> settings_;
  std::string topic_;
  broker_view last_;
  bool is_last_current_ = false;
  bool has_been_answered_ = false;
  std::map<broker_address, broker_line> lines_;
};

// Picks at most five items, spread over the list, because neighbouring brokers often share a rack.
template <class Item>
[[nodiscard]] std::vector<Item> a_few_of(const std::vector<Item>& all) {
  const std::size_t count = std::min<std::size_t>(all.size(), 5);
  std::vector<Item> few;
  few.reserve(count);
  for (std::size_t at = 0; at < count; ++at) few.push_back(all[at * all.size() / count]);
  return few;
}

// Parses a value of bootstrap.servers.
[[nodiscard]] std::vector<broker_address> addresses_in(std::string_view bootstrap);

}  // namespace keyway
