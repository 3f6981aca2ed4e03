#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>

namespace keyway {

struct damaged_batch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Decompresses batch after batch, a piece at a time, so that memory does not grow with a batch.
class inflater {
 public:
  inflater() = default;
  inflater(const inflater&) = delete;
  inflater& operator=(const inflater&) = delete;
  virtual ~inflater() = default;

  // `compressed` is borrowed until the next start().
  virtual void start(std::string_view compressed) = 0;
  // Fills some of `room`, or none at the end. Throws damaged_batch on damaged input.
  [[nodiscard]] virtual std::size_t read(std::span<char> room) = 0;
};

// By the number in a batch's attributes. Throws damaged_batch if it is no known codec's.
[[nodiscard]] std::unique_ptr<inflater> make_inflater(unsigned codec);

}  // namespace keyway
