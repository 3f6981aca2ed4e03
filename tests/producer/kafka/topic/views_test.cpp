#include <gmock/gmock.h>
#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <algorithm>
#include <random>

#include "kafka/client/offsets.hpp"
#include "kafka/direct/newest_view.hpp"
#include "kafka/topic/topic_access.hpp"

namespace keyway::test {
namespace {

broker_view view_of(std::int32_t source, const std::vector<std::int32_t>& listed,
                    std::optional<topic_description> topic) {
  broker_view view{.source = source, .brokers = {}, .topic = std::move(topic)};
  for (const std::int32_t broker : listed) view.brokers[broker] = {.host = "b", .port = broker};
  return view;
}

topic_description led_by(std::int32_t leader, std::int32_t epoch, std::optional<std::string> id) {
  return {.count = partition_count(1), .leaders = {leader}, .epochs = {epoch}, .id = std::move(id)};
}

std::int32_t newest_source(const std::vector<broker_view>& views) {
  const broker_view* newest = newest_view(views);
  return newest == nullptr ? -1 : newest->source;
}

TEST(NewestView, GoesByEpochsAgainstAMajorityAndAgainstTheLists) {
  EXPECT_EQ(
      newest_source({view_of(2, {2, 3}, led_by(2, 4, "a")), view_of(3, {2, 3}, led_by(2, 4, "a")),
                     view_of(1, {1, 2, 3}, led_by(1, 5, "a"))}),
      1);
}

TEST(NewestView, GoesByTheListsWhereTheTopicWasRecreated) {
  for (const bool has_ids : {true, false}) {
    const auto id = [&](const char* text) {
      return has_ids ? std::optional<std::string>(text) : std::nullopt;
    };
    EXPECT_EQ(newest_source({view_of(2, {1, 2}, led_by(2, 9, id("old"))),
                             view_of(1, {1}, led_by(1, 0, id("new")))}),
              1);
  }
}

TEST(NewestView, IsNoneWhileBrokersInGoodStandingDisagree) {
  const broker_view first = view_of(1, {1, 2}, led_by(1, 0, "a"));
  EXPECT_EQ(newest_source({first, view_of(2, {1, 2}, led_by(1, 0, "b"))}), -1);
  EXPECT_EQ(newest_source({first, view_of(2, {1, 2}, std::nullopt)}), -1);
}

// Brokers are cut off one by one, each keeping the state of that moment, while the topic changes.
TEST(NewestView, IsNeverAFencedBrokers) {
  std::mt19937 draw(7);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::int32_t> serving{1, 2, 3, 4, 5};
    std::ranges::shuffle(serving, draw);
    const bool has_ids = draw() % 2 == 0;
    std::optional<topic_description> topic;
    std::vector<broker_view> views;
    const auto change = [&] {
      const std::int32_t leader = serving[draw() % serving.size()];
      const auto kind = draw() % 4;
      if (kind == 0) {
        topic.reset();
      } else if (kind == 1 || !topic) {
        topic = led_by(leader, 0, has_ids ? std::optional(std::to_string(draw())) : std::nullopt);
      } else {
        topic = led_by(leader, topic->epochs[0] + 1, topic->id);
      }
    };
    for (auto fenced = 1 + (draw() % 4); fenced > 0; --fenced) {
      change();
      views.push_back(view_of(serving.back(), serving, topic));
      serving.pop_back();
    }
    if (draw() % 2 == 0) change();
    for (const std::int32_t broker : serving) views.push_back(view_of(broker, serving, topic));
    std::ranges::shuffle(views, draw);
    ASSERT_THAT(serving, testing::Contains(newest_source(views))) << "round " << round;
  }
}

TEST(BootstrapAddresses, AreReadAsLibrdkafkaWritesThem) {
  const std::vector<broker_address> expected{
      {"a", 1}, {"b", 9092}, {"c", 3}, {"::1", 4}, {"::2", 9092}};
  EXPECT_EQ(addresses_in("a:1, b,SSL://c:3,[::1]:4,::2,"), expected);
}

TEST(TopicAccess, AsksAHundredDistantBrokersAtOnce) {
  using namespace std::chrono_literals;
  constexpr int brokers = 100;
  client_config mock;
  mock.set("test.mock.num.brokers", std::to_string(brokers));
  mock.set("test.mock.broker.rtt", "200");
  const client owner(RD_KAFKA_PRODUCER, mock);
  rd_kafka_mock_cluster_t* cluster = rd_kafka_handle_mock_cluster(owner.get());
  // Every broker is a replica, and so is asked.
  rd_kafka_mock_topic_create(cluster, "t", brokers, brokers);
  client_config config;
  const std::string all = rd_kafka_mock_cluster_bootstraps(cluster);
  config.set("bootstrap.servers", all.substr(0, all.find(',')));
  const auto start = std::chrono::steady_clock::now();
  const topic_access topic(config, "t", fetcher_choice::direct);
  EXPECT_EQ(topic.offsets_at(all_partitions(partition_count(brokers)), RD_KAFKA_OFFSET_END),
            std::vector<std::int64_t>(brokers, 0));
  // One after another, a single request to each would take 20 seconds.
  EXPECT_LT(std::chrono::steady_clock::now() - start, 15s);
}

}  // namespace
}  // namespace keyway::test
