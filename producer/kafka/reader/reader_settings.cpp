#include "kafka/reader/reader_settings.hpp"

#include <algorithm>
#include <charconv>

#include "kafka/reader/growth_log.hpp"

namespace keyway {
namespace {

constexpr std::size_t least_memory_limit = 1U << 20U;

std::optional<std::string> take_property(reader::properties& properties, const char* name) {
  auto entry = properties.extract(name);
  return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

bool take_switch(reader::properties& properties, const char* name) {
  const std::string text = take_property(properties, name).value_or("false");
  if (text == "true" || text == "false") return text == "true";
  throw std::invalid_argument(std::string(name) + ": give true or false");
}

std::size_t parse_memory_limit(std::string_view text) {
  std::size_t bytes = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), bytes);
  if (error == std::errc() && end == text.end() && bytes >= least_memory_limit) return bytes;
  throw std::invalid_argument("keyway.prefetch.max.bytes: give a whole number from 1048576 up");
}

void set_property(rd_kafka_conf_t* conf, const std::string& name, const std::string& value) {
  const rd_kafka_conf_res_t result =
      rd_kafka_conf_set(conf, name.c_str(), value.c_str(), nullptr, 0);
  if (result == RD_KAFKA_CONF_OK) return;
  throw std::invalid_argument(name +
                              (result == RD_KAFKA_CONF_UNKNOWN ? ": there is no such property"
                                                               : ": librdkafka refuses its value") +
                              "; see librdkafka's CONFIGURATION.md");
}

void add_fetch_defaults(reader::properties& properties, std::size_t memory_limit) {
  const std::size_t fetch = std::min<std::size_t>(memory_limit / 8, 50U << 20U);
  properties.emplace("fetch.max.bytes", std::to_string(fetch));
  // librdkafka refuses a message.max.bytes above fetch.max.bytes, although it does not limit what a
  // consumer receives.
  properties.emplace("message.max.bytes", std::to_string(std::min<std::size_t>(fetch, 1'000'000)));
  if (!properties.contains("fetch.message.max.bytes")) {
    properties.emplace("max.partition.fetch.bytes",
                       std::to_string(std::min<std::size_t>(fetch / 2, 1U << 20U)));
  }
  // A broker always sends a whole batch, even if it exceeds the fetch size.
  if (fetch < 100'000'000) properties.emplace("receive.message.max.bytes", "100000000");
  // This is short because a resumed partition must wait for the fetch that is in flight.
  properties.emplace("fetch.wait.max.ms", "100");
  if (rd_kafka_version() >= first_with_queue_backoff)
    properties.emplace("fetch.queue.backoff.ms", "5");
}

}  // namespace

reader_settings::reader_settings(reader::properties properties) : conf(rd_kafka_conf_new()) {
  returns_prefetched = take_switch(properties, "return.prefetched.data.for.paused");
  const auto state_topic_name = take_property(properties, "keyway.gate.topic");
  if (take_switch(properties, "keyway.gate"))
    gate_topic = state_topic_name.value_or(default_state_topic);
  if (const auto text = take_property(properties, "keyway.prefetch.max.bytes"))
    memory_limit = parse_memory_limit(*text);
  add_fetch_defaults(properties, memory_limit);
  if (const auto plugins = take_property(properties, "plugin.library.paths"))
    set_property(conf.get(), "plugin.library.paths", *plugins);
  for (const auto& [name, value] : properties) set_property(conf.get(), name, value);

  has_group = !conf_value(conf.get(), "group.id").empty();
  if (gate_topic && !has_group)
    throw std::invalid_argument("keyway.gate needs a group's committed offsets: set group.id");
  commits_by_itself = has_group && conf_value(conf.get(), "enable.auto.commit") == "true";
  commit_interval =
      std::chrono::milliseconds(std::stol(conf_value(conf.get(), "auto.commit.interval.ms")));
  commits_by_itself = commits_by_itself && commit_interval.count() > 0;
  if (conf_value(conf.get(), "auto.offset.reset") == "smallest")
    offset_without_commit = offset_beginning;

  // librdkafka needs a group.id even to assign. The reader never joins or commits to this group.
  if (!has_group) set_property(conf.get(), "group.id", "keyway-reader-without-a-group");
  // librdkafka would commit the records that the reader has buffered but not yet delivered.
  set_property(conf.get(), "enable.auto.commit", "false");
  set_property(conf.get(), "enable.auto.offset.store", "false");
  set_property(conf.get(), "enable.partition.eof", "true");
  // No fetch starts while anything waits in the inbox.
  set_property(conf.get(), "queued.min.messages", "1");
}

std::string conf_value(const rd_kafka_conf_t* conf, const char* name) {
  std::size_t size = 0;
  if (rd_kafka_conf_get(conf, name, nullptr, &size) != RD_KAFKA_CONF_OK || size == 0) return {};
  std::string value(size, '\0');
  rd_kafka_conf_get(conf, name, value.data(), &size);
  value.resize(value.find('\0'));
  return value;
}

}  // namespace keyway
