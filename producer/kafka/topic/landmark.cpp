#include "kafka/topic/landmark.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <thread>

#include "base/encoding.hpp"
#include "base/interrupt.hpp"

namespace keyway {
namespace {

std::optional<landmark> first_record_in(const topic_access& topic, offset_range range) {
  using namespace std::chrono_literals;
  const std::unique_ptr<fetcher> source = topic.make_fetcher();
  std::optional<landmark> mark;
  const record_sink take = [&](std::span<const record_view> records, std::int64_t next) {
    range.begin = next;
    if (records.empty() || records.front().offset >= range.end) return records.empty();
    const record_view& record = records.front();
    mark = {
        .partition = range.partition,
        .offset = record.offset,
        .digest = digest_of({std::to_string(record.timestamp), std::string(record.key.value_or("")),
                             std::string(record.value.value_or(""))})};
    return false;
  };
  // The deadline outlasts the window of a fetch quota, which is 11 seconds by default.
  const auto deadline = std::chrono::steady_clock::now() + 15s;
  while (!mark && range.size() > 0 && std::chrono::steady_clock::now() < deadline) {
    throw_if_interrupted();
    try {
      source->fetch(range.partition, range.begin, take);
    } catch (const fetch_failure& failure) {
      if (failure.cause != fetch_failure::kind::passing) break;
      std::this_thread::sleep_for(100ms);
    }
  }
  return mark;
}

}  // namespace

std::optional<landmark> landmark_in(const topic_access& topic,
                                    std::span<const offset_range> ranges) {
  if (ranges.empty()) return std::nullopt;
  offset_range tail = std::ranges::max(ranges, {}, &offset_range::size);
  // The very last offsets may be a transaction's marker, or aborted.
  tail.begin = std::max(tail.begin, tail.end - 100);
  return first_record_in(topic, tail);
}

bool is_still_there(const topic_access& topic, const landmark& mark) {
  const offset_range place{mark.partition, mark.offset, mark.offset + 1};
  require_still_held(topic, std::span(&place, 1));
  const std::optional<landmark> now = first_record_in(topic, place);
  if (!now || now->digest == mark.digest) return now.has_value();
  throw topic_replaced::recreated(
      topic.name(),
      fmt::format(", or truncated: partition {} now has a different record at offset {}",
                  mark.partition, mark.offset));
}

void require_still_held(const topic_access& topic, std::span<const offset_range> ranges) {
  std::map<std::int32_t, std::int64_t> ends;
  for (const offset_range& range : ranges)
    ends[range.partition] = std::max(ends[range.partition], range.end);
  const auto keys = std::views::keys(ends);
  const std::vector<std::int32_t> partitions(keys.begin(), keys.end());
  if (!partitions.empty() && partitions.back() >= topic.layout().count.value()) {
    throw topic_replaced::recreated(
        topic.name(), fmt::format(": it no longer has partition {}", partitions.back()));
  }
  const std::vector<std::int64_t> now = topic.high_watermarks(partitions);
  for (std::size_t at = 0; at < partitions.size(); ++at) {
    if (now[at] >= ends[partitions[at]]) continue;
    throw topic_replaced::recreated(
        topic.name(),
        fmt::format(", or truncated: partition {} reached offset {}, and now ends at {}",
                    partitions[at], ends[partitions[at]], now[at]));
  }
}

std::string digest_of(const std::vector<std::string>& words) {
  std::string joined;
  for (const std::string& word : words) joined += fmt::format("{}:{}", word.size(), word);
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(joined.data()), joined.size(), digest.data());
  return to_hex({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace keyway
