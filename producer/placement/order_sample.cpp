#include "placement/order_sample.hpp"

#include <algorithm>

namespace keyway {

order_sample::order_sample(std::size_t partitions, std::size_t memory)
    : most_rows_(std::min(std::max<std::size_t>(partitions, 16) << 16U,
                          std::max<std::size_t>(memory / 32 / sizeof(row), 1U << 16U))) {
  rows_.reserve(most_rows_);
}

void order_sample::add(std::span<const row> records) {
  row_filter keeps(stride_);
  while (!records.empty()) {
    // Rows that are kept mostly come together, and are copied together.
    const std::size_t most = std::min(records.size(), most_rows_ - rows_.size());
    std::size_t kept = 0;
    while (kept < most && keeps(records[kept])) ++kept;
    rows_.insert(rows_.end(), records.data(), records.data() + kept);
    records = records.subspan(kept);
    if (records.empty()) return;
    if (keeps(records.front())) {
      halve();
      keeps = row_filter(stride_);
    } else {
      records = records.subspan(1);
    }
  }
}

void order_sample::halve() {
  stride_ *= 2;
  row_filter keeps(stride_);
  // Unlike erase_if(), this has no branch to mispredict.
  std::size_t kept = 0;
  for (const row each : rows_) {
    rows_[kept] = each;
    kept += keeps(each) ? 1U : 0U;
  }
  rows_.resize(kept);
}

}  // namespace keyway
