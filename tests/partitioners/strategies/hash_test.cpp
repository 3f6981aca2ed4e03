#include <librdkafka/rdkafka.h>
#include <xxhash.h>

#include "options/option_text.hpp"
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

// Erlang/OTP 25 gave these words. At this count a word is its own partition.
TEST(Hash, Phash2EqualsErlangs) {
  const loaded phash2("hash:function=phash2");
  const std::string_view letters = "abcdefghijklmnopqrstuvwxy";
  const std::vector<std::pair<std::size_t, int>> words{
      {0, 13708901},  {1, 112802447}, {4, 132321803}, {8, 72227102}, {9, 74573224},
      {11, 96993671}, {12, 15432855}, {13, 11441572}, {25, 80875862}};
  for (const auto& [size, word] : words) EXPECT_EQ(phash2(letters.substr(0, size), 1 << 27), word);
  EXPECT_EQ(phash2("\xff\x80\xfe\xc8\xc9\xca\xcb\xcc\xcd\xce\xcf", 1 << 27), 22508463);
}

// The Python packages mmh3 and seahash gave these partitions.
TEST(Hash, Murmur3AndSeahashEqualTheirLibraries) {
  const std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789ABCD";
  const std::vector<std::tuple<std::size_t, int, int>> placed{
      {0, 1229777, 1963705}, {1, 1465929, 26829},    {7, 1773163, 947243}, {8, 1060743, 563858},
      {9, 458469, 1376806},  {33, 1509922, 1283738}, {40, 1894944, 598254}};
  for (const auto& [size, by_murmur3, by_seahash] : placed) {
    const std::string_view key = letters.substr(0, size);
    EXPECT_EQ(loaded("hash:function=maxwell-murmur3")(key, 2'000'000), by_murmur3);
    EXPECT_EQ(loaded("hash:function=seahash")(key, 2'000'000), by_seahash);
  }
}

// Spring Cloud Stream replaces a hashCode of Integer.MIN_VALUE with 0.
TEST(Hash, SpringPutsTheLowestIntOnPartitionZero) {
  using namespace std::string_view_literals;
  EXPECT_EQ(loaded("hash:function=spring-long")("\0\0\0\0\x80\0\0\0"sv, 7), 0);
  EXPECT_EQ(loaded("hash:function=spring-uuid")("80000000-0000-0000-0000-000000000000", 7), 0);
}

TEST(Hash, ElasticTakesOverFromEveryFunctionAndMovesKeysOnlyToNewPartitions) {
  const partitioner hash("hash");
  for (const std::string_view name : split(hash.library().plugin().options[0].choices, '|')) {
    const loaded plain("hash:function=" + std::string(name));
    const loaded elastic("elastic:base=12,function=" + std::string(name));
    random_cases cases;
    int moved = 0;
    for (int round = 0; round < 2000; ++round) {
      const std::string_view key = cases.key();
      for (const int count : {5, 12}) ASSERT_EQ(elastic(key, count), plain(key, count)) << name;
      if (elastic(key, 16) == plain(key, 12)) continue;
      ASSERT_GE(elastic(key, 16), 12) << name;
      ++moved;
    }
    // A quarter should move, and 100 is five standard deviations.
    EXPECT_NEAR(moved, 500, 100) << name;
  }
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
