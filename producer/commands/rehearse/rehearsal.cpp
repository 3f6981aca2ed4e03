#include "commands/rehearse/rehearsal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "base/interrupt.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/client/producer.hpp"
#include "kafka/reader/queries.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t records_between_reports = 1024;

client_config producer_config_for(const producer_partitioner& choice, const scratch_topic& topic) {
  client_config config = choice.configure(topic.config(), {topic.name(), topic.grown_name()});
  // This leaves room for the largest key, so that only a real broker's own limit can refuse a
  // record.
  config.set_default("message.max.bytes", "2100000");
  return config;
}

class rehearsal {
 public:
  rehearsal(const key_spool& input, const producer_partitioner& choice, scratch_topic& topic,
            std::size_t value_size, progress_handler on_progress)
      : input_(&input),
        choice_(&choice),
        topic_(&topic),
        on_progress_(std::move(on_progress)),
        value_(std::max(value_size, record_stamp::size), '.'),
        ledger_(input.keys(), input.summary().total.records, topic.counts().from,
                topic.counts().to),
        producer_(producer_config_for(choice, topic), [this](const acknowledgement& ack) {
          ledger_.note_acknowledged(ack.tag);
          run_.latency.add(ack.latency);
          ++run_.records;
        }) {}

  rehearsal_result run() {
    mark_scattered_keys();
    rehearsal_result result;
    const std::optional<partitioner>& plugin = choice_->plugin();
    result.spec = plugin ? plugin->spec() : choice_->spec();
    result.runs[0] = produce(topic_->name(), topic_->counts().from);
    topic_->grow();
    result.runs[1] = produce(topic_->grown_name(), topic_->counts().to);
    if (topic_->embedded() == nullptr) {
      stage_ = choice_->spec() + ": reading back";
      reader source = open_source(topic_->grown_name(), topic_->counts().to);
      read_to_end(source, topic_->grown_name(), topic_->counts().to);
    }

    const landings* start = choice_->ignores_keys() ? nullptr : &ledger_.before();
    result.measured = {
        .partitioner = choice_->spec(),
        .placements = {ledger_.before().summarize(input_->keys(), input_->summary(), nullptr),
                       ledger_.after().summarize(input_->keys(), input_->summary(), start)}};
    result.audit = ledger_.audit(choice_->keeps_keys_together());
    return result;
  }

 private:
  void mark_scattered_keys() {
    std::optional<instance> placer;
    if (const auto& plugin = choice_->plugin()) placer.emplace(*plugin);
    for (key_id id = 0; id < input_->keys().size(); ++id) {
      const key_view key = input_->keys().key(id);
      if (choice_->ignores_keys() || (placer && placer->scatters(key)) ||
          (key.size() == 0 && choice_->scatters_empty_keys())) {
        ledger_.mark_scattered(id);
      }
    }
  }

  // The size allows for a record's framing, even if the record is alone in its batch.
  [[nodiscard]] std::int64_t stored_size(std::size_t key_size) const noexcept {
    return static_cast<std::int64_t>(key_size + value_.size()) + 80;
  }

  [[nodiscard]] reader open_source(const std::string& name, partition_count count) const {
    client_config config = topic_->config().for_connection_only();
    config.set("auto.offset.reset", "earliest");
    config.set_default("fetch.wait.max.ms", "20");
    config.set_default("fetch.error.backoff.ms", "50");
    reader source = open_reader(config);
    std::map<topic_partition, std::int64_t> starts;
    for (const std::int32_t partition : all_partitions(count)) starts[{name, partition}] = 0;
    source.assign(starts);
    return source;
  }

  // Reads records that have arrived, or waits for the next one. It returns after a short run,
  // because delivery reports that wait meanwhile would add to the measured latency.
  void read_some(reader& source, std::chrono::milliseconds timeout) {
    throw_if_interrupted();
    silence_ += timeout;
    try {
      for (auto record = source.poll(timeout); record; record = source.poll(0ms)) {
        silence_ = {};
        ledger_.note_read(*record);
        unread_bytes_ -= stored_size(record->key ? record->key->size() : 0);
        if (++read_ % records_between_reports > 0) continue;
        if (topic_->embedded() == nullptr) report(read_, 2 * input_->summary().total.records);
        return;
      }
    } catch (const reader_error& failure) {
      // librdkafka retries after an error, so only a long silence is fatal.
      last_error_ = failure.what();
    }
    if (silence_ >= 2min)
      throw std::runtime_error(
          "cannot read the scratch topic back: no record came for two minutes. " + last_error_);
  }

  void read_to_end(reader& source, const std::string& name, partition_count count) {
    offsets_answer ends;
    // A poll comes before each request, because a token for the login is fetched in a poll.
    for (read_some(source, 0ms);; read_some(source, 250ms)) {
      ends =
          try_offsets_at(source.native_handle(), name, all_partitions(count), RD_KAFKA_OFFSET_END);
      if (ends.error == RD_KAFKA_RESP_ERR_NO_ERROR) break;
      last_error_ = rd_kafka_err2str(ends.error);
      if (ends.error == RD_KAFKA_RESP_ERR__TIMED_OUT) silence_ += query_timeout_ms * 1ms;
    }
    for (const topic_partition& each : source.assignment()) {
      while (source.position(each) < ends.offsets.at(static_cast<std::size_t>(each.partition)))
        read_some(source, 100ms);
    }
  }

  throughput produce(const std::string& name, partition_count count) {
    stage_ = fmt::format("{}: producing to {} partitions", choice_->spec(), count.value());
    producer_.use_topic(name, count);
    // The embedded cluster drops its oldest records, so they are read while others are produced.
    std::optional<reader> source;
    if (topic_->embedded() != nullptr) source = open_source(name, count);
    const auto start = std::chrono::steady_clock::now();
    std::uint64_t sent = 0;
    input_->replay([&](key_id id) {
      const key_view key = input_->keys().key(id);
      record_stamp{.number = next_number_, .key = id}.write_to(value_);
      producer_.send(key, value_, next_number_++);
      unread_bytes_ += stored_size(key.size());
      if (++sent % records_between_reports == 0) report(sent, input_->summary().total.records);
      // After a failed delivery, the run goes on only to count the failures.
      while (source && unread_bytes_ > embedded_cluster::safe_unread_bytes &&
             !producer_.has_failures()) {
        producer_.poll(0ms);
        read_some(*source, 5ms);
      }
    });
    producer_.flush();
    run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (source) read_to_end(*source, name, count);
    return std::exchange(run_, {});
  }

  void report(std::uint64_t done, std::uint64_t total) const {
    on_progress_({.stage = stage_, .records = done, .share = share_of(done, total)});
  }

  const key_spool* input_;
  const producer_partitioner* choice_;
  scratch_topic* topic_;
  progress_handler on_progress_;
  std::string stage_;
  std::string value_;
  std::uint64_t next_number_ = 0;
  std::uint64_t read_ = 0;
  std::int64_t unread_bytes_ = 0;
  std::chrono::milliseconds silence_{};
  std::string last_error_;
  throughput run_;
  rehearsal_ledger ledger_;
  producer producer_;
};

}  // namespace

rehearsal_result rehearse(const key_spool& input, const producer_partitioner& choice,
                          scratch_topic& topic, std::size_t value_size,
                          const progress_handler& on_progress) {
  return rehearsal(input, choice, topic, value_size, on_progress).run();
}

}  // namespace keyway
