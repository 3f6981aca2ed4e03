#include <librdkafka/rdkafka.h>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Murmur2, EqualsLibrdkafkaOnAMillionKeys) {
  const loaded murmur2("murmur2");
  random_cases cases;
  for (int round = 0; round < 1'000'000; ++round) {
    const std::string_view key = cases.key();
    const int count = cases.count();
    ASSERT_EQ(murmur2(key, count), rd_kafka_msg_partitioner_murmur2(nullptr, key.data(), key.size(),
                                                                    count, nullptr, nullptr));
  }
}

TEST(Murmur2, HashesAnEmptyKeyAndSticksWithANullOne) {
  const loaded murmur2("murmur2:records=10");
  // Java's hash of no bytes is 275646681.
  EXPECT_THAT(murmur2.sequence(50, 1000, key_view("")), Each(681));
  EXPECT_THAT(murmur2.loads(50, 5), Each(10));
}

TEST(Murmur2, KeepsAKeyOnItsPartitionWhileItsLeaderIsDown) {
  loaded murmur2("murmur2");
  murmur2.down = {10};
  EXPECT_EQ(murmur2("TT0124", 15), 10);
}

}  // namespace
}  // namespace keyway::test
