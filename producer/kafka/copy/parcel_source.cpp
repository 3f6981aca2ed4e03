#include "kafka/copy/parcel_source.hpp"

namespace keyway {
namespace {

offset_list clamped(offset_list offsets, const offset_list& least, const offset_list& most) {
  for (std::size_t at = 0; at < offsets.size(); ++at)
    offsets[at] = std::max(least[at], std::min(offsets[at], most[at]));
  return offsets;
}

struct stray_key {};

}  // namespace

parcel_source::parcel_source(const copy_order& order, const source_facts& source,
                             const partitioner& placer, std::optional<partitioner> today,
                             const copy_state& state, std::size_t batch_bytes)
    : order_(&order),
      source_(&source),
      reader_(*source.topic, order.reading.patience, is_stopped_),
      homes_(std::move(today), partition_count(static_cast<std::int32_t>(state.next.size()))),
      router_(placer, order.count),
      rules_{.batch_bytes = batch_bytes},
      origin_(state.origin),
      next_(state.next),
      is_mixed_(state.is_mixed),
      late_(state.late) {}

bool parcel_source::start_merge(const offset_list& limit) {
  const std::vector<offset_list>& barriers = source_->barriers;
  while (phase_ < barriers.size() && ranges_from(next_, barriers[phase_]).empty()) ++phase_;
  const offset_list to = clamped(phase_ < barriers.size() ? barriers[phase_] : limit, next_, limit);
  if (to == next_) return false;
  merge_.emplace(std::bind_front(&source_reader::fetch, &reader_), next_, to);
  // A group repeats the records since the last mark that it has passed.
  rules_.records_between_marks =
      std::clamp<std::uint64_t>(offsets_in(ranges_from(origin_, limit)) / 256, 1, 16'384);
  return true;
}

std::optional<ordered_parcel> parcel_source::next(const offset_list& limit) {
  constexpr std::uint64_t most_bytes = 32U << 20U;
  if ((!merge_ || merge_->is_done()) && !start_merge(limit)) return std::nullopt;
  const std::uint64_t bytes = std::min(most_bytes, order_->bytes_a_second.value_or(UINT64_MAX) / 2);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): start_merge() has made it.
  stretch taken = merge_->next(bytes);
  follow_keys(taken);
  next_ = taken.to;
  // librdkafka compresses its own batches.
  rules_.codec = source_->topic->link() ? order_->codec.value_or(reader_.codec()) : 0;
  return ordered_parcel{
      .packed = pack(taken, router_, rules_), .is_mixed = is_mixed_, .late = late_};
}

void parcel_source::follow_keys(stretch& taken) {
  is_mixed_ = is_mixed_ || std::ranges::any_of(taken.records, [&](const held_record& record) {
                return record.key_size >= 0 && !homes_.is_at_home(record.key(), record.partition);
              });
  if (!is_mixed_) return;
  if (!ledger_) recall_keys(taken.from);
  order_split_keys(taken.records, homes_);
  for (const held_record& record : taken.records) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): recall_keys() has made it.
    if (const std::int64_t delay = ledger_->note(record, phase_); delay > 0)
      late_ = {.count = late_.count + 1, .most_ms = std::max(late_.most_ms, delay)};
  }
}

// The ledger is not stored, so it is rebuilt from the part of the source that has been copied.
void parcel_source::recall_keys(const offset_list& up_to) {
  key_ledger& ledger = ledger_.emplace(homes_);
  const std::vector<offset_list>& barriers = source_->barriers;
  offset_list from = origin_;
  for (std::size_t phase = 0; phase <= barriers.size(); ++phase) {
    const offset_list to = clamped(phase < barriers.size() ? barriers[phase] : up_to, from, up_to);
    const auto note = [&](std::int32_t partition, const record_view& record) {
      if (is_stopped_) throw std::runtime_error("the copy has stopped");
      if (!record.key) return;
      ledger.note({.offset = record.offset,
                   .timestamp = record.timestamp,
                   .body = *record.key,
                   .partition = partition,
                   .key_size = static_cast<std::int32_t>(record.key->size()),
                   .is_tombstone = !record.value},
                  phase);
    };
    order_->read(*source_->topic, ranges_from(from, to), note);
    from = to;
  }
}

bool parcel_source::is_unmixed_up_to(const offset_list& limit) {
  const auto check = [&](std::int32_t partition, const record_view& record) {
    if (record.key && !homes_.is_at_home(key_view(*record.key), partition)) throw stray_key();
  };
  try {
    return !is_mixed_ &&
           order_->read(*source_->topic, ranges_from(next_, limit), check, order_->on_progress);
  } catch (const stray_key&) {
    return false;
  }
}

key_counts parcel_source::count_keys() {
  if (is_mixed_ && !ledger_) recall_keys(next_);
  return ledger_ ? ledger_->counts() : key_counts();
}

}  // namespace keyway
