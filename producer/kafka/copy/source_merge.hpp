// Interleaves a topic's partitions by timestamp, and keeps the order within each partition.
#pragma once

#include <deque>
#include <memory>
#include <queue>

#include "kafka/copy/copy_state.hpp"
#include "kafka/direct/fetcher.hpp"

namespace keyway {

struct held_record {
  std::int64_t offset = 0;
  std::int64_t timestamp = 0;
  std::string_view body;
  std::int32_t partition = 0;
  std::int32_t key_size = -1;  // This is negative for a null key.
  std::uint8_t key_start = 0;
  bool is_tombstone = false;

  [[nodiscard]] key_view key() const noexcept {
    return key_size < 0 ? key_view()
                        : key_view({body.data() + key_start, static_cast<std::size_t>(key_size)});
  }
};

struct record_block {
  std::unique_ptr<char[]> bytes;
  std::vector<held_record> records;
};

// A stretch has all the records from the offsets `from` up to `to`.
struct stretch {
  offset_list from;
  offset_list to;
  std::vector<held_record> records = {};
  std::vector<std::shared_ptr<const record_block>> memory = {};
};

// The merge holds about this much for each partition.
[[nodiscard]] std::size_t read_ahead_bytes(std::size_t partitions) noexcept;

class source_merge {
 public:
  // This acts like fetcher::fetch(), but deals with failures that may pass.
  using fetch_call = std::function<void(std::int32_t, std::int64_t, const record_sink&)>;

  source_merge(fetch_call fetch, const offset_list& from, const offset_list& to);

  [[nodiscard]] bool is_done() const noexcept { return has_started_ && turns_.empty(); }
  [[nodiscard]] stretch next(std::size_t most_bytes);

 private:
  struct lane {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::int64_t fetched = 0;
    std::deque<std::shared_ptr<const record_block>> blocks = {};
    std::size_t taken = 0;  // This many records of the first block have gone.

    [[nodiscard]] std::int64_t position() const noexcept;
    [[nodiscard]] std::int64_t time() const noexcept;
  };

  // Among equal times, the partition that has the smallest share behind it goes first.
  struct turn {
    std::int64_t time = 0;
    std::int64_t share = 0;
    std::int32_t partition = 0;

    friend auto operator<=>(const turn&, const turn&) = default;
  };

  [[nodiscard]] offset_list positions() const;
  void fill(std::int32_t partition);
  void queue(std::int32_t partition);

  fetch_call fetch_;
  std::vector<lane> lanes_;
  std::priority_queue<turn, std::vector<turn>, std::greater<>> turns_;
  std::int64_t longest_turn_ = 1;
  bool has_started_ = false;
};

}  // namespace keyway
