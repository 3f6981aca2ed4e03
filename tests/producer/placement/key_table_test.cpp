#include "placement/key_table.hpp"

#include <map>

#include "base/parallel.hpp"
#include "placement/key_writer.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

using key_counts = std::map<std::string, std::uint64_t>;

// These differ by trailing zeros, by one byte at any size, or by one byte from a UUID.
std::vector<std::string> close_keys() {
  std::vector<std::string> keys;
  for (std::size_t size = 0; size <= 18; ++size) {
    keys.emplace_back(size, '\0');
    for (std::size_t at = 0; at < size; ++at) {
      keys.push_back(std::string(size, '\0').replace(at, 1, "\xff"));
      keys.push_back(std::string(size, 'k').replace(at, 1, 1, '\0'));
    }
  }
  const std::string uuid = "01234567-89ab-cdef-fedc-ba9876543210";
  for (std::size_t at = 0; at < uuid.size(); ++at) {
    for (const char letter : std::string_view("/09:@AF`afg-\xb0\xe1"))
      keys.push_back(std::string(uuid).replace(at, 1, 1, letter));
  }
  return keys;
}

// Each of three threads adds the same random batches. If `counted_batch` is one of them, its rows
// each stand for two records.
void expect_exact_counts(const std::vector<std::string>& keys, std::size_t budget,
                         std::size_t counted_batch = SIZE_MAX) {
  constexpr unsigned threads = 3;
  std::vector<key_batch> batches(12);
  key_counts expected;
  split_mix random(keys.size());
  for (std::size_t at = 0; at < batches.size(); ++at) {
    for (std::uint32_t left = random.below(6000); left > 0; --left) {
      const std::string& key = keys[random.below(static_cast<std::uint32_t>(keys.size()))];
      batches[at].keys.emplace_back(key);
      if (at == counted_batch) batches[at].counts.push_back(2);
      expected[key] += at == counted_batch ? 2 * threads : threads;
    }
  }
  key_counts counted;
  std::mutex mutex;
  const key_sink add = [&](std::span<const counted_key> block) {
    const std::lock_guard lock(mutex);
    for (const counted_key& each : block)
      counted[std::string(each.key.text())] += each.size.records;
  };
  key_table table(threads, budget, false);
  run_in_parallel(threads, [&](unsigned, const keep_going&) {
    key_writer writer(table, add);
    for (const key_batch& batch : batches) writer.add(batch);
    writer.flush();
  });
  table.finish(threads, [&](unsigned, std::span<const counted_key> block) { add(block); });
  std::size_t held = 0;
  table.for_each([&](std::span<const counted_key> block) { held += block.size(); });
  table.for_each(add);
  EXPECT_TRUE(counted == expected);
  EXPECT_EQ(table.accuracy().has_value(), held != expected.size());
}

std::vector<std::string> close_and_many_keys() {
  std::vector<std::string> keys = close_keys();
  for (int number = 10'000; number < 16'000; ++number) {
    const std::string digits = std::to_string(number);
    keys.insert(keys.end(), {digits, "customer-" + digits, "a key that is not packed " + digits,
                             "abcdefab-0000-4000-8000-0000000" + digits});
  }
  return keys;
}

TEST(KeyTable, TellsApartKeysThatPackAlike) { expect_exact_counts(close_keys(), 1U << 30U); }

TEST(KeyTable, CountsEachKeyOnceWhetherPackingLastsOrStopsOrKeysAreEvicted) {
  for (const std::size_t budget : {1U << 30U, 3U << 20U, 1U << 19U})
    expect_exact_counts(close_and_many_keys(), budget);
}

TEST(KeyTable, JoinsPackedKeysWithRowsThatHaveCounts) {
  for (const std::size_t batch : {0U, 6U, 11U})
    expect_exact_counts(close_and_many_keys(), 1U << 30U, batch);
}

}  // namespace
}  // namespace keyway::test
