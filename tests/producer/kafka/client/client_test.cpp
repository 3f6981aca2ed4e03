#include "kafka/client/client.hpp"

#include "kafka/client/embedded_cluster.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

TEST(Client, WaitsForALeaderThatIsNamedButDoesNotServeYet) {
  constexpr std::int16_t list_offsets_request = 2;
  embedded_cluster cluster;
  cluster.create_topic("new", partition_count(1));
  const client writer(RD_KAFKA_PRODUCER, cluster.connect({}));
  const auto layout = writer.describe("new");
  if (!layout) FAIL();
  const std::int32_t leader = layout->leaders.at(0);
  for (int refusal = 0; refusal < 5; ++refusal) {
    rd_kafka_mock_broker_push_request_error_rtts(cluster.get(), leader, list_offsets_request, 1,
                                                 RD_KAFKA_RESP_ERR_NOT_LEADER_FOR_PARTITION, 0);
  }
  writer.wait_for("new", partition_count(1));
  std::size_t refusals_left = 5;
  rd_kafka_mock_broker_error_stack_cnt(cluster.get(), leader, list_offsets_request, &refusals_left);
  EXPECT_EQ(refusals_left, 0);
}

}  // namespace
}  // namespace keyway::test
