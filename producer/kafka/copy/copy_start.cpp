#include "kafka/copy/copy_start.hpp"

#include <fmt/core.h>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "kafka/client/offsets.hpp"
#include "kafka/copy/source_reader.hpp"
#include "kafka/growth/growth_terms.hpp"
#include "kafka/topic/recorded_partitioners.hpp"
#include "loader/equivalents.hpp"

namespace keyway {
namespace {

std::unique_ptr<topic_access> open_progress(const copy_order& order, const source_facts& source) {
  if (auto existing = order.try_open(order.progress_topic)) return existing;
  const auto brokers = static_cast<int>(source.topic->layout().brokers.size());
  create_unless_present(source, order.progress_topic, partition_count(1),
                        {{"cleanup.policy", "delete"},
                         {"retention.ms", "-1"},
                         {"retention.bytes", "-1"},
                         {"max.message.bytes", std::to_string(8U << 20U)}},
                        std::max(source.replicas(), std::min(brokers, 3)));
  return order.open(order.progress_topic);
}

// The broker's limit is on a whole batch, whose size librdkafka only estimates.
std::size_t batch_bytes_for(const topic_settings& settings) {
  constexpr std::int64_t enough = 512 << 10;
  const std::int64_t limit = number_setting(settings, "max.message.bytes");
  return static_cast<std::size_t>(limit < 0 ? enough
                                            : std::clamp<std::int64_t>(limit / 8 * 7, 1, enough));
}

std::unique_ptr<transaction_writer> fence_others(const copy_order& order,
                                                 const topic_access& source,
                                                 std::size_t batch_bytes) {
  constexpr unsigned lz4 = 3;
  const std::string timeout = order.config.get("transaction.timeout.ms").value_or("120000");
  const transaction_terms terms{.id = order.progress_topic,
                                .timeout = std::chrono::milliseconds(std::stoi(timeout)),
                                .batch_bytes = batch_bytes,
                                .codec = order.codec.value_or(lz4)};
  return source.link() ? direct_transactions(source, terms)
                       : librdkafka_transactions(source, terms);
}

// Returns the partitioner by the name that people know, such as crc32.
std::optional<partitioner> stored_partitioner(const std::string& spec) {
  const std::optional<partitioner> stored = recorded_partitioner(spec);
  const std::optional<std::string> hash = stored ? plain_hash_of(spec) : std::nullopt;
  return hash && partitioner(*hash).is_same_as(*stored) ? partitioner(*hash) : stored;
}

copy_state first_state(const copy_order& order, const source_facts& source,
                       const copy_partitioners& partitioners) {
  copy_state state;
  state.began_at = state.whole_at = wall_clock_ms();
  state.source = order.source;
  state.source_id = source.topic->layout().id.value_or("");
  if (state.source_id.empty()) {
    state.source_landmark =
        landmark_in(*source.topic, ranges_from(source.starts, source.ends)).value_or(landmark());
  }
  if (partitioners.today) state.source_partitioner = recorded_name(*partitioners.today);
  state.target = order.target;
  state.partitioner = recorded_name(partitioners.placer);
  state.final_settings = suspended_settings(source.settings);
  state.origin = state.next = source.topic->offsets_at(
      all_partitions(partition_count(static_cast<std::int32_t>(source.ends.size()))),
      RD_KAFKA_OFFSET_BEGINNING);
  state.passed.resize(state.origin.size());
  state.written.ends.resize(order.count.unsigned_value());
  state.checked = state.written;
  state.marks = {{.passed = state.passed, .ends = state.written.ends}};
  return state;
}

// A target whose records have been deleted starts above offset 0.
void adopt_target(open_copy& copy, const copy_order& order) {
  copy_state& state = copy.state;
  copy.target->connection().wait_for(order.target, order.count);
  state.target_id = copy.target->layout().id.value_or("");
  state.written.ends =
      copy.target->offsets_at(all_partitions(order.count), RD_KAFKA_OFFSET_BEGINNING);
  state.checked = state.written;
}

}  // namespace

copy_partitioners partitioners_for(const copy_order& order,
                                   const std::optional<copy_state>& earlier,
                                   const std::function<copy_partitioners()>& find) {
  if (!earlier) return find();
  const std::optional<partitioner> placer =
      order.chosen ? order.chosen : stored_partitioner(earlier->partitioner);
  if (!placer) {
    throw std::invalid_argument("give the --partitioner that the copy began with: " +
                                shown_spec(earlier->partitioner, 200));
  }
  return {.placer = *placer,
          .today = order.source_partitioner ? order.source_partitioner
                                            : stored_partitioner(earlier->source_partitioner)};
}

std::optional<copy_state> stored_state(const copy_order& order) {
  std::unique_ptr<topic_access> topic = order.try_open(order.progress_topic);
  if (!topic) return std::nullopt;
  if (topic->layout().count.value() != 1) {
    throw std::invalid_argument(fmt::format(
        "--progress-topic {}: give a topic that has one partition, or a new name", topic->name()));
  }
  return progress_topic(std::move(topic), order.reading).last_state();
}

open_copy start_copy(const copy_order& order, const source_facts& source,
                     const target_facts& first_look, const copy_partitioners& partitioners) {
  const std::size_t batch_bytes = batch_bytes_for(
      first_look.topic ? admin(source.topic->config()).settings_of(order.target) : source.settings);
  progress_topic progress(open_progress(order, source), order.reading);
  std::unique_ptr<transaction_writer> writer = fence_others(order, *source.topic, batch_bytes);
  progress.announce_run(*writer);
  target_facts target = inspect_target(order, source, progress.last_state());
  open_copy copy{
      .writer = std::move(writer),
      .progress = std::move(progress),
      .target = std::move(target.topic),
      .state = target.earlier ? *target.earlier : first_state(order, source, partitioners),
      .partitioners = partitioners_for(order, target.earlier, [&] { return partitioners; }),
      .batch_bytes = batch_bytes};
  copy_state& state = copy.state;
  if (target.earlier) state.marks.clear();
  // The final settings are stored before the target has any others.
  if (!target.earlier) copy.save();
  if (!copy.target) {
    create_unless_present(source, order.target, order.count, first_settings(source.settings),
                          source.replicas());
    copy.target = order.open(order.target);
  }
  if (state.written.records == 0 && state.target_id.empty()) adopt_target(copy, order);

  const std::string today = copy.partitioners.today ? recorded_name(*copy.partitioners.today) : "";
  // Keys that were at home in earlier runs may have another home now.
  if (state.next.size() < source.ends.size() || today != state.source_partitioner)
    state.is_mixed = state.is_mixed || state.written.records > 0;
  state.source_partitioner = today;
  for (offset_list* offsets : {&state.origin, &state.next, &state.passed})
    offsets->resize(source.ends.size());
  return copy;
}

}  // namespace keyway
