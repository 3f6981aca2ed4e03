#include "kafka/growth/growing_topic.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/clock.hpp"
#include "base/interrupt.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/reader/queries.hpp"
#include "kafka/topic/recorded_partitioners.hpp"

namespace keyway {

using namespace std::chrono_literals;

void waiting_voice::wait_for(const std::string& what) {
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(last_, what) != what || now - said_at_ > 30s) {
    said_at_ = now;
    topic_->tell("waiting for " + what);
  }
  sleep_for(250ms);
}

growing_topic::growing_topic(std::unique_ptr<topic_access> topic, std::string state_topic_name,
                             teller tell)
    : records_(std::move(topic)),
      tell_(std::move(tell)),
      state_(state_topic_beside(*records_, std::move(state_topic_name))) {}

template <class Query>
auto growing_topic::patiently(const Query& query) {
  const auto start = std::chrono::steady_clock::now();
  for (bool has_told = false;; sleep_for(200ms)) {
    try {
      return query();
    } catch (const topic_replaced&) {
      throw;
    } catch (const permission_denied&) {
      throw;
    } catch (const std::runtime_error& failure) {
      throw_if_interrupted();
      const auto* coded = dynamic_cast<const reader_error*>(&failure);
      if (coded != nullptr && (coded->code() == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                               coded->code() == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED)) {
        throw std::runtime_error(
            fmt::format("{}; ask for Describe and Read on both topics, and Write on {}",
                        failure.what(), state_.name()));
      }
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > 5min)
        throw std::runtime_error(std::string(failure.what()) +
                                 ". Run the command again to continue");
      if (waited > 3s && !std::exchange(has_told, true))
        tell_(std::string(failure.what()) + "; retrying for up to five minutes");
    }
  }
}

std::int32_t growing_topic::count() {
  return patiently([&] { return records_->current_layout().count.value(); });
}

std::int32_t growing_topic::count_after(const growth_terms& growth) {
  const std::int64_t known_by =
      std::min(growth.added_at.value_or(0), wall_clock_ms()) + broker_lag.count();
  while (true) {
    const std::int32_t current = count();
    if (current >= growth.state.to || wall_clock_ms() > known_by) return current;
    sleep_for(250ms);
  }
}

std::vector<std::int64_t> growing_topic::starts(std::int32_t partitions) {
  return patiently([&] {
    return records_->offsets_at(all_partitions(partition_count(partitions)),
                                RD_KAFKA_OFFSET_BEGINNING);
  });
}

std::vector<std::int64_t> growing_topic::ends(std::int32_t partitions) {
  return patiently(
      [&] { return records_->high_watermarks(all_partitions(partition_count(partitions))); });
}

std::vector<std::int64_t> growing_topic::stable_ends(std::int32_t partitions) {
  return patiently([&] {
    return records_->offsets_at(all_partitions(partition_count(partitions)), RD_KAFKA_OFFSET_END);
  });
}

std::optional<std::vector<std::int64_t>> growing_topic::log_ends(std::int32_t partitions) {
  return patiently([&] { return records_->log_ends(all_partitions(partition_count(partitions))); });
}

// A broker may be fenced at any time, and would then never return a new record. So the state is
// read over a new connection every 20 seconds, after a write, and when the count changes.
void growing_topic::read_state() {
  const std::int32_t count = records_->layout().count.value();
  const auto now = std::chrono::steady_clock::now();
  if (std::exchange(state_count_, std::nullopt) == count && now - state_connected_at_ < 20s) {
    state_.read_to_end();
  } else {
    state_.read_as_new_as(name(), records_->current_layout().count.value());
    state_connected_at_ = now;
  }
  state_count_ = count;
}

std::vector<growth_terms> growing_topic::growths() {
  patiently([&] { read_state(); });
  std::vector<growth_terms> all;
  try {
    for (const growth_state& each : state_.history_of(name()).growths())
      all.push_back(growth_terms::from(each));
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(fmt::format("topic {}: {}", state_.name(), failure.what()));
  }
  return all;
}

topic_times growing_topic::times() {
  topic_times times{.now = wall_clock_ms()};
  for (const growth_state& each : state_.history_of(name()).growths())
    times.last_sealed = growth_terms::from(each).sealed_at.value_or(times.last_sealed);
  return times;
}

// A broker that is down is not listed, but can still be given a replica. So this asks for three
// replicas first, and for fewer only if the cluster refuses.
void growing_topic::create_state_topic(const std::map<std::string, std::string>& topic_config) {
  for (std::size_t replicas = state_topic_replicas;; --replicas) {
    try {
      controller().create_topic(state_.name(), partition_count(1), topic_config,
                                static_cast<int>(replicas));
      tell_("created topic " + state_.name() + ", where grow records growths for the gates");
      return;
    } catch (const admin_error& failure) {
      if (failure.code == RD_KAFKA_RESP_ERR_TOPIC_ALREADY_EXISTS) return;
      if (failure.code == RD_KAFKA_RESP_ERR_INVALID_REPLICATION_FACTOR &&
          replicas > records_->layout().brokers.size() && replicas > 1)
        continue;
      throw std::runtime_error(
          std::string(failure.what()) +
          ". Create the topic with one partition, three replicas, cleanup.policy=delete, "
          "retention.ms=-1 and retention.bytes=-1, or choose another topic with --state-topic");
    }
  }
}

void growing_topic::prepare_state_topic() {
  const std::string& topic = state_.name();
  const std::map<std::string, std::string> kept_for_ever{
      {"cleanup.policy", "delete"}, {"retention.bytes", "-1"}, {"retention.ms", "-1"}};
  const auto partitions = [&] { return count_partitions(connection().get(), topic); };
  if (!patiently(partitions)) {
    create_state_topic(kept_for_ever);
    connection().wait_for(topic, partition_count(1));
    return;
  }
  std::map<std::string, std::string> config = controller().topic_config(topic);
  for (const auto& [setting, value] : kept_for_ever) {
    if (config[setting] == value) continue;
    throw std::runtime_error(
        fmt::format("the state topic {} has {}={}, so it could lose records that the gates need. "
                    "Change that setting to {}, or choose another topic with --state-topic",
                    topic, setting, config[setting], value));
  }
}

void growing_topic::propose(const growth_state& next) {
  // A second copy has no effect, so a write whose outcome is unknown can be repeated.
  const std::string record = state_.history_of(name()).record_for(next);
  // A record that the gates cannot parse would close them permanently, so parse it here first.
  growth_history trial;
  trial.apply(0, record);
  static_cast<void>(trial.growths());
  patiently([&] { write_state(record); });
  state_count_.reset();
}

void growing_topic::write_state(const std::string& record) {
  client_config config = records_->current_config();
  config.set("acks", "all");
  config.set("linger.ms", "0");
  config.set("delivery.timeout.ms", "10000");
  config.erase("delivery.report.only.error");
  std::optional<rd_kafka_resp_err_t> outcome;
  const client writer(RD_KAFKA_PRODUCER, config,
                      [&](const rd_kafka_message_t& report) { outcome = report.err; });
  const topic_handle topic = writer.open_topic(state_.name());
  // Asking now avoids waiting for librdkafka's next metadata refresh.
  static_cast<void>(count_partitions(writer.get(), state_.name()));
  if (rd_kafka_produce(topic.get(), 0, RD_KAFKA_MSG_F_COPY, const_cast<char*>(record.data()),
                       record.size(), name().data(), name().size(), nullptr) != 0) {
    outcome = rd_kafka_last_error();
  }
  while (!outcome) rd_kafka_poll(writer.get(), 100);
  if (*outcome == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  throw reader_error(*outcome, fmt::format("cannot write to topic {}: {}", state_.name(),
                                           rd_kafka_err2str(*outcome)));
}

}  // namespace keyway
