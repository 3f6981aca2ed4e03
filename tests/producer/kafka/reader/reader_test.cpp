#include <gmock/gmock.h>

#include <keyway/reader.hpp>
#include <random>

#include "kafka/client/embedded_cluster.hpp"

namespace keyway::test {
namespace {

using namespace std::chrono_literals;

// The parameter is return.prefetched.data.for.paused.
class Reader : public testing::TestWithParam<bool> {
 protected:
  static constexpr int partitions = 4;
  static constexpr std::int64_t each = 3000;
  static constexpr std::size_t value_size = 400;
  static constexpr std::size_t limit = 1U << 20U;

  Reader() {
    cluster.create_topic("t", partition_count(partitions));
    client_config config = cluster.connect({});
    config.set("batch.num.messages", "100");
    config.set("max.in.flight", "1");
    const client writer(RD_KAFKA_PRODUCER, config);
    const topic_handle topic = writer.open_topic("t");
    for (int partition = 0; partition < partitions; ++partition) {
      for (std::int64_t offset = 0; offset < each; ++offset) {
        std::string value = value_at(partition, offset);
        rd_kafka_produce(topic.get(), partition, RD_KAFKA_MSG_F_COPY, value.data(), value.size(),
                         nullptr, 0, nullptr);
      }
    }
    EXPECT_EQ(rd_kafka_flush(writer.get(), 30'000), RD_KAFKA_RESP_ERR_NO_ERROR);
  }

  static std::string value_at(int partition, std::int64_t offset) {
    std::string value = std::to_string(partition) + ':' + std::to_string(offset);
    value.resize(value_size);
    return value;
  }

  static topic_partition lane(int partition) { return {"t", partition}; }

  reader assigned(reader::properties more = {}) {
    more.insert({{"bootstrap.servers", rd_kafka_mock_cluster_bootstraps(cluster.get())},
                 {"return.prefetched.data.for.paused", GetParam() ? "true" : "false"},
                 {"keyway.prefetch.max.bytes", std::to_string(limit)},
                 {"socket.nagle.disable", "true"},
                 {"fetch.wait.max.ms", "2"}});
    reader made(more);
    made.assign({{lane(0), 0}, {lane(1), 0}, {lane(2), offset_beginning}, {lane(3), 0}});
    return made;
  }

  // Checks that it is the next of its partition.
  bool take(reader& from, std::chrono::milliseconds timeout) {
    const auto record = from.poll(timeout);
    EXPECT_LT(from.prefetched_bytes(), limit + (2 * value_size));
    if (!record) return false;
    const int partition = record->source.partition;
    std::int64_t& expected = next.at(static_cast<std::size_t>(partition));
    EXPECT_EQ(record->offset, expected);
    EXPECT_EQ(record->value, value_at(partition, record->offset));
    EXPECT_FALSE(record->key);
    EXPECT_TRUE(GetParam() || !from.is_paused(record->source));
    expected = record->offset + 1;
    EXPECT_EQ(from.position(record->source), expected);
    return true;
  }

  void read_to_end(reader& from) {
    for (int partition = 0; partition < partitions; ++partition) from.resume(lane(partition));
    while (std::ranges::min(next) < each) ASSERT_TRUE(take(from, 20s));
    EXPECT_FALSE(take(from, 50ms));
  }

  embedded_cluster cluster;
  std::array<std::int64_t, partitions> next{};
};

TEST_P(Reader, RandomPausesAndSeeksLoseRepeatAndReorderNothing) {
  reader from = assigned();
  std::mt19937 draw(7);
  for (int step = 0; step < 400 && !HasFailure(); ++step) {
    const int partition = static_cast<int>(draw() % partitions);
    const auto action = draw() % 10;
    if (action < 4) from.pause(lane(partition));
    if (action > 4) from.resume(lane(partition));
    if (action == 4) {
      from.seek(lane(partition), next.at(static_cast<std::size_t>(partition)) =
                                     static_cast<std::int64_t>(draw() % each));
    }
    for (auto polls = draw() % 60; polls > 0 && take(from, 2ms);) --polls;
  }
  read_to_end(from);
}

TEST_P(Reader, APausedPartitionHandsOutWhatWasQueuedOrNothing) {
  reader from = assigned();
  from.assign({{lane(0), 0}});
  // A batch of one record leaves nothing in the queue.
  while (next[0] == 0 || from.prefetched_bytes() == 0) ASSERT_TRUE(take(from, 20s));
  const std::int64_t before = next[0];
  from.pause(lane(0));
  const std::size_t queued = from.prefetched_bytes();
  ASSERT_GT(queued, 0);
  while (take(from, 200ms)) {
  }
  if (GetParam()) {
    // Each record counts with some overhead, and a later fetch would bring a hundred more.
    const std::size_t per_record = queued / static_cast<std::size_t>(next[0] - before);
    EXPECT_EQ(queued % per_record, 0);
    EXPECT_THAT(per_record, testing::AllOf(testing::Gt(value_size + sizeof(consumed_record)),
                                           testing::Lt(value_size + sizeof(consumed_record) + 64)));
    EXPECT_LT(next[0], each);
  } else {
    EXPECT_EQ(next[0], before);
    // With no broker left, what a resume delivers must have been kept.
    for (int broker = 1; broker <= embedded_cluster::brokers; ++broker)
      rd_kafka_mock_broker_set_down(cluster.get(), broker);
    from.resume(lane(0));
    while (take(from, 0ms)) {
    }
    EXPECT_GT(next[0], before);
  }
}

TEST_P(Reader, PausedPartitionsThatFillTheLimitDoNotStarveTheOthers) {
  // One fetch is then larger than the limit.
  cluster.create_topic("large", partition_count(1));
  const client writer(RD_KAFKA_PRODUCER, [&] {
    client_config config = cluster.connect({});
    config.set("batch.size", "3000000");
    config.set("message.max.bytes", "3000000");
    config.set("linger.ms", "60000");
    return config;
  }());
  std::string value(value_size, 'v');
  const topic_handle topic = writer.open_topic("large");
  writer.wait_for("large", partition_count(1));
  for (int sent = 0; sent < 5000; ++sent)
    rd_kafka_produce(topic.get(), 0, RD_KAFKA_MSG_F_COPY, value.data(), value.size(), nullptr, 0,
                     nullptr);
  ASSERT_EQ(rd_kafka_flush(writer.get(), 30'000), RD_KAFKA_RESP_ERR_NO_ERROR);

  reader from = assigned();
  const topic_partition large{"large", 0};
  from.assign({{large, 0}, {lane(0), 0}});
  from.pause(large);
  from.pause(lane(0));
  for (int polls = 0; from.prefetched_bytes() < limit; ++polls) {
    ASSERT_LT(polls, 2000);
    ASSERT_FALSE(from.poll(10ms));
  }
  from.resume(lane(0));
  while (next[0] < each) ASSERT_TRUE(take(from, 20s));
  EXPECT_EQ(from.position(large), 0);
  from.resume(large);
  for (std::int64_t offset = 0; offset < 5000; ++offset)
    ASSERT_THAT(from.poll(20s),
                testing::Optional(testing::Field(&consumed_record::offset, offset)));
}

TEST_P(Reader, AssigningAgainAndAgainAlwaysFetches) {
  reader from = assigned();
  for (std::int64_t start = 0; start < 200; ++start) {
    from.assign({{lane(0), next[0] = start * 7}});
    ASSERT_TRUE(take(from, 20s));
  }
}

TEST_P(Reader, AnOffsetOutOfRangeThrowsAndASeekRecovers) {
  reader from = assigned({{"auto.offset.reset", "error"}});
  from.assign({{lane(1), 2 * each}});
  EXPECT_THAT([&] { take(from, 20s); },
              testing::ThrowsMessage<reader_error>(testing::HasSubstr("t [1]")));
  from.seek(lane(1), next[1] = 5);
  EXPECT_TRUE(take(from, 20s));
  EXPECT_THROW(from.pause(lane(0)), std::invalid_argument);
  EXPECT_THROW(from.commit(), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(BothModes, Reader, testing::Bool());

TEST(ReaderSettings, RefusesABadPropertyByNameAndHidesItsValue) {
  for (const char* name : {"return.prefetched.data.for.paused", "keyway.prefetch.max.bytes",
                           "security.protocol", "sasl.pasword"}) {
    EXPECT_THAT([&] { const reader made(reader::properties{{name, "s3cret"}}); },
                testing::ThrowsMessage<std::invalid_argument>(testing::AllOf(
                    testing::StartsWith(name), testing::Not(testing::HasSubstr("s3cret")))));
  }
}

}  // namespace
}  // namespace keyway::test
