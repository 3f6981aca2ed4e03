#include "kafka/client/client.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <thread>
#include <utility>

#include "base/interrupt.hpp"
#include "kafka/client/login_helper.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/reader/queries.hpp"
#include "kafka/reader/reader_settings.hpp"

namespace keyway {
namespace {

using std::chrono::steady_clock;
using namespace std::chrono_literals;

bool may_be_secret(std::string_view name) {
  constexpr std::array parts{"password", "secret",  "passphrase",
                             "jaas",     "key.pem", "bearer.config"};
  return std::ranges::any_of(
      parts, [&](const char* part) { return name.find(part) != std::string_view::npos; });
}

void apply(rd_kafka_conf_t* conf, const property& each) {
  // With a mistyped '=', the "name" may hold a secret.
  if (each.name.find_first_of(" :\t\"'") != std::string::npos) {
    throw std::invalid_argument(each.origin + ": write PROPERTY=VALUE");
  }
  std::array<char, 512> cause{};
  const rd_kafka_conf_res_t result =
      rd_kafka_conf_set(conf, each.name.c_str(), each.value.c_str(), cause.data(), cause.size());
  if (result == RD_KAFKA_CONF_OK) return;
  if (result == RD_KAFKA_CONF_UNKNOWN) {
    throw std::invalid_argument(fmt::format("{}: {}; `kcat -X list` lists librdkafka's properties",
                                            each.origin, cause.data()));
  }
  if (std::string_view(cause.data()).find("OIDC depends on") != std::string_view::npos) {
    throw std::invalid_argument(each.origin +
                                ": this librdkafka cannot get OAuth tokens: give --token-command, "
                                "or use keyway's portable build");
  }
  throw std::invalid_argument(
      may_be_secret(each.name)
          ? fmt::format("{}: librdkafka refuses the value of {}", each.origin, each.name)
          : fmt::format("{}: {}", each.origin, cause.data()));
}

topic_description description_of(const rd_kafka_metadata_topic_t& listed) {
  topic_description topic{.count = partition_count(listed.partition_cnt)};
  const std::size_t count = topic.count.unsigned_value();
  topic.leaders.resize(count, -1);
  topic.epochs.resize(count, -1);
  topic.replicas.resize(count);
  topic.in_sync.resize(count);
  for (const auto& each : std::span(listed.partitions, count)) {
    const auto at = static_cast<std::size_t>(each.id);
    topic.leaders.at(at) = each.leader;
    topic.replicas[at].assign(each.replicas, each.replicas + each.replica_cnt);
    topic.in_sync[at].assign(each.isrs, each.isrs + each.isr_cnt);
  }
  return topic;
}

}  // namespace

std::string broker_address::text() const {
  return fmt::format(fmt::runtime(host.find(':') == std::string::npos ? "{}:{}" : "[{}]:{}"), host,
                     port);
}

bool topic_exists(const std::string& topic, rd_kafka_resp_err_t error) {
  if (error == RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART ||
      error == RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE) {
    return false;
  }
  if (error != RD_KAFKA_RESP_ERR_NO_ERROR) refuse_topic(topic, error);
  return true;
}

void refuse_topic(const std::string& topic, rd_kafka_resp_err_t error) {
  const std::string cause = fmt::format("topic {}: {}", topic, rd_kafka_err2str(error));
  if (error != RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED) throw std::runtime_error(cause);
  throw permission_denied(cause + "; ask for the Describe permission on it");
}

conf_handle checked_conf(const client_config& config) {
  conf_handle conf(rd_kafka_conf_new());
  // Plugins must be loaded before their own properties are set.
  for (const bool plugins : {true, false}) {
    for (const property& each : config.properties()) {
      if (is_for_registry(each.name)) continue;
      if ((each.name == "plugin.library.paths") == plugins) apply(conf.get(), each);
    }
  }
  apply(conf.get(), {.name = "allow.auto.create.topics", .value = "false", .origin = "keyway"});
  return conf;
}

reader open_reader(const client_config& config, void (*adjust)(rd_kafka_conf_t*)) {
  reader::properties settings{{"log_level", config.get("debug") ? "7" : "0"}};
  for (const property& each : config.properties()) {
    if (!is_for_registry(each.name)) settings[each.name] = each.value;
  }
  settings["allow.auto.create.topics"] = "false";
  // This limit is for producers, but librdkafka refuses a value above the reader's fetch size.
  settings.erase("message.max.bytes");
  return reader(settings, [&](rd_kafka_conf_t* conf) {
    if (config.helper) config.helper->prepare(conf);
    if (adjust != nullptr) adjust(conf);
  });
}

client::client(rd_kafka_type_t type, const client_config& config, delivery_handler on_delivery)
    : brokers_(config.get("bootstrap.servers").value_or("")),
      helper_(config.helper),
      prints_log_(config.get("debug").has_value()),
      on_delivery_(std::move(on_delivery)) {
  conf_handle conf = checked_conf(config);
  if (helper_) {
    helper_->prepare(conf.get());
    rd_kafka_conf_enable_sasl_queue(conf.get(), 1);
  }
  rd_kafka_conf_set_opaque(conf.get(), this);
  // Threads: librdkafka's, concurrently.
  rd_kafka_conf_set_log_cb(
      conf.get(), [](const rd_kafka_t* kafka, int level, const char* facility, const char* line) {
        if (kafka == nullptr) return;
        static_cast<client*>(rd_kafka_opaque(kafka))->log(level, facility, line);
      });
  if (on_delivery_) {
    rd_kafka_conf_set_dr_msg_cb(conf.get(),
                                [](rd_kafka_t*, const rd_kafka_message_t* message, void* self) {
                                  static_cast<client*>(self)->on_delivery_(*message);
                                });
  }
  std::array<char, 512> cause{};
  // The config is released even on failure, because librdkafka 2.0.2 has by then freed parts of a
  // config with interceptors.
  handle_.reset(rd_kafka_new(type, conf.release(), cause.data(), cause.size()));
  if (!handle_) {
    throw std::invalid_argument(
        fmt::format("librdkafka refuses these settings: {}; check -X and -F", cause.data()));
  }
  // Many clients are never polled, so tokens are refreshed in the background. The call fails
  // harmlessly if the login uses no tokens.
  if (helper_) error_handle(rd_kafka_sasl_background_callbacks_enable(get())).reset();
}

std::string client::setting(const char* name) const {
  return conf_value(rd_kafka_conf(get()), name);
}

// librdkafka has no getter for the callback, but prints its address as a property.
partitioner_function client::installed_partitioner() const {
  const std::uintptr_t address = std::strtoull(setting("partitioner_cb").c_str(), nullptr, 16);
  if (address == 0) throw std::runtime_error("the library installed no partitioner");
  return reinterpret_cast<partitioner_function>(address);  // NOLINT(performance-no-int-to-ptr)
}

topic_handle client::open_topic(const std::string& name) const {
  topic_handle topic(rd_kafka_topic_new(get(), name.c_str(), nullptr));
  if (!topic) {
    throw std::invalid_argument(fmt::format("cannot open topic {}: {}. {}", name,
                                            rd_kafka_err2str(rd_kafka_last_error()), last_error()));
  }
  return topic;
}

broker_view cluster_view::of(const std::string& topic) const {
  broker_view view{.source = source, .brokers = brokers, .topic = {}};
  const auto own = topics.find(topic);
  if (own != topics.end() && topic_exists(topic, own->second.error))
    view.topic = own->second.layout;
  if (view.topic) view.topic->brokers = brokers;
  return view;
}

broker_view client::view(const std::string& topic) const { return listing(topic).of(topic); }

cluster_view client::listing(const std::optional<std::string>& topic) const {
  const auto deadline = steady_clock::now() + 10s;
  while (true) {
    if (auto answer = try_listing(topic, topic ? 2s : 10s)) return *std::move(answer);
    throw_if_interrupted();
    if (steady_clock::now() > deadline) {
      std::string cause = last_error();
      if (has_faulty_scram() && !helper_ && cause.find("SCRAM") != std::string::npos)
        cause += ". This librdkafka is older than 2.6.1, so Kafka 4 refuses its SCRAM login";
      throw std::runtime_error(
          fmt::format("cannot reach a broker at {}: {}; check the address, and the security "
                      "settings in -X or -F",
                      brokers_, cause.empty() ? "no broker answered in time" : cause));
    }
    std::this_thread::sleep_for(20ms);
  }
}

std::optional<broker_view> client::try_view(const std::string& topic,
                                            std::chrono::milliseconds wait) const {
  const std::optional<cluster_view> listed = try_listing(topic, wait);
  return listed ? std::optional(listed->of(topic)) : std::nullopt;
}

std::optional<cluster_view> client::try_listing(const std::optional<std::string>& topic,
                                                std::chrono::milliseconds wait) const {
  const topic_handle handle = topic ? open_topic(*topic) : nullptr;
  const rd_kafka_metadata_t* answer = nullptr;
  if (rd_kafka_metadata(get(), topic ? 0 : 1, handle.get(), &answer,
                        static_cast<int>(wait.count())) != RD_KAFKA_RESP_ERR_NO_ERROR) {
    return std::nullopt;
  }
  const owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);
  cluster_view reported{.source = metadata->orig_broker_id, .brokers = {}, .topics = {}};
  for (const auto& each :
       std::span(metadata->brokers, static_cast<std::size_t>(metadata->broker_cnt)))
    reported.brokers[each.id] = {.host = each.host, .port = each.port};
  for (const auto& each :
       std::span(metadata->topics, static_cast<std::size_t>(metadata->topic_cnt))) {
    listed_topic& listed = reported.topics[each.topic] = {.error = each.err};
    if (each.err == RD_KAFKA_RESP_ERR_NO_ERROR && each.partition_cnt > 0)
      listed.layout = description_of(each);
  }
  return reported;
}

std::vector<std::string> client::all_topics() const {
  std::vector<std::string> names;
  for (const auto& [name, topic] : listing().topics) names.push_back(name);
  return names;
}

void client::wait_for(const std::string& topic, partition_count count) const {
  // Brokers learn of a change one by one, and a late broker's metadata would take this client back
  // to the old count.
  constexpr int agreeing_answers = 3;
  // A leader is named before it serves. In between, Kafka before 4.5 can refuse an idempotent
  // producer's first batch and store its second, which loses the first (KAFKA-15591).
  const auto leaders_serve = [&] {
    return try_offsets_at(get(), topic, all_partitions(count), RD_KAFKA_OFFSET_BEGINNING).error ==
           RD_KAFKA_RESP_ERR_NO_ERROR;
  };
  const auto deadline = steady_clock::now() + 120s;
  for (int agreed = 0; agreed < agreeing_answers;) {
    throw_if_interrupted();
    const auto layout = describe(topic);
    agreed =
        layout && layout->count == count && std::ranges::min(layout->leaders) >= 0 ? agreed + 1 : 0;
    if (agreed == agreeing_answers && !leaders_serve()) agreed = 0;
    if (steady_clock::now() > deadline) {
      throw std::runtime_error(
          fmt::format("topic {} still does not have {} partitions with leaders after two minutes: "
                      "check the brokers",
                      topic, count.value()));
    }
    std::this_thread::sleep_for(agreed == 0 ? 100ms : 10ms);
  }
}

void client::log(int level, std::string_view facility, const char* message) noexcept {
  if (prints_log_) {
    static_cast<void>(std::fprintf(stderr, "%%%d|%.*s| %s\n", level,
                                   static_cast<int>(facility.size()), facility.data(), message));
  }
  // "ERROR" only repeats a failure, or counts the brokers that are down.
  if (facility == "ERROR" || (level > KEYWAY_LOG_ERROR && facility != "FAIL")) return;
  std::string_view text = message;
  if (text.starts_with("[thrd:")) text.remove_prefix(text.find("]: ") + 3);
  const std::lock_guard lock(mutex_);
  (facility == "KEYWAY" ? last_plugin_error_ : last_error_) = text;
}

std::string client::last_error() const {
  if (std::string cause = helper_ ? helper_->last_failure() : ""; !cause.empty()) return cause;
  const std::lock_guard lock(mutex_);
  return last_error_;
}

std::string client::last_plugin_error() const {
  const std::lock_guard lock(mutex_);
  return last_plugin_error_;
}

}  // namespace keyway
