#include "kafka/reader/state_topic.hpp"

#include <gmock/gmock.h>

#include "kafka/client/embedded_cluster.hpp"

namespace keyway::test {
namespace {

class StateTopic : public testing::Test {
 protected:
  StateTopic() {
    cluster.create_topic("orders", partition_count(3));
    cluster.create_topic("state", partition_count(1));
    rd_kafka_mock_partition_set_leader(cluster.get(), "state", 0, 2);
    const client writer(RD_KAFKA_PRODUCER, cluster.connect({}));
    std::string record = "v=1 follows=-1 phase=pending from=2 to=3";
    rd_kafka_produce(writer.open_topic("state").get(), 0, RD_KAFKA_MSG_F_COPY, record.data(),
                     record.size(), "orders", 6, nullptr);
    EXPECT_EQ(rd_kafka_flush(writer.get(), 30'000), RD_KAFKA_RESP_ERR_NO_ERROR);
  }

  std::shared_ptr<rd_kafka_t> connect(const std::string& servers) {
    client_config config = cluster.connect({});
    config.set("enable.partition.eof", "true");
    config.set("enable.auto.commit", "false");
    if (!servers.empty()) config.set("bootstrap.servers", servers);
    last_servers = servers;
    const auto owner = std::make_shared<client>(RD_KAFKA_CONSUMER, config);
    return {owner, owner->get()};
  }

  embedded_cluster cluster;
  std::string last_servers;
  state_topic state{[this](const std::string& servers) { return connect(servers); }, "state"};
};

TEST_F(StateTopic, IsReadThroughAClientOfItsLeaderAlone) {
  state.read_as_new_as("orders", 3);
  EXPECT_THAT(state.history_of("orders").growths(), testing::SizeIs(1));
  const client asker(RD_KAFKA_PRODUCER, cluster.connect({}));
  const auto layout = asker.describe("state");
  if (!layout) FAIL();
  const broker_address leader = layout->brokers.at(2);
  EXPECT_EQ(last_servers, leader.host + ':' + std::to_string(leader.port));
}

TEST_F(StateTopic, IsNotAsNewAsAPartitionThatNoBrokerKnows) {
  EXPECT_EQ(state.read_afresh({{"orders", 4}}).at("orders"), 3);
  EXPECT_THROW(state.read_as_new_as("orders", 4), reader_error);
}

}  // namespace
}  // namespace keyway::test
