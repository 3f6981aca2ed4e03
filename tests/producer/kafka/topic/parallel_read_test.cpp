#include "kafka/topic/parallel_read.hpp"

#include <gmock/gmock.h>

#include "kafka/client/embedded_cluster.hpp"

namespace keyway::test {
namespace {

// The real broker of the other tests is alone, so its leaders never move.
TEST(ParallelRead, FollowsLeadersAsTheyMoveAndBrokersGoDown) {
  constexpr int partitions = 3;
  constexpr int each = 2000;
  embedded_cluster cluster;
  cluster.create_topic("t", partition_count(partitions));
  client_config config = cluster.connect({});
  config.set("batch.num.messages", "20");
  config.set("max.in.flight", "1");
  std::string expected;
  {
    const client writer(RD_KAFKA_PRODUCER, config);
    const topic_handle handle = writer.open_topic("t");
    for (int number = 0; number < partitions * each; ++number) {
      std::string value = std::to_string(number) + '\n';
      expected += value;
      rd_kafka_produce(handle.get(), number / each, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                       nullptr, 0, nullptr);
    }
    ASSERT_EQ(rd_kafka_flush(writer.get(), 30'000), RD_KAFKA_RESP_ERR_NO_ERROR);
  }
  config.set("max.partition.fetch.bytes", "500");
  const topic_access topic(config, "t", fetcher_choice::direct);
  std::string printed;
  ledger account(std::vector<offset_range>{{0, 0, each}, {1, 0, each}, {2, 0, each}}, {},
                 {.keeps_order = true}, [&](const std::string& lines) { printed += lines; });
  std::atomic<int> pieces = 0;
  const piece_reader disturb = [&](std::span<const record_view> records, piece& result) {
    for (const record_view& record : records) result.text += record.value.value_or("null");
    const int turn = ++pieces;
    const int leader = turn < 100 ? 1 + (turn / 10 % 3) : 2;
    for (int partition = 0; partition < partitions && turn % 10 == 0; ++partition)
      rd_kafka_mock_partition_set_leader(cluster.get(), "t", partition, leader);
    if (turn == 100) rd_kafka_mock_broker_set_down(cluster.get(), 1);
  };
  read_in_parallel(topic, account, {.slices = 2}, [&] { return piece_reader(disturb); });
  EXPECT_GT(pieces, 100);
  EXPECT_TRUE(printed == expected);
  EXPECT_THAT(account.account().unread, testing::IsEmpty());
}

}  // namespace
}  // namespace keyway::test
