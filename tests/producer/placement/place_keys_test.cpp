#include "placement/place_keys.hpp"

#include <librdkafka/rdkafka.h>

#include <map>

#include "keys/generator.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

placement_result plan_for(key_source& keys, const std::string& spec, unsigned threads = 2,
                          std::size_t memory = 1U << 30U) {
  placement_request request;
  request.candidates.push_back(
      {partitioner(spec, partition_count(4)), {partition_count(4), partition_count(6)}});
  request.memory = memory;
  request.threads = threads;
  return place_keys(keys, request);
}

std::vector<placement> placements_for(const std::string& generator, const std::string& spec) {
  return plan_for(*open_generator(generator), spec).scenarios.at(0).placements;
}

TEST(PlaceKeys, EqualsAPlainCountThroughLibrdkafkaOnAnyNumberOfThreads) {
  const std::string input = "gen:zipf:keys=1e5,records=1e5,s=0.7";
  std::map<std::string, std::uint64_t> counted;
  for (const auto& key : read_all(*open_generator(input))) ++counted[key.value_or("")];
  std::vector<std::uint64_t> grown(6);
  relocation moved;
  for (const auto& [key, records] : counted) {
    const int from =
        rd_kafka_msg_partitioner_murmur2(nullptr, key.data(), key.size(), 4, nullptr, nullptr);
    const int to =
        rd_kafka_msg_partitioner_murmur2(nullptr, key.data(), key.size(), 6, nullptr, nullptr);
    grown[static_cast<std::size_t>(to)] += records;
    if (from != to) moved += {.keys = 1, .records = records, .keys_between_old = to < 4 ? 1U : 0U};
  }
  for (const unsigned threads : {1U, 2U, 7U}) {
    const placement_result result = plan_for(*open_generator(input), "murmur2", threads);
    EXPECT_EQ(result.stream.distinct_keys, counted.size());
    EXPECT_EQ(result.stream.hottest.at(0).size.records, counted["key-1"]);
    EXPECT_EQ(result.scenarios[0].placements[1].records_per_partition, grown);
    EXPECT_EQ(result.scenarios[0].placements[1].moved, moved);
  }
}

// Among this many keys, some pairs share the table's 32 bits of hash.
TEST(PlaceKeys, TellsApartKeysWhoseHashesCollide) {
  for (const char* input : {"gen:sequence:records=6e5", "gen:uuid:records=6e5"}) {
    EXPECT_EQ(plan_for(*open_generator(input), "sticky", 1).stream.distinct_keys, 600'000);
  }
}

TEST(PlaceKeys, RanksHotKeysByRecordsAndThenByKey) {
  const placement_result result = plan_for(*list_of("b\nc\na\nc\n"), "murmur2");
  const auto key = [](const char* text) { return testing::Field(&hot_key::key, text); };
  EXPECT_THAT(result.stream.hottest, ElementsAre(key("c"), key("a"), key("b")));
}

TEST(PlaceKeys, PastItsMemoryRecordsStayExactAndKeysAreWithinTheirError) {
  for (const char* input :
       {"gen:zipf:keys=1e7,records=3e5,s=0.9", "gen:uuid:keys=1e5,records=2e5"}) {
    const placement_result exact = plan_for(*open_generator(input), "elastic");
    const placement_result tight = plan_for(*open_generator(input), "elastic", 2, 4U << 20U);
    EXPECT_FALSE(exact.stream.estimated);
    const estimate accuracy = tight.stream.estimated.value_or(estimate());
    ASSERT_GT(accuracy.sampling_step, 1);
    const placement& truth = exact.scenarios[0].placements[1];
    const placement& row = tight.scenarios[0].placements[1];
    EXPECT_EQ(row.records_per_partition, truth.records_per_partition);
    EXPECT_EQ(row.arrived_per_partition, truth.arrived_per_partition);
    const auto expect_close = [&](std::uint64_t guess, std::uint64_t real) {
      // Twice the 95% interval, since which keys are sampled depends on how the threads ran.
      EXPECT_LE(std::max(guess, real) - std::min(guess, real), 2 * accuracy.error_of(guess));
      EXPECT_LT(accuracy.error_of(guess), real / 5);
    };
    expect_close(tight.stream.distinct_keys, exact.stream.distinct_keys);
    expect_close(row.moved.value_or(relocation()).keys, truth.moved.value_or(relocation()).keys);
    const std::uint64_t hottest = tight.stream.hottest[0].size.load;
    EXPECT_THAT(exact.stream.hottest[0].size.load,
                AllOf(testing::Ge(hottest), testing::Le(hottest + accuracy.hot_load_error)));
  }
}

TEST(PlaceKeys, NullKeysAreSpreadAndNeverMove) {
  const placement_result result = plan_for(*open_generator("gen:null:records=1200"), "murmur2");
  EXPECT_EQ(result.stream.keyless.records, 1200);
  EXPECT_EQ(result.stream.distinct_keys, 0);
  EXPECT_THAT(result.scenarios[0].placements[1].records_per_partition, Each(200));
  EXPECT_EQ(result.scenarios[0].placements[1].moved, relocation());
}

TEST(PlaceKeys, RoundRobinIsExactPastTheSimulatedStretchAndHasNoMovement) {
  const auto rows = placements_for("gen:null:records=2400002", "round-robin");
  EXPECT_THAT(rows[0].records_per_partition, ElementsAre(600'001, 600'001, 600'000, 600'000));
  EXPECT_EQ(rows[1].moved, std::nullopt);
}

TEST(PlaceKeys, ASpreadKeyIsSharedOutAndNeverMoves) {
  const auto rows = placements_for("gen:sequence:keys=1,records=90", "murmur2:spread=0@0+1+3");
  EXPECT_THAT(rows[0].records_per_partition, ElementsAre(30, 30, 0, 30));
  EXPECT_EQ(rows[1].moved, relocation());
  EXPECT_THAT(rows[1].hottest_keys, ElementsAre(std::nullopt));
}

TEST(PlaceKeys, AsksAPluginThatPromisesNothingAboutEveryRecord) {
  EXPECT_THAT(placements_for("gen:sequence:keys=1,records=12", test_plugin("faulty"))[1]
                  .records_per_partition,
              Each(2));
  // By length: of 4 and then 6, these go 1→1, 0→4 and 3→1.
  const placement_result result =
      plan_for(*list_of("a\nbbbb\nbbbb\nccccccc\n"), test_plugin("no-adapter"));
  EXPECT_EQ(result.scenarios[0].placements[1].moved,
            (relocation{.keys = 2, .records = 3, .keys_between_old = 1}));
}

TEST(PlaceKeys, CountsTheRecordsThatAPluginFails) {
  const auto failure = [](const std::string& spec) {
    return error_of<std::runtime_error>(
        [&] { static_cast<void>(plan_for(*list_of("7\n1\n7\n70\n"), spec)); });
  };
  EXPECT_THAT(failure(test_plugin("faulty") + ":fault=out-of-range"),
              AllOf(HasSubstr("3 records"), HasSubstr("out of range")));
  EXPECT_THAT(failure("murmur2:pin=7@5"),
              AllOf(HasSubstr("2 records"), HasSubstr("names partition 5")));
}

}  // namespace
}  // namespace keyway::test
