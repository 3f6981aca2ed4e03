#include "keys/in_order.hpp"

#include <atomic>
#include <thread>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

// Its batches have gaps between their numbers, and some are slow to parse.
class uneven_batches final : public key_source {
 public:
  static constexpr std::uint64_t total = 3000;

  explicit uneven_batches(std::uint64_t failing = UINT64_MAX) : failing_(failing) {}

  bool next(key_batch& batch) override {
    const std::uint64_t taken = next_++;
    if (taken == failing_) throw std::invalid_argument("a bad row");
    if (split_mix(taken).below(40) == 0)
      std::this_thread::sleep_for(std::chrono::microseconds(300));
    batch.number = taken + (taken / 7 * 1000);
    batch.counts = {taken};
    return taken < total;
  }

  [[nodiscard]] double progress() const noexcept override { return 0; }

 private:
  std::uint64_t failing_;
  std::atomic<std::uint64_t> next_ = 0;
};

TEST(InOrder, VisitsEveryBatchOnceAndInOrder) {
  for (const unsigned threads : {1U, 2U, 5U}) {
    uneven_batches source;
    std::vector<std::uint64_t> seen;
    read_in_order(source, threads, [&](const key_batch& batch) { seen.push_back(batch.count(0)); });
    ASSERT_EQ(seen.size(), uneven_batches::total);
    for (std::size_t at = 0; at < seen.size(); ++at) ASSERT_EQ(seen[at], at);
  }
}

TEST(InOrder, StopsEveryThreadAtAFailureOnEitherSide) {
  uneven_batches bad(500);
  EXPECT_EQ(error_of([&] { read_in_order(bad, 4, [](const key_batch&) {}); }), "a bad row");
  uneven_batches good;
  const auto refuse = [](const key_batch& batch) {
    if (batch.count(0) == 500) throw std::invalid_argument("too many keys");
  };
  EXPECT_EQ(error_of([&] { read_in_order(good, 4, refuse); }), "too many keys");
}

}  // namespace
}  // namespace keyway::test
