#include "kafka/topic/recorded_partitioners.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/interrupt.hpp"

namespace keyway {
namespace {

client_config for_reading_state(client_config config) {
  config.set("isolation.level", "read_uncommitted");
  config.set("enable.partition.eof", "true");
  config.set("enable.auto.commit", "false");
  config.set("enable.sparse.connections", "true");
  config.set("fetch.wait.max.ms", "10");
  config.set_default("reconnect.backoff.max.ms", "1000");
  config.set_default("socket.nagle.disable", "true");
  return config;
}

bool is_beyond_guessing(const partitioner& source) {
  return std::ranges::any_of(std::array{"steps", "pin", "spread", "delimiter", "range"},
                             [&](const char* option) { return source.options().contains(option); });
}

}  // namespace

state_topic state_topic_beside(const topic_access& topic, std::string name) {
  const auto connect = [&topic](const std::string& servers) {
    client_config config = for_reading_state(topic.current_config());
    if (!servers.empty()) config.set("bootstrap.servers", servers);
    const auto owner = std::make_shared<client>(RD_KAFKA_CONSUMER, config);
    return std::shared_ptr<rd_kafka_t>(owner, owner->get());
  };
  return {connect, std::move(name)};
}

std::optional<partitioner> partitioner_in(const growth_state& growth) {
  const auto spec = growth.details.find("partitioner");
  return spec == growth.details.end() ? std::nullopt : recorded_partitioner(spec->second);
}

std::optional<partitioner> recorded_partitioner(const std::string& spec) {
  if (!partitioner::is_keyed_name(spec.substr(0, spec.find(':')))) return std::nullopt;
  try {
    return partitioner(spec);
  } catch (const std::invalid_argument&) {
    // A later keyway may have recorded an option that this one lacks.
    return std::nullopt;
  }
}

std::vector<partitioner> recorded_partitioners::after(std::vector<partitioner> own) const {
  own.insert(own.end(), sources.begin(), sources.end());
  return own;
}

void recorded_partitioners::note_failure(const audit_result& written,
                                         std::vector<std::string>& notes) const {
  if (failure.empty() || written.unexplained.records == 0) return;
  notes.push_back("the state topic could not be read (" + failure +
                  "). If the topic had a balanced growth, give its spec as --partitioner");
}

recorded_partitioners recorded_in(const growth_history& history, partition_count count) {
  recorded_partitioners recorded;
  for (const growth_state& each : history.understood() | std::views::reverse) {
    const std::optional<partitioner> source = partitioner_in(each);
    if (source && each.from < count.value() && is_beyond_guessing(*source))
      recorded.sources.push_back(*source);
  }
  return recorded;
}

recorded_partitioners read_recorded_partitioners(const topic_access& topic,
                                                 const std::string& state_topic_name) {
  recorded_partitioners recorded;
  try {
    if (!topic.connection().describe(state_topic_name)) return recorded;
    state_topic state = state_topic_beside(topic, state_topic_name);
    state.read_to_end();
    recorded = recorded_in(state.history_of(topic.name()), topic.layout().count);
  } catch (const std::exception& failure) {
    throw_if_interrupted();
    recorded.failure = failure.what();
  }
  return recorded;
}

}  // namespace keyway
