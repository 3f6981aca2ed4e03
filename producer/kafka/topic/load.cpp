#include "kafka/topic/load.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <stdexcept>

#include "kafka/client/producer.hpp"

namespace keyway {

load_result load_topic(key_source& keys, const producer_partitioner& choice,
                       const std::function<load_target()>& open_target, std::size_t value_size,
                       const progress_handler& on_progress) {
  key_batch batch;
  while (batch.keys.empty()) {
    if (keys.next(batch)) continue;
    keys.finish();
    throw std::invalid_argument("there are no keys");
  }
  const load_target target = open_target();
  load_result result;
  std::vector<std::uint64_t>& landed = result.landed.records_per_partition;
  landed.resize(target.count.unsigned_value());
  producer sender(choice.configure(target.config, {target.topic}), [&](const acknowledgement& ack) {
    const auto partition = static_cast<std::size_t>(ack.partition.value());
    // Someone may grow the topic meanwhile.
    if (partition >= landed.size()) landed.resize(partition + 1);
    ++landed[partition];
    result.run.latency.add(ack.latency);
    ++result.run.records;
  });
  sender.use_topic(target.topic, target.count);

  const auto start = std::chrono::steady_clock::now();
  std::string value(value_size, ' ');
  std::uint64_t sent = 0;
  try {
    for (bool has_batch = true; has_batch; has_batch = keys.next(batch)) {
      for (std::size_t row = 0; row < batch.keys.size(); ++row) {
        if (batch.keys[row].is_null()) result.null_keys += batch.count(row);
        for (std::uint64_t left = batch.count(row); left > 0; --left, ++sent) {
          std::to_chars(value.data(), value.data() + value.size(), sent);
          sender.send(batch.keys[row], value, sent);
        }
      }
      on_progress({.stage = "producing", .records = sent, .share = keys.progress()});
    }
  } catch (const std::invalid_argument& failure) {
    sender.flush();
    throw std::invalid_argument(
        fmt::format("{} (the first {} records were produced)", failure.what(), sent));
  }
  sender.flush();
  result.run.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  keys.finish();
  return result;
}

}  // namespace keyway
