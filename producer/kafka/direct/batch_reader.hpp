// Reads version 2 of Kafka's record batches.
// The format is at https://kafka.apache.org/documentation/#recordbatch
#pragma once

#include <array>
#include <memory>
#include <set>
#include <vector>

#include "kafka/direct/fetcher.hpp"
#include "kafka/direct/inflater.hpp"

namespace keyway {

inline constexpr std::size_t max_record_size = 128U << 20U;

struct aborted_transaction {
  std::int64_t first_offset;
  std::int64_t producer;

  friend auto operator<=>(const aborted_transaction&, const aborted_transaction&) = default;
};

// A batch reader keeps its buffers from one fetch to the next.
class batch_reader {
 public:
  // Hands over the records from `offset` on, without transaction markers and aborted records. The
  // last batch may be cut short. At a bad batch it throws fetch_failure, after handing over all
  // earlier records.
  void read(std::string_view batches, std::int64_t offset, std::vector<aborted_transaction> aborted,
            const record_sink& sink);

  // Returns the codec of the last compressed batch that was read, or 0 if there was none.
  [[nodiscard]] unsigned last_codec() const noexcept { return last_codec_; }

 private:
  struct batch_header;

  void read_batch(const batch_header& batch);
  [[nodiscard]] bool is_aborted(const batch_header& batch);
  void read_compressed(const batch_header& batch);
  [[nodiscard]] std::size_t take_records(const batch_header& batch, std::string_view bytes);
  void hand_over();

  const record_sink* sink_ = nullptr;
  bool is_wanted_ = true;
  unsigned last_codec_ = 0;
  std::int64_t next_offset_ = 0;
  std::int64_t handed_up_to_ = 0;
  std::int32_t records_left_ = 0;
  // These are sorted with the latest first.
  std::vector<aborted_transaction> to_come_;
  std::set<std::int64_t> aborting_producers_;
  std::array<record_view, 512> run_;
  std::size_t run_size_ = 0;
  std::array<std::unique_ptr<inflater>, 8> inflaters_;
  std::vector<char> inflated_;
};

}  // namespace keyway
