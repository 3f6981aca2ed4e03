#include "kafka/reader/consumer.hpp"

#include <array>
#include <span>
#include <utility>

#include "kafka/reader/queries.hpp"
#include "kafka/reader/reader_settings.hpp"

namespace keyway {
namespace {

partition_list list_of(const partition_offsets& offsets) {
  partition_list list(rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
  for (const auto& [where, offset] : offsets)
    rd_kafka_topic_partition_list_add(list.get(), where.topic.c_str(), where.partition)->offset =
        offset;
  return list;
}

void require_success(rd_kafka_error_t* result, const std::string& action) {
  const error_handle error(result);
  if (!error) return;
  throw reader_error(rd_kafka_error_code(error.get()),
                     "cannot " + action + ": " + rd_kafka_error_string(error.get()));
}

std::optional<std::string> copy_of(const void* bytes, std::size_t size) {
  if (bytes == nullptr) return std::nullopt;
  return std::string(static_cast<const char*>(bytes), size);
}

}  // namespace

// NOLINTBEGIN(readability-make-member-function-const): they change the client behind the handle.
consumer::consumer(conf_handle conf, rebalance_handler on_rebalance)
    : on_rebalance_(std::move(on_rebalance)) {
  rd_kafka_conf_set_opaque(conf.get(), this);
  rd_kafka_conf_set_rebalance_cb(conf.get(), [](rd_kafka_t*, rd_kafka_resp_err_t event,
                                                rd_kafka_topic_partition_list_t* list, void* self) {
    std::vector<topic_partition> partitions;
    for (const auto& each : std::span(list->elems, static_cast<std::size_t>(list->cnt)))
      partitions.push_back({each.topic, each.partition});
    static_cast<consumer*>(self)->on_rebalance_(event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS,
                                                partitions);
  });
  std::array<char, 512> cause{};
  // We release the config even on failure, because librdkafka 2.0.2 has then already freed parts of
  // a config that has interceptors.
  handle_.reset(rd_kafka_new(RD_KAFKA_CONSUMER, conf.release(), cause.data(), cause.size()));
  if (!handle_)
    throw std::invalid_argument(std::string("librdkafka refuses these settings: ") + cause.data());
  rd_kafka_poll_set_consumer(get());
  inbox_.reset(rd_kafka_queue_new(get()));
}

consumer::~consumer() {
  close();
  for (auto& [partition, queue] : partition_queues_) let_go(queue);
}

// Messages left in the queue of a deleted partition would make rd_kafka_destroy() wait for ever.
void consumer::let_go(queue_handle& queue) noexcept {
  if (!queue) return;
  rd_kafka_queue_forward(queue.get(), inbox_.get());
  rd_kafka_queue_forward(queue.get(), nullptr);
  queue.reset();
}

void consumer::subscribe(const std::vector<std::string>& topics) {
  partition_offsets names;
  for (const std::string& topic : topics) names[{topic, RD_KAFKA_PARTITION_UA}] = offset_committed;
  require_no_error(rd_kafka_subscribe(get(), list_of(names).get()), "subscribe");
  is_subscribed_ = true;
}

bool consumer::is_incremental() const noexcept {
  return !is_subscribed_ || std::string_view(rd_kafka_rebalance_protocol(get())) == "COOPERATIVE";
}

void consumer::add(const partition_offsets& starts) {
  for (const auto& [where, offset] : starts) {
    queue_handle& queue = partition_queues_[where];
    let_go(queue);
    queue.reset(rd_kafka_queue_get_partition(get(), where.topic.c_str(), where.partition));
    if (!queue)
      throw std::invalid_argument("cannot assign \"" + where.topic + "\": check the topic's name");
    rd_kafka_queue_forward(queue.get(), inbox_.get());
  }
  const partition_list list = list_of(starts);
  if (is_incremental()) {
    require_success(rd_kafka_incremental_assign(get(), list.get()), "assign");
  } else {
    require_no_error(rd_kafka_assign(get(), list.get()), "assign");
  }
}

void consumer::remove(const std::vector<topic_partition>& partitions) {
  partition_offsets named;
  for (const topic_partition& each : partitions) named[each] = offset_committed;
  const partition_list list = list_of(named);
  if (is_incremental()) {
    require_success(rd_kafka_incremental_unassign(get(), list.get()), "unassign");
  } else {
    require_no_error(rd_kafka_assign(get(), nullptr), "unassign");
  }
  // librdkafka stops forwarding each queue a little later, which would undo an add() that follows.
  // The pause waits until that has happened. The resume then clears the pause, which would
  // otherwise outlast the assignment.
  rd_kafka_pause_partitions(get(), list.get());
  rd_kafka_resume_partitions(get(), list.get());
}

bool consumer::has_lost_assignment() const noexcept { return rd_kafka_assignment_lost(get()) != 0; }

message_handle consumer::serve_events() { return message_handle(rd_kafka_consumer_poll(get(), 0)); }

message_handle consumer::take(std::chrono::milliseconds timeout) {
  return message_handle(rd_kafka_consume_queue(inbox_.get(), static_cast<int>(timeout.count())));
}

bool consumer::has_waiting() const noexcept { return rd_kafka_queue_length(inbox_.get()) > 0; }

void consumer::wake_fetchers() {
  // Before librdkafka 2.2, a fetcher that finds the inbox full sleeps for up to a second. The only
  // call that wakes it without discarding records is to set the credentials to their current
  // values.
  if (rd_kafka_version() >= first_with_queue_backoff) return;
  const rd_kafka_conf_t* conf = rd_kafka_conf(get());
  const error_handle ignored(rd_kafka_sasl_set_credentials(
      get(), conf_value(conf, "sasl.username").c_str(), conf_value(conf, "sasl.password").c_str()));
}

void consumer::set_fetching(const topic_partition& partition, bool fetches) {
  const partition_list list = list_of({{partition, offset_committed}});
  (fetches ? rd_kafka_resume_partitions : rd_kafka_pause_partitions)(get(), list.get());
  if (fetches) wake_fetchers();
}

bool consumer::seek(const topic_partition& partition, std::int64_t offset) {
  const partition_list list = list_of({{partition, offset}});
  const error_handle error(rd_kafka_seek_partitions(get(), list.get(), -1));
  return !error && list->elems->err == RD_KAFKA_RESP_ERR_NO_ERROR;
}

std::int64_t consumer::taken_up_to(const topic_partition& partition) const {
  const partition_list list = list_of({{partition, RD_KAFKA_OFFSET_INVALID}});
  rd_kafka_position(get(), list.get());
  return list->elems->offset;
}

void consumer::commit(const partition_offsets& offsets, bool waits) {
  if (offsets.empty()) return;
  require_no_error(rd_kafka_commit(get(), list_of(offsets).get(), waits ? 0 : 1), "commit");
}

void consumer::close() noexcept {
  if (!std::exchange(is_closed_, true)) rd_kafka_consumer_close(get());
}

// NOLINTEND(readability-make-member-function-const)

// The record is copied, because one librdkafka message keeps its whole fetch response in memory,
// and the memory limit would not count that.
consumed_record record_in(const rd_kafka_message_t& message) {
  consumed_record record{.source = {rd_kafka_topic_name(message.rkt), message.partition},
                         .offset = message.offset,
                         .timestamp = rd_kafka_message_timestamp(&message, nullptr),
                         .key = copy_of(message.key, message.key_len),
                         .value = copy_of(message.payload, message.len),
                         .headers = {}};
  rd_kafka_headers_t* headers = nullptr;
  if (rd_kafka_message_headers(&message, &headers) != RD_KAFKA_RESP_ERR_NO_ERROR) return record;
  const char* name = nullptr;
  const void* value = nullptr;
  std::size_t size = 0;
  while (rd_kafka_header_get_all(headers, record.headers.size(), &name, &value, &size) ==
         RD_KAFKA_RESP_ERR_NO_ERROR) {
    record.headers.push_back({.name = name, .value = copy_of(value, size)});
  }
  return record;
}

reader_error error_in(const rd_kafka_message_t& message) {
  std::string place;
  if (message.rkt != nullptr) {
    place = rd_kafka_topic_name(message.rkt);
    if (message.partition >= 0) place += " [" + std::to_string(message.partition) + ']';
    place += ": ";
  }
  return {message.err, place + rd_kafka_message_errstr(&message)};
}

}  // namespace keyway
