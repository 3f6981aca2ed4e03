#include "kafka/reader/state_topic.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "kafka/reader/consumer.hpp"
#include "kafka/reader/queries.hpp"

namespace keyway {
namespace {

constexpr int most_brokers_asked = 3;

std::string address_of(const rd_kafka_metadata_broker_t& broker) {
  const std::string host = broker.host;
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + host + ']' : host) + ':' + std::to_string(broker.port);
}

}  // namespace

bool covers(const partition_counts& counts, const partition_counts& needed) {
  return std::ranges::all_of(needed, [&](const auto& topic) {
    const auto count = counts.find(topic.first);
    return (count == counts.end() ? 0 : count->second) >= topic.second;
  });
}

// A view holds what one broker said in one metadata response.
struct state_topic::broker_view {
  partition_counts counts = {};  // The count is 0 for a topic that the broker does not know.
  rd_kafka_resp_err_t state_error = RD_KAFKA_RESP_ERR__BAD_MSG;
  std::string leader = {};  // This is the address of the state topic's leader, if it has one.
  std::string other_brokers = {};
};

rd_kafka_t* state_topic::connection() {
  if (!client_) connect_to({});
  // The poll serves OAUTHBEARER token callbacks.
  rd_kafka_poll(client_.get(), 0);
  return client_.get();
}

void state_topic::read_to_end() { catch_up(count_partitions(connection(), name_).has_value()); }

partition_counts state_topic::read_afresh(const partition_counts& needed) {
  for (int attempt = 1;; ++attempt) {
    connect_to(std::exchange(next_servers_, {}));
    broker_view view = ask_one_broker(needed);
    next_servers_ = view.other_brokers;
    const bool is_last = attempt == most_brokers_asked || next_servers_.empty();
    if (!is_last && !covers(view.counts, needed)) continue;
    try {
      read_from_leader_in(view);
      return std::move(view.counts);
    } catch (const reader_error& failure) {
      // The records may only seem lost because that broker is out of date, so we try another.
      if (is_last || failure.code() != RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE) throw;
    }
  }
}

void state_topic::read_as_new_as(const std::string& topic, std::int32_t count) {
  if (read_afresh({{topic, count}})[topic] >= count) return;
  throw reader_error(RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART,
                     "the brokers that keyway asked do not list partition " +
                         std::to_string(count - 1) + " of topic " + topic);
}

void state_topic::connect_to(const std::string& servers) {
  client_ = connect_(servers);
  rd_kafka_poll(client_.get(), 0);
}

state_topic::broker_view state_topic::ask_one_broker(const partition_counts& topics) const {
  // A request that names no topic asks for those that have a handle.
  std::vector<topic_handle> handles;
  handles.emplace_back(rd_kafka_topic_new(client_.get(), name_.c_str(), nullptr));
  for (const std::string& topic : std::views::keys(topics))
    handles.emplace_back(rd_kafka_topic_new(client_.get(), topic.c_str(), nullptr));
  const rd_kafka_metadata_t* answer = nullptr;
  require_no_error(rd_kafka_metadata(client_.get(), 0, nullptr, &answer, query_timeout_ms),
                   "get the leader of " + name_);
  const owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy> metadata(answer);

  broker_view view;
  std::int32_t leader = -1;
  for (const auto& topic : std::span(answer->topics, static_cast<std::size_t>(answer->topic_cnt))) {
    view.counts[topic.topic] = topic.partition_cnt;
    if (topic.topic != name_) continue;
    view.state_error = topic.err;
    if (topic.partition_cnt > 0) leader = topic.partitions->leader;
  }
  for (const auto& broker :
       std::span(answer->brokers, static_cast<std::size_t>(answer->broker_cnt))) {
    if (broker.id == leader) view.leader = address_of(broker);
    if (broker.id == answer->orig_broker_id) continue;
    view.other_brokers += (view.other_brokers.empty() ? "" : ",") + address_of(broker);
  }
  return view;
}

void state_topic::read_from_leader_in(const broker_view& view) {
  const std::string action = "read " + name_;
  const bool exists = view.state_error != RD_KAFKA_RESP_ERR_UNKNOWN_TOPIC_OR_PART;
  if (exists) {
    require_no_error(view.state_error, action);
    if (view.leader.empty()) require_no_error(RD_KAFKA_RESP_ERR_LEADER_NOT_AVAILABLE, action);
    // An old librdkafka trusts the latest metadata from any broker, so we connect only to the
    // leader. A newer librdkafka may ask other brokers, but never returns to an earlier leader
    // epoch.
    connect_to(view.leader);
    if (ask_one_broker({}).leader != view.leader)
      require_no_error(RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, action);
  }
  catch_up(exists);
}

void state_topic::catch_up(bool exists) {
  const auto refuse_loss = [&] {
    throw reader_error(RD_KAFKA_RESP_ERR_OFFSET_OUT_OF_RANGE,
                       name_ + " has lost records that were read from it earlier");
  };
  const std::int64_t end = exists ? offset_at(RD_KAFKA_OFFSET_END) : 0;
  if (end == end_) return;
  // Neither an out-of-date broker nor a deletion of records may open a gate.
  if (end < end_) refuse_loss();
  // The state topic is small, so we read it from the start each time.
  std::map<std::string, growth_history> histories = read_up_to(end);
  const std::int64_t start = offset_at(RD_KAFKA_OFFSET_BEGINNING);
  if (end_ > 0 && start > start_) refuse_loss();
  histories_ = std::move(histories);
  start_ = start;
  end_ = end;
}

std::int64_t state_topic::offset_at(std::int64_t time) const {
  const offsets_answer answer = try_offsets_at(client_.get(), name_, {0}, time);
  require_no_error(answer.error, "get the offsets of topic " + name_);
  return answer.offsets.front();
}

std::map<std::string, growth_history> state_topic::read_up_to(std::int64_t end) const {
  const topic_handle topic(rd_kafka_topic_new(client_.get(), name_.c_str(), nullptr));
  if (!topic || rd_kafka_consume_start(topic.get(), 0, RD_KAFKA_OFFSET_BEGINNING) != 0) {
    const rd_kafka_resp_err_t error = rd_kafka_last_error();
    throw reader_error(error, name_ + ": " + rd_kafka_err2str(error));
  }
  const auto stop = [](rd_kafka_topic_t* started) { rd_kafka_consume_stop(started, 0); };
  const std::unique_ptr<rd_kafka_topic_t, decltype(stop)> consuming(topic.get(), stop);
  std::map<std::string, growth_history> histories;
  for (std::int64_t next = 0; next < end;) {
    const message_handle message(rd_kafka_consume(topic.get(), 0, query_timeout_ms));
    if (!message) throw reader_error(RD_KAFKA_RESP_ERR__TIMED_OUT, "timed out reading " + name_);
    if (message->err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      next = message->offset;
      continue;
    }
    if (message->err != RD_KAFKA_RESP_ERR_NO_ERROR) throw error_in(*message);
    const consumed_record record = record_in(*message);
    if (record.key && record.value) histories[*record.key].apply(record.offset, *record.value);
    next = record.offset + 1;
  }
  return histories;
}

}  // namespace keyway
