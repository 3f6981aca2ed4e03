#include "commands/rehearse/rehearsal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "kafka/client/producer.hpp"
#include "loader/instance.hpp"

namespace keyway {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t records_between_reports = 1024;

client_config producer_config_for(const producer_partitioner& choice,
                                  const scratch_topic::address& where) {
  client_config config = choice.configure(where.config, {where.name_before, where.name_after});
  // Room for the largest key. A real broker's own limit is the one to find out about.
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
        value_(std::max(value_size, rehearsal_ledger::stamp_size), '.'),
        ledger_(input.keys(), input.summary().total.records, topic.where().counts.from,
                topic.where().counts.to),
        producer_(producer_config_for(choice, topic.where()), [this](const acknowledgement& ack) {
          ledger_.note_acknowledged(ack.tag);
          run_.latency.add(ack.latency);
          ++run_.records;
        }) {}

  rehearsal_result run() {
    const scratch_topic::address& where = topic_->where();
    mark_scattered_keys();
    rehearsal_result result;
    result.runs[0] = produce(where.name_before, where.counts.from);
    topic_->grow();
    result.runs[1] = produce(where.name_after, where.counts.to);
    if (!where.max_unread_bytes) {
      stage_ = choice_->spec() + ": reading back";
      open_reader(where.name_after, where.counts.to).read_to_end();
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
    std::optional<instance> asked;
    if (const auto& plugin = choice_->plugin()) asked.emplace(*plugin);
    for (key_id id = 0; id < input_->keys().size(); ++id) {
      const key_view key = input_->keys().key(id);
      if (choice_->ignores_keys() || (asked && asked->scatters(key)) ||
          (key.size() == 0 && choice_->scatters_empty_keys())) {
        ledger_.mark_scattered(id);
      }
    }
  }

  // With an allowance for the record's framing, even if it is alone in its batch.
  [[nodiscard]] std::int64_t stored_size(key_view key) const noexcept {
    return static_cast<std::int64_t>(key.size() + value_.size()) + 80;
  }

  topic_reader& open_reader(const std::string& name, partition_count count) {
    return reader_.emplace(
        topic_->where().config, name, count, [this](const fetched_record& record) {
          ledger_.note_read(record);
          unread_bytes_ -= stored_size(record.key);
          if (++read_ % records_between_reports == 0 && !topic_->where().max_unread_bytes) {
            report(read_, 2 * input_->summary().total.records);
          }
        });
  }

  throughput produce(const std::string& name, partition_count count) {
    const std::optional<std::size_t> max_unread = topic_->where().max_unread_bytes;
    stage_ = fmt::format("{}: producing to {} partitions", choice_->spec(), count.value());
    producer_.use_topic(name, count);
    topic_reader* reader = max_unread ? &open_reader(name, count) : nullptr;
    const auto start = std::chrono::steady_clock::now();
    std::uint64_t sent = 0;
    input_->replay([&](key_id id) {
      const key_view key = input_->keys().key(id);
      rehearsal_ledger::stamp(value_, next_number_, id);
      producer_.send(key, value_, next_number_++);
      unread_bytes_ += stored_size(key);
      if (++sent % records_between_reports == 0) report(sent, input_->summary().total.records);
      if (reader != nullptr) keep_up(*reader, static_cast<std::int64_t>(*max_unread));
    });
    producer_.flush();
    run_.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (reader != nullptr) reader->read_to_end();
    return std::exchange(run_, {});
  }

  // After a failure the run is void, and goes on only to count the failures.
  void keep_up(topic_reader& reader, std::int64_t max_unread) {
    while (unread_bytes_ > max_unread && !producer_.has_failures()) {
      producer_.poll(0ms);
      reader.poll(5ms);
    }
  }

  void report(std::uint64_t done, std::uint64_t total) const {
    on_progress_({.stage = stage_,
                  .records = done,
                  .share = static_cast<double>(done) / static_cast<double>(total)});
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
  throughput run_;
  rehearsal_ledger ledger_;
  producer producer_;
  std::optional<topic_reader> reader_;
};

}  // namespace

rehearsal_result rehearse(const key_spool& input, const producer_partitioner& choice,
                          scratch_topic& topic, std::size_t value_size,
                          const progress_handler& on_progress) {
  return rehearsal(input, choice, topic, value_size, on_progress).run();
}

}  // namespace keyway
