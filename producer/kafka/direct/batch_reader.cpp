#include "kafka/direct/batch_reader.hpp"

#include <algorithm>
#include <cstring>

#include "kafka/direct/crc32c.hpp"

namespace keyway {
namespace {

constexpr std::size_t format_position = 4;  // after the leader's epoch
constexpr std::size_t inflated_piece = 256U << 10U;

bool is_abort_marker(std::string_view records) {
  cursor input(records);
  static_cast<void>(input.zigzag());  // length
  input.skip(1);                      // attributes
  static_cast<void>(input.zigzag());  // timestamp
  static_cast<void>(input.zigzag());  // offset
  const std::string_view key = input.bytes(input.zigzag());
  return key.size() >= 4 && key[2] == 0 && key[3] == 0;
}

}  // namespace

struct batch_reader::batch_header {
  // `body` is what follows the length. Throws damaged_batch.
  batch_header(std::int64_t base, std::string_view body) : base_offset(base) {
    cursor input(body);
    input.skip(format_position + 1);
    const auto checksum = input.big_endian<std::uint32_t>();
    if (checksum != crc32c(input.rest())) throw damaged_batch("its checksum is wrong");
    attributes = input.big_endian<std::uint16_t>();
    last_offset_delta = input.big_endian<std::int32_t>();
    base_timestamp = input.big_endian<std::int64_t>();
    max_timestamp = input.big_endian<std::int64_t>();
    producer = input.big_endian<std::int64_t>();
    input.skip(6);  // the producer's epoch and sequence
    count = input.big_endian<std::int32_t>();
    records = input.rest();
    if (input.has_failed() || last_offset_delta < 0 || count < 0)
      throw damaged_batch("its header is malformed");
  }

  [[nodiscard]] unsigned codec() const noexcept { return attributes & 7U; }
  [[nodiscard]] bool has_append_time() const noexcept { return (attributes & 8U) != 0; }
  [[nodiscard]] bool is_transactional() const noexcept { return (attributes & 16U) != 0; }
  [[nodiscard]] bool is_marker() const noexcept { return (attributes & 32U) != 0; }
  // Compaction may have removed the records at its end, or all of them.
  [[nodiscard]] std::int64_t end() const noexcept { return base_offset + last_offset_delta + 1; }

  std::int64_t base_offset;
  std::uint16_t attributes;
  std::int32_t last_offset_delta;
  std::int64_t base_timestamp;
  std::int64_t max_timestamp;
  std::int64_t producer;
  std::int32_t count;
  std::string_view records;
};

void batch_reader::read(std::string_view batches, std::int64_t offset,
                        std::vector<aborted_transaction> aborted, const record_sink& sink) {
  sink_ = &sink;
  is_wanted_ = true;
  next_offset_ = handed_up_to_ = offset;
  to_come_ = std::move(aborted);
  std::ranges::sort(to_come_, std::greater());
  aborting_producers_.clear();
  run_size_ = 0;
  for (cursor input(batches); is_wanted_;) {
    const auto base = input.big_endian<std::int64_t>();
    const std::string_view body = input.bytes(input.big_endian<std::int32_t>());
    if (input.has_failed()) break;
    if (base < 0 || base > INT64_MAX / 2) throw fetch_failure("the broker sent a malformed batch");
    if (body.size() > format_position && body[format_position] != 2) {
      hand_over();
      if (!is_wanted_) return;
      throw fetch_failure(fetch_failure::kind::bad_batch,
                          "a batch is in a format from before Kafka 0.11: try --fetcher librdkafka",
                          INT64_MAX);
    }
    std::optional<batch_header> batch;
    try {
      read_batch(batch.emplace(base, body));
    } catch (const damaged_batch& failure) {
      hand_over();
      if (!is_wanted_) return;
      // Without a sound header, only the next batch can say where this one ends.
      const auto following = input.big_endian<std::int64_t>();
      const std::int64_t end = batch ? batch->end() : following;
      throw fetch_failure(fetch_failure::kind::bad_batch,
                          std::string("a batch cannot be read, because ") + failure.what(),
                          std::max({end, base + 1, next_offset_ + 1}));
    }
  }
  hand_over();
}

void batch_reader::read_batch(const batch_header& batch) {
  if (!is_aborted(batch) && !batch.is_marker() && batch.end() > next_offset_ && batch.count > 0) {
    records_left_ = batch.count;
    if (batch.codec() != 0) {
      read_compressed(batch);
    } else {
      static_cast<void>(take_records(batch, batch.records));
    }
    if (records_left_ > 0 && is_wanted_)
      throw damaged_batch("it has fewer records than it declares");
  }
  next_offset_ = std::max(next_offset_, batch.end());
}

bool batch_reader::is_aborted(const batch_header& batch) {
  for (; !to_come_.empty() && to_come_.back().first_offset < batch.end(); to_come_.pop_back())
    aborting_producers_.insert(to_come_.back().producer);
  if (batch.is_marker() && is_abort_marker(batch.records))
    aborting_producers_.erase(batch.producer);
  return batch.is_transactional() && aborting_producers_.contains(batch.producer);
}

void batch_reader::read_compressed(const batch_header& batch) {
  std::unique_ptr<inflater>& source = inflaters_.at(batch.codec());
  if (!source) source = std::make_unique<inflater>(batch.codec());
  last_codec_ = batch.codec();
  source->start(batch.records);
  if (inflated_.size() != inflated_piece) inflated_ = std::vector<char>(inflated_piece);
  for (std::size_t held = 0; records_left_ > 0 && is_wanted_;) {
    // The buffer grows with the bytes that really arrive, and never with a declared length.
    if (held == inflated_.size()) inflated_.resize(held + (held / 2));
    const std::size_t added = source->read(std::span(inflated_).subspan(held));
    if (added == 0) return;
    held += added;
    const std::size_t used = take_records(batch, {inflated_.data(), held});
    hand_over();
    held -= used;
    if (used > 0) std::memmove(inflated_.data(), inflated_.data() + used, held);
  }
}

// Returns the bytes of the whole records that it took.
std::size_t batch_reader::take_records(const batch_header& batch, std::string_view bytes) {
  std::string_view rest = bytes;
  for (; records_left_ > 0 && is_wanted_; --records_left_) {
    cursor outer(rest);
    const std::int64_t size = outer.zigzag();
    if (size < 0 || size > std::int64_t{max_record_size})
      throw damaged_batch("a record's length is negative or over 128 MiB");
    cursor input(outer.bytes(size));
    if (outer.has_failed()) break;
    rest = outer.rest();
    input.skip(1);  // attributes
    const auto time = static_cast<std::uint64_t>(batch.base_timestamp) +
                      static_cast<std::uint64_t>(input.zigzag());
    const std::int64_t delta = input.zigzag();
    // The record is filled in place, because a copy would wait for each of these stores.
    record_view& record = run_[run_size_];
    take_nullable(input, record.key);
    take_nullable(input, record.value);
    if (input.has_failed() || delta < 0 || delta > batch.last_offset_delta)
      throw damaged_batch("a record is malformed");
    record.offset = batch.base_offset + delta;
    record.timestamp =
        batch.has_append_time() ? batch.max_timestamp : static_cast<std::int64_t>(time);
    record.encoded_headers = input.rest();
    if (record.offset < next_offset_) continue;
    next_offset_ = record.offset + 1;
    if (++run_size_ == run_.size()) hand_over();
  }
  return bytes.size() - rest.size();
}

void batch_reader::hand_over() {
  if (is_wanted_ && next_offset_ > handed_up_to_)
    is_wanted_ = (*sink_)({run_.data(), run_size_}, next_offset_);
  handed_up_to_ = next_offset_;
  run_size_ = 0;
}

}  // namespace keyway
