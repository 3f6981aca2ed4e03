#include "commands/rehearse/rehearsal.hpp"

#include <thread>

#include "keys/generator.hpp"
#include "placement/place_keys.hpp"
#include "support/loaded.hpp"
#include "support/sources.hpp"

namespace keyway::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int16_t produce_request = 0;

// The mock would store a repeated batch twice, where Kafka knows it by its sequence number. So the
// broker goes down while it holds a batch that it has neither stored nor answered.
std::jthread fail_with_a_batch_in_flight(rd_kafka_mock_cluster_t* cluster, std::int32_t broker) {
  rd_kafka_mock_broker_push_request_error_rtts(cluster, broker, produce_request, 1,
                                               RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS, 600'000);
  return std::jthread([=](const std::stop_token& stop) {
    for (std::size_t waiting = 1; waiting > 0; std::this_thread::sleep_for(1ms)) {
      ASSERT_FALSE(stop.stop_requested()) << "no batch came to the broker";
      rd_kafka_mock_broker_error_stack_cnt(cluster, broker, produce_request, &waiting);
    }
    rd_kafka_mock_broker_set_down(cluster, broker);
    std::this_thread::sleep_for(300ms);
    rd_kafka_mock_broker_set_up(cluster, broker);
  });
}

class Rehearsal : public testing::Test {
 protected:
  static constexpr growth_step step{.from = partition_count(3), .to = partition_count(5)};

  rehearsal_result run(const std::string& spec, std::size_t value_size,
                       const progress_handler& on_progress) {
    const key_spool spool(*open_generator(input), [](const progress&) {});
    topic = std::make_unique<scratch_topic>(config, step, nullptr);
    return rehearse(spool, producer_partitioner(spec, step.from), *topic, value_size, on_progress);
  }

  void expect_as_planned(const rehearsal_result& result) const {
    placement_request request;
    request.candidates.push_back(
        {partitioner(result.measured.partitioner, step.from), {step.from, step.to}});
    const placement_result planned = place_keys(*open_generator(input), request);
    EXPECT_THAT(result.audit, testing::FieldsAre(2 * planned.stream.total.records, 0, 0, 0, 0, 0));
    for (std::size_t phase = 0; phase < 2; ++phase) {
      const placement& expected = planned.scenarios[0].placements[phase];
      EXPECT_EQ(result.measured.placements[phase].records_per_partition,
                expected.records_per_partition);
      EXPECT_EQ(result.measured.placements[phase].moved, expected.moved);
    }
  }

  // `fault` comes once at each count, and is told the topic and the leader of its partition 0.
  //
  // The mock checks no sequence numbers, so it stores a batch that has overtaken a refused one.
  // librdkafka lets that happen if requests are pipelined, or a leader moves during a retry.
  void expect_as_planned_through(
      const std::function<void(const std::string&, std::int32_t)>& fault) {
    config.set("max.in.flight", "1");
    config.set("batch.num.messages", "500");
    config.set("reconnect.backoff.max.ms", "200");
    int faults = 0;
    // Values this large make the run wait for the cluster, so a fault meets records in flight.
    expect_as_planned(run("elastic", 500, [&](const progress& now) {
      if (now.records != 8192) return;
      const std::string name = faults++ == 0 ? topic->name() : topic->grown_name();
      const client observer(RD_KAFKA_PRODUCER, topic->config());
      fault(name, observer.describe(name).value().leaders.at(0));
    }));
    EXPECT_EQ(faults, 2);
  }

  [[nodiscard]] rd_kafka_mock_cluster_t* cluster() const { return topic->embedded()->get(); }

  std::string input = "gen:zipf:keys=500,records=2e4";
  client_config config;
  std::unique_ptr<scratch_topic> topic;
};

TEST_F(Rehearsal, ReadsBackFarMoreThanTheEmbeddedClusterKeeps) {
  input = "gen:sequence:keys=1,records=2e4";
  expect_as_planned(run("elastic", 2000, [](const progress&) {}));
}

TEST_F(Rehearsal, ReadsBackUnderAProducersLargeMessageLimit) {
  input = "gen:sequence:keys=4,records=100";
  config.set("message.max.bytes", "50000000");
  expect_as_planned(run("murmur2", 12, [](const progress&) {}));
}

TEST_F(Rehearsal, LosesAndMovesNothingThroughAnOutage) {
  std::jthread outage;
  expect_as_planned_through([&](const std::string& /*name*/, std::int32_t leader) {
    outage = fail_with_a_batch_in_flight(cluster(), leader);
  });
}

TEST_F(Rehearsal, LosesAndMovesNothingThroughALeaderChange) {
  // So that the refused batch is not sent again before the new leader is known.
  config.set("retry.backoff.ms", "1000");
  config.set("topic.metadata.refresh.fast.interval.ms", "10");
  expect_as_planned_through([&](const std::string& name, std::int32_t leader) {
    rd_kafka_mock_partition_set_leader(cluster(), name.c_str(), 0, 1 + (leader % 3));
  });
}

TEST_F(Rehearsal, LosesAndMovesNothingThroughRetries) {
  expect_as_planned_through([&](const std::string& /*name*/, std::int32_t /*leader*/) {
    rd_kafka_mock_push_request_errors(
        cluster(), produce_request, 3, RD_KAFKA_RESP_ERR_NOT_ENOUGH_REPLICAS,
        RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, RD_KAFKA_RESP_ERR_REQUEST_TIMED_OUT);
  });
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
