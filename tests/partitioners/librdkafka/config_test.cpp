#include "support/loaded.hpp"
#include "support/plain_producer.hpp"

namespace keyway::test {
namespace {

std::string refusal_to_set(const std::string& plugin, const std::string& name,
                           const std::string& value) {
  return error_of([&] { conf_with(plugin, {{name, value}}); });
}

TEST(PluginConfig, RefusesABadOptionWhenItIsSet) {
  EXPECT_THAT(refusal_to_set("hash", "keyway.functoin", "crc32"),
              HasSubstr("did you mean function?"));
  EXPECT_THAT(refusal_to_set("hash", "keyway.function", "crc23"), HasSubstr("did you mean crc32?"));
  EXPECT_THAT(refusal_to_set("sticky", "keyway.bytes", "0"), HasSubstr("from 1 to"));
  EXPECT_THAT(refusal_to_set("sticky", "keyway.bytes", ""), HasSubstr("empty"));
  EXPECT_THAT(refusal_to_set("murmur2", "keyway.topic.a.b.pin", "x"), HasSubstr("KEY@PARTITIONS"));
  EXPECT_THAT(refusal_to_set("round-robin", "keyway.bytes", "1"), HasSubstr("no such option"));
  EXPECT_THAT(refusal_to_set("elastic", "keyway.base", "12"), HasSubstr("keyway.topic.TOPIC.base"));
  EXPECT_THAT(refusal_to_set("elastic", "keyway.exec.base", "12"), HasSubstr("no such option"));
  EXPECT_THAT(refusal_to_set("elastic", "keyway.topic.base", "12"), HasSubstr("TOPIC.OPTION"));
  EXPECT_THAT(refusal_to_set("hash", "keyway.topics", "a;b"), HasSubstr("not a topic's name"));
}

TEST(PluginConfig, RefusesASecondPartitionerButNotTheSameOneTwice) {
  EXPECT_THAT(refusal_to_set("hash", "plugin.library.paths", find_library("sticky")),
              HasSubstr("loaded already"));
  EXPECT_NO_THROW(
      conf_with("hash", {{"plugin.library.paths", find_library("hash")}, {"keyway.seed", "1"}}));
}

// LeakSanitizer judges this one, in the asan build.
TEST(PluginConfig, SurvivesAThousandLoadsCopiesAndUnloads) {
  for (int round = 0; round < 1000; ++round) {
    conf_handle original = conf_with("elastic", {{"keyway.topic.a.base", "12"},
                                                 {"keyway.function", "crc32"},
                                                 {"keyway.pin", "a@1"},
                                                 {"log_level", "0"}});
    conf_handle copy(rd_kafka_conf_dup(original.get()));
    (round % 2 == 0 ? original : copy).reset();
    conf_handle& survivor = round % 2 == 0 ? copy : original;
    ASSERT_THROW(set_all(survivor.get(), {{"keyway.function", "none"}}), std::invalid_argument);
    // More producers than there are trampolines, so each must give its own back.
    if (round % 3 != 0) continue;
    const owned<rd_kafka_t, rd_kafka_destroy> producer(
        rd_kafka_new(RD_KAFKA_PRODUCER, survivor.release(), nullptr, 0));
    ASSERT_NE(producer, nullptr);
  }
  embedded_cluster cluster;
  cluster.create_topic("a", partition_count(12));
  const plain_producer last(cluster, conf_with("elastic", {{"keyway.topic.a.base", "12"},
                                                           {"keyway.function", "crc32"},
                                                           {"keyway.pin", "a@1"}}));
  EXPECT_THAT(last.send("a", {"a"}), ElementsAre(1));
}

}  // namespace
}  // namespace keyway::test
