#include "growth/rehearsal.hpp"

#include <thread>

#include "analysis/planner.hpp"
#include "keys/generator.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

using namespace std::chrono_literals;

class Rehearsal : public testing::Test {
 protected:
  static constexpr growth_step step{.from = partition_count(3), .to = partition_count(5)};

  rehearsal_result run(const std::string& spec, std::size_t value_size,
                       const progress_handler& on_progress) {
    const key_spool spool(*open_generator(input), [](const progress&) {});
    topic = embedded_scratch_topic(cluster, config, step);
    return rehearse(spool, producer_partitioner(spec, step.from), *topic, value_size, on_progress);
  }

  void expect_as_planned(const rehearsal_result& result) const {
    plan_request request;
    request.candidates.push_back(
        {partitioner(result.measured.partitioner, step.from), {step.from, step.to}});
    const plan_result planned = plan(*open_generator(input), request);
    EXPECT_TRUE(result.audit.passed());
    EXPECT_EQ(result.audit.acknowledged, 2 * planned.stream.total.records);
    for (std::size_t phase = 0; phase < 2; ++phase) {
      const placement& expected = planned.scenarios[0].placements[phase];
      EXPECT_EQ(result.measured.placements[phase].records_per_partition,
                expected.records_per_partition);
      EXPECT_EQ(result.measured.placements[phase].moved, expected.moved);
    }
  }

  std::string input = "gen:zipf:keys=500,records=2e4";
  client_config config;
  embedded_cluster cluster;
  std::unique_ptr<scratch_topic> topic;
};

TEST_F(Rehearsal, ReadsBackFarMoreThanTheEmbeddedClusterKeeps) {
  input = "gen:sequence:keys=1,records=2e4";
  expect_as_planned(run("elastic", 2000, [](const progress&) {}));
}

TEST_F(Rehearsal, LosesAndMovesNothingThroughOutagesLeaderChangesAndRetries) {
  // The mock checks no sequence numbers, so it cannot refuse a pipelined batch after a gap.
  config.set("max.in.flight", "1");
  config.set("batch.num.messages", "500");
  config.set("reconnect.backoff.max.ms", "200");
  constexpr std::int16_t produce_request = 0;
  int faults = 0;
  std::jthread repair;
  const auto inject = [&](const progress& now) {
    const bool grown = now.stage.ends_with("5 partitions");
    const std::string& name = grown ? topic->where().name_after : topic->where().name_before;
    if (now.records == 2048) {
      rd_kafka_mock_broker_set_down(cluster.get(), 2);
      repair = std::jthread([&] {
        std::this_thread::sleep_for(300ms);
        rd_kafka_mock_broker_set_up(cluster.get(), 2);
      });
    } else if (now.records == 8192) {
      for (int partition = 0; partition < 3; ++partition) {
        rd_kafka_mock_partition_set_leader(cluster.get(), name.c_str(), partition,
                                           1 + ((partition + 1) % 3));
      }
    } else if (now.records == 12'288) {
      rd_kafka_mock_push_request_errors(
          cluster.get(), produce_request, 3, RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,
          RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT);
    } else {
      return;
    }
    ++faults;
  };
  // Values this large make the run wait for the cluster, so the faults meet records in flight.
  expect_as_planned(run("elastic", 500, inject));
  EXPECT_EQ(faults, 6);
}

TEST_F(Rehearsal, CountsRecordsThatFailDelivery) {
  input = "gen:sequence:keys=4,records=100";
  EXPECT_THAT(
      error_of<std::runtime_error>([&] { run("murmur2:pin=2@4", 12, [](const progress&) {}); }),
      AllOf(HasSubstr("25 of 100 records failed delivery"), HasSubstr("names partition 4")));
}

TEST_F(Rehearsal, CatchesAPluginThatSplitsAKeyAgainstItsPromise) {
  input = "gen:sequence:keys=7,records=100";
  EXPECT_EQ(run(test_plugin("faulty") + ":fault=false-claim", 12, [](const progress&) {})
                .audit.split_keys,
            14);
}

}  // namespace
}  // namespace keyway::test
