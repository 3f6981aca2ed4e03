// A released mapping never changes. tests/clients and tests/java hold each one to its real client;
// these checksums notice any drift at once. Never edit one: a new mapping gets a new name.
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
  const std::vector<std::pair<std::string, std::uint64_t>> frozen{
      {"murmur2", 0},
      {"elastic:base=120", 0},
      {"elastic:base=120,function=crc32", 0},
      {"elastic:base=120,function=fnv1a", 0},
      {"hash", 0},
      {"hash:map=jump", 0},
      {"hash:map=jumpback", 0},
      {"hash:function=xxh64", 0},
      {"hash:function=xxh32", 0},
      {"hash:function=crc32", 0},
      {"hash:function=fnv1a", 0},
      {"hash:function=fnv1a-mask", 0},
      {"hash:function=fnv1a-unsigned", 0},
      {"hash:function=kafkajs-legacy", 0},
      {"hash:function=hashcode-mask", 0},
      {"hash:function=hashcode-abs", 0},
      {"hash:function=hashcode-rem-abs", 0},
      {"hash:function=hashcode-floormod", 0},
      {"hash:function=murmur2,seed=7,range=1..40,delimiter=%ff", 0},
      {"hash:pin=*@0-99", 0}};
  for (const auto& [spec, sum] : frozen) EXPECT_EQ(checksum(spec), sum) << spec;
}

}  // namespace
}  // namespace keyway::test
