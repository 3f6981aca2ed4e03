#include "options/hold.hpp"

#include "support/loaded.hpp"
#include "support/plain_producer.hpp"

namespace keyway::test {
namespace {

constexpr std::int64_t a_century_ms = 100LL * 366 * 86'400'000;

TEST(Hold, ReadsItsTimeInAnyZone) {
  // From `date -d 2027-01-15T03:00:00Z +%s`.
  for (const char* time :
       {"2027-01-15T03:00:00Z", "2027-01-15T04:30+01:30", "2027-01-14T22:00:00.0009-05:00"})
    EXPECT_EQ(parse_hold_time(time), 1'799'982'000'000) << time;
}

TEST(Hold, PlacesAsOnTheOldCountUntilItsTimeAndNeverAgain) {
  for (const std::string spec : {"murmur2:bytes=1", "elastic:base=12", "hash:map=jump"}) {
    const loaded plain(spec);
    loaded held(spec + ",hold=12@2100-01-01T00:00Z");
    const auto expect_as_on = [&](int count) {
      random_cases cases;
      for (int round = 0; round < 1000; ++round) {
        const std::string_view key = cases.key();
        ASSERT_EQ(held(key, 16), plain(key, count)) << spec;
        const std::array<keyway_key, 1> keys{{{key_view(key).data(), key.size()}}};
        std::array<std::int32_t, 2> batch{};
        held.asked.partition(keys, std::array{7, 16}, batch);
        ASSERT_THAT(batch, ElementsAre(plain(key, 7), plain(key, count))) << spec;
      }
    };
    expect_as_on(12);
    held.asked.advance_clock(a_century_ms);
    expect_as_on(16);
    held.asked.advance_clock(-a_century_ms);
    expect_as_on(16);
  }
}

TEST(Hold, KeepsKeylessRecordsOffTheNewPartitions) {
  for (const char* spec : {"round-robin:", "sticky:records=1,", "murmur2:records=1,"}) {
    EXPECT_THAT(loaded(std::string(spec) + "hold=2@2100-01-01T00:00Z").loads(8, 4),
                ElementsAre(4, 4, 0, 0));
  }
}

TEST(Hold, WorksInAProducerAndLogsAGrowthThatNeverCame) {
  embedded_cluster cluster;
  cluster.create_topic("orders", partition_count(4));
  const std::vector<plain_producer::key> keys(8, "k");
  const plain_producer held(
      cluster, conf_with("round-robin", {{"keyway.topic.orders.hold", "2@2100-01-01T00:00Z"}}));
  EXPECT_THAT(held.send("orders", keys), ElementsAre(0, 1, 0, 1, 0, 1, 0, 1));
  EXPECT_EQ(held.log(), "");
  const plain_producer late(cluster,
                            conf_with("round-robin", {{"keyway.hold", "4@2020-01-01T00:00Z"}}));
  EXPECT_THAT(late.send("orders", keys), ElementsAre(0, 1, 2, 3, 0, 1, 2, 3));
  EXPECT_THAT(late.log(), HasSubstr("the hold has ended"));
}

}  // namespace
}  // namespace keyway::test
