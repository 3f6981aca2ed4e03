#include <librdkafka/rdkafka.h>
#include <xxhash.h>

#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Hash, Crc32AndFnv1aEqualLibrdkafkaOnAMillionKeys) {
  const loaded crc32("crc32");
  const loaded fnv1a("fnv1a");
  random_cases cases;
  for (int round = 0; round < 1'000'000; ++round) {
    const std::string_view key = cases.key();
    const int count = cases.count();
    ASSERT_EQ(crc32(key, count), rd_kafka_msg_partitioner_consistent(
                                     nullptr, key.data(), key.size(), count, nullptr, nullptr));
    ASSERT_EQ(fnv1a(key, count), rd_kafka_msg_partitioner_fnv1a(nullptr, key.data(), key.size(),
                                                                count, nullptr, nullptr));
  }
}

TEST(Hash, XxhashEqualsTheSystemLibraryWithAndWithoutASeed) {
  const loaded xxh3("hash");
  const loaded seeded("hash:seed=0xfedcba9876543210");
  const loaded xxh64("hash:function=xxh64,seed=5");
  const loaded xxh32("hash:function=xxh32,seed=4294967295");
  random_cases cases;
  for (int round = 0; round < 20'000; ++round) {
    const std::string_view key = cases.key();
    const int count = cases.count();
    const auto modulo = [&](std::uint64_t hash) {
      return static_cast<int>(hash % static_cast<unsigned>(count));
    };
    ASSERT_EQ(xxh3(key, count), modulo(XXH3_64bits(key.data(), key.size())));
    ASSERT_EQ(seeded(key, count),
              modulo(XXH3_64bits_withSeed(key.data(), key.size(), 0xfedcba9876543210U)));
    ASSERT_EQ(xxh64(key, count), modulo(XXH64(key.data(), key.size(), 5)));
    ASSERT_EQ(xxh32(key, count), modulo(XXH32(key.data(), key.size(), 0xffffffffU)));
  }
}

// From users' reports to kafkajs, node-rdkafka and sarama.
TEST(Hash, PlacesReportedKeysAsTheirClientsDid) {
  EXPECT_EQ(loaded("librdkafka")("TT0124", 15), 9);
  EXPECT_EQ(loaded("java")("TT0124", 15), 10);
  EXPECT_EQ(loaded("librdkafka")("354afe16-939a-4ea8-8e17-8bb0840b6886", 10), 9);
  EXPECT_EQ(loaded("kafkajs")("354afe16-939a-4ea8-8e17-8bb0840b6886", 10), 4);
  EXPECT_EQ(loaded("sarama")("1468509572224", 50), 48);
}

// Both keys hash to 0x80000000, and 2^31 = 7 * 306783378 + 2.
TEST(Hash, EachFamilyTreatsTheLowestIntAsItsClientDoes) {
  const auto at_seven = [](const std::string& function, const char* key) {
    return loaded("hash:function=" + function)(key, 7);
  };
  EXPECT_EQ(at_seven("fnv1a-abs", "ybqvwmba"), 2);
  EXPECT_EQ(at_seven("fnv1a-unsigned", "ybqvwmba"), 2);
  EXPECT_EQ(at_seven("fnv1a-mask", "ybqvwmba"), 0);
  EXPECT_EQ(at_seven("hashcode-rem-abs", "polygenelubricants"), 2);
  EXPECT_EQ(at_seven("hashcode-floormod", "polygenelubricants"), 5);
  EXPECT_EQ(at_seven("hashcode-mask", "polygenelubricants"), 0);

  const loaded java_abs("hash:function=hashcode-abs");
  EXPECT_EQ(java_abs("polygenelubricants", 8), 0);
  EXPECT_EQ(java_abs("polygenelubricants", 7), KEYWAY_NO_PARTITION);
  EXPECT_THAT(java_abs.asked.logged_error(), HasSubstr("hashcode-rem-abs"));
}

TEST(Hash, JumpMapsMoveKeysOnlyToNewPartitions) {
  for (const char* spec : {"hash:map=jump", "hash:map=jumpback"}) {
    const loaded jump(spec);
    random_cases cases;
    for (int round = 0; round < 20'000; ++round) {
      const std::string_view key = cases.key();
      const int count = cases.count();
      const int grown = jump(key, count + cases.count());
      ASSERT_TRUE(grown == jump(key, count) || grown >= count) << spec;
    }
  }
}

TEST(Hash, NullKeysAvoidPartitionsWithoutALeaderUnlessHashed) {
  for (const std::string method : {"sticky", "round-robin", "random", "timed"}) {
    loaded hash("hash:records=1,null-keys=" + method);
    hash.down = {0, 2};
    std::set<int> used;
    for (int round = 0; round < 200; ++round) {
      used.insert(hash(key_view(), 4));
      hash.asked.advance_clock(10);
    }
    EXPECT_THAT(used, ElementsAre(1, 3)) << method;
  }
  EXPECT_THAT(loaded("java:null-keys=hashed").sequence(200, 1000), Each(681));
}

TEST(Hash, TimedNullKeysStayWhileTheClockStands) {
  const std::vector<int> partitions = loaded("librdkafka").sequence(5000, 100);
  EXPECT_THAT(partitions, Each(partitions.front()));
}

TEST(Hash, OnlyLibrdkafkaTreatsAnEmptyKeyAsNull) {
  for (const short_name& alias : short_names()) {
    EXPECT_EQ(loaded(std::string(alias.name)).asked.scatters(key_view("")),
              alias.name == "librdkafka");
  }
  EXPECT_EQ(loaded("librdkafka:empty-keys=hashed")("", 12), 0);
}

TEST(Hash, RefusesASeedThatTheFunctionCannotHold) {
  EXPECT_THAT(refusal_of("crc32:seed=4294967296"), HasSubstr("at most 4294967295"));
  EXPECT_THAT(refusal_of("hash:seed=-1"), HasSubstr("unsigned"));
}

}  // namespace
}  // namespace keyway::test
