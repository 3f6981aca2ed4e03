// Decompresses the records of a Kafka batch, with any of Kafka's four codecs.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

#include "base/decompress.hpp"

namespace keyway {

struct damaged_batch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One inflater serves many batches. It works a piece at a time, so its memory does not grow with
// the size of a batch.
class inflater {
 public:
  // `codec` is the number in a batch's attributes. Throws damaged_batch if the number is unknown.
  explicit inflater(unsigned codec);

  // `compressed` is borrowed until the next start().
  void start(std::string_view compressed);
  // Returns how much of `room` it filled, which is 0 only at the end. Throws damaged_batch.
  [[nodiscard]] std::size_t read(std::span<char> room);

 private:
  std::unique_ptr<decompressor> codec_;
  std::string_view input_;
};

}  // namespace keyway
