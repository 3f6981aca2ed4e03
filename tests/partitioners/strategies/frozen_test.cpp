// A released mapping never changes. tests/clients and tests/partitioners/java hold each one to its
// real client; these checksums notice any drift at once. Never edit one: a new mapping gets a new
// name.
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

std::uint64_t checksum(const std::string& spec) {
  const loaded mapping(spec);
  random_cases cases;
  std::uint64_t sum = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string_view key = cases.key();
    sum = split_mix(sum + static_cast<std::uint64_t>(mapping(key, 100 + cases.count()))).next();
  }
  return sum;
}

TEST(FrozenMappings, AreUnchanged) {
  const std::string two_steps =
      "v1.murmur2.100_104-140.0s0-30000p104.7s2100-32107p111.50s15000-45050p118.101s30300-"
      "60401p133.103s30900-61003p135_140-170.7s0-40000p169.7s40001p140.120s9-65535p150_3b05cf61";
  const std::vector<std::pair<std::string, std::uint64_t>> frozen{
      {"murmur2", 0x3f15200c0401dff8U},
      {"elastic:base=120", 0x9fd9e24b4d5e3bb0U},
      {"elastic:base=120,function=crc32", 0xd7bc59d4cda77712U},
      {"elastic:base=120,function=fnv1a", 0x7326e2dd6564d988U},
      {"elastic:base=100,steps=" + two_steps, 0xd6331424edd47c7bU},
      {"hash", 0xee28ffd21f76ea48U},
      {"hash:map=jump", 0xc87cb34b89d17854U},
      {"hash:map=jumpback", 0x8c122109b9ba5a6aU},
      {"hash:function=xxh64", 0x41fd19e4dc057bdbU},
      {"hash:function=xxh32", 0x5fb4a7cf6557492dU},
      {"hash:function=crc32", 0x303d1442511b57c3U},
      {"hash:function=fnv1a", 0xe933a0e1466a8163U},
      {"hash:function=fnv1a-mask", 0xb93f39c5d90aec4cU},
      {"hash:function=fnv1a-unsigned", 0x3b6b001560d89568U},
      {"hash:function=kafkajs-legacy", 0xd08c7bf2491ab309U},
      {"hash:function=hashcode-mask", 0x68292cbe2641410cU},
      {"hash:function=hashcode-abs", 0x2e4d773c3f427d09U},
      {"hash:function=hashcode-rem-abs", 0x2e4d773c3f427d09U},
      {"hash:function=hashcode-floormod", 0x1201c8a74c7e0a5aU},
      {"hash:function=murmur2,seed=7,range=1..40,delimiter=%ff", 0xf5d3f0018695dd0dU},
      {"hash:pin=*@0-99", 0x86167490bc819ba8U}};
  for (const auto& [spec, sum] : frozen) EXPECT_EQ(checksum(spec), sum) << spec;
}

// These two share a checksum above, because they differ only where String.hashCode() is
// Integer.MIN_VALUE, as it is for this key. The expected values are Java's: Math.abs(hash % count),
// and Math.abs(hash) % count, which is negative, and so no partition, unless the count divides it.
TEST(FrozenMappings, TellHashCodeAbsFromRemAbs) {
  constexpr std::string_view key = "polygenelubricants";
  const loaded rem_abs("hash:function=hashcode-rem-abs");
  const loaded plain_abs("hash:function=hashcode-abs");
  const std::vector<std::pair<int, int>> placed{{3, 2}, {12, 8}, {100, 48}, {2'000'000, 1'483'648}};
  for (const auto& [count, partition] : placed) {
    EXPECT_EQ(rem_abs(key, count), partition) << count;
    EXPECT_EQ(plain_abs(key, count), KEYWAY_NO_PARTITION) << count;
  }
  EXPECT_EQ(rem_abs(key, 8), 0);
  EXPECT_EQ(plain_abs(key, 8), 0);
}

}  // namespace
}  // namespace keyway::test
