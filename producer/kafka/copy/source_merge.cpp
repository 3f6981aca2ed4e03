#include "kafka/copy/source_merge.hpp"

#include <algorithm>
#include <utility>

#include "kafka/direct/batch_writer.hpp"

namespace keyway {
namespace {

std::shared_ptr<const record_block> held_copy(std::int32_t partition,
                                              std::span<const record_view> records,
                                              std::size_t bytes) {
  auto block = std::make_shared<record_block>();
  block->bytes = std::make_unique_for_overwrite<char[]>(bytes);
  block->records.reserve(records.size());
  char* room = block->bytes.get();
  for (const record_view& record : records) {
    held_record& held = block->records.emplace_back(
        held_record{.offset = record.offset,
                    .timestamp = record.timestamp,
                    .body = {},
                    .partition = partition,
                    .key_size = record.key ? static_cast<std::int32_t>(record.key->size()) : -1,
                    .is_tombstone = !record.value});
    held.body = write_body(record, room, held.key_start);
    room += held.body.size();
  }
  return block;
}

}  // namespace

std::size_t read_ahead_bytes(std::size_t partitions) noexcept {
  return std::clamp<std::size_t>((48U << 20U) / partitions, 4U << 10U, 2U << 20U);
}

std::int64_t source_merge::lane::position() const noexcept {
  return blocks.empty() ? fetched : blocks.front()->records[taken].offset;
}

// A record from a clock that is far ahead would hold up its whole partition. So no record waits
// longer than one that comes somewhat after it.
std::int64_t source_merge::lane::time() const noexcept {
  constexpr std::size_t distance = 256;
  const std::vector<held_record>& first = blocks.front()->records;
  const bool looks_on = taken + distance >= first.size() && blocks.size() > 1;
  const std::vector<held_record>& later = looks_on ? blocks[1]->records : first;
  const std::size_t at = taken + distance - (looks_on ? first.size() : 0);
  return std::min(first[taken].timestamp, later[std::min(at, later.size() - 1)].timestamp);
}

source_merge::source_merge(fetch_call fetch, const offset_list& from, const offset_list& to)
    : fetch_(std::move(fetch)) {
  std::int64_t offsets = 0;
  for (std::size_t at = 0; at < from.size(); ++at) {
    lanes_.push_back({.begin = from[at], .end = to[at], .fetched = from[at]});
    offsets += to[at] - from[at];
  }
  // Long turns are faster, but the partitions must stay in step for a group's sake.
  longest_turn_ = std::clamp<std::int64_t>(offsets / 1024 / std::ssize(from), 1, 256);
}

offset_list source_merge::positions() const {
  offset_list all(lanes_.size());
  std::ranges::transform(lanes_, all.begin(), &lane::position);
  return all;
}

void source_merge::fill(std::int32_t partition) {
  lane& own = lanes_[static_cast<std::size_t>(partition)];
  const std::size_t most_bytes = read_ahead_bytes(lanes_.size());
  std::size_t held = 0;
  const record_sink keep = [&](std::span<const record_view> records, std::int64_t next) {
    std::size_t count = 0;
    std::size_t bytes = 0;
    for (; count < records.size() && records[count].offset < own.end && held < most_bytes;
         ++count) {
      bytes += largest_body(records[count]);
      held += records[count].size_with_headers() + sizeof(record_view::offset);
    }
    if (count > 0) own.blocks.push_back(held_copy(partition, records.first(count), bytes));
    own.fetched = std::min(count < records.size() ? records[count].offset : next, own.end);
    return own.fetched < own.end && held < most_bytes;
  };
  while (own.fetched < own.end && held < most_bytes / 2) fetch_(partition, own.fetched, keep);
}

void source_merge::queue(std::int32_t partition) {
  const lane& own = lanes_[static_cast<std::size_t>(partition)];
  if (own.blocks.empty()) fill(partition);
  if (own.blocks.empty()) return;
  const double share =
      static_cast<double>(own.position() - own.begin) / static_cast<double>(own.end - own.begin);
  turns_.push({own.time(), static_cast<std::int64_t>(share * 1e15), partition});
}

stretch source_merge::next(std::size_t most_bytes) {
  constexpr std::size_t most_records = 400'000;
  stretch taken{.from = positions(), .to = {}};
  if (!std::exchange(has_started_, true)) {
    for (std::size_t at = 0; at < lanes_.size(); ++at) queue(static_cast<std::int32_t>(at));
  }
  std::size_t bytes = 0;
  const auto has_room = [&] { return bytes < most_bytes && taken.records.size() < most_records; };
  while (!turns_.empty() && has_room()) {
    const std::int32_t partition = turns_.top().partition;
    turns_.pop();
    lane& own = lanes_[static_cast<std::size_t>(partition)];
    const std::int64_t others_time = turns_.empty() ? INT64_MAX : turns_.top().time;
    std::int64_t left = longest_turn_;
    do {
      bytes += taken.records.emplace_back(own.blocks.front()->records[own.taken]).body.size();
      if (++own.taken < own.blocks.front()->records.size()) continue;
      taken.memory.push_back(std::move(own.blocks.front()));
      own.blocks.pop_front();
      own.taken = 0;
    } while (--left > 0 && !own.blocks.empty() && own.time() <= others_time && has_room());
    queue(partition);
  }
  for (const lane& each : lanes_) {
    if (each.taken > 0) taken.memory.push_back(each.blocks.front());
  }
  taken.to = positions();
  return taken;
}

}  // namespace keyway
