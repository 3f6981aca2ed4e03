#include "kafka/copy/source_reader.hpp"

#include <fmt/core.h>

#include "base/clock.hpp"
#include "base/interrupt.hpp"
#include "kafka/client/offsets.hpp"

namespace keyway {
namespace {

void require_held(const topic_access& topic, std::int32_t partition, std::int64_t next,
                  std::int64_t start) {
  if (start <= next) return;
  throw std::runtime_error(fmt::format(
      "retention has overtaken the copy: partition {} of topic {} now starts at offset {}, and the "
      "copy has reached only {}. Raise that topic's retention, or the --rate. Then delete the new "
      "topic, and run the command again",
      partition, topic.name(), start, next));
}

}  // namespace

void source_reader::fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink) {
  using namespace std::chrono_literals;
  constexpr unsigned lz4 = 3;
  bool has_moved = false;
  const record_sink watched = [&](std::span<const record_view> records, std::int64_t next) {
    has_moved = true;
    return sink(records, next);
  };
  std::string cause = "the broker sends no records";
  auto deadline = std::chrono::steady_clock::now() + patience_;
  while (!has_moved) {
    throw_if_interrupted();
    if (*stop_ || std::chrono::steady_clock::now() > deadline) {
      throw std::runtime_error(fmt::format(
          "cannot read partition {} of topic {} from offset {}: {}. Run the command again to "
          "continue",
          partition, topic_->name(), offset, cause));
    }
    const std::int32_t leader =
        topic_->link() ? topic_->layout().leaders.at(static_cast<std::size_t>(partition)) : 0;
    std::unique_ptr<fetcher>& own = fetchers_[leader];
    if (!own) own = topic_->make_fetcher(*stop_);
    try {
      own->fetch(partition, offset, watched);
      if (const unsigned seen = own->last_codec().value_or(lz4); seen != 0) codec_ = seen;
      deadline = std::max(deadline, own->throttled_until() + patience_);
    } catch (const fetch_failure& failure) {
      cause = failure.what();
      if (failure.cause == fetch_failure::kind::bad_batch && !has_moved) {
        throw std::runtime_error(
            fmt::format("cannot copy partition {} of topic {} from offset {}: {}. Repair that "
                        "partition, for example by making another replica its leader",
                        partition, topic_->name(), offset, cause));
      }
      if (failure.cause == fetch_failure::kind::out_of_range) {
        require_held(*topic_, partition, offset,
                     topic_->offsets_at({partition}, RD_KAFKA_OFFSET_BEGINNING).front());
      }
      sleep_for(100ms);
    }
  }
}

void require_not_overtaken(const topic_access& topic, const offset_list& next) {
  const std::vector<std::int32_t> partitions =
      all_partitions(partition_count(static_cast<std::int32_t>(next.size())));
  const offset_list starts = topic.offsets_at(partitions, RD_KAFKA_OFFSET_BEGINNING);
  for (std::size_t at = 0; at < next.size(); ++at)
    require_held(topic, partitions[at], next[at], starts[at]);
}

std::vector<offset_range> ranges_from(const offset_list& from, const offset_list& to) {
  std::vector<offset_range> ranges;
  for (std::size_t at = 0; at < to.size(); ++at) {
    const std::int64_t begin = at < from.size() ? from[at] : 0;
    if (begin < to[at]) ranges.push_back({static_cast<std::int32_t>(at), begin, to[at]});
  }
  return ranges;
}

}  // namespace keyway
