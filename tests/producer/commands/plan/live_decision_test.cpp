#include <random>

#include "commands/plan/decision.hpp"
#include "support/loaded.hpp"

namespace keyway::test {
namespace {

constexpr std::int64_t some_time = 1'798'000'000'000;
constexpr std::uint64_t value_size = 1000;

// A topic that a test writes to, and that is then planned as `plan -b` does it.
class written_topic {
 public:
  explicit written_topic(int count) : count_(count) {}

  void write(std::optional<std::string> key, int partition, std::int64_t pause_ms = 20) {
    records_.push_back({std::move(key), partition, now_ += pause_ms});
  }

  [[nodiscard]] decision plan(const std::vector<int>& targets = {}) const {
    question request;
    request.counts.emplace_back(count_);
    for (const int target : targets) request.counts.emplace_back(target);
    const placed_sample whole = since(0);
    live_evidence live{.topic = {}, .whole = whole, .current = whole, .now = now_};
    for (int round = 0; round < 3; ++round) {
      const auto time = last_changeover(live.current);
      if (!time) break;
      live.current = since(*time);
      live.changeover = time;
    }
    live.writer = find_todays_writer(live.current.written, partitioner("murmur2"));
    request.sources.emplace_back(live.writer.spec.value_or("murmur2"), request.counts.front());
    live.topic.partitions.resize(static_cast<std::size_t>(count_));
    return decide(request, std::move(live));
  }

 private:
  struct record {
    std::optional<std::string> key;
    int partition;
    std::int64_t time;
  };

  [[nodiscard]] placed_sample since(std::int64_t time) const {
    auto places = std::make_shared<key_places>();
    for (const record& each : records_) {
      if (each.time < time) continue;
      places->add(each.key ? key_view(*each.key) : key_view(), partition_id(each.partition), 1,
                  each.time, value_size);
    }
    audit_result written =
        audit(*places, {.count = partition_count(count_), .own = {partitioner("murmur2")}});
    return {.places = std::move(places), .written = std::move(written)};
  }

  int count_;
  std::int64_t now_ = some_time;
  std::vector<record> records_;
};

std::vector<int> causes_in(const decision& plan) {
  std::vector<int> causes;
  causes.reserve(plan.findings.size());
  for (const live_finding& each : plan.findings) causes.push_back(static_cast<int>(each.cause));
  return causes;
}

class HealthyTopics : public testing::Test {
 protected:
  int one_of(std::initializer_list<int> choices) {
    return choices.begin()[draws() % choices.size()];
  }

  void write_keys(written_topic& topic, const std::string& spec, int count, int keys, int records) {
    const loaded hash(spec);
    for (int record = 0; record < records; ++record) {
      const std::string key = prefix + std::to_string(draws() % static_cast<unsigned>(keys));
      topic.write(key, hash(key, count));
    }
  }

  // As Java does it: a batch to one partition, and then the next batch to any.
  void write_sticky(written_topic& topic, int count, int records, int batch) {
    int partition = 0;
    for (int record = 0; record < records; ++record) {
      if (record % batch == 0) partition = static_cast<int>(draws() % static_cast<unsigned>(count));
      topic.write(std::nullopt, partition);
    }
  }

  std::string next_case() {
    prefix = "user-" + std::to_string(draws() % 1'000'000) + '-';
    return std::array{"murmur2", "crc32", "fnv1a"}.at(draws() % 3);
  }

  std::mt19937 draws{1};
  std::string prefix;
};

TEST_F(HealthyTopics, WithAnyNumberOfKeysAndRecordsRaiseNoAlarm) {
  for (int trial = 0; trial < 60; ++trial) {
    const std::string spec = next_case();
    const int count = one_of({1, 2, 3, 6, 12, 50});
    const int keys = one_of({2, 3, 5, 10, 30, 300, 100'000});
    const int records = one_of({1, 2, 5, 20, 100, 1500});
    written_topic topic(count);
    write_keys(topic, spec, count, keys, records);
    const decision plan = topic.plan();
    SCOPED_TRACE(testing::Message() << spec << ' ' << count << ' ' << keys << ' ' << records);
    EXPECT_THAT(causes_in(plan), IsEmpty());
    EXPECT_EQ(plan.conclusion, conclusion_kind::well);
  }
}

TEST_F(HealthyTopics, WithStickyKeylessRecordsRaiseNoAlarm) {
  for (int trial = 0; trial < 30; ++trial) {
    const int count = one_of({2, 4, 12, 50});
    written_topic topic(count);
    write_keys(topic, next_case(), count, 100'000, one_of({0, 0, 50, 500}));
    write_sticky(topic, count, one_of({1, 30, 500, 5000}), one_of({1, 16, 64}));
    EXPECT_THAT(causes_in(topic.plan()), IsEmpty()) << trial;
  }
}

TEST_F(HealthyTopics, ThatWereGrownProperlyRaiseNoAlarm) {
  for (int trial = 0; trial < 30; ++trial) {
    const std::string hash = next_case();
    const int before = one_of({2, 4, 12});
    const int after = one_of({before + 1, 2 * before, 4 * before});
    const int keys = one_of({4, 10, 30, 300, 100'000});
    const std::string spec =
        trial % 2 == 0 ? hash : "elastic:function=" + hash + ",base=" + std::to_string(before);
    written_topic topic(after);
    write_keys(topic, spec, before, keys, one_of({300, 2000}));
    write_keys(topic, spec, after, keys, one_of({300, 2000}));
    EXPECT_THAT(causes_in(topic.plan()), IsEmpty())
        << spec << " from " << before << " to " << after << " with " << keys;
  }
}

TEST_F(HealthyTopics, WithoutKeysThatWereGrownRaiseNoAlarm) {
  written_topic topic(16);
  write_sticky(topic, 4, 20'000, 16);
  write_sticky(topic, 16, 5000, 16);
  const decision plan = topic.plan();
  EXPECT_THAT(causes_in(plan), IsEmpty());
  EXPECT_LE(plan.stream.total.records, 5000);
}

// The same kinds of topic with one fault each, so that the silence above is not deafness.
using FaultyTopics = HealthyTopics;

TEST_F(FaultyTopics, HaveTheirCauseNamedAndGetNoRecommendation) {
  const loaded java("murmur2");
  const loaded librdkafka("crc32");
  const loaded unknown("xxh3:seed=99");
  for (int trial = 0; trial < 10; ++trial) {
    next_case();
    const int count = one_of({6, 12, 50});
    const int keys = one_of({200, 100'000});
    const auto cause =
        static_cast<trouble>(static_cast<int>(trouble::named_partitions) + (trial % 5));
    written_topic topic(count);
    for (int record = 0; record < 1500; ++record) {
      const std::string key = prefix + std::to_string(draws() % static_cast<unsigned>(keys));
      const std::map<trouble, int> places{
          {trouble::named_partitions, 1 + (2 * unknown(key, 2))},
          {trouble::mixed_writers, (record % 4 == 0 ? librdkafka : java)(key, count)},
          {trouble::stale_count, java(key, count - 2)},
          {trouble::unknown_writer, unknown(key, count)},
          {trouble::keyless_pileup, 0}};
      topic.write(cause == trouble::keyless_pileup ? std::nullopt : std::optional(key),
                  places.at(cause));
    }
    const decision plan = topic.plan({2 * count});
    EXPECT_THAT(causes_in(plan), testing::ElementsAre(static_cast<int>(cause))) << trial;
    EXPECT_EQ(plan.conclusion, conclusion_kind::finding);
    EXPECT_FALSE(plan.recommended);
  }
}

}  // namespace
}  // namespace keyway::test
