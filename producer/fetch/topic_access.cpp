#include "fetch/topic_access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fetch/login.hpp"

namespace keyway {
namespace {

client_config for_topic_access(const client_config& given) {
  client_config config = given.for_connection_only();
  config.set_default("socket.nagle.disable", "true");
  return config;
}

}  // namespace

topic_access::topic_access(const client_config& config, std::string topic, fetcher_choice choice)
    : name_(std::move(topic)),
      config_(for_topic_access(config)),
      client_(RD_KAFKA_CONSUMER, config_),
      layout_(client_.require_topic(name_)) {
  if (choice == fetcher_choice::librdkafka) return;
  fallback_reason_ = try_direct();
  if (choice == fetcher_choice::direct && !link_)
    throw std::invalid_argument("--fetcher direct: " + fallback_reason_ + "; leave the flag out");
}

// Returns why not.
std::string topic_access::try_direct() {
  if (std::string obstacle = obstacle_to_links(config_); !obstacle.empty()) return obstacle;
  link_settings settings = link_settings_of(config_);
  const auto led = std::ranges::max_element(layout_.leaders) - layout_.leaders.begin();
  try {
    const std::atomic<bool> never = false;
    broker_link trial(leader_of(static_cast<std::int32_t>(led)), settings, never);
    if (!trial.supports(fetch_api)) return "the broker lacks version 10 of Fetch";
  } catch (const fetch_failure& failure) {
    return failure.what();
  }
  link_ = std::move(settings);
  return {};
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
  const auto found = layout_.brokers.find(layout_.leaders.at(static_cast<std::size_t>(partition)));
  if (found == layout_.brokers.end()) throw fetch_failure("the partition has no leader");
  return found->second;
}

void topic_access::refresh_leaders() const {
  const std::unique_lock alone(refresh_mutex_, std::try_to_lock);
  if (!alone) return;
  std::optional<topic_description> seen;
  try {
    seen = client_.describe(name_, {});
  } catch (const std::runtime_error&) {
    return;
  }
  const std::lock_guard lock(layout_mutex_);
  if (seen && seen->count >= layout_.count) layout_ = *std::move(seen);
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
