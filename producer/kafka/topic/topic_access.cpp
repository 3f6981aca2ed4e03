#include "kafka/topic/topic_access.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/interrupt.hpp"
#include "kafka/direct/login.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {
namespace {

client_config for_topic_access(client_config config) {
  config.set_default("socket.nagle.disable", "true");
  return config.for_connection_only();
}

// The deadline outlasts the nine seconds in which the controller fences a broker by default.
template <class Attempt>
auto keep_trying(const char* subject, const std::string& topic, const Attempt& attempt) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 15s;
  for (auto pause = 20ms;; pause = std::min(2 * pause, 320ms)) {
    try {
      return attempt();
    } catch (const fetch_failure& failure) {
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error(
            fmt::format("cannot get the {} of topic {}: {}; check its leaders, its in-sync "
                        "replicas and its ACLs",
                        subject, topic, failure.what()));
      }
    }
    throw_if_interrupted();
    std::this_thread::sleep_for(pause);
  }
}

}  // namespace

topic_access::topic_access(const client_config& config, std::string topic, fetcher_choice choice)
    : name_(std::move(topic)),
      config_(for_topic_access(config)),
      client_(std::make_unique<client>(RD_KAFKA_CONSUMER, config_)),
      reads_committed_(client_->setting("isolation.level") == "read_committed") {
  layout_ = open(client_->view(name_), choice);
  if (choice == fetcher_choice::direct && !link_)
    throw std::invalid_argument("--fetcher direct: " + fallback_reason_ + "; leave out the flag");
  const client_config current = current_config();
  if (current.get("bootstrap.servers") == config_.get("bootstrap.servers")) return;
  config_ = current;
  client_ = std::make_unique<client>(RD_KAFKA_CONSUMER, config_);
  static_cast<void>(client_->view(name_));
}

// Only keyway's own requests show leader epochs and the topic's id, so keyway makes them even when
// librdkafka does the fetching.
topic_description topic_access::open(const broker_view& first, fetcher_choice choice) {
  std::string obstacle = obstacle_to_links(config_);
  std::optional<link_settings> settings;
  if (obstacle.empty()) settings = link_settings_of(config_);
  panel_ = std::make_unique<broker_panel>(config_, settings, name_, first);
  broker_view view = keep_trying("partitions", name_, [&] {
    try {
      return panel_->current_view();
    } catch (const fetch_failure& failure) {
      if (!settings || panel_->has_been_answered()) throw;
      obstacle = failure.what();
    }
    settings.reset();
    panel_ = std::make_unique<broker_panel>(config_, settings, name_, first);
    return panel_->current_view();
  });
  if (!view.topic) throw no_such_topic(name_);
  if (obstacle.empty() && config_.get("client.rack"))
    obstacle = "only librdkafka supports client.rack";
  if (choice != fetcher_choice::librdkafka) {
    fallback_reason_ = obstacle;
    if (obstacle.empty()) link_ = std::move(settings);
  }
  return *std::move(view.topic);
}

topic_description topic_access::look_again() const {
  const broker_view view = panel_->current_view();
  if (!view.topic) throw topic_replaced(fmt::format("topic {} has been deleted", name_));
  const std::lock_guard lock(layout_mutex_);
  const std::optional<std::string> id = layout_.id ? layout_.id : view.topic->id;
  if (view.topic->id && view.topic->id != id) {
    throw topic_replaced::recreated(
        name_, fmt::format(": its id was {}, and is now {}", id.value_or(""), *view.topic->id));
  }
  if (view.topic->count < layout_.count) {
    throw topic_replaced::recreated(
        name_, fmt::format(": it had {} partitions, and now has {}", layout_.count.value(),
                           view.topic->count.value()));
  }
  if (view.topic->leaders != layout_.leaders || view.topic->brokers != layout_.brokers)
    offset_clients_.clear();
  layout_ = *view.topic;
  layout_.id = id;
  return layout_;
}

topic_description topic_access::current_layout() const {
  return keep_trying("partitions", name_, [&] {
    const std::lock_guard lock(panel_mutex_);
    return look_again();
  });
}

std::vector<std::int64_t> topic_access::offsets_at(const std::vector<std::int32_t>& partitions,
                                                   std::int64_t time) const {
  return offsets_for(partitions, {.time = time, .reads_committed = reads_committed_});
}

std::vector<std::int64_t> topic_access::known_offsets_at(
    const std::vector<std::int32_t>& partitions, std::int64_t time) const {
  return offsets_for(partitions,
                     {.time = time, .reads_committed = reads_committed_, .trusts_layout = true});
}

std::vector<std::int64_t> topic_access::high_watermarks(
    const std::vector<std::int32_t>& partitions) const {
  return offsets_for(partitions, {.time = RD_KAFKA_OFFSET_END, .reads_committed = false});
}

std::vector<std::int64_t> topic_access::offsets_for(const std::vector<std::int32_t>& partitions,
                                                    offsets_query query) const {
  if (partitions.empty()) return {};
  const auto question = [topic = name_, query](broker_link& link, const led_partitions& led) {
    return request_offsets(link, topic, led, query.time, query.reads_committed);
  };
  return keep_trying("offsets", name_, [&] {
    const std::lock_guard lock(panel_mutex_);
    const topic_description known_layout =
        std::exchange(query.trusts_layout, false) ? layout() : look_again();
    if (!panel_->has_own_links()) return offsets_through_librdkafka(partitions, query);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): request_offsets() always returns offsets.
    return panel_->ask_leaders(known_layout, partitions, question).value();
  });
}

std::vector<std::int64_t> topic_access::offsets_through_librdkafka(
    const std::vector<std::int32_t>& partitions, offsets_query query) const {
  client_config config = current_config();
  config.set("isolation.level", query.reads_committed ? "read_committed" : "read_uncommitted");
  const client& connection =
      offset_clients_.try_emplace(query.reads_committed, RD_KAFKA_CONSUMER, config).first->second;
  auto [offsets, error] = try_offsets_at(connection.get(), name_, partitions, query.time);
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return std::move(offsets);
  offset_clients_.clear();
  if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) refuse_topic(name_, error);
  throw fetch_failure(rd_kafka_err2str(error));
}

std::optional<std::vector<std::int64_t>> topic_access::log_ends(
    const std::vector<std::int32_t>& partitions) const {
  if (!panel_->has_own_links()) return std::nullopt;
  const auto question = [topic = name_](broker_link& link, const led_partitions& led) {
    return request_log_ends(link, topic, led);
  };
  return keep_trying("log end offsets", name_, [&] {
    const std::lock_guard lock(panel_mutex_);
    return panel_->ask_leaders(look_again(), partitions, question);
  });
}

client_config topic_access::current_config() const {
  const topic_description last = layout();
  std::set<broker_address> answering;
  std::string list;
  for (const auto& [broker, address] : last.brokers) {
    if (std::ranges::count(last.unheard, broker) > 0) continue;
    answering.insert(address);
    list += (list.empty() ? "" : ",") + address.text();
  }
  client_config config = config_;
  for (const broker_address& address :
       addresses_in(config_.get("bootstrap.servers").value_or(""))) {
    if (!answering.empty() && !answering.contains(address)) config.set("bootstrap.servers", list);
  }
  return config;
}

topic_description topic_access::layout() const {
  const std::lock_guard lock(layout_mutex_);
  return layout_;
}

std::unique_ptr<fetcher> topic_access::make_fetcher(const std::atomic<bool>& stop) const {
  return link_ ? make_direct_fetcher(*this, *link_, stop) : make_reader_fetcher(*this);
}

broker_address topic_access::leader_of(std::int32_t partition) const {
  const std::lock_guard lock(layout_mutex_);
  const auto leader = layout_.brokers.find(layout_.leaders.at(static_cast<std::size_t>(partition)));
  if (leader == layout_.brokers.end()) throw fetch_failure("the partition has no leader");
  return leader->second;
}

void topic_access::refresh_leaders() const {
  const std::unique_lock alone(panel_mutex_, std::try_to_lock);
  try {
    if (alone) static_cast<void>(look_again());
  } catch (const fetch_failure&) {
    return;
  }
}

void refuse_fetch(rd_kafka_resp_err_t error, const std::string& topic, const std::string& cause) {
  if (error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) {
    throw std::runtime_error(
        fmt::format("cannot read topic {}: {}; ask for the Read permission on it", topic, cause));
  }
  const bool is_out_of_range = error == RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE ||
                               error == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET;
  throw fetch_failure(
      is_out_of_range ? fetch_failure::kind::out_of_range : fetch_failure::kind::passing, cause);
}

}  // namespace keyway
