#include "scan/topic_keys.hpp"

#include <fmt/core.h>

namespace keyway {

topic_keys::topic_keys(const topic_access& topic, const std::vector<offset_range>& ranges,
                       read_options options, bool weighs_bytes)
    : name_(topic.name()),
      weighs_bytes_(weighs_bytes),
      offsets_(offsets_in(ranges)),
      account_(ranges, {}, {}, {}) {
  constexpr std::size_t memory_for_top_keys = 64U << 20U;
  const std::size_t count = topic.layout().count.unsigned_value();
  while (partitions_.size() < count) partitions_.emplace_back(memory_for_top_keys / count);
  reading_ = std::async(std::launch::async, [this, &topic, options = std::move(options)] {
    try {
      read_in_parallel(topic, account_, options,
                       [this] { return std::bind_front(&topic_keys::take, this); });
    } catch (...) {
      close();
      throw;
    }
    close();
  });
}

topic_keys::~topic_keys() {
  account_.close();
  close();
  reading_.wait();
}

void topic_keys::close() {
  const std::lock_guard lock(mutex_);
  is_over_ = true;
  changed_.notify_all();
}

void topic_keys::take(std::span<const record_view> records, piece& result) {
  constexpr std::size_t most_waiting = 64;
  result.tally.read = records.size();
  key_batch batch;
  std::size_t key_bytes = 1;  // so that an empty key has an address
  for (const record_view& record : records) key_bytes += record.key.value_or("").size();
  batch.text.resize(key_bytes);
  batch.keys.reserve(records.size());
  char* room = batch.text.data();
  partition_keys& home = partitions_.at(static_cast<std::size_t>(result.range.partition));
  std::unique_lock counting(home.mutex);
  for (const record_view& record : records) {
    const std::string_view key = record.key.value_or("");
    if (key.size() > max_key_size) {
      throw std::invalid_argument(fmt::format(
          "partition {}, offset {}: the key is over 1 MiB: choose other records with --since",
          result.range.partition, record.offset));
    }
    const std::uint64_t load = weighs_bytes_ ? key.size() + record.value.value_or("").size() : 1;
    batch.keys.push_back(record.key ? key_view({room, key.copy(room, key.size())}) : key_view());
    room += key.size();
    if (weighs_bytes_) batch.bytes.push_back(load);
    home.size += {.records = 1, .load = load};
    if (record.timestamp >= 0) home.oldest = std::min(home.oldest, record.timestamp);
    if (record.key) home.keys.add(key, load);
  }
  counting.unlock();
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_over_ || batches_.size() < most_waiting; });
  batches_.push_back(std::move(batch));
  changed_.notify_all();
}

bool topic_keys::next(key_batch& batch) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_over_ || !batches_.empty(); });
  if (batches_.empty()) return false;
  batch = std::move(batches_.front());
  batches_.pop_front();
  changed_.notify_all();
  return true;
}

double topic_keys::progress() const noexcept {
  return share_of(account_.offsets_passed(), offsets_);
}

void topic_keys::finish() const {
  reading_.get();
  const scan_account account = account_.account();
  require_all_read(account, name_);
  if (account.tally.read == 0) {
    throw std::invalid_argument(fmt::format(
        "topic {} has no record to plan on: widen any --since, or give a file of keys", name_));
  }
}

std::vector<std::string> topic_keys::notes() const {
  if (account_.account().unread.empty()) return {};
  return {"retention deleted some of the oldest records before they were read"};
}

void topic_keys::describe(live_topic& seen) const {
  constexpr std::size_t shown_keys = 3;
  for (std::size_t at = 0; at < std::min(partitions_.size(), seen.partitions.size()); ++at) {
    const partition_keys& counted = partitions_[at];
    seen.partitions[at].sampled = counted.size;
    seen.partitions[at].top_keys = counted.keys.top(shown_keys);
    seen.partitions[at].top_keys_are_exact = counted.keys.is_exact();
    if (counted.oldest < seen.sampled_since.value_or(INT64_MAX))
      seen.sampled_since = counted.oldest;
  }
}

}  // namespace keyway
