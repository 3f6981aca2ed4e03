// Each tuned path against the plain one. ./dev test also runs all of these with KEYWAY_VECTORS=off.
#include <sys/mman.h>
#include <zlib.h>

#include "hashing/crc32.hpp"
#include "hashing/divisor.hpp"
#include "hashing/murmur2.hpp"
#include "hashing/xxhash.hpp"
#include "librdkafka/handle_table.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

// Random bytes between two pages that cannot be read.
class fenced_bytes {
 public:
  static constexpr std::size_t size = 1U << 16U;

  fenced_bytes()
      : pages_(static_cast<std::uint8_t*>(
            mmap(nullptr, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    mprotect(pages_ + size, size, PROT_READ | PROT_WRITE);
    split_mix random(3);
    for (std::uint8_t& byte : std::span(pages_ + size, size))
      byte = static_cast<std::uint8_t>(random.next());
  }
  fenced_bytes(const fenced_bytes&) = delete;
  fenced_bytes& operator=(const fenced_bytes&) = delete;
  ~fenced_bytes() { munmap(pages_, 3 * size); }

  // At each alignment, the first against the lower fence, and last against the upper one.
  [[nodiscard]] std::vector<keyway_key> keys_of(std::size_t length) const {
    std::vector<keyway_key> keys;
    keys.reserve(33);
    for (std::size_t start = 0; start < 32; ++start)
      keys.push_back({pages_ + size + start, length});
    keys.push_back({pages_ + (2 * size) - length, length});
    return keys;
  }

 private:
  std::uint8_t* pages_;
};

std::uint32_t as_java_has_it(const keyway_key& key) {
  return murmur2_with<false>({key.data, key.size}, kafka_murmur2_seed) & 0x7fffffffU;
}

TEST(TunedPaths, HashAsThePlainOnesAtEveryLengthAndAlignment) {
  constexpr int count = 1'999'993;
  const fenced_bytes bytes;
  const loaded by_murmur2("murmur2");
  const loaded by_crc32("crc32");
  const loaded by_xxh3("xxh3");
  const loaded seeded("xxh3:seed=7");
  for (std::size_t length = 0; length <= 1100; ++length) {
    for (const keyway_key& raw : bytes.keys_of(length)) {
      const key_view key(raw.data, raw.size);
      ASSERT_EQ(by_murmur2(key, count), as_java_has_it(raw) % count) << length;
      ASSERT_EQ(by_crc32(key, count), plain_crc32(key.bytes(), 0) % count) << length;
      ASSERT_EQ(crc32(key.bytes(), 77), crc32_z(77, key.data(), length)) << length;
      ASSERT_EQ(by_xxh3(key, count), XXH3_64bits(key.data(), length) % count) << length;
      ASSERT_EQ(seeded(key, count), XXH3_64bits_withSeed(key.data(), length, 7) % count) << length;
    }
  }
}

TEST(TunedPaths, BatchesAnswerAsSingleCallsDoForEqualAndMixedLengths) {
  const fenced_bytes bytes;
  std::vector<keyway_key> keys;
  for (std::size_t length = 0; length <= 100; ++length) {
    std::ranges::copy(bytes.keys_of(length), std::back_inserter(keys));
    keys.insert(keys.end(), 16, keys.back());
  }
  split_mix random(5);
  for (const std::uint32_t least : {0U, 4U, 8U, 12U, 30U}) {
    for (int more = 0; more < 800; ++more)
      keys.push_back(bytes.keys_of(least + random.below(24)).back());
  }
  const std::array counts{1, 2, 12, 48, 1000, 4096, 4097, 2'000'000, INT32_MAX};
  for (const char* spec :
       {"murmur2", "elastic:base=8", "elastic:base=8,function=crc32", "murmur2:range=1..9"}) {
    const loaded mapping(spec);
    std::vector<std::int32_t> answers(keys.size() * counts.size());
    mapping.asked.partition(keys, counts, answers);
    for (std::size_t at = 0; at < answers.size(); ++at) {
      const keyway_key& key = keys[at % keys.size()];
      ASSERT_EQ(answers[at], mapping(key_view(key.data, key.size), counts[at / keys.size()]))
          << spec << ' ' << key.size;
    }
  }
}

TEST(TunedPaths, RemaindersAreExact) {
  split_mix random(9);
  for (std::uint32_t round = 1; round < 6000; ++round) {
    const std::uint32_t count =
        round < 5000 ? round : INT32_MAX - (random.below(INT32_MAX) >> (round % 32));
    const divisor by(count);
    const std::uint64_t last_multiple = UINT64_MAX / count * count;
    for (const std::uint64_t word :
         {std::uint64_t{0}, std::uint64_t{count} - 1, std::uint64_t{count}, last_multiple,
          last_multiple - 1, UINT64_MAX, std::uint64_t{UINT32_MAX / count} * count,
          random.next()}) {
      ASSERT_EQ(by.remainder_of(word), word % count);
      ASSERT_EQ(by.remainder_of(static_cast<std::uint32_t>(word)),
                static_cast<std::uint32_t>(word) % count);
    }
  }
}

TEST(HandleTable, NeverAnswersForAnotherHandleEvenWhenFull) {
  std::vector<int> values(5000);
  handle_table<int> table;
  for (int& value : values) table.set(&value, &value);
  for (std::size_t at = 0; at < values.size(); ++at) {
    const int* found = table.find(&values[at]);
    ASSERT_TRUE(found == &values[at] || (found == nullptr && at > 500)) << at;
  }
  EXPECT_EQ(table.find(&table), nullptr);
}

}  // namespace
}  // namespace keyway::test
