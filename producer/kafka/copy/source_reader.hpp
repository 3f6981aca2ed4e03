// Reads a copy's source. Unlike a scan, it may skip nothing.
#pragma once

#include "kafka/copy/copy_state.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway {

// A reader is for one thread at a time.
class source_reader {
 public:
  // `topic` and `stop` must outlive the reader.
  source_reader(const topic_access& topic, std::chrono::seconds patience,
                const std::atomic<bool>& stop)
      : topic_(&topic), patience_(patience), stop_(&stop) {}

  // Returns once the sink has been called. Throws std::runtime_error if that takes too long, or if
  // the records are gone or damaged.
  void fetch(std::int32_t partition, std::int64_t offset, const record_sink& sink);

  // Returns the codec of the source's batches so far, or lz4 if the fetcher cannot tell.
  [[nodiscard]] unsigned codec() const noexcept { return codec_; }

 private:
  const topic_access* topic_;
  std::chrono::seconds patience_;
  const std::atomic<bool>* stop_;
  // A direct fetcher keeps one connection, so each leader has its own.
  std::map<std::int32_t, std::unique_ptr<fetcher>> fetchers_;
  unsigned codec_ = 0;
};

// Throws std::runtime_error if retention has deleted records at or after `next`.
void require_not_overtaken(const topic_access& topic, const offset_list& next);

// Returns the ranges from `from` up to `to` that are not empty. `from` may be the shorter list.
[[nodiscard]] std::vector<offset_range> ranges_from(const offset_list& from, const offset_list& to);

}  // namespace keyway
