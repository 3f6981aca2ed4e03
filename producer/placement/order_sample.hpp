// Keeps an even sample of a stream's records, with their order, in a fixed amount of memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/page_buffer.hpp"
#include "hashing/split_mix.hpp"

namespace keyway {

// Records come in groups, such as a batch of a file or a millisecond of a topic. Which records are
// kept depends only on their places, and not on the order in which threads add them.
class order_sample {
 public:
  static constexpr unsigned index_bits = 20;

  struct row {
    std::uint64_t place;  // This is the record's group, followed by its index in the group.
    std::uint64_t key;    // The caller chooses what stands for a key.
    std::uint32_t load;

    [[nodiscard]] std::uint64_t group() const noexcept { return place >> index_bits; }
  };

  // The sample is large enough to compare the loads of `partitions` partitions, if `memory` allows.
  order_sample(std::size_t partitions, std::size_t memory);

  [[nodiscard]] static std::uint64_t place_of(std::uint64_t group, std::uint64_t index) noexcept {
    return (group << index_bits) | (index % (1U << index_bits));
  }

  // Of a group's records, the sample keeps the one with this index, and then one in each stride.
  [[nodiscard]] static std::uint64_t first_kept(std::uint64_t group,
                                                std::uint64_t stride) noexcept {
    return split_mix(group).next() & (stride - 1);
  }
  // The stride is a power of two, and never falls.
  [[nodiscard]] std::uint64_t stride() const noexcept { return stride_; }

  // Ignores the rows that are not in the sample.
  void add(std::span<const row> records);
  void add(const row& record) { add({&record, 1}); }

  [[nodiscard]] const large_vector<row>& rows() const noexcept { return rows_; }
  [[nodiscard]] large_vector<row> take_rows() && noexcept { return std::move(rows_); }

 private:
  // The rows of a group mostly come together, so this remembers the last group's first_kept().
  class row_filter {
   public:
    explicit row_filter(std::uint64_t stride) noexcept : stride_(stride) {}

    [[nodiscard]] bool operator()(const row& record) noexcept {
      if (record.group() != group_) {
        group_ = record.group();
        first_ = first_kept(group_, stride_);
      }
      return (record.place & (stride_ - 1)) == first_;
    }

   private:
    std::uint64_t stride_;
    std::uint64_t group_ = UINT64_MAX;
    std::uint64_t first_ = 0;
  };

  void halve();

  std::size_t most_rows_;
  std::uint64_t stride_ = 1;
  large_vector<row> rows_;
};

}  // namespace keyway
