#include "placement/order_sample.hpp"

#include <algorithm>

namespace keyway {

order_sample::order_sample(std::size_t partitions, std::size_t memory)
    : most_rows_(std::min(std::max<std::size_t>(partitions, 16) << 16U,
                          std::max<std::size_t>(memory / 32 / sizeof(row), 1U << 16U))) {
  rows_.reserve(most_rows_);
}

void order_sample::add(const row& record) {
  while (rows_.size() == most_rows_ && keeps(record)) {
    stride_ *= 2;
    std::erase_if(rows_, [&](const row& each) { return !keeps(each); });
  }
  if (keeps(record)) rows_.push_back(record);
}

}  // namespace keyway
