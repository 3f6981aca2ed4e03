#include <algorithm>
#include <memory>
#include <thread>

#include "support/loaded.hpp"
#include "support/plain_producer.hpp"

namespace keyway::test {
namespace {

class PluginInProducer : public testing::Test {
 protected:
  static constexpr int count = 16;

  PluginInProducer() {
    for (const char* topic : {"orders.eu", "other"})
      cluster.create_topic(topic, partition_count(count));
    for (int number = 0; number < 300; ++number) keys.emplace_back("key-" + std::to_string(number));
  }

  [[nodiscard]] std::vector<int> expected(const std::string& spec) const {
    const loaded mapping(spec);
    std::vector<int> partitions;
    partitions.reserve(keys.size());
    for (const auto& key : keys) partitions.push_back(mapping(key.value_or(""), count));
    return partitions;
  }

  static std::vector<long> loads_of(const std::vector<int>& partitions) {
    std::vector<long> loads;
    loads.reserve(count);
    for (int partition = 0; partition < count; ++partition)
      loads.push_back(std::ranges::count(partitions, partition));
    return loads;
  }

  static std::vector<plain_producer::key> null_keys(std::size_t records) {
    return std::vector<plain_producer::key>(records);
  }

  embedded_cluster cluster;
  std::vector<plain_producer::key> keys;
};

TEST_F(PluginInProducer, ServesEveryTopicUntilOneIsNamed) {
  const plain_producer producer(cluster, conf_with("hash", {{"keyway.map", "jump"}}));
  EXPECT_EQ(producer.send("orders.eu", keys), expected("hash:map=jump"));
  EXPECT_EQ(producer.send("other", keys), expected("hash:map=jump"));
  EXPECT_EQ(producer.log(), "");
}

TEST_F(PluginInProducer, KeepsTopicsApartAsTheirHandlesAreClosedAndOpened) {
  const plain_producer producer(cluster,
                                conf_with("hash", {{"keyway.topic.orders.eu.map", "jump"},
                                                   {"keyway.topic.other.function", "crc32"}}));
  for (int round = 0; round < 3; ++round) {
    EXPECT_EQ(producer.send("orders.eu", keys), expected("hash:map=jump"));
    EXPECT_EQ(producer.send("other", keys), expected("crc32"));
  }
}

// The batch function shares no placing code with the callback's shortcuts.
TEST_F(PluginInProducer, PlacesKeysOfEverySizeAsABatchDoes) {
  const std::string steps =
      "v1.murmur2.12_12-16.0s0-30000p12.7s2100-32107p15.11s9-65535p13_db6d39b6";
  keys.clear();
  for (std::size_t at = 0; at < 800; ++at)
    keys.emplace_back(
        std::to_string(split_mix(at).next()).append(20, '\xe9').substr(0, 1 + (at % 40)));
  std::vector<keyway_key> batch(keys.size());
  std::ranges::transform(keys, batch.begin(), [](const plain_producer::key& key) {
    const key_view bytes = key ? key_view(*key) : key_view();
    return keyway_key{bytes.data(), bytes.size()};
  });
  using options = std::map<std::string, std::string>;
  for (const auto& [name, chosen] : std::vector<std::pair<std::string, options>>{
           {"murmur2", {}},
           {"hash", {}},
           {"hash", {{"function", "crc32"}}},
           {"hash", {{"function", "crc32"}, {"seed", "5"}}},
           {"hash", {{"function", "murmur2"}}},
           {"hash", {{"function", "hashcode-abs"}}},
           {"elastic", {{"function", "crc32"}, {"base", "12"}}},
           {"elastic", {{"function", "fnv1a"}, {"base", "12"}}},
           {"elastic", {{"function", "murmur2"}, {"base", "20"}}},
           {"elastic", {{"function", "murmur2"}, {"base", "12"}, {"steps", steps}}}}) {
    std::string spec = name;
    properties settings;
    for (const auto& [option, value] : chosen) {
      spec.append(spec == name ? ":" : ",").append(option).append("=").append(value);
      settings.emplace_back("keyway.topic.other." + option, value);
    }
    std::vector<int> partitions(keys.size());
    loaded(spec).asked.partition(batch, std::array{count}, partitions);
    EXPECT_EQ(plain_producer(cluster, conf_with(name, settings)).send("other", keys), partitions)
        << spec;
  }
}

TEST_F(PluginInProducer, LeavesUnnamedTopicsWhereTheHostPutsThem) {
  for (const char* builtin : {"consistent_random", "murmur2", "fnv1a_random"}) {
    const plain_producer without(cluster, conf_with("", {{"partitioner", builtin}}));
    const plain_producer with(cluster, conf_with("elastic", {{"keyway.topic.orders.eu.base", "12"},
                                                             {"keyway.function", "murmur2"},
                                                             {"partitioner", builtin}}));
    EXPECT_EQ(with.send("orders.eu", keys), expected("elastic:base=12"));
    EXPECT_EQ(with.send("other", keys), without.send("other", keys)) << builtin;
  }
}

TEST_F(PluginInProducer, KeepsTheProgramsOwnCallbackForUnnamedTopics) {
  conf_handle conf = conf_with("murmur2", {{"keyway.topics", "x, orders.eu"}});
  rd_kafka_topic_conf_t* own = rd_kafka_topic_conf_new();
  rd_kafka_topic_conf_set_partitioner_cb(own, [](const rd_kafka_topic_t*, const void*, std::size_t,
                                                 std::int32_t, void*, void*) { return 5; });
  rd_kafka_conf_set_default_topic_conf(conf.get(), own);
  const plain_producer producer(cluster, std::move(conf));
  EXPECT_EQ(producer.send("orders.eu", keys), expected("murmur2"));
  EXPECT_THAT(producer.send("other", keys), Each(5));
}

TEST_F(PluginInProducer, ATopicsOptionBeatsTheGeneralOne) {
  const plain_producer producer(cluster, conf_with("hash", {{"keyway.topic.other.seed", "2"},
                                                            {"keyway.seed", "1"},
                                                            {"keyway.topics", "orders.eu"}}));
  EXPECT_EQ(producer.send("orders.eu", keys), expected("hash:seed=1"));
  EXPECT_EQ(producer.send("other", keys), expected("hash:seed=2"));
}

// Repeated, because such records race with librdkafka's hand-over of partitions to their leaders.
TEST_F(PluginInProducer, SpreadsNullKeysThatWereSentBeforeTheTopicWasKnown) {
  for (int round = 0; round < 15; ++round) {
    const plain_producer producer(cluster, conf_with("round-robin"));
    ASSERT_THAT(loads_of(producer.send("other", null_keys(160))), Each(10));
  }
}

TEST_F(PluginInProducer, AvoidsAPartitionWithoutALeader) {
  rd_kafka_mock_partition_set_leader(cluster.get(), "other", 3, -1);
  const plain_producer producer(cluster, conf_with("round-robin"));
  const std::vector<long> loads = loads_of(producer.send("other", null_keys(150)));
  EXPECT_EQ(loads[3], 0);
  EXPECT_EQ(std::ranges::count(loads, 10), count - 1);
}

TEST_F(PluginInProducer, StickySpreadsABurstByBytesEvenWithASlowBroker) {
  rd_kafka_mock_broker_set_rtt(cluster.get(), 1, 100);
  const plain_producer producer(cluster, conf_with("sticky"));
  const topic_handle known = producer.open("other");
  // 64 records of 256 bytes fill a run, and 5,120 are five rounds.
  EXPECT_THAT(loads_of(producer.send("other", null_keys(5120), 256)), Each(320));
}

TEST_F(PluginInProducer, TwoProducersKeepTheirOwnOptionsAcrossThreads) {
  const plain_producer first(cluster, conf_with("hash", {{"keyway.seed", "1"}}));
  const plain_producer second(cluster, conf_with("hash", {{"keyway.seed", "2"}}));
  std::array<std::vector<int>, 4> landed;
  {
    std::vector<std::jthread> threads;
    threads.reserve(landed.size());
    for (std::size_t at = 0; at < landed.size(); ++at) {
      threads.emplace_back([&, at] {
        const plain_producer& producer = at % 2 == 0 ? first : second;
        producer.send("orders.eu", null_keys(500));
        landed[at] = producer.send("other", keys);
      });
    }
  }
  for (std::size_t at = 0; at < landed.size(); ++at) {
    EXPECT_EQ(landed[at], expected(at % 2 == 0 ? "hash:seed=1" : "hash:seed=2"));
  }
}

TEST_F(PluginInProducer, ACopiedConfigPartitionsAsTheOriginalWhicheverDiesFirst) {
  for (const bool original_dies : {true, false}) {
    conf_handle original = conf_with("hash", {{"keyway.seed", "9"}});
    conf_handle copy(rd_kafka_conf_dup(original.get()));
    (original_dies ? original : copy).reset();
    const plain_producer producer(cluster, std::move(original_dies ? copy : original));
    EXPECT_EQ(producer.send("other", keys), expected("hash:seed=9"));
  }
}

TEST_F(PluginInProducer, AConfigCopiedFromALiveProducerOutlivesIt) {
  auto first = std::make_unique<plain_producer>(
      cluster, conf_with("hash", {{"keyway.topic.other.seed", "9"}}));
  conf_handle copy(rd_kafka_conf_dup(rd_kafka_conf(first->get())));
  first.reset();
  const plain_producer second(cluster, std::move(copy));
  EXPECT_EQ(second.send("other", keys), expected("hash:seed=9"));
  EXPECT_EQ(second.send("orders.eu", keys), expected("crc32"));
}

TEST_F(PluginInProducer, AMissingOrConflictingOptionFailsRecordsWithALoggedCause) {
  const auto expect_failure = [&](const char* plugin, const properties& given, const char* cause) {
    const plain_producer producer(cluster, conf_with(plugin, given));
    EXPECT_THAT(producer.log(), HasSubstr(cause));
    EXPECT_THAT(producer.send("other", keys), Each(plain_producer::failed));
  };
  expect_failure("elastic", {{"keyway.topic.other.base", "12"}}, "set keyway.function");
  expect_failure("elastic", {{"keyway.function", "crc32"}}, "set keyway.topic.TOPIC.base");
  expect_failure("hash", {{"keyway.function", "crc32"}, {"keyway.seed", "0x100000000"}},
                 "does not fit");
}

TEST_F(PluginInProducer, APartitionOutOfRangeFailsItsRecordAlone) {
  const plain_producer producer(
      cluster, conf_with(test_plugin("faulty"), {{"keyway.fault", "out-of-range"}}));
  EXPECT_THAT(producer.send("other", {"1", "7", "2"}), ElementsAre(0, plain_producer::failed, 1));
  EXPECT_THAT(producer.log(), HasSubstr("past the last"));
}

TEST_F(PluginInProducer, SaysSoWhenTheHostDropsTheCallback) {
  const plain_producer producer(cluster, conf_with("murmur2"));
  const topic_handle with_own_conf = producer.open("other", rd_kafka_topic_conf_new());
  EXPECT_EQ(producer.send("other", keys), expected("crc32"));
  EXPECT_THAT(producer.log(), AllOf(HasSubstr("topic other"), HasSubstr("keyway exec")));
}

TEST_F(PluginInProducer, LeavesAConsumerAlone) {
  conf_handle conf = conf_with("elastic", {{"log_level", "0"}});
  const owned<rd_kafka_t, rd_kafka_destroy> consumer(
      rd_kafka_new(RD_KAFKA_CONSUMER, conf.release(), nullptr, 0));
  ASSERT_NE(consumer, nullptr);
  std::array<char, 32> linger{};
  std::size_t size = linger.size();
  rd_kafka_conf_get(rd_kafka_conf(consumer.get()), "sticky.partitioning.linger.ms", linger.data(),
                    &size);
  EXPECT_STREQ(linger.data(), "10");
}

}  // namespace
}  // namespace keyway::test
